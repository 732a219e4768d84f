// The document's text and layers. An annotation is {layer, row}; offsets count code points.

const data = JSON.parse(byId("data").textContent);
const points = /[\ud800-\udbff]/.test(data.text) ? Array.from(data.text) : data.text;
const FRAGMENTS = "@fragments";
const LABELS = ["label", "majorType", "facet", "list", "type"];
const NAMED_COLOURS = 12;
const GOLDEN_ANGLE = 137.5;

const lengthOf = (text) => (points === data.text ? text.length : Array.from(text).length);
const spelt = (value) => (typeof value === "string" ? value : JSON.stringify(value));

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

// The commonest labels of entities have the same colour in every document.
const USUAL = "PERSON ORG GPE DATE CARDINAL NORP MONEY PERCENT LOC FAC TIME ORDINAL".split(" ");
const palette = new Map();

/** Give each label a colour of its own: one of the style sheet's, and then ever new hues. */
function colourOf(key) {
  if (!palette.has(key)) {
    const taken = new Set(palette.values());
    let free = USUAL.includes(key) ? USUAL.indexOf(key) : 0;
    while (taken.has(free)) free++;
    palette.set(key, free);
  }
  const number = palette.get(key);
  if (number < NAMED_COLOURS) return `var(--c${number})`;
  const hue = (number * GOLDEN_ANGLE) % 360;
  return `light-dark(oklch(0.42 0.13 ${hue}), oklch(0.88 0.1 ${hue}))`;
}

/** List the references anywhere in a value, each as [layer, row, other document]. */
function referencesIn(value) {
  if (value === null || typeof value !== "object") return [];
  return value["@ref"] ? [value["@ref"]] : Object.values(value).flatMap(referencesIn);
}

/** Annotations in text order. A table of records is a layer with features and no spans. */
class Layer {
  shown = false;
  hiddenLabels = new Set();

  constructor(name) {
    this.name = name;
    this.load(null, {});
  }

  load(digest, { starts = [], ends = [], columns = [] }) {
    Object.assign(this, { digest, starts, ends, columns: new Map(columns) });
    this.labelFeature = LABELS.find((feature) => this.columns.get(feature)?.values);
    this.meanLength = ends.reduce((sum, end, row) => sum + end - starts[row], 0) / ends.length || 0;
    let furthest = 0; // `reach` is the furthest end so far, which rises, so that `rowsIn` can bisect it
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
    return spelt(this.value(this.labelFeature, row) ?? "");
  }

  shows(row) {
    return this.shown && !this.hiddenLabels.has(this.label(row));
  }

  colour(row) {
    const chain = this.value("chain", row);
    if (Number.isInteger(chain)) return `var(--c${Math.abs(chain + 4) % NAMED_COLOURS})`;
    return colourOf(this.label(row) || this.name);
  }

  span(row) {
    return [this.starts[row], this.ends[row]];
  }

  pieces(row) {
    return this.value(FRAGMENTS, row) ?? [this.span(row)];
  }

  text(row) {
    return this.pieces(row).map(([start, end]) => covered(start, end)).join(" … ");
  }

  /** Return the rows that overlap a range, and the empty ones at its edges. */
  rowsIn(start, end) {
    const rows = [];
    for (let row = rank(this.reach, start); this.starts[row] <= end; row++) {
      const [first, last] = this.span(row);
      if (first === last ? first >= start : first < end && last > start) rows.push(row);
    }
    return rows;
  }

  rowsAt([start, end]) {
    return this.rowsIn(start, end).filter((row) => this.starts[row] === start && this.ends[row] === end);
  }

  /** Return the rows that corefer with one, itself included, if the layer has chains. */
  chain(row) {
    const chain = this.value("chain", row);
    if (chain === null) return [];
    return [...this.starts.keys()].filter((other) => this.value("chain", other) === chain);
  }

  /** List the annotations of this document that a row refers to, each with its feature. */
  targets(row) {
    return this.features(row).flatMap(([feature, value]) =>
      referencesIn(value)
        .filter(([name, , elsewhere]) => layers.has(name) && elsewhere === undefined)
        .map(([name, target]) => ({ feature, layer: layers.get(name), row: target })),
    );
  }

  /** List the rows that refer to an annotation, each with its feature. */
  referrers(target) {
    const isTarget = ([name, row, elsewhere]) => name === target.layer.name && row === target.row && elsewhere === undefined;
    return [...this.columns].flatMap(([feature, { layer, links, codes, values }]) => {
      if (links && layer !== target.layer.name) return [];
      const wanted = new Set(links ? [target.row] : []);
      values?.forEach((value, code) => referencesIn(value).some(isTarget) && wanted.add(code));
      return wanted.size ? (links ?? codes).flatMap((code, row) => (wanted.has(code) ? [{ feature, layer: this, row }] : [])) : [];
    });
  }
}

const layers = new Map();
const records = new Map();

/** Take the server's list of layers. One that comes without contents has not changed. */
function loadLayers(listed) {
  const names = new Set(listed.map(({ name }) => name));
  for (const layer of [...layers.values(), ...records.values()]) if (!names.has(layer.name)) layer.load(null, {});
  for (const { name, digest, json } of listed.filter(({ json }) => json)) {
    const home = json.starts ? layers : records;
    if (!home.has(name)) home.set(name, new Layer(name));
    home.get(name).load(digest, json);
  }
}

loadLayers(data.layers);
const usualHere = [...layers.values()]
  .flatMap((layer) => layer.columns.get(layer.labelFeature)?.values ?? [])
  .filter((label) => USUAL.includes(label));
// They get their colours first, and the first four keep theirs in case an editor adds one.
for (const label of usualHere.length ? [...USUAL.slice(0, 4), ...usualHere] : []) colourOf(label);
