// The labels on offer: buttons, of which nine have a key, and a box for any other.

const KEYED_LABELS = 9;
const MAX_BUTTONS = 20;

class LabelPicker {
  labels = [];

  /** `apply` takes the label that the user has chosen. `leave` puts the focus back in the page. */
  constructor(apply, leave, colour = () => "") {
    Object.assign(this, { apply, colour });
    for (let n = 0; n < KEYED_LABELS; n++) keys.set(`${n + 1}`, () => n in this.labels && apply(this.labels[n]));
    keys.set("l", () => (byId("label").focus(), byId("label").select()));
    byId("label").addEventListener("keydown", ({ key }) => key === "Escape" && leave());
    byId("other-label").addEventListener("submit", (event) => {
      event.preventDefault();
      const typed = byId("label").value.trim();
      const known = this.labels.find((label) => label.toLowerCase() === typed.toLowerCase());
      leave();
      inTurn(() => apply(this.labels.includes(typed) ? typed : (known ?? typed)));
    });
  }

  /** Offer the labels that the store has for a layer. Without them, any can still be typed. */
  async load(layer) {
    const response = await fetch(`labels?${new URLSearchParams({ layer })}`).catch(() => null);
    this.labels = [];
    this.offer(response?.ok ? await response.json() : []);
  }

  offer(more) {
    this.labels = [...new Set([...this.labels, ...more.filter(Boolean)])];
    const buttons = this.labels.slice(0, MAX_BUTTONS).map((label, n) => {
      const onclick = () => inTurn(() => this.apply(label));
      const key = n < KEYED_LABELS ? [element("kbd", {}, `${n + 1}`)] : [];
      const button = element("button", { onclick, value: label }, ...key, shortened(label, 24));
      button.style.color = this.colour(label);
      return button;
    });
    byId("labels").replaceChildren(...buttons);
    byId("label-list").replaceChildren(...this.labels.map((value) => element("option", { value })));
  }
}
