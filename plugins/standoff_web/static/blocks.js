// Where the text is cut into blocks, which the browser lays out only when they come near the window.

const MAX_BLOCK = 4000;
const MAX_PARAGRAPHS = 2000;

/** Cut the text after blank lines. Very many paragraphs go in groups, since each block costs time. */
function* paragraphs() {
  const all = data.text.split(/(?<=\n[^\S\n]*\n)(?![\r\n])/);
  const size = Math.ceil(all.length / MAX_PARAGRAPHS);
  for (let first = 0; first < all.length; first += size) yield all.slice(first, first + size).join("");
}

function* blockRanges() {
  let offset = 0;
  for (const paragraph of paragraphs()) {
    const length = lengthOf(paragraph);
    const end = offset + length - (paragraph.length - paragraph.trimEnd().length);
    for (let start = offset; start < end; ) {
      const stop = end - start > MAX_BLOCK ? breakBefore(start + MAX_BLOCK) : end;
      yield [start, stop];
      start = stop;
    }
    offset += length;
  }
}

function breakBefore(limit) {
  const tail = points.slice(limit - MAX_BLOCK / 2, limit);
  const found = [tail.lastIndexOf("\n"), tail.lastIndexOf(" ")].find((index) => index >= 0);
  return found === undefined ? limit : limit - tail.length + found + 1;
}
