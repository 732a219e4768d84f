// The switches for layers, and for the labels within each.

const LAYOUT = /^(Layout\/|(Paragraph|Heading)$)/;
/** Layers that cover the whole text or repeat another, and so start switched off. */
const BACKGROUND = /^Original markups\/|@|(^|\/)((Space)?Token|Sentence|Paragraph|Heading|Split|Mention|Candidate)$/;
const MAX_FIRST_LAYERS = 4;

// A notebook's frame may not touch storage or history, and a saved page has no next document.
const session = isServed ? sessionStorage : {};
const switches = JSON.parse(session.switches ?? '{"shown": [], "hiddenLabels": [], "arcs": false}');

/** What the user has switched, by layer. It carries over to other documents, and to a reload. */
const chosen = { shown: new Map(switches.shown), hiddenLabels: new Map(switches.hiddenLabels), arcs: switches.arcs };

function remember() {
  session.switches = JSON.stringify({ shown: [...chosen.shown], hiddenLabels: [...chosen.hiddenLabels], arcs: chosen.arcs });
  if (window !== top) return;
  const state = [...layers.values()].map(({ name, shown, hiddenLabels }) => [name, { shown, hiddenLabels }]);
  history.replaceState(new Map(state), "");
}

/** Switch layers as they were before a reload, or else as the address says, as the user last chose, or by default. */
function chooseLayers(named) {
  const onByDefault = [...layers.values()]
    .filter(({ name, starts }) => starts.length && !BACKGROUND.test(name) && !LAYOUT.test(name) && !chosen.shown.has(name))
    .slice(0, named.length ? 0 : MAX_FIRST_LAYERS);
  for (const layer of layers.values()) {
    const isNamed = named.includes(layer.name);
    layer.shown = isNamed || (chosen.shown.get(layer.name) ?? onByDefault.includes(layer));
    layer.hiddenLabels = new Set(isNamed ? [] : chosen.hiddenLabels.get(layer.name));
    Object.assign(layer, history.state?.get(layer.name));
  }
}

function toggle(name, count, colour, checked, change) {
  const box = element("input", { type: "checkbox", checked });
  box.addEventListener("change", () => change(box.checked));
  if (colour) box.style.accentColor = colour;
  const figure = element("span", { className: "faint" }, count.toLocaleString("en"));
  return element("label", {}, box, element("span", { className: "name", title: name }, name), figure);
}

function labelToggles(layer, changed) {
  const rowsByLabel = Map.groupBy(layer.labelFeature ? layer.starts.keys() : [], (row) => layer.label(row));
  return [...rowsByLabel].sort((a, b) => b[1].length - a[1].length).map(([label, rows]) => {
    const change = (on) => {
      layer.hiddenLabels[on ? "delete" : "add"](label);
      chosen.hiddenLabels.set(layer.name, [...layer.hiddenLabels]);
      changed();
    };
    const isOn = !layer.hiddenLabels.has(label);
    return element("li", {}, toggle(label || "(none)", rows.length, colourOf(label || layer.name), isOn, change));
  });
}

function layerToggle(layer, changed) {
  const labels = element("ul");
  const drawLabels = () => labels.replaceChildren(...(layer.shown ? labelToggles(layer, changed) : []));
  const change = (on) => {
    chosen.shown.set(layer.name, (layer.shown = on));
    drawLabels();
    changed();
  };
  drawLabels();
  const isPlain = !layer.labelFeature && !layer.columns.has("chain");
  const colour = isPlain && !BACKGROUND.test(layer.name) && !LAYOUT.test(layer.name) ? colourOf(layer.name) : null;
  return element("li", {}, toggle(layer.name, layer.starts.length, colour, layer.shown, change), labels);
}

function drawLegend(redraw) {
  const changed = () => (remember(), redraw());
  const { own = [], layout = [] } = Object.groupBy(layers.values(), ({ name }) => (LAYOUT.test(name) ? "layout" : "own"));
  byId("layers").replaceChildren(...own.map((layer) => layerToggle(layer, changed)));
  byId("layout-layers").replaceChildren(...layout.map((layer) => layerToggle(layer, changed)));
  byId("layout").hidden = !layout.length;
  byId("layout").open ||= layout.some((layer) => layer.shown);
  if (!own.length) byId("layers").append(element("li", { className: "faint" }, "None yet"));
}
