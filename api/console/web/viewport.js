// Fits a scene to a canvas, and lets the pointer, two fingers and the keyboard move and zoom it.
/** @import { Circle, Point, View } from "./types.js" */
import { extent } from "./shapes.js";

const padding = 18;
const zoomRange = { least: 0.5, most: 40 };
const keyStep = 40;
const dragThreshold = 4;

/** @type {Record<string, [number, number]>} */
const arrows = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/**
 * The middle of one or two pointers, and the distance between them.
 * @param {Map<number, Point>} pointers
 */
function grip(pointers) {
  const [first, second = first] = pointers.values();
  return { x: (first.x + second.x) / 2, y: (first.y + second.y) / 2, spread: Math.hypot(first.x - second.x, first.y - second.y) };
}

export class Viewport {
  zoom = 1;
  shift = { x: 0, y: 0 };
  /**
   * What the view is centred on, in place of the scene's middle.
   * @type {Point | undefined}
   */
  followed;
  /** Whether the latest press moved the scene, and so was no click. */
  dragged = false;
  /**
   * Those that are down, measured from the canvas's centre.
   * @type {Map<number, Point>}
   */
  #pointers = new Map();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} onChange
   */
  constructor(canvas, onChange) {
    this.canvas = canvas;
    this.onChange = onChange;
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      this.#pointers.set(event.pointerId, this.#fromCentre(event));
      this.dragged = this.#pointers.size > 1;
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => this.#drag(event));
    canvas.addEventListener("lostpointercapture", (event) => this.#pointers.delete(event.pointerId));
    // A plain wheel scrolls the page. A pinch on a trackpad arrives as a wheel with Ctrl held.
    canvas.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoomBy(Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 100), this.#fromCentre(event));
    }, { passive: false });
    canvas.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key in arrows) this.move(keyStep * arrows[event.key][0], keyStep * arrows[event.key][1]);
      else if (event.key === "+" || event.key === "=") this.zoomIn();
      else if (event.key === "-") this.zoomOut();
      else if (event.key === "0") this.fit();
      else return;
      event.preventDefault();
    });
  }

  /** @param {MouseEvent} event */
  #fromCentre({ offsetX, offsetY }) {
    return { x: offsetX - this.canvas.clientWidth / 2, y: offsetY - this.canvas.clientHeight / 2 };
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const last = this.#pointers.get(event.pointerId);
    if (!last) return;
    const now = this.#fromCentre(event);
    this.dragged ||= Math.hypot(now.x - last.x, now.y - last.y) > dragThreshold;
    if (!this.dragged) return;
    const before = grip(this.#pointers);
    const after = grip(this.#pointers.set(event.pointerId, now));
    this.move(after.x - before.x, after.y - before.y);
    if (before.spread > 0) this.zoomBy(after.spread / before.spread, after);
  }

  zoomIn = () => this.zoomBy(1.5);
  zoomOut = () => this.zoomBy(1 / 1.5);
  fit = () => this.#reset(1, undefined);

  /**
   * Brings a point into view. It stays there while the layout moves it.
   * @param {Point} point
   * @param {number} leastZoom
   */
  follow(point, leastZoom) {
    const zoom = Math.max(this.zoom, leastZoom, 1);
    this.#reset(zoom, zoom > 1 ? point : undefined);
  }

  /**
   * @param {number} zoom
   * @param {Point | undefined} followed
   */
  #reset(zoom, followed) {
    this.zoom = zoom;
    this.followed = followed;
    this.move(-this.shift.x, -this.shift.y);
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  move(dx, dy) {
    this.shift = { x: this.shift.x + dx, y: this.shift.y + dy };
    this.onChange();
  }

  /**
   * @param {number} factor
   * @param {Point} fixed the point that stays still, measured from the canvas's centre
   */
  zoomBy(factor, fixed = { x: 0, y: 0 }) {
    const zoom = Math.max(zoomRange.least, Math.min(zoomRange.most, this.zoom * factor));
    const growth = zoom / this.zoom - 1;
    this.zoom = zoom;
    this.move((this.shift.x - fixed.x) * growth, (this.shift.y - fixed.y) * growth);
  }

  /**
   * @param {Circle[]} circles
   * @returns {View}
   */
  viewOf(circles) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const across = extent(circles, "x");
    const down = extent(circles, "y");
    const centre = this.followed ?? { x: across.middle, y: down.middle };
    const scale = this.zoom * Math.min((width - 2 * padding) / across.length, (height - 2 * padding) / down.length);
    return {
      scale,
      project: ({ x, y }) => ({
        x: width / 2 + this.shift.x + (x - centre.x) * scale,
        y: height / 2 + this.shift.y + (y - centre.y) * scale,
      }),
    };
  }
}
