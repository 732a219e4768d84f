// What every page's scripts share. A page joins its scripts into one module.

const byId = (id) => document.getElementById(id);
const isServed = document.body.matches(".served");
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const shortened = (text, length) => (text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text);

/** Make an element. Strings among the children become text, never markup. */
function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

let lastTurn = Promise.resolve();

/** Do something once all earlier actions have ended, so that quick keys wait for a save. */
function inTurn(action) {
  lastTurn = lastTurn.then(action).catch(reportError);
}

/** The action of each key, named as in "x", "Shift+ArrowLeft" or "Ctrl+z". */
const keys = new Map();

function keyName({ key, code, ctrlKey, metaKey, shiftKey }) {
  if (key.length > 1) return `${ctrlKey || metaKey ? "Ctrl+" : ""}${shiftKey ? "Shift+" : ""}${key}`;
  const latin = /[ -~]/.test(key) ? key : code.replace(/Key|Digit/, ""); // as on a Greek or Arabic keyboard
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${latin.toLowerCase()}`;
}

/** Give an action to a button, and to some keys. */
function command(button, names, action) {
  button?.addEventListener("click", () => inTurn(action));
  for (const name of names) keys.set(name, action);
}

document.addEventListener("keydown", (event) => {
  const name = keyName(event);
  const ownsArrows = event.target.matches("select, #drawing") && name.includes("Arrow");
  if (event.altKey || ownsArrows || event.target.matches("input:not([type=checkbox])")) return;
  if (!keys.has(name)) return;
  event.preventDefault();
  const mayRepeat = /Arrow|^[bw]$/.test(name); // a key that is held down moves, but decides only once
  if (mayRepeat || !event.repeat) inTurn(keys.get(name));
});

const searchBox = document.querySelector("input[type=search]");
if (searchBox) keys.set("/", () => (searchBox.focus(), searchBox.select()));

for (const time of document.querySelectorAll("time")) {
  const form = { day: "numeric", month: "short", year: "numeric", hour: "numeric", minute: "2-digit" };
  time.textContent = new Date(time.dateTime).toLocaleString(undefined, { ...form, timeZoneName: "short" });
}
