// One block's text as spans: cut wherever anything starts or ends, with a line for each annotation.

const MAX_LANES = 8;
const LANE_PIXELS = 4;
const HAS_RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/.test(data.text);

/** The readers' layers that shape the text whether or not they are switched on, and their classes. */
const STYLED = { "Layout/Code": "code", "Layout/QuotedMail": "quoted", "Layout/Note": "note" };

const isBlank = ([start, end]) => end - start < 100 && !covered(start, end).trim();
const signFor = ([start, end]) => (start === end ? "‸" : /[\n\r\f]/.test(covered(start, end)) ? "↵" : "␣");

/** List what is switched on in a range, short layers first so that they lie next to the text. */
function shownIn(start, end) {
  return [...layers.values()]
    .filter((layer) => layer.shown)
    .sort((a, b) => a.meanLength - b.meanLength)
    .flatMap((layer) =>
      layer.rowsIn(start, end).filter((row) => layer.shows(row)).reverse().map((row) => ({ layer, row })),
    );
}

/** Cut a range at some offsets and at its annotations' edges, and give each annotation a free lane. */
function segmentsOf(start, end, annotations, otherCuts) {
  const edges = [...annotations.flatMap(({ layer, row }) => layer.pieces(row).flat()), ...otherCuts];
  const cuts = [...new Set([start, end, ...edges.filter((edge) => edge > start && edge < end)])];
  cuts.sort((a, b) => a - b);
  const segments = cuts.map((cut, n) => ({ start: cut, end: cuts[n + 1] ?? cut, lines: [], taken: 0 }));
  for (const { layer, row } of annotations) {
    const under = layer.pieces(row).flatMap(([first, last]) => segments.slice(rank(cuts, first), rank(cuts, Math.min(last, end))));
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

function drawSegment({ start, end, lines }, lanes, highlights) {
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
  return span;
}

/** Draw a label or sign with CSS, so that copying and searching see only the text. */
function marker(className, text, range, colour = "") {
  const node = element("span", { className, range });
  node.dataset.label = text;
  node.style.color = colour;
  return node;
}

/** Place a label. Within a number such as 10-20, it would turn right-to-left text's digits round. */
function labelOffset(end) {
  const [, rest = ""] = HAS_RIGHT_TO_LEFT ? (/^\p{Nd}([-+.,:/\p{Nd}]*[\p{Nd}%])/u.exec(covered(Math.max(0, end - 1), end + 30)) ?? []) : [];
  return end + lengthOf(rest);
}

/** List the labels and signs to insert in a block, as [offset, node]. A block owns the white space after it. */
function markersOf({ range: [start, end], owned: [from, until] }, annotations, highlights) {
  const owns = (offset) => from <= offset && offset < until;
  const within = (offset) => Math.max(start, Math.min(offset, end));
  const tags = new Map();
  const signs = [];
  for (const { layer, row } of annotations) {
    const [span, label] = [layer.span(row), shortened(layer.label(row), 40)];
    const needsSign = isBlank(span) && (span[0] === span[1] || label);
    if (needsSign && owns(span[0])) signs.push([within(span[0]), marker("caret", signFor(span), span, layer.colour(row))]);
    if (label && owns(Math.max(span[0], span[1] - 1))) {
      const offset = within(labelOffset(needsSign ? span[0] : span[1]));
      if (!tags.has(`${offset} ${label}`)) tags.set(`${offset} ${label}`, [offset, marker("tag", label, span, layer.colour(row))]);
    }
  }
  for (const { name, ranges, note } of highlights) {
    for (const range of ranges) {
      if (isBlank(range) && owns(range[0])) signs.push([within(range[0]), marker(`caret ${name}`, signFor(range), range)]);
      if (note && owns(range[0])) signs.push([within(range[0]), marker("note-before", note, range)]);
    }
  }
  const pages = layers.get("Layout/Page");
  for (const row of pages?.rowsIn(from, until).filter((row) => owns(pages.starts[row])) ?? []) {
    const offset = within(pages.starts[row]);
    signs.push([offset, marker("page", `p. ${pages.value("number", row) ?? row + 1}`, [offset, offset])]);
  }
  return [...signs.filter(([, node]) => node.matches(".caret")), ...tags.values(), ...signs.filter(([, node]) => !node.matches(".caret"))];
}

/** Redraw a block. It is also cut at the annotations of `hiddenLayers`, so that a click can find them. */
function decorate(block, allHighlights, hiddenLayers) {
  const [[start, end], [from, until]] = [block.range, block.owned];
  const spansOf = (layer) => layer?.rowsIn(start, end).map((row) => layer.span(row)) ?? [];
  const highlights = allHighlights.map((highlight) => ({
    ...highlight,
    ranges: highlight.ranges.filter(([first, last]) => first < until && last >= from),
  }));
  const styles = Object.entries(STYLED).map(([layer, name]) => ({ name, ranges: spansOf(layers.get(layer)) }));
  const annotations = shownIn(from, until);
  const markers = Map.groupBy(markersOf(block, annotations, highlights), ([offset]) => offset);
  const classes = [...highlights, ...styles];
  const cuts = [...markers.keys(), ...[...hiddenLayers.flatMap(spansOf), ...classes.flatMap(({ ranges }) => ranges)].flat()];
  const segments = segmentsOf(start, end, annotations, cuts);
  const lanes = 32 - Math.clz32(segments.reduce((all, segment) => all | segment.taken, 1));
  block.style.setProperty("--lanes", `${lanes * LANE_PIXELS}px`);
  block.replaceChildren(
    ...segments.flatMap((segment) => [
      ...(markers.get(segment.start) ?? []).map(([, node]) => node),
      ...(segment.start < segment.end ? [drawSegment(segment, lanes, classes)] : []),
    ]),
  );
}
