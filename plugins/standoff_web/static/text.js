// The text, in blocks. All of it is in the page, but only blocks near the window are decorated.

const MAX_BLOCK = 4000;
const MAX_PARAGRAPHS = 2000;
const MAX_LANES = 8;
const LANE_PIXELS = 4;

/** Cut the text after blank lines. Very many paragraphs go in groups, since each block costs time. */
function* paragraphs() {
  const all = data.text.split(/(?<=\n[^\S\n]*\n)(?![\r\n])/);
  const size = Math.ceil(all.length / MAX_PARAGRAPHS);
  for (let first = 0; first < all.length; first += size) yield all.slice(first, first + size).join("");
}

function* blockRanges() {
  let offset = 0;
  for (const paragraph of paragraphs()) {
    const length = points === data.text ? paragraph.length : Array.from(paragraph).length;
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

/** List what is switched on in a range, short layers first so that they lie next to the text. */
function shownIn(start, end) {
  return [...layers.values()]
    .filter((layer) => layer.shown)
    .sort((a, b) => a.meanLength - b.meanLength)
    .flatMap((layer) =>
      layer.rowsIn(start, end).filter((row) => layer.shows(row)).reverse().map((row) => ({ layer, row })),
    );
}

/** Cut a range wherever anything starts or ends, and give each annotation a free lane. */
function segmentsOf(start, end, annotations, otherCuts) {
  const edges = [...annotations.flatMap(({ layer, row }) => layer.pieces(row).flat()), ...otherCuts];
  const cuts = [...new Set([start, end, ...edges.filter((edge) => edge > start && edge < end)])];
  cuts.sort((a, b) => a - b);
  const segments = cuts.map((cut, n) => ({ start: cut, end: cuts[n + 1] ?? cut, lines: [], carets: [], taken: 0 }));
  for (const { layer, row } of annotations) {
    const pieces = layer.pieces(row);
    if (layer.starts[row] === layer.ends[row]) segments[rank(cuts, pieces[0][0])].carets.push({ layer, row });
    const under = pieces.flatMap(([first, last]) => segments.slice(rank(cuts, first), rank(cuts, Math.min(last, end))));
    const taken = under.reduce((lanes, segment) => lanes | segment.taken, 0);
    let lane = 0;
    while (taken & (1 << lane)) lane++;
    for (const segment of lane < MAX_LANES ? under : []) {
      segment.taken |= 1 << lane;
      segment.lines.push({ layer, row, lane, last: segment.end === layer.ends[row] });
    }
  }
  return segments;
}

function drawSegment({ start, end, lines, carets }, lanes, highlights) {
  const span = element("span", { range: [start, end] }, covered(start, end));
  const backgrounds = lines.map(({ layer, row, lane, last }) => {
    const [colour, bottom] = [layer.colour(row), (lanes - 1 - lane) * LANE_PIXELS];
    return `linear-gradient(${colour} 0 0) left bottom ${bottom}px / calc(100% - ${last ? 2 : 0}px) 2px no-repeat`;
  });
  const tinted = lines.find(({ layer, row }) => layer.label(row));
  if (tinted) backgrounds.push(`color-mix(in oklab, ${tinted.layer.colour(tinted.row)} 13%, transparent)`);
  span.style.background = backgrounds.join(",");
  span.classList.toggle("annotated", lines.length > 0);
  for (const { name, ranges } of highlights) {
    if (ranges.some(([first, last]) => first <= start && end <= last)) span.classList.add(name);
  }
  const tags = new Map(lines.filter(({ last }) => last).map((line) => [line.layer.label(line.row), line]));
  tags.delete("");
  return [
    ...carets.map((annotation) => marker("caret", annotation, [start, start])),
    ...(start < end ? [span] : []),
    ...Array.from(tags.values(), (annotation) => marker("tag", annotation, [start, end])),
  ];
}

/** Draw a label or an empty span with CSS, so that copying and searching see only the text. */
function marker(className, { layer, row }, range) {
  const node = element("span", { className, range });
  node.dataset.label = layer.label(row);
  node.style.color = layer.colour(row);
  return node;
}

class TextView {
  /** Each is {name, ranges}: the class to give the text in those ranges. */
  highlights = [];
  near = new Set();

  constructor(root, sentences) {
    this.sentences = sentences;
    const observer = new IntersectionObserver((entries) => this.scrolled(entries), { rootMargin: "600px" });
    this.blocks = Array.from(blockRanges(), ([start, end]) => {
      const block = element("p", { range: [start, end], dir: "auto" }, covered(start, end));
      const headings = layers.get("Heading");
      const isHeading = (row) => headings.starts[row] <= start && headings.ends[row] >= end;
      block.classList.toggle("heading", Boolean(headings?.rowsIn(start, end).some(isHeading)));
      block.style.containIntrinsicBlockSize = `auto ${2 * Math.ceil((end - start) / 80)}em`;
      root.append(block);
      observer.observe(block);
      return block;
    });
    this.starts = this.blocks.map((block) => block.range[0]);
  }

  scrolled(entries) {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) this.near.delete(target);
      else if (!this.near.has(target)) this.decorate(target);
    }
  }

  redraw() {
    this.near.forEach((block) => this.decorate(block));
  }

  decorate(block) {
    const [start, end] = block.range;
    const highlights = this.highlights.map(({ name, ranges }) => ({
      name,
      ranges: ranges.filter(([first, last]) => first < end && last > start),
    }));
    const sentenceCuts = this.sentences?.rowsIn(start, end).map((row) => this.sentences.starts[row]) ?? [];
    const cuts = [...sentenceCuts, ...highlights.flatMap(({ ranges }) => ranges.flat())];
    const segments = segmentsOf(start, end, shownIn(start, end), cuts);
    const lanes = 32 - Math.clz32(segments.reduce((all, segment) => all | segment.taken, 1));
    block.style.setProperty("--lanes", `${lanes * LANE_PIXELS}px`);
    block.replaceChildren(...segments.flatMap((segment) => drawSegment(segment, lanes, highlights)));
    this.near.add(block);
  }

  /** Bring the text at an offset into the window. */
  reveal(offset, position = "nearest") {
    const block = this.blocks[Math.max(0, rank(this.starts, offset + 1) - 1)];
    if (!block) return;
    this.decorate(block);
    const span = [...block.children].find((child) => child.range[1] > offset) ?? block;
    span.scrollIntoView({ block: position });
  }
}
