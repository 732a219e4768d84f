// The document page: what is selected, and how mouse, keyboard and address change it.

const MAX_CARDS = 21;

const address = new URLSearchParams(location.hash.slice(1));
const sought = address.get("at")?.split(",").map((piece) => piece.split("-").map(Number)) ?? [];
const syntax = findSyntax();
const chainLayers = [...layers.values()].filter((layer) => layer.columns.has("chain"));
const view = new TextView(byId("text"), [syntax?.sentences, ...chainLayers]);

/** The annotations in the inspector, of which the first is the selected one; or else some words. */
const selection = { annotations: [], words: null };
/** The offset from which keys step on, and whose sentence has its arcs drawn. */
let position = sought[0]?.[0] ?? 0;
/** What an editor adds: a layer that clicks and keys prefer, and what follows an update or a click on bare text. */
const hooks = { preferred: null, updated: () => {}, clickedText: () => {} };

const inTextOrder = (a, b) =>
  a.layer.starts[a.row] - b.layer.starts[b.row] ||
  b.layer.ends[b.row] - a.layer.ends[a.row] ||
  (a.layer.name > b.layer.name) - (a.layer.name < b.layer.name) ||
  a.row - b.row;

/** List the annotations on a segment, shortest first, and then any mention whose layer is off. */
function annotationsAt([start, end]) {
  const length = ({ layer, row }) => layer.ends[row] - layer.starts[row];
  const covers = ({ layer, row }) =>
    String(layer.span(row)) === String([start, end]) || layer.pieces(row).some(([first, last]) => first <= start && end <= last);
  const onIt = (annotations) => annotations.filter(covers).sort((a, b) => length(a) - length(b));
  const hidden = chainLayers.filter((layer) => !layer.shown);
  const mentions = hidden.flatMap((layer) => layer.rowsIn(start, end).map((row) => ({ layer, row })));
  const isPreferred = ({ layer }) => layer === hooks.preferred;
  return [...onIt(shownIn(start, end)).sort((a, b) => isPreferred(b) - isPreferred(a)), ...onIt(mentions).slice(0, 1)];
}

const sentenceAt = (offset) => Math.max(0, rank(syntax.sentences.starts, offset + 1) - 1);

function highlights() {
  const [selected] = selection.annotations;
  const mention = selection.annotations.find(({ layer, row }) => layer.value("chain", row) !== null);
  const targets = selected?.layer.targets(selected.row).filter(({ feature }) => feature !== "head") ?? [];
  return [
    { name: "sought", ranges: sought },
    { name: "parsed", ranges: byId("show-arcs").checked ? syntax.sentences.pieces(sentenceAt(position)) : [] },
    { name: "coreferent", ranges: mention?.layer.chain(mention.row).flatMap((row) => mention.layer.pieces(row)) ?? [] },
    ...targets.map(({ feature, layer, row }) => ({ name: "argument", note: feature, ranges: layer.pieces(row) })),
    { name: "selected", ranges: selection.words ? [selection.words] : (selected?.layer.pieces(selected.row) ?? []) },
  ];
}

function showArcs() {
  byId("arcs").hidden = !byId("show-arcs").checked;
  if (byId("arcs").hidden) return;
  const sentence = sentenceAt(position);
  const isRightToLeft = view.elementAt(position)?.matches(":dir(rtl)");
  byId("drawing").replaceChildren(drawArcs(syntax, sentence, isRightToLeft));
  byId("drawing").dir = isRightToLeft ? "rtl" : "ltr";
  byId("sentence-number").textContent = `Sentence ${sentence + 1} of ${syntax.sentences.starts.length}`;
}

function update() {
  view.highlights = highlights();
  view.redraw();
  const details = (one) => [drawCard(one, jump), ...drawReferrers(one, jump), ...drawChain(one, jump)];
  byId("selection").replaceChildren(...selection.annotations.flatMap(details));
  byId("tip").hidden = true;
  showArcs();
  hooks.updated();
}

function select(annotations, words = null) {
  Object.assign(selection, { annotations, words });
  update();
}

