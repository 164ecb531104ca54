
// The player's draft of orders: the list, its cost so far, and the post to copy.

/* global DATA, CHOICES, byId, make, button, shown, counted, OrderEditor, writePost, describe, costOf */
/* exported draft, editor, verbsCalled */

class Draft {
  orders = keptOrders() ?? CHOICES.standing;
  badge = make("span", { className: "badge" });
  /** What else to do when the orders change. The map puts its own in its place. */
  onChange = () => {};

  constructor() {
    document.querySelector('nav a[href="#orders"]')?.append(this.badge);
    byId("ordering", HTMLElement).hidden = false;
    this.show();
  }

  /** @param {Order[]} orders */
  change(orders) {
    this.orders = orders;
    keepOrders(orders);
    this.show();
    byId("copied", HTMLElement).textContent = "Your orders have changed. Copy the post, and send it to the GM.";
    this.onChange();
  }

  show() {
    const post = byId("post", HTMLTextAreaElement);
    post.value = writePost(this.orders);
    post.rows = Math.min(5 + 2 * this.orders.length, 14);
    this.badge.textContent = this.orders.length > 0 ? String(this.orders.length) : "";
    byId("no-orders", HTMLElement).hidden = this.orders.length > 0;
    byId("draft", HTMLElement).replaceChildren(...this.orders.map((order) => this.item(order)));
    byId("cost", HTMLElement).replaceChildren(...this.bill());
  }

  /** @param {Order} order */
  item(order) {
    const remove = button("×", () => {
      this.change(this.orders.filter((other) => other !== order));
      byId("add-order", HTMLElement).focus({ preventScroll: true });
    });
    remove.ariaLabel = `Remove: ${describe(order)}`;
    const cost = costOf(order);
    const price = Number.isNaN(cost) ? "cost ?" : shown(cost);
    return make("li", {}, make("span", {}, describe(order)), make("b", { hidden: cost === 0 }, price), remove);
  }

  cost() {
    const sum = this.orders.reduce((sum, order) => sum + (costOf(order) || 0), 0);
    // Tenths do not add up exactly in binary.
    return Number(sum.toFixed(6));
  }

  /** "12 of 60", or "at least 12 of 60" if an order's cost is not known. */
  costInWords() {
    const isWhole = this.orders.every((order) => !Number.isNaN(costOf(order)));
    const treasury = CHOICES.treasury === null ? "" : ` of ${shown(CHOICES.treasury)}`;
    return `${isWhole ? "" : "at least "}${shown(this.cost())}${treasury}`;
  }

  inBrief() {
    return `${counted(this.orders.length, "order")}, cost ${this.costInWords()}`;
  }

  bill() {
    const isTooDear = this.cost() > Math.max(CHOICES.treasury ?? Infinity, 0);
    const total = make("b", {}, `Cost so far: ${this.costInWords()}.`);
    const warning = isTooDear ? " That is more than your treasury holds." : "";
    const basis = "These are list prices. Abilities and the rules may change them.";
    return [make("p", { className: isTooDear ? "bad" : "" }, total, warning), make("small", {}, basis)];
  }
}

/**
 * The draft that this browser has kept. Some viewers keep nothing, and throw an error when they are asked.
 * @returns {Order[] | null}
 */
function keptOrders() {
  try {
    return JSON.parse(localStorage.getItem(DATA.draft) ?? "null");
  } catch {
    return null;
  }
}

/** @param {Order[]} orders */
function keepOrders(orders) {
  try {
    localStorage.setItem(DATA.draft, JSON.stringify(orders));
  } catch {
    // The draft then lasts only while the page is open.
  }
}

async function copyPost() {
  const post = byId("post", HTMLTextAreaElement);
  let isCopied = true;
  try {
    await navigator.clipboard.writeText(post.value);
  } catch {
    // A file that a phone opens from a chat has only the older way to the clipboard.
    post.select();
    isCopied = document.execCommand("copy");
  }
  byId("copied", HTMLElement).textContent = isCopied
    ? "Copied. Paste it in a message to the GM."
    : "This viewer does not let the page copy. The post is selected, so copy it by hand.";
}

/** @param {string} name */
function verbsCalled(name) {
  return CHOICES.verbs.filter((verb) => verb.name === name);
}

const draft = new Draft();
const editor = new OrderEditor((order) => draft.change([...draft.orders, order]));

byId("copy", HTMLElement).onclick = copyPost;
byId("add-order", HTMLElement).onclick = () => editor.open({ verbs: CHOICES.verbs, order: {} });
byId("add-recruit", HTMLElement).onclick = () => editor.open({ verbs: verbsCalled("Recruit"), order: {} });
byId("add-recruit", HTMLElement).hidden = CHOICES.prices.length === 0;
