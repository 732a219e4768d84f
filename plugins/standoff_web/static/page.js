// What every page's scripts share. A page joins its scripts into one module.

const byId = (id) => document.getElementById(id);

/** Make an element. Strings among the children become text, never markup. */
function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

document.addEventListener("keydown", (event) => {
  const box = document.querySelector("input[type=search]");
  if (event.key === "/" && box && !event.target.matches("input")) {
    event.preventDefault();
    box.select();
  }
});
