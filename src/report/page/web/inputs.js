
// The fields in which the cells and options of an order are picked or typed.

/* global DATA, CHOICES, make, shown */
/* exported makeControl, labelled, cellOf */

/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

/**
 * @param {Input} input
 * @returns {Control}
 */
function makeControl(input) {
  const shared = { name: input.name, required: input.isRequired };
  const blank = new Option(input.isRequired ? "Pick one…" : "", "");
  const bounds = { min: String(input.least), max: String(input.most) };
  switch (input.kind) {
    case "units":
      return make("select", shared, blank, ...unitGroups());
    case "place":
      return make("select", shared, blank, ...[...DATA.places].sort(new Intl.Collator().compare).map(wordOption));
    case "type":
      return make("select", shared, blank, ...CHOICES.prices.map(priceOption));
    case "nation":
    case "word":
      return make("select", shared, blank, ...(input.words ?? []).map(wordOption));
    case "whole":
      return make("input", { ...shared, ...bounds, type: "number", inputMode: "numeric" });
    case "number":
      return make("input", { ...shared, ...bounds, type: "number", step: "0.0001" });
    case "flag":
      return make("input", { ...shared, type: "checkbox", value: "yes" });
    case "text":
      return make("input", { ...shared, type: "text", maxLength: 500, pattern: ".*\\S.*", autocomplete: "off" });
  }
}

/**
 * @param {Input} input
 * @param {Control} control
 */
function labelled(input, control) {
  const help = input.help ? [make("small", {}, input.help)] : [];
  return make("label", { className: "field" }, make("span", {}, input.name), control, ...help);
}

/**
 * What a control holds, as it goes in a cell.
 * @param {Control} control
 */
function cellOf(control) {
  if (control instanceof HTMLSelectElement || control.value === "") {
    return control.value;
  }
  switch (control.type) {
    case "checkbox":
      return control.checked ? control.value : "";
    case "number":
      return String(control.valueAsNumber);
    default:
      return control.value.trim();
  }
}

/** The player's armies and rows of units, by place. */
function unitGroups() {
  /** @type {Map<string, HTMLOptGroupElement>} */
  const groups = new Map();
  for (const force of CHOICES.forces) {
    const group = groups.get(force.place) ?? make("optgroup", { label: force.place || "Your units" });
    group.append(new Option(`${force.isInArmy ? "– " : ""}${force.name} (${force.size})`, force.units));
    groups.set(force.place, group);
  }
  return groups.values();
}

/** @param {string} word */
function wordOption(word) {
  return new Option(word, word);
}

/** @param {ListPrice} price */
function priceOption(price) {
  return new Option(`${price.name} (${shown(price.cost)}, upkeep ${shown(price.maintenance)})`, price.name);
}
