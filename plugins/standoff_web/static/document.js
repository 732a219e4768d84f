// The document page: what is selected, and how mouse, keyboard and address change it.

const address = new URLSearchParams(location.hash.slice(1));
const sought = address.get("at")?.split("-").map(Number);
const syntax = findSyntax();
const view = new TextView(byId("text"), syntax?.sentences);
let selected = null;
let position = sought?.[0] ?? 0;

const inTextOrder = (a, b) =>
  a.layer.starts[a.row] - b.layer.starts[b.row] ||
  b.layer.ends[b.row] - a.layer.ends[a.row] ||
  (a.layer.name > b.layer.name) - (a.layer.name < b.layer.name) ||
  a.row - b.row;

/** List the annotations on a segment of the text, shortest first. */
function annotationsAt([start, end]) {
  const length = ({ layer, row }) => layer.ends[row] - layer.starts[row];
  const covers = ({ layer, row }) => layer.pieces(row).some(([first, last]) => first <= start && end <= last);
  return shownIn(start, end).filter(covers).sort((a, b) => length(a) - length(b));
}

const currentSentence = () => Math.max(0, rank(syntax.sentences.starts, position + 1) - 1);

function update(others = []) {
  const all = selected ? [selected, ...others] : [];
  const mention = all.find(({ layer, row }) => layer.value("chain", row) !== null);
  const chain = mention?.layer.chain(mention.row) ?? [];
  const showsArcs = byId("show-arcs").checked;
  view.highlights = [
    { name: "sought", ranges: sought ? [sought] : [] },
    { name: "parsed", ranges: showsArcs ? syntax.sentences.pieces(currentSentence()) : [] },
    { name: "coreferent", ranges: chain.flatMap((row) => mention.layer.pieces(row)) },
    { name: "selected", ranges: selected?.layer.pieces(selected.row) ?? [] },
  ];
  view.redraw();
  byId("selection").replaceChildren(...all.flatMap((one) => [drawCard(one, jump), ...drawChain(one, jump)]));
  byId("arcs").hidden = !showsArcs;
  if (showsArcs) {
    byId("drawing").replaceChildren(drawArcs(syntax, currentSentence()));
    byId("sentence-number").textContent = `Sentence ${currentSentence() + 1} of ${syntax.sentences.starts.length}`;
  }
}

function jump(annotation) {
  [selected, position] = [annotation, annotation.layer.starts[annotation.row]];
  byId("text").focus({ preventScroll: true });
  update();
  view.reveal(position);
}

/** Select the next annotation that is switched on, going forwards (1) or backwards (-1). */
function step(way) {
  const isBeyond = (one) => (selected ? way * inTextOrder(one, selected) > 0 : true);
  const nearest = [...layers.values()].filter((layer) => layer.shown).flatMap((layer) => {
    const first = way > 0 ? rank(layer.starts, position) : rank(layer.starts, position + 1) - 1;
    for (let row = first; row in layer.starts; row += way) {
      if (layer.shows(row) && isBeyond({ layer, row })) return [{ layer, row }];
    }
    return [];
  });
  if (nearest.length) jump(nearest.sort(inTextOrder).at(way > 0 ? 0 : -1));
}

function stepSentence(way) {
  position = syntax.sentences.starts[currentSentence() + way] ?? position;
  selected = null;
  update();
  view.reveal(position);
}

byId("text").addEventListener("click", ({ target }) => {
  if (!target.matches("span") || !getSelection().isCollapsed) return;
  const [first = null, ...others] = annotationsAt(target.range);
  [selected, position] = [first, first ? first.layer.starts[first.row] : target.range[0]];
  byId("tip").hidden = true;
  update(others.slice(0, 20));
});
byId("text").addEventListener("mousemove", (event) => {
  showTip(byId("tip"), event.target.matches("span") ? annotationsAt(event.target.range) : [], event);
});
byId("text").addEventListener("mouseleave", () => (byId("tip").hidden = true));
document.addEventListener("keydown", (event) => {
  const way = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  byId("tip").hidden = true;
  if (way && !modified && event.target !== byId("drawing")) {
    event.preventDefault();
    step(way);
  } else if (event.key === "Escape") {
    selected = null;
    update();
  }
});
byId("arcs-option").hidden = !syntax;
byId("show-arcs").addEventListener("change", () => update());
byId("previous-sentence").addEventListener("click", () => stepSentence(-1));
byId("next-sentence").addEventListener("click", () => stepSentence(1));

chooseLayers(address.getAll("layer"));
drawLegend(byId("layers"), () => view.redraw());
update();
if (sought) view.reveal(position, "center");
