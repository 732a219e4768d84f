// The dependency tree of one sentence, as arcs over its words.

const MAX_WORDS = 400;
const ARC_STEP = 21;

/** Find a layer whose `head` points into itself, and the sentences of the same set. */
function findSyntax() {
  for (const tokens of layers.values()) {
    const sentences = layers.get(tokens.name.replace(/[^/]*$/, "Sentence"));
    if (sentences?.starts.length && tokens.columns.has("head")) {
      const target = tokens.starts.map((_, row) => row).find((row) => tokens.value("head", row));
      if (tokens.value("head", target)?.["@ref"]?.[0] === tokens.name) return { tokens, sentences };
    }
  }
  return null;
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** List the arcs among some words, each one level above the highest that it spans. */
function levelledArcs(words) {
  const arcs = words
    .map((word, to) => ({ to, from: word.head, label: word.dep }))
    .filter(({ from, to }) => from >= 0 && from !== to)
    .sort((a, b) => Math.abs(a.from - a.to) - Math.abs(b.from - b.to));
  const heights = words.map(() => 0);
  for (const arc of arcs) {
    const [left, right] = [Math.min(arc.from, arc.to), Math.max(arc.from, arc.to)];
    arc.level = 1 + Math.max(...heights.slice(left, right));
    heights.fill(arc.level, left, right);
  }
  return arcs;
}

function wordsOf({ tokens, sentences }, sentence) {
  const rows = tokens.rowsIn(sentences.starts[sentence], sentences.ends[sentence]).slice(0, MAX_WORDS);
  let right = 0;
  return rows.map((row) => {
    const [text, pos, dep] = [tokens.text(row), tokens.value("pos", row), tokens.value("dep", row)];
    const width = Math.max(9 * text.length + 14, 7 * (dep?.length ?? 0) + 30, 50);
    right += width;
    const head = rows.indexOf(tokens.value("head", row)?.["@ref"]?.[1]);
    return { text, pos: pos ?? "", dep: dep ?? "", head, x: right - width / 2, right };
  });
}

function drawArcs(syntax, sentence, isRightToLeft) {
  const words = wordsOf(syntax, sentence);
  const width = words.at(-1)?.right ?? 0;
  if (isRightToLeft) for (const word of words) word.x = width - word.x;
  const arcs = levelledArcs(words);
  const base = 14 + ARC_STEP * Math.max(0, ...arcs.map((arc) => arc.level));
  const drawnArcs = arcs.map(({ from, to, level, label }) => {
    const [way, top] = [Math.sign(words[to].x - words[from].x), base - ARC_STEP * level];
    const [x1, x2] = [words[from].x + 7 * way, words[to].x];
    const line = `M${x1} ${base}V${top + 8}q0 -8 ${8 * way} -8H${x2 - 8 * way}q${8 * way} 0 ${8 * way} 8V${base - 5}`;
    return shape(
      "g",
      { class: "arc" },
      shape("path", { d: line }),
      shape("path", { class: "arrow", d: `M${x2} ${base}l-3.5 -7h7z` }),
      shape("text", { x: (x1 + x2) / 2, y: top - 4 }, label),
    );
  });
  const drawnWords = words.flatMap(({ text, pos, x }) => [
    shape("text", { class: "word", x, y: base + 18 }, text),
    shape("text", { class: "pos", x, y: base + 34 }, pos),
  ]);
  const size = { width, height: base + 42 };
  return shape("svg", size, ...drawnArcs, ...drawnWords);
}
