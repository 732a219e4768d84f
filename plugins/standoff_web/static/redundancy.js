// Pointing at a snippet, concept or nugget lights up all that it is linked to.

function light({ target }) {
  for (const node of document.querySelectorAll(".lit, .focused")) node.classList.remove("lit", "focused");
  const start = target.closest("[data-concept], [data-snippet]");
  if (!start) return;
  const scope = start.closest(".linked");
  const all = (kind, value) => [...scope.querySelectorAll(`[data-${kind}="${value}"]`)];
  const { concept, snippet } = start.dataset;
  const concepts = concept ? [concept] : all("snippet", snippet).map((node) => node.dataset.concept);
  const nuggets = concepts.flatMap((value) => all("concept", value));
  const snippets = nuggets.flatMap((node) => all("snippet", node.dataset.snippet));
  for (const node of [start, ...nuggets, ...snippets.filter((node) => node.matches(".snippet"))]) {
    node.classList.add("lit");
  }
  scope.classList.add("focused");
}

document.addEventListener("mouseover", light);
document.addEventListener("focusin", light);
