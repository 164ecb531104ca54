// What the page knows of the turn, and the small tools that its other files share.
// The files are joined into one script, so each names what it takes from the others and what it gives them.

/* exported DATA, byId, make, button, shown, counted */

/**
 * @typedef {object} ScriptData
 * @property {string} draft What this game's and turn's draft of orders is kept under.
 * @property {string[]} places
 * @property {MapData | null} map
 * @property {OrderChoices | null} choices Only a player has any.
 *
 * @typedef {object} MapData
 * @property {[number, number, number, number]} home The left, top, width and height of the part to open on.
 * @property {[number, number, number][]} spots The index, x and y of each place that is shown.
 * @property {NationOnMap[]} nations
 * @property {[string, string][]} battles The place and the outcome of each.
 *
 * @typedef {object} NationOnMap
 * @property {string} name
 * @property {string} colour
 * @property {string[]} holds
 * @property {[string, number][]} forces Places, and the units that it is seen to have in each.
 *
 * @typedef {object} OrderChoices
 * @property {string} nation
 * @property {number} turn
 * @property {string} key
 * @property {number | null} treasury
 * @property {boolean} countsMen Whether a Count is a number of men.
 * @property {Verb[]} verbs
 * @property {Force[]} forces
 * @property {[string, string[]][]} neighbours Of each place where the nation has units.
 * @property {ListPrice[]} prices
 * @property {Order[]} standing
 *
 * @typedef {{name: string, help: string, cells: Input[], options: Input[], cost: number | null}} Verb
 * @typedef {{units: string, name: string, size: string, place: string, isInArmy: boolean}} Force
 * @typedef {{name: string, cost: number, maintenance: number, men: number}} ListPrice
 *
 * @typedef {object} Input A cell or an option of an order.
 * @property {string} name
 * @property {string} help
 * @property {boolean} isRequired
 * @property {"units" | "place" | "nation" | "type" | "word" | "whole" | "number" | "flag" | "text"} kind
 * @property {string[]} [words]
 * @property {number} [least]
 * @property {number} [most]
 *
 * @typedef {Partial<Record<string, string>>} Order Its cells, by the names of the columns of Orders.
 */

/** @type {ScriptData} */
const DATA = JSON.parse(byId("data", HTMLScriptElement).text);

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) {
    throw new Error(`the page has no ${id}`);
  }
  return element;
}

/**
 * A new element. Strings go in as text, and never as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {() => void} onclick
 */
function button(label, onclick) {
  return make("button", { onclick }, label);
}

/**
 * A number as the reports write it.
 * @param {number} number
 */
function shown(number) {
  return number.toLocaleString("en", { maximumFractionDigits: 4 });
}

/**
 * @param {number} count
 * @param {string} thing
 */
function counted(count, thing) {
  return `${shown(count)} ${thing}${count === 1 ? "" : "s"}`;
}
