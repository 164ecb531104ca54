
// Pans and zooms an SVG picture: by finger, mouse, wheel and keys.

/* exported PanAndZoom, distance */

/** @typedef {{x: number, y: number}} Point */

/** In pixels. A pointer that moves less than this has tapped. */
const LEAST_DRAG = 8;
const MOST_SCALE = 4;
/** @type {Partial<Record<string, [number, number]>>} */
const ARROW_KEYS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };
/** @type {Partial<Record<string, number>>} */
const ZOOM_KEYS = { "+": 1.4, "=": 1.4, "-": 1 / 1.4 };

class PanAndZoom {
  /** @type {Map<number, Point>} Where each finger that is down was last seen. */
  pointers = new Map();
  /** How far the pointers have moved since the first went down. */
  dragged = 0;
  /** The point of the picture that is in the middle of the frame. */
  centre = { x: 0, y: 0 };
  /** Pixels for each unit of the picture. */
  scale = 1;

  /**
   * @param {HTMLElement} frame
   * @param {SVGSVGElement} picture
   * @param {(event: MouseEvent) => void} onTap
   */
  constructor(frame, picture, onTap) {
    const { x, y, width, height } = picture.viewBox.baseVal;
    this.bounds = new DOMRect(x, y, width, height);
    this.frame = frame;
    this.picture = picture;
    frame.addEventListener("pointerdown", (event) => this.press(event));
    frame.addEventListener("click", (event) => this.dragged < LEAST_DRAG && onTap(event));
    frame.addEventListener("wheel", (event) => this.turnWheel(event), { passive: false });
    frame.addEventListener("keydown", (event) => this.pressKey(event));
    // A mouse may leave the frame in mid-drag.
    addEventListener("pointermove", (event) => this.drag(event));
    addEventListener("pointerup", (event) => this.pointers.delete(event.pointerId));
    addEventListener("pointercancel", (event) => this.pointers.delete(event.pointerId));
    new ResizeObserver(() => this.draw()).observe(frame);
  }

  /**
   * The scale at which a part of the picture just fits the frame.
   * @param {DOMRect} part
   */
  scaleToFit(part) {
    return Math.min(this.frame.clientWidth / part.width, this.frame.clientHeight / part.height);
  }

  /**
   * @param {Point} centre
   * @param {number} scale
   */
  show(centre, scale = this.scale) {
    this.centre = { x: centre.x, y: centre.y };
    this.scale = this.allowed(scale);
    this.draw();
  }

  /**
   * Zooms by a factor, keeping still the point of the picture that is at `still`.
   * @param {number} factor
   * @param {Point} still
   */
  zoom(factor, still = this.centre) {
    const scale = this.allowed(this.scale * factor);
    const x = still.x + ((this.centre.x - still.x) * this.scale) / scale;
    const y = still.y + ((this.centre.y - still.y) * this.scale) / scale;
    this.show({ x, y }, scale);
  }

  /**
   * Moves the picture by so many pixels.
   * @param {number} across
   * @param {number} down
   */
  pan(across, down) {
    this.show({ x: this.centre.x - across / this.scale, y: this.centre.y - down / this.scale });
  }

  /**
   * The point of the picture under a point of the screen.
   * @param {Point} onScreen
   */
  pointAt(onScreen) {
    const box = this.frame.getBoundingClientRect();
    const x = this.centre.x + (onScreen.x - box.x - box.width / 2) / this.scale;
    const y = this.centre.y + (onScreen.y - box.y - box.height / 2) / this.scale;
    return { x, y };
  }

  /** @param {number} scale */
  allowed(scale) {
    return Math.max(Math.min(scale, MOST_SCALE), this.scaleToFit(this.bounds));
  }

  draw() {
    const width = this.frame.clientWidth / this.scale;
    const height = this.frame.clientHeight / this.scale;
    this.centre.x = keptWithin(this.centre.x, width, this.bounds.left, this.bounds.right);
    this.centre.y = keptWithin(this.centre.y, height, this.bounds.top, this.bounds.bottom);
    const box = [this.centre.x - width / 2, this.centre.y - height / 2, width, height];
    this.picture.setAttribute("viewBox", box.join(" "));
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (event.button === 0) {
      this.dragged = this.pointers.size === 0 ? 0 : LEAST_DRAG;
      this.pointers.set(event.pointerId, { x: event.x, y: event.y });
    }
  }

  /** @param {PointerEvent} event */
  drag(event) {
    const was = this.pointers.get(event.pointerId);
    if (!was) {
      return;
    }
    const now = { x: event.x, y: event.y };
    const other = [...this.pointers.values()].find((point) => point !== was);
    this.pointers.set(event.pointerId, now);
    this.dragged += distance(was, now);
    if (!other) {
      this.pan(now.x - was.x, now.y - was.y);
    } else if (distance(was, other) > 0) {
      this.zoom(distance(now, other) / distance(was, other), this.pointAt(other));
    }
  }

  /** @param {WheelEvent} event */
  turnWheel(event) {
    event.preventDefault();
    const step = Math.max(-100, Math.min(event.deltaY, 100));
    this.zoom(Math.exp(-step / 300), this.pointAt(event));
  }

  /** @param {KeyboardEvent} event */
  pressKey(event) {
    const way = ARROW_KEYS[event.key];
    const factor = ZOOM_KEYS[event.key];
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if ((way || factor) && !isShortcut) {
      event.preventDefault();
      this.pan(...(way ?? [0, 0]));
      this.zoom(factor ?? 1);
    }
  }
}

/**
 * The middle of a stretch of some length, moved so that the stretch stays between two ends.
 * @param {number} middle
 * @param {number} length
 * @param {number} start
 * @param {number} end
 */
function keptWithin(middle, length, start, end) {
  const half = Math.min(length, end - start) / 2;
  return Math.max(start + half, Math.min(middle, end - half));
}

/**
 * @param {Point} from
 * @param {Point} to
 */
function distance(from, to) {
  return Math.hypot(to.x - from.x, to.y - from.y);
}
