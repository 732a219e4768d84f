// Deciding on the hits of a concordance, one after another or all at once.

const review = JSON.parse(byId("review").textContent);
const rows = [...document.querySelectorAll(".concordance li")];
/** Each decision of this page: the corrections that it made, its rows, and what it says of them. */
const decisions = [];
const picker = new LabelPicker((label) => decide("label", label), () => rows[current].focus());
let current = 0;

const decisionOn = (row) => decisions.findLast((decision) => decision.rows.includes(row));
const undecidedRows = () => [...rows.keys()].filter((row) => !decisionOn(row));
const isAllDecided = () => decisions.some((decision) => decision.isOnAll);

function draw() {
  rows.forEach((item, row) => {
    item.ariaCurrent = row === current;
    item.dataset.action = decisionOn(row)?.action ?? "";
    item.querySelector(".verdict").textContent = decisionOn(row)?.verdict ?? "";
  });
  byId("accept").disabled = byId("reject").disabled = review.hits[current].is_words;
  if (!byId("next")) return;
  const asked = new URLSearchParams(location.search);
  asked.set("skip", isAllDecided() ? 0 : review.skip + undecidedRows().length);
  byId("next").search = asked;
}

function choose(row) {
  current = Math.max(0, Math.min(row, rows.length - 1));
  draw();
  rows[current].focus({ preventScroll: true });
  rows[current].scrollIntoView({ block: "nearest" });
}

function correctionOf(row, action, label) {
  const { is_words, ...hit } = review.hits[row];
  if (action !== "label") return { ...hit, action };
  return { ...hit, action: is_words ? "add" : "change", features: label ? { label } : {} };
}

async function decide(action, label = "") {
  const { is_words, label: own } = review.hits[current];
  if (action === "label" && label === own && !byId("all").checked) return decide("accept");
  if (action === "label" ? !label && !is_words : is_words) return;
  const verdict = { accept: "accepted", reject: "rejected", label: `→ ${label || review.hits[current].layer}` }[action];
  const note = (decision) => (answer) => {
    decisions.push({ ...decision, action, verdict, made: answer.made });
    picker.offer([label]);
    choose(decision.isOnAll ? current : decision.rows[0] + 1);
  };
  if (byId("all").checked) {
    const count = isAllDecided() ? 0 : review.total - (rows.length - undecidedRows().length);
    const verb = { accept: "Accept", reject: "Reject", label: `Give the label ${label} to` }[action];
    if (!count || !confirm(`${verb} ${counted(count, "hit")}?`)) return;
    byId("all").checked = false;
    const saved = note({ rows: undecidedRows(), isOnAll: true });
    return save({ address: `decide-all${location.search}`, body: { action, label, count }, saved });
  }
  const [row, earlier] = [current, decisionOn(current)];
  if (earlier?.isOnAll) return say("Undo the decision on all first", "");
  if (earlier) await undo(earlier); // so that the hit is again as it is shown
  if (!decisionOn(row)) await save({ body: { corrections: [correctionOf(row, action, label)] }, saved: note({ rows: [row] }) });
}

function undo(decision) {
  const saved = () => {
    decisions.splice(decisions.indexOf(decision), 1);
    choose(decision.rows[0] ?? current);
  };
  return decision ? save({ body: { undo: decision.made }, saved }) : say("Nothing to undo here", "");
}

rows.forEach((item, row) => {
  item.tabIndex = -1;
  item.append(element("span", { className: "verdict" }));
  item.addEventListener("click", ({ target }) => target.matches("a") || inTurn(() => choose(row)));
  for (const link of item.querySelectorAll("a")) link.target = "_blank";
});
command(byId("accept"), ["a"], () => decide("accept"));
command(byId("reject"), ["x", "Delete", "Backspace"], () => decide("reject"));
command(byId("undo"), ["u", "Ctrl+z"], () => undo(decisions.at(-1)));
keys.set("ArrowDown", () => choose(current + 1));
keys.set("ArrowUp", () => choose(current - 1));
keys.set("*", () => byId("all").click());
keys.set("n", () => byId("unsaved").hidden && byId("next")?.click());
draw();
inTurn(() => picker.load(review.hits[0].layer));
