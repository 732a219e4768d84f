// Cards that show an annotation's features, its references and its coreference chain.

const MAX_MENTIONS = 100;
const MAX_REFERRERS = 20;

function jumpButton({ layer, row }, select) {
  const text = shortened(layer.text(row), 60).trim() || signFor(layer.span(row));
  return element("button", { className: "link", dir: "auto", onclick: () => select({ layer, row }) }, text);
}

function drawReference({ "@ref": [name, row, elsewhere], place, text }, select) {
  if (layers.has(name) && elsewhere === undefined) return jumpButton({ layer: layers.get(name), row }, select);
  if (!place) return `${name} ${row}`;
  const { at, ...asked } = place;
  const href = `document?${new URLSearchParams(asked)}#at=${at}`;
  return element(isServed ? "a" : "span", { href, title: place.id, dir: "auto" }, shortened(text, 60));
}

function drawValue(value, select) {
  if (value?.["@ref"]) return [drawReference(value, select)];
  if (!referencesIn(value).length) return [shortened(spelt(value), 300)];
  const key = (name) => (Array.isArray(value) ? "" : `${name}: `);
  return Object.entries(value).flatMap(([name, item]) => [", ", key(name), ...drawValue(item, select)]).slice(1);
}

function drawCard({ layer, row }, select) {
  const offsets = element("span", { className: "faint" }, layer.span(row).join("–"));
  const features = layer.features(row).flatMap(([name, value]) => [
    element("dt", {}, name),
    element("dd", {}, element("bdi", {}, ...drawValue(value, select))),
  ]);
  const card = element(
    "div",
    { className: "annotation" },
    element("h3", {}, layer.name, " ", offsets),
    element("q", { dir: "auto" }, shortened(layer.text(row), 120)),
    element("dl", {}, ...features),
  );
  card.style.borderColor = layer.colour(row);
  return card;
}

/** List the relations and other annotations that refer to one, each with its other arguments. */
function drawReferrers(annotation, select) {
  const found = [...layers.values(), ...records.values()].flatMap((layer) => layer.referrers(annotation));
  const items = found.slice(0, MAX_REFERRERS).map(({ feature, layer, row }) => {
    const name = `${layer.name} ${shortened(layer.label(row), 40)}`.trim();
    const open = () => select({ layer, row });
    const holder = records.has(layer.name) ? name : element("button", { className: "link", onclick: open }, name);
    const others = layer.targets(row).filter((one) => one.layer !== annotation.layer || one.row !== annotation.row);
    const rest = others.length || records.has(layer.name) ? others : [{ feature: "text", layer, row }];
    const lines = rest.slice(0, 4).map((one) => element("div", {}, `${one.feature} `, jumpButton(one, select)));
    return element("li", {}, `${feature} of `, holder, ...lines);
  });
  return items.length ? [element("h2", {}, counted(found.length, "reference")), element("ul", { className: "referrers" }, ...items)] : [];
}

function drawChain({ layer, row }, select) {
  const rows = layer.chain(row);
  if (rows.length < 2) return [];
  const first = Math.max(0, rows.indexOf(row) - MAX_MENTIONS / 2);
  const items = rows.slice(first, first + MAX_MENTIONS).map((other) =>
    element("li", { className: other === row ? "current" : "" }, jumpButton({ layer, row: other }, select)),
  );
  return [element("h2", {}, `Chain of ${rows.length}`), element("ol", { className: "chain", start: first + 1 }, ...items)];
}

function showTip(tip, annotations, { clientX, clientY }) {
  tip.hidden = !annotations.length;
  tip.replaceChildren(...annotations.slice(0, 4).map((annotation) => drawCard(annotation, () => {})));
  const fitsBelow = clientY + 24 + tip.offsetHeight < innerHeight;
  tip.style.left = `${Math.max(0, Math.min(clientX + 12, innerWidth - tip.offsetWidth - 24))}px`;
  tip.style.top = `${fitsBelow ? clientY + 24 : Math.max(0, clientY - tip.offsetHeight - 16)}px`;
}
