// The switches for layers, and for the labels within each.

const MAX_LABELS = 30;
const STRUCTURE = /^Original markups\/|(^|\/)((Space)?Token|Sentence|Paragraph|Heading|Split|Mention|Candidate)$/;

// A notebook's frame may not touch storage, and a saved page has no next document.
const memory = document.body.matches(".served") ? sessionStorage : {};

/** Start with the layers in the address, or those last switched on, or a few that tell most. */
function chooseLayers(named) {
  const all = [...layers.values()].filter((layer) => layer.starts.length);
  const among = (names) => all.filter(({ name }) => names.includes(name));
  const telling = all.filter(({ name }) => !STRUCTURE.test(name)).slice(0, 4);
  const choices = [among(named), among(JSON.parse(memory.layers ?? "[]")), telling];
  for (const layer of choices.find((choice) => choice.length) ?? []) layer.shown = true;
}

function toggle(name, count, colour, checked, change) {
  const box = element("input", { type: "checkbox", checked });
  box.addEventListener("change", () => change(box.checked));
  if (colour) box.style.accentColor = colour;
  const counted = element("span", { className: "faint" }, count.toLocaleString("en"));
  return element("label", {}, box, element("span", { className: "name", title: name }, name), counted);
}

function labelToggles(layer, changed) {
  const counts = new Map();
  for (const row of layer.labelFeature ? layer.starts.keys() : []) {
    counts.set(layer.label(row), (counts.get(layer.label(row)) ?? 0) + 1);
  }
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, MAX_LABELS);
  return commonest.map(([label, count]) => {
    const change = (on) => {
      layer.hiddenLabels[on ? "delete" : "add"](label);
      changed();
    };
    return element("li", {}, toggle(label || "(none)", count, colourOf(label || layer.name), true, change));
  });
}

function drawLegend(root, changed) {
  for (const layer of layers.values()) {
    const labels = element("ul", { hidden: !layer.shown }, ...labelToggles(layer, changed));
    const change = (on) => {
      [layer.shown, labels.hidden] = [on, !on];
      memory.layers = JSON.stringify([...layers.keys()].filter((name) => layers.get(name).shown));
      changed();
    };
    const colour = layer.labelFeature || layer.columns.has("chain") ? null : colourOf(layer.name);
    root.append(element("li", {}, toggle(layer.name, layer.starts.length, colour, layer.shown, change), labels));
  }
  if (!layers.size) root.append(element("li", { className: "faint" }, "None yet"));
}
