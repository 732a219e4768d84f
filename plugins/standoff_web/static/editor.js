// Correcting one layer of the document. The page shows a change only once the store has it.

const editing = JSON.parse(byId("editing").textContent);
/** The numbers of the corrections that each change of this page made, for undoing. */
const madeHere = [];
const picker = new LabelPicker(giveLabel, () => byId("text").focus({ preventScroll: true }), colourOf);
const LAST_LAYER = `edited in place of ${editing.layer}`;
let edited;

/** Give the selected row of the edited layer, or undefined if something else is selected. */
const selectedRow = () => (selection.annotations[0]?.layer === edited ? selection.annotations[0].row : undefined);
const selectedSpan = () => selection.words ?? selection.annotations[0]?.layer.span(selection.annotations[0].row);
const lastCheck = (name) => editing.log.findLast(({ action, layer, placed }) => action === "check" && layer === name && placed);
const isChecked = () => Boolean(lastCheck(edited.name));

/** Give the one annotation that the selected words overlap, which could take their bounds. */
function resizableRow() {
  const rows = selectedSpan() && selectedRow() === undefined ? edited.rowsIn(...selectedSpan()) : [];
  return rows.length === 1 ? rows[0] : undefined;
}

/** Select the edited layer's annotation at a span, or the bare words if it has none. */
function selectSpan(span, label) {
  const rows = edited.rowsAt(span);
  const row = rows.find((each) => edited.label(each) === label) ?? rows[0];
  position = span[0];
  if (row === undefined) select([], span);
  else select([{ layer: edited, row }]);
}

function shownDocument() {
  const digests = [...layers.values(), ...records.values()].filter(({ digest }) => digest).map(({ name, digest }) => [name, digest]);
  return { shown: { number: editing.number, text: editing.text, layers: Object.fromEntries(digests) } };
}

/** Take the layers as the store now has them. Rows may have been renumbered, so select afresh. */
function takeLayers(answer) {
  if (!answer.layers) return;
  const span = selectedSpan();
  loadLayers(answer.layers);
  editing.log = answer.log;
  drawLegend(() => view.redraw());
  drawLog();
  if (span) selectSpan(span);
  else update();
}

function sendChange(body, saved) {
  return save({ body, context: shownDocument, answered: takeLayers, saved });
}

/** Record a correction of the edited layer, and then select what it leaves at its span. */
function correct(correction, more = {}) {
  const whole = { document: editing.id, source: editing.source, layer: edited.name, ...correction };
  return sendChange({ corrections: [whole], ...more }, ({ made }) => {
    if (made.length) madeHere.push(made);
    if (correction.action === "check") return;
    const label = correction.features?.label;
    if (edited.hiddenLabels.delete(label)) drawLegend(() => view.redraw());
    picker.offer([label]);
    selectSpan(correction.to ?? [correction.start, correction.end], label);
  });
}

const atSpan = ([start, end]) => ({ start, end, text: covered(start, end) });

/** Name an annotation. Its label is given only to set it apart, so the decision holds for any model. */
function atRow(row) {
  const [span, label] = [edited.span(row), edited.value("label", row)];
  return { ...atSpan(span), ...(edited.rowsAt(span).length > 1 && typeof label === "string" && { label }) };
}

function giveLabel(label) {
  const [row, span, features] = [selectedRow(), selectedSpan(), label ? { label } : {}];
  if (row !== undefined && label === edited.value("label", row)) return decide("accept");
  if (row !== undefined) return label && correct({ action: "change", ...atRow(row), features });
  return span && (label || !edited.columns.has("label")) && correct({ action: "add", ...atSpan(span), features });
}

const decide = (action) => selectedRow() !== undefined && correct({ action, ...atRow(selectedRow()) });
const resize = (row, to) => row !== undefined && correct({ action: "change", ...atRow(row), to });

function moveEdge(side, way) {
  const moved = selectedSpan() ? withEdgeMoved(selectedSpan(), side, way) : null;
  if (!moved) return;
  view.reveal(moved[side]);
  return selectedRow() === undefined ? select([], moved) : resize(selectedRow(), moved);
}

/** Select the next word as bare text, even where it is annotated, so that moving its edges saves nothing. */
function stepWord(way) {
  const [start, end] = selectedSpan() ?? [position, position];
  const word = way > 0 ? wordFrom(end) : wordBefore(start);
  if (!word) return;
  position = word[0];
  select([], word);
  view.reveal(position);
}

const undo = (numbers) => sendChange({ undo: numbers });

function undoLast() {
  const inForce = (number) => editing.log.some((correction) => correction.number === number);
  const numbers = madeHere.findLast((made) => made.some(inForce))?.filter(inForce);
  return numbers ? undo(numbers) : say("Nothing to undo here; see Corrections", "");
}

