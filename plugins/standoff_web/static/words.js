// The words to which a selection keeps: the document's tokens, or else those that the browser finds.

let foundWords;

function findWords() {
  const [starts, ends, segmenter] = [[], [], new Intl.Segmenter(undefined, { granularity: "word" })];
  for (const { range } of view.blocks) {
    let offset = range[0];
    for (const { segment } of segmenter.segment(covered(...range))) {
      const start = offset;
      offset += lengthOf(segment);
      if (segment.trim()) starts.push(start), ends.push(offset);
    }
  }
  return { starts, ends };
}

const words = () => (layers.get("Token")?.starts.length ? layers.get("Token") : (foundWords ??= findWords()));
const keepsToWords = () => byId("whole-words").checked;
const wordSpan = (row) => (row in words().starts ? [words().starts[row], words().ends[row]] : null);

/** Give the first word that ends after an offset. */
const wordFrom = (offset) => wordSpan(rank(words().ends, offset + 1));

/** Give the last word that starts before an offset. */
const wordBefore = (offset) => wordSpan(rank(words().starts, offset) - 1);

/** Widen a range to the words that it touches, or only trim it. Give null if nothing is left. */
function snapped([start, end]) {
  const text = covered(start, end);
  const trimmed = [start + text.length - text.trimStart().length, end - (text.length - text.trimEnd().length)];
  const [first, last] = keepsToWords() ? [wordFrom(start)?.[0], wordBefore(end)?.[1]] : trimmed;
  return first < last ? [first, last] : null;
}

/** Move the start (0) or end (1) of a span by a word, forwards (1) or backwards (-1), if it can be. */
function withEdgeMoved(span, side, way) {
  const edges = side ? words().ends : words().starts;
  const byWord = edges[way > 0 ? rank(edges, span[side] + 1) : rank(edges, span[side]) - 1];
  const [start, end] = span.with(side, keepsToWords() ? byWord : span[side] + way);
  return start >= 0 && start < end && end <= points.length ? [start, end] : null;
}
