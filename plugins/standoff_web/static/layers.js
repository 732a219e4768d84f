// The document's text and layers. An annotation is {layer, row}; offsets count code points.

const data = JSON.parse(byId("data").textContent);
const points = /[\ud800-\udbff]/.test(data.text) ? Array.from(data.text) : data.text;
const FRAGMENTS = "@fragments";
const LABELS = ["label", "majorType", "facet", "list"];
const COLOURS = 12;

function covered(start, end) {
  const piece = points.slice(start, end);
  return typeof piece === "string" ? piece : piece.join("");
}

/** Count the leading items of a sorted list that are less than `value`. */
function rank(sorted, value) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

const palette = new Map(["PERSON", "ORG", "GPE", "DATE"].map((label, n) => [label, n]));

function colourOf(key) {
  if (!palette.has(key)) palette.set(key, palette.size);
  return `var(--c${palette.get(key) % COLOURS})`;
}

class Layer {
  shown = false;
  hiddenLabels = new Set();

  constructor({ name, starts, ends, columns }) {
    Object.assign(this, { name, starts, ends, columns: new Map(columns) });
    this.labelFeature = LABELS.find((feature) => this.columns.get(feature)?.values);
    this.meanLength = ends.reduce((sum, end, row) => sum + end - starts[row], 0) / ends.length || 0;
    let furthest = 0;
    this.reach = ends.map((end) => (furthest = Math.max(furthest, end)));
  }

  value(feature, row) {
    const column = this.columns.get(feature);
    if (!column) return null;
    if (column.values) return column.values[column.codes[row]];
    return column.links[row] < 0 ? null : { "@ref": [column.layer, column.links[row]] };
  }

  features(row) {
    const pairs = [...this.columns.keys()].map((name) => [name, this.value(name, row)]);
    return pairs.filter(([name, value]) => name !== FRAGMENTS && value !== null);
  }

  label(row) {
    return String(this.value(this.labelFeature, row) ?? "");
  }

  shows(row) {
    return this.shown && !this.hiddenLabels.has(this.label(row));
  }

  colour(row) {
    const chain = this.value("chain", row);
    if (Number.isInteger(chain)) return `var(--c${Math.abs(chain + 4) % COLOURS})`;
    return colourOf(this.label(row) || this.name);
  }

  pieces(row) {
    return this.value(FRAGMENTS, row) ?? [[this.starts[row], this.ends[row]]];
  }

  text(row) {
    return this.pieces(row).map(([start, end]) => covered(start, end)).join(" … ");
  }

  /** Return the rows that overlap a range, and the empty ones at its edges. */
  rowsIn(start, end) {
    const rows = [];
    for (let row = rank(this.reach, start); this.starts[row] <= end; row++) {
      const [first, last] = [this.starts[row], this.ends[row]];
      if (first === last ? first >= start : first < end && last > start) rows.push(row);
    }
    return rows;
  }

  /** Return the rows that corefer with one, itself included, if the layer has chains. */
  chain(row) {
    const chain = this.value("chain", row);
    if (chain === null) return [];
    return [...this.starts.keys()].filter((other) => this.value("chain", other) === chain);
  }
}

const layers = new Map(data.layers.map((layer) => [layer.name, new Layer(layer)]));
