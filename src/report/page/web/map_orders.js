
// Orders given on the map: tap a place, tap an army in it, and tap where it goes.

/* global CHOICES, liveMap, draft, editor, verbsCalled, byId, make, button, distance */

/** More rows of units than this in one place are picked in the dialog. */
const MOST_BUTTONS = 6;

/** The orders that are about a place, but for recruiting. */
const PLACE_VERBS = CHOICES.verbs.filter((verb) => verb.name !== "Recruit" && hasCell(verb, "Place"));

class MapOrders {
  /** @type {{from: string, order: Order} | null} The units that wait to be told where to go. */
  waiting = null;

  /** @param {LiveMap} map */
  constructor(map) {
    this.map = map;
    map.onChoose = (place) => (this.waiting ? this.send(this.waiting, place) : this.offer(place));
    draft.onChange = () => this.showDraft();
    map.panel.append(make("p", {}, make("b", {}, "To give an order, tap one of your armies, then where it goes.")));
    byId("no-orders", HTMLElement).append(" ", make("a", { href: "#map" }, "Tap an army on the map"), ", or add one here.");
    this.link = make("a", { href: "#orders", id: "so-far" });
    byId("zoom", HTMLElement).after(this.link);
    this.showDraft();
  }

  /**
   * Tells of a place, with a button for each thing that the player can do there.
   * @param {string} place
   */
  offer(place) {
    this.waiting = null;
    this.map.tell(place);
    this.map.draw("near", []);
    const here = CHOICES.forces.filter((force) => force.place === place && !force.isInArmy);
    const forces = here.slice(0, MOST_BUTTONS).map((force) => this.forceButton(force));
    const buttons = [];
    const hasUnits = CHOICES.neighbours.some(([held]) => held === place);
    if (hasUnits && here.length !== 1) {
      buttons.push(button("All here", () => this.pickUp("All at " + place, place, { From: place })));
    }
    if (CHOICES.prices.length > 0 && (hasUnits || this.map.ownerOf(place)?.name === CHOICES.nation)) {
      buttons.push(button("Recruit", () => editor.open({ verbs: verbsCalled("Recruit"), order: { Place: place } })));
    }
    const order = { Order: "Attack", Place: place };
    buttons.push(button("Order…", () => editor.open({ verbs: PLACE_VERBS, order, foe: this.foeAt(place) })));
    const rows = [forces, buttons].map((row) => make("div", { className: "buttons" }, ...row));
    this.map.panel.append(...rows);
  }

  /** @param {Force} force */
  forceButton(force) {
    const onclick = () => this.pickUp(force.name, force.place, { Units: force.units });
    return make("button", { className: "force", onclick }, force.name, make("small", {}, force.size));
  }

  /**
   * Waits for the place that some units are to go to.
   * @param {string} name
   * @param {string} from
   * @param {Order} order The cell that names them.
   */
  pickUp(name, from, order) {
    this.waiting = { from, order };
    const neighbours = new Map(CHOICES.neighbours).get(from) ?? [];
    this.map.draw("near", neighbours.map((place) => this.map.ring(place)));
    const stay = button("Other order…", () => {
      this.offer(from);
      editor.open({ verbs: CHOICES.verbs.filter((verb) => Object.keys(order).every((cell) => hasCell(verb, cell))), order });
    });
    this.map.panel.replaceChildren(
      make("h3", {}, name),
      make("p", {}, "Tap the place that it goes to, or fights in. The neighbours are ringed."),
      make("div", { className: "buttons" }, stay, button("Cancel", () => this.offer(from))),
    );
    this.map.finder.value = "";
    stay.focus({ preventScroll: true });
    byId("frame", HTMLElement).scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {{from: string, order: Order}} units
   * @param {string} place
   */
  send({ from, order }, place) {
    this.offer(place);
    const verbs = PLACE_VERBS.filter((verb) => verb.name !== "Cede" && hasCell(verb, "Units"));
    const filled = { ...order, Order: place === from ? "Attack" : "Move", Place: place };
    editor.open({ verbs: verbs.length > 0 ? verbs : PLACE_VERBS, order: filled, foe: this.foeAt(place) });
  }

  /**
   * The strongest other nation in a place, or else its owner.
   * @param {string} place
   */
  foeAt(place) {
    const nations = [...this.map.forcesAt(place).map(({ nation }) => nation), this.map.ownerOf(place)];
    return nations.find((nation) => nation && nation.name !== CHOICES.nation)?.name;
  }

  /** Draws each order that has a place, and says what they all come to. */
  showDraft() {
    this.map.draw("planned", draft.orders.map((order) => this.markOf(order)));
    this.link.textContent = `${draft.inBrief()} ›`;
    this.link.hidden = draft.orders.length === 0;
  }

  /**
   * An arrow for an order that goes somewhere, and a ring for one that stays.
   * @param {Order} order
   */
  markOf(order) {
    const start = CHOICES.forces.find((force) => force.units === order.Units)?.place ?? order.From;
    const from = this.map.spots.get(start ?? "");
    const to = this.map.spots.get(order.Place ?? "");
    return from && to && distance(from, to) > 0 ? arrow(from, to) : this.map.ring(order.Place ?? "");
  }
}

/**
 * @param {Verb} verb
 * @param {string} name
 */
function hasCell(verb, name) {
  return verb.cells.some((cell) => cell.name === name);
}

/**
 * A path that stops short of the names at both its ends.
 * @param {Point} from
 * @param {Point} to
 */
function arrow(from, to) {
  const length = distance(from, to);
  const gap = Math.min(24, length / 4);
  const x = (to.x - from.x) / length;
  const y = (to.y - from.y) / length;
  const tip = `${to.x - gap * x} ${to.y - gap * y}`;
  const barbs = [1, -1].map((side) => `M${tip}l${-14 * x + side * 8 * y} ${-14 * y - side * 8 * x}`);
  return `M${from.x + gap * x} ${from.y + gap * y}L${tip}${barbs.join("")}`;
}

if (liveMap) {
  new MapOrders(liveMap);
}
