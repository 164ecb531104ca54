
// An order in words, what it costs, and the post that the GM's program reads.

/* global DATA */
/* exported CHOICES, writePost, describe, costOf */

/** Only a player's page has this file and those after it. */
const CHOICES = /** @type {OrderChoices} */ (DATA.choices);

const POST_COLUMNS = ["Order", "Units", "From", "Place", "Target", "Count", "Options", "Turn"];
/** What may stand in a post with no quotation marks. */
const BARE_VALUE = /^[\p{L}\p{N}][\p{L}\p{N} .,;:#()-]*$/u;

/**
 * The post, in a fence that keeps a chat program from formatting it.
 * @param {Order[]} orders
 */
function writePost(orders) {
  const lines = [postField("Nation", CHOICES.nation), `Turn: ${CHOICES.turn}`];
  if (CHOICES.key) {
    lines.push(postField("Key", CHOICES.key));
  }
  lines.push(...(orders.length > 0 ? orders : [{ Order: "Pass" }]).map(postLine));
  return ["```", ...lines, "```"].join("\n");
}

/** @param {Order} order */
function postLine(order) {
  const filled = POST_COLUMNS.filter((column) => order[column]);
  return filled.map((column) => postField(column, order[column] ?? "")).join(" | ");
}

/**
 * @param {string} name
 * @param {string} value
 */
function postField(name, value) {
  const written = BARE_VALUE.test(value) ? value : JSON.stringify(value).replaceAll("`", "\\u0060");
  return `${name}: ${written}`;
}

/**
 * The order in words: "Attack Russia at Narva with Main Army (entrenched)".
 * @param {Order} order
 */
function describe(order) {
  const units = CHOICES.forces.find((force) => force.units === order.Units)?.name ?? order.Units;
  const forces = [order.Count, units].filter(Boolean).join(" of ");
  /** @type {[string, string | undefined][]} Each cell, after the word that leads up to it. */
  let phrases = [
    [" ", order.Target],
    [" at ", order.Place],
    [order.Target || order.Place ? " with " : " ", forces],
    [" from ", order.From],
  ];
  if (order.Order === "Move") {
    phrases = [[" ", forces || "all"], [" from ", order.From], [" to ", order.Place]];
  } else if (order.Order === "Recruit") {
    phrases = [[" ", order.Count], [" ", order.Target], [" at ", order.Place]];
  } else if (["Pay", "Cede", "Assign"].includes(order.Order ?? "")) {
    phrases = [[" ", forces], [forces ? " at " : " ", order.Place], [" to ", order.Target]];
  }
  const words = phrases.filter(([, cell]) => cell).flat().join("");
  const options = order.Options ? ` (${order.Options})` : "";
  return `${order.Order}${words}${options}${order.Turn ? ", every turn" : ""}`;
}

/**
 * What an order costs before abilities have their say. It is NaN where only the turn can tell.
 * @param {Order} order
 */
function costOf(order) {
  if (order.Order === "Pay") {
    return Number(order.Count ?? 0);
  }
  if (order.Order !== "Recruit") {
    return CHOICES.verbs.find((verb) => verb.name === order.Order)?.cost ?? NaN;
  }
  const price = CHOICES.prices.find(({ name }) => name === order.Target);
  if (!price) {
    return order.Target ? NaN : 0;
  }
  if (!order.Count) {
    return price.cost;
  }
  const menInEach = CHOICES.countsMen && price.men > 0 ? price.men : 1;
  return (price.cost * Number(order.Count)) / menInEach;
}
