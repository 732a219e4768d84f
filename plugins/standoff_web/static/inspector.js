// Cards that show an annotation's features, its references and its coreference chain.

const MAX_MENTIONS = 100;

const shortened = (text, length) => (text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text);

function jumpButton(annotation, select) {
  const text = shortened(annotation.layer.text(annotation.row), 60) || "(empty)";
  return element("button", { className: "link", onclick: () => select(annotation) }, text);
}

function drawValue(value, select) {
  if (Array.isArray(value) && value.some((item) => item?.["@ref"])) {
    return value.flatMap((item) => [", ", ...drawValue(item, select)]).slice(1);
  }
  if (value?.["@ref"]) {
    const [name, row, otherDocument] = value["@ref"];
    const here = layers.has(name) && otherDocument === undefined;
    return [here ? jumpButton({ layer: layers.get(name), row }, select) : `${name} ${row}`];
  }
  return [shortened(typeof value === "string" ? value : JSON.stringify(value), 300)];
}

function drawCard({ layer, row }, select) {
  const offsets = element("span", { className: "faint" }, `${layer.starts[row]}–${layer.ends[row]}`);
  const features = layer.features(row).flatMap(([name, value]) => [
    element("dt", {}, name),
    element("dd", {}, ...drawValue(value, select)),
  ]);
  const card = element(
    "div",
    { className: "annotation" },
    element("h3", {}, layer.name, " ", offsets),
    element("q", {}, shortened(layer.text(row), 120)),
    element("dl", {}, ...features),
  );
  card.style.borderColor = layer.colour(row);
  return card;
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
