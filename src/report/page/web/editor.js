
// The dialog in which one order is made.

/* global byId, make, shown, makeControl, labelled, cellOf, describe, costOf */
/* exported OrderEditor */

/**
 * @typedef {object} Opening How the dialog opens.
 * @property {Verb[]} verbs The orders that it offers.
 * @property {Order} order What is filled in already.
 * @property {string} [foe] The nation that an order at a place is likely to be aimed at.
 */

class OrderEditor {
  dialog = byId("editor", HTMLDialogElement);
  /** @type {Opening} */
  opening = { verbs: [], order: {} };
  verbName = "";
  /** @type {Control[]} */
  cells = [];
  /** @type {Control[]} */
  options = [];

  /** @param {(order: Order) => void} onAdd */
  constructor(onAdd) {
    const form = byId("editor-form", HTMLFormElement);
    form.oninput = () => this.preview();
    form.onsubmit = () => onAdd(this.order());
    byId("cancel", HTMLElement).onclick = () => this.dialog.close();
  }

  /** @param {Opening} opening */
  open(opening) {
    const first = opening.verbs.find((verb) => verb.name === opening.order.Order) ?? opening.verbs[0];
    this.opening = opening;
    this.cells = [];
    byId("every", HTMLInputElement).checked = false;
    byId("more", HTMLDetailsElement).open = false;
    byId("verbs", HTMLElement).replaceChildren(...opening.verbs.map((verb) => this.chip(verb, verb === first)));
    this.pick(first);
    this.dialog.showModal();
  }

  /**
   * @param {Verb} verb
   * @param {boolean} checked
   */
  chip(verb, checked) {
    const radio = make("input", { type: "radio", name: "Order", value: verb.name, checked, autofocus: checked });
    radio.onchange = () => this.pick(verb);
    return make("label", {}, radio, verb.name);
  }

  /**
   * Shows the fields of an order. Its units and places stay, but Target and Count mean something else in each.
   * @param {Verb} verb
   */
  pick(verb) {
    const staying = this.cells.filter((control) => ["Units", "From", "Place"].includes(control.name));
    staying.forEach((control) => (this.opening.order[control.name] = control.value));

    this.verbName = verb.name;
    this.cells = verb.cells.map((input) => this.filledControl(verb, input));
    this.options = verb.options.map(optionControl);
    byId("verb-help", HTMLElement).textContent = verb.help;
    byId("cells", HTMLElement).replaceChildren(...verb.cells.map((input, at) => labelled(input, this.cells[at])));
    byId("options", HTMLElement).replaceChildren(...verb.options.map((input, at) => labelled(input, this.options[at])));
    this.preview();
  }

  /**
   * @param {Verb} verb
   * @param {Input} input
   */
  filledControl(verb, input) {
    const control = makeControl(input);
    const isAimedAtFoe = input.kind === "nation" && verb.name !== "Cede";
    control.value = (isAimedAtFoe ? this.opening.foe : this.opening.order[input.name]) ?? "";
    return control;
  }

  /** @returns {Order} */
  order() {
    const cells = Object.fromEntries(this.cells.map((control) => [control.name, cellOf(control)]));
    const options = [cells.Options, ...this.options.filter(cellOf).map(optionText)].filter(Boolean);
    const every = byId("every", HTMLInputElement).checked ? "every" : "";
    return { Order: this.verbName, ...cells, Options: options.join("; "), Turn: every };
  }

  preview() {
    const order = this.order();
    const cost = costOf(order);
    const price = cost > 0 ? `, for ${shown(cost)}` : "";
    byId("preview", HTMLElement).replaceChildren(make("b", {}, describe(order)), price);

    const from = this.cells.find((control) => control.name === "From");
    if (from?.parentElement) {
      // Units that are named leave from where they stand.
      from.parentElement.hidden = Boolean(order.Units) && !order.From;
      const movesNobody = order.Order === "Move" && !order.Units && !order.From;
      from.setCustomValidity(movesNobody ? "Pick the units, or the place that they all leave." : "");
    }
  }
}

/** @param {Input} input */
function optionControl(input) {
  const control = makeControl(input);
  if (control instanceof HTMLInputElement && input.kind === "text") {
    control.pattern = "[^;,]*";
    control.title = "A comma or a semicolon would start another option.";
  }
  return control;
}

/** @param {Control} control */
function optionText(control) {
  return control.type === "checkbox" ? control.name : `${control.name}: ${cellOf(control)}`;
}
