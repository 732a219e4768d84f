// The text, in blocks. All of it is in the page, but only blocks near the window are decorated.

const CHARACTERS_A_LINE = 80;
const SETTLING_FRAMES = 12;

class TextView {
  /** Each is {name, ranges, note}: the class to give the text in those ranges, and a word before it. */
  highlights = [];
  near = new Set();
  /** Where `reveal` is keeping the window, while the blocks around it take their true heights. */
  pinned = null;

  constructor(root, hiddenLayers) {
    this.hiddenLayers = hiddenLayers;
    const observer = new IntersectionObserver((entries) => this.scrolled(entries), { rootMargin: "600px" });
    const ranges = [...blockRanges()];
    this.starts = ranges.map(([start]) => start);
    this.blocks = ranges.map(([start, end], n) => {
      const [text, owned] = [covered(start, end), [n && start, this.starts[n + 1] ?? points.length + 1]];
      const block = element("p", { range: [start, end], owned, dir: "auto" }, text);
      const headings = layers.get("Heading");
      const isHeading = (row) => headings.starts[row] <= start && headings.ends[row] >= end;
      block.classList.toggle("title", Boolean(headings?.rowsIn(start, end).some(isHeading)));
      const lines = text.split("\n").reduce((sum, line) => sum + Math.ceil(line.length / CHARACTERS_A_LINE), 0);
      block.style.containIntrinsicBlockSize = `auto ${2 * lines}em`;
      root.append(block);
      observer.observe(block);
      return block;
    });
    for (const input of ["wheel", "pointerdown", "keydown"]) addEventListener(input, () => (this.pinned = null), true);
  }

  scrolled(entries) {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) this.near.delete(target);
      else if (!this.near.has(target)) this.decorate(target);
      target.classList.toggle("near", isIntersecting);
    }
  }

  redraw() {
    this.near.forEach((block) => this.decorate(block));
  }

  decorate(block) {
    decorate(block, this.highlights, this.hiddenLayers);
    block.classList.add("near");
    this.near.add(block);
  }

  /** Find the element that shows the text at an offset. */
  elementAt(offset) {
    const block = this.blocks[Math.max(0, rank(this.starts, offset + 1) - 1)];
    if (block && !this.near.has(block)) this.decorate(block);
    const children = [...(block?.children ?? [])];
    return children.find(({ range, textContent }) => textContent && range[1] > offset) ?? children.at(-1);
  }

  /** Give the offset of a place in the page, such as an end of the browser's selection. */
  offsetOf(node, index) {
    const block = (node.nodeType === Node.TEXT_NODE ? node.parentElement : node).closest("#text p");
    if (!block) return null;
    const before = new Range();
    before.setStart(block, 0);
    before.setEnd(node, index);
    return block.range[0] + lengthOf(before.toString());
  }

  /** List the ranges of the text that lie, at least in part, between two heights of the window. */
  rangesBetween(top, bottom) {
    const shows = (node) => ((box) => box.bottom > top && box.top < bottom)(node.getBoundingClientRect());
    const blocks = this.blocks.filter((block) => this.near.has(block) && shows(block));
    return blocks.flatMap((block) => [...block.children].filter((node) => node.textContent.trim() && shows(node)).map((node) => node.range));
  }

  /** Bring the text at an offset into the window, and keep it there while the layout settles. */
  async reveal(offset, position = "nearest") {
    const pin = (this.pinned = { offset });
    for (let frame = 0; frame < SETTLING_FRAMES && this.pinned === pin; frame++) {
      const node = this.elementAt(offset);
      const isTall = node?.getBoundingClientRect().height > innerHeight / 3;
      node?.scrollIntoView({ block: isTall ? "start" : position });
      await new Promise(requestAnimationFrame);
    }
  }
}