function jump(annotation) {
  position = annotation.layer.starts[annotation.row];
  byId("text").focus({ preventScroll: true });
  select([annotation]);
  view.reveal(position);
}

/** Select the next annotation that is switched on, going forwards (1) or backwards (-1). */
function step(way) {
  const [selected] = selection.annotations;
  const from = selected ? selected.layer.starts[selected.row] : position;
  const isBeyond = (one) => !selected || way * inTextOrder(one, selected) > 0;
  const among = hooks.preferred?.shown && hooks.preferred.starts.length ? [hooks.preferred] : [...layers.values()];
  const nearest = among.filter((layer) => layer.shown).flatMap((layer) => {
    const first = way > 0 ? rank(layer.starts, from) : rank(layer.starts, from + 1) - 1;
    for (let row = first; row in layer.starts; row += way) {
      if (layer.shows(row) && isBeyond({ layer, row })) return [{ layer, row }];
    }
    return [];
  });
  if (nearest.length) jump(nearest.sort(inTextOrder).at(way > 0 ? 0 : -1));
}

function stepSentence(way) {
  position = syntax.sentences.starts[sentenceAt(position) + way] ?? position;
  select([]);
  view.reveal(position);
}

/** Move the arcs to the first sentence in view, if theirs has been scrolled away. */
function followScrolling() {
  if (!byId("show-arcs").checked) return;
  const bottom = byId("arcs").hidden ? innerHeight : byId("arcs").getBoundingClientRect().top;
  const top = document.querySelector(".tools, .bar")?.getBoundingClientRect().bottom ?? 0;
  const starts = view.rangesBetween(top, bottom).map(([start]) => start);
  if (!starts.length || starts.some((start) => sentenceAt(start) === sentenceAt(position))) return;
  position = starts.find((start) => sentenceAt(start) > sentenceAt(starts[0])) ?? starts[0];
  update();
}

byId("text").addEventListener("click", ({ target, detail }) => {
  const { isCollapsed, anchorNode, anchorOffset } = getSelection();
  if (!target.matches("span") || !isCollapsed || detail > 1) return;
  const caret = target.contains(anchorNode) && target.textContent ? view.offsetOf(anchorNode, anchorOffset) : null;
  inTurn(() => {
    position = Math.max(target.range[0], Math.min(caret ?? 0, target.range[1] - 1));
    select(annotationsAt(target.range).slice(0, MAX_CARDS));
    hooks.clickedText();
    if (getComputedStyle(byId("selection").parentElement).position === "fixed") view.reveal(position); // or it may be covered
  });
});
byId("text").addEventListener("pointermove", (event) => {
  const isPointing = event.pointerType === "mouse" && !event.buttons && event.target.matches("span");
  const found = isPointing ? annotationsAt(event.target.range) : [];
  byId("text").classList.toggle("pointing", found.length > 0);
  showTip(byId("tip"), found.filter(({ layer }) => layer.shown), event);
});
byId("text").addEventListener("pointerleave", () => (byId("tip").hidden = true));
keys.set("ArrowRight", () => step(1));
keys.set("ArrowLeft", () => step(-1));
keys.set("Escape", () => (select([]), byId("text").focus({ preventScroll: true })));
command(byId("previous-sentence"), [], () => stepSentence(-1));
command(byId("next-sentence"), [], () => stepSentence(1));
byId("show-arcs").addEventListener("change", () => {
  chosen.arcs = byId("show-arcs").checked;
  remember();
  followScrolling();
  update();
});
let scrollTimer;
addEventListener("scroll", () => {
  clearTimeout(scrollTimer);
  scrollTimer = setTimeout(followScrolling, 150);
});
addEventListener("hashchange", () => location.hash.includes("at=") && location.reload());
for (const link of document.querySelectorAll(".keeps-place")) link.hash = location.hash;

byId("legend").open = !matchMedia("(max-width: 42rem)").matches;
byId("arcs-option").hidden = !syntax;
byId("show-arcs").checked = Boolean(syntax) && chosen.arcs;
chooseLayers(address.getAll("layer"));
drawLegend(() => view.redraw());
update();
if (sought.length) view.reveal(position, "center");
