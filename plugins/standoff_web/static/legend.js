// The switches for layers, and for the labels within each.

const MAX_LABELS = 30;
const STRUCTURE = /^(Token|SpaceToken|Sentence|Paragraph|Heading|Split|Mention|Candidate)$/;

/** Start with the layers that the address names, or else with a few that are not mere structure. */
function chooseLayers(named) {
  const all = [...layers.values()].filter((layer) => layer.starts.length);
  const telling = all.filter(({ name }) => !STRUCTURE.test(name.split("/").pop()) && !/^Original markups/.test(name));
  const chosen = named.length ? all.filter(({ name }) => named.includes(name)) : telling.slice(0, 4);
  for (const layer of chosen) layer.shown = true;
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
      changed();
    };
    const colour = layer.labelFeature || layer.columns.has("chain") ? null : colourOf(layer.name);
    root.append(element("li", {}, toggle(layer.name, layer.starts.length, colour, layer.shown, change), labels));
  }
  if (!layers.size) root.append(element("li", { className: "faint" }, "None yet"));
}