function describe({ action, layer, text, to, features, placed }) {
  if (action === "check") return [`Checked ${layer}`];
  const verb = { add: "Added", accept: "Accepted", reject: "Rejected", change: to ? "Resized" : "Changed" }[action];
  const quote = element("q", { dir: "auto" }, shortened(to && placed ? covered(...to) : text, 40));
  const values = Object.values(features ?? {}).map(spelt).join(", ");
  return [`${verb} `, quote, values && ` ${action === "change" && !to ? "to" : "as"} ${values}`];
}

function drawLog() {
  const items = editing.log.toReversed().map((correction) => {
    const { number, author, created, placed, layer } = correction;
    const title = `${layer}, number ${number}: ${author}, ${new Date(created).toLocaleString()}`;
    const button = element("button", { className: "link", onclick: () => inTurn(() => undo([number])) }, "undo");
    const state = placed ? [] : [element("span", { className: "pill" }, "unplaced")];
    button.hidden = number < lastCheck(layer)?.number; // a later check holds the layer as it was checked
    return element("li", { title }, element("span", {}, ...describe(correction), ...state), button);
  });
  byId("log").replaceChildren(...items);
  byId("corrections").hidden = !items.length;
}

function drawActions() {
  const [span, row, resizable] = [selectedSpan(), selectedRow(), resizableRow()];
  byId("check").replaceChildren(...(isChecked() ? ["✓ Checked"] : ["Mark as checked ", element("kbd", {}, "C")]));
  byId("check").classList.toggle("done", isChecked());
  byId("actions").hidden = !span;
  if (!span) return;
  const quote = element("q", { dir: "auto" }, shortened(covered(...span), 60));
  byId("target").replaceChildren(row === undefined ? `New ${edited.name} ` : `${edited.name} `, quote);
  byId("accept").hidden = byId("reject").hidden = row === undefined;
  byId("resize").hidden = resizable === undefined || edited.rowsAt(span).length > 0;
  if (resizable !== undefined) {
    byId("resize").replaceChildren(`Resize “${shortened(edited.text(resizable), 16)}” to this `, element("kbd", {}, "R"));
  }
  for (const button of byId("labels").children) button.ariaPressed = row !== undefined && button.value === edited.label(row);
}

function editLayer(name) {
  if (!layers.has(name)) layers.set(name, new Layer(name));
  edited = hooks.preferred = layers.get(name);
  edited.shown = true;
  session[LAST_LAYER] = byId("edited-layer").value = name;
  drawLegend(() => view.redraw());
  update();
  inTurn(() => picker.load(name).then(drawActions));
}

hooks.updated = drawActions;
hooks.clickedText = () => {
  const word = wordFrom(position);
  if (selection.annotations.some(({ layer }) => layer.shown) || !word || word[0] > position) return;
  select(selection.annotations, word);
};
document.addEventListener("selectionchange", () => {
  const { anchorNode, anchorOffset, focusNode, focusOffset, isCollapsed } = getSelection();
  const ends = isCollapsed ? [null] : [view.offsetOf(anchorNode, anchorOffset), view.offsetOf(focusNode, focusOffset)];
  if (ends.includes(null)) return;
  const span = snapped(ends.sort((a, b) => a - b));
  inTurn(() => {
    Object.assign(selection, { annotations: [], words: span }); // a redraw would end the browser's selection
    position = span?.[0] ?? position;
    byId("selection").replaceChildren();
    for (const node of document.querySelectorAll(".selected, .coreferent")) node.classList.remove("selected", "coreferent");
    drawActions();
  });
});

command(byId("accept"), ["a"], () => decide("accept"));
command(byId("reject"), ["x", "Delete", "Backspace"], () => decide("reject"));
command(byId("resize"), ["r"], () => !byId("resize").hidden && resize(resizableRow(), selectedSpan()));
command(byId("undo"), ["u", "Ctrl+z"], undoLast);
command(byId("check"), ["c"], () => !isChecked() && correct({ action: "check" }, { checked_digest: edited.digest }));
keys.set("n", () => byId("unsaved").hidden && byId("next").click());
keys.set("w", () => stepWord(1));
keys.set("b", () => stepWord(-1));
keys.set("Shift+ArrowRight", () => moveEdge(1, 1));
keys.set("Shift+ArrowLeft", () => moveEdge(1, -1));
keys.set("Shift+ArrowDown", () => moveEdge(0, 1));
keys.set("Shift+ArrowUp", () => moveEdge(0, -1));
byId("edited-layer").addEventListener("change", ({ target }) => inTurn(() => editLayer(target.value)));

const editable = [...layers.keys()].filter((name) => !LAYOUT.test(name) && !name.includes("@"));
const firstLayer = address.getAll("layer").find((name) => editable.includes(name) && !BACKGROUND.test(name)) ?? session[LAST_LAYER] ?? editing.layer;
byId("edited-layer").append(...[...new Set([editing.layer, firstLayer, ...editable])].map((name) => new Option(name)));
drawLog();
editLayer(firstLayer);
if (sought.length === 1 && edited.rowsAt(sought[0]).length) selectSpan(sought[0]);
