
// The live map, which tells what stands in the place that is tapped.

/* global DATA, byId, make, counted, PanAndZoom, distance */
/* exported liveMap */

/** Below this scale the names on the map cannot be read. */
const READABLE_SCALE = 0.8;
/** In pixels. A tap beside every shape picks a place whose middle is as near as this. */
const TAP_REACH = 60;

class LiveMap {
  /** @type {Map<string, SVGPathElement[]>} What has been drawn over the map, by its class. */
  layers = new Map();

  /** @param {MapData} data */
  constructor(data) {
    this.data = data;
    /** @type {Map<string, Point>} */
    this.spots = new Map(data.spots.map(([place, x, y]) => [DATA.places[place], { x, y }]));
    this.panel = byId("place", HTMLElement);
    this.finder = byId("finder", HTMLSelectElement);
    /** What choosing a place does. The orders put their own in its place. */
    this.onChoose = (/** @type {string} */ place) => this.tell(place);

    const frame = byId("frame", HTMLElement);
    frame.classList.add("live");
    frame.tabIndex = 0;
    frame.ariaLabel = "The map. The arrow keys move it, and plus and minus zoom it.";
    this.viewport = new PanAndZoom(frame, byId("picture", SVGSVGElement), (event) => this.tap(event));
    this.openOnHome();
    this.addControls();
  }

  /** Shows the reader's own lands, or as much around their largest force as can be read. */
  openOnHome() {
    const home = new DOMRect(...this.data.home);
    const middle = { x: home.x + home.width / 2, y: home.y + home.height / 2 };
    const scale = this.viewport.scaleToFit(home);
    const own = this.data.nations.find((nation) => nation.name === DATA.choices?.nation);
    const [largest] = [...(own?.forces ?? [])].sort((one, other) => other[1] - one[1]);
    const heart = largest && this.spots.get(largest[0]);
    if (heart && scale < READABLE_SCALE) {
      this.viewport.show(heart, READABLE_SCALE);
    } else {
      this.viewport.show(middle, Math.min(scale, 1));
    }
  }

  addControls() {
    byId("zoom-in", HTMLElement).onclick = () => this.viewport.zoom(1.5);
    byId("zoom-out", HTMLElement).onclick = () => this.viewport.zoom(1 / 1.5);
    byId("zoom-all", HTMLElement).onclick = () => this.viewport.zoom(0);
    for (const place of [...this.spots.keys()].sort(new Intl.Collator().compare)) {
      this.finder.add(new Option(place, place));
    }
    this.finder.onchange = () => this.find(this.finder.value);
    for (const control of [byId("zoom", HTMLElement), this.panel, this.finder]) {
      control.hidden = false;
    }
  }

  /** @param {string} place */
  find(place) {
    const spot = this.spots.get(place);
    if (spot) {
      this.viewport.show(spot, Math.max(this.viewport.scale, READABLE_SCALE));
      this.onChoose(place);
    }
  }

  /** @param {MouseEvent} event */
  tap(event) {
    const shape = event.target instanceof Element ? event.target.closest("[data-place]") : null;
    const place = shape ? DATA.places[Number(shape.getAttribute("data-place"))] : this.placeNear(event);
    if (place) {
      this.onChoose(place);
      this.panel.scrollIntoView({ block: "nearest" });
    }
  }

  /** @param {Point} onScreen */
  placeNear(onScreen) {
    const point = this.viewport.pointAt(onScreen);
    let reach = TAP_REACH / this.viewport.scale;
    let nearest = "";
    for (const [place, spot] of this.spots) {
      if (distance(spot, point) < reach) {
        reach = distance(spot, point);
        nearest = place;
      }
    }
    return nearest;
  }

  /**
   * Rings a place, and says who holds it, who stands in it and who fought there.
   * @param {string} place
   */
  tell(place) {
    this.finder.value = place;
    this.draw("chosen", [this.ring(place)]);
    if (!this.spots.has(place)) {
      const rest = "It lies past the edge of your map. The Map sheet of report.xlsx says what stands in it.";
      this.panel.replaceChildren(make("h3", {}, place), make("p", {}, rest));
      return;
    }
    const owner = this.ownerOf(place);
    const heading = make("h3", {}, place, " ", make("small", {}, `held by ${owner?.name ?? "nobody"}`));
    const forces = this.forcesAt(place).map(({ nation, count }) => forceLine(nation, count));
    const battles = this.data.battles.filter(([field]) => field === place);
    this.panel.replaceChildren(
      heading,
      ...(forces.length > 0 ? forces : [make("p", {}, "No units are seen here.")]),
      ...battles.map(([, outcome]) => make("p", {}, make("b", {}, "Battle: "), outcome)),
    );
  }

  /** @param {string} place */
  ownerOf(place) {
    return this.data.nations.find((nation) => nation.holds.includes(place));
  }

  /**
   * The nations that are seen in a place, the strongest first.
   * @param {string} place
   */
  forcesAt(place) {
    const forces = this.data.nations.map((nation) => ({ nation, count: new Map(nation.forces).get(place) ?? 0 }));
    return forces.filter(({ count }) => count > 0).sort((one, other) => other.count - one.count);
  }

  /**
   * A path around a place, or nothing if the map does not show it.
   * @param {string} place
   */
  ring(place) {
    const spot = this.spots.get(place);
    return spot ? `M${spot.x - 40} ${spot.y}a40 40 0 1 0 80 0a40 40 0 1 0 -80 0` : "";
  }

  /**
   * Draws paths over the map, in place of the last ones of their class.
   * @param {string} className
   * @param {string[]} paths
   */
  draw(className, paths) {
    this.layers.get(className)?.forEach((path) => path.remove());
    const layer = ["halo", className].map((name) => svgPath(name, paths.join("")));
    byId("overlay", SVGGElement).append(...layer);
    this.layers.set(className, layer);
  }
}

/**
 * @param {NationOnMap} nation
 * @param {number} count
 */
function forceLine(nation, count) {
  const flag = make("i", { className: "flag" });
  flag.style.setProperty("--flag", nation.colour);
  return make("p", {}, flag, make("b", {}, nation.name), `: ${counted(count, "unit")}`);
}

/**
 * @param {string} className
 * @param {string} outline
 */
function svgPath(className, outline) {
  const overlay = byId("overlay", SVGGElement);
  const path = /** @type {SVGPathElement} */ (document.createElementNS(overlay.namespaceURI, "path"));
  path.setAttribute("class", className);
  path.setAttribute("d", outline);
  return path;
}

const liveMap = DATA.map && new LiveMap(DATA.map);
