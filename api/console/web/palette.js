// How a community looks. Colours repeat after eight, so its shape and its number also tell it apart.
/** @import { Circle, Row } from "./types.js" */
import { svg } from "./dom.js";
import { state } from "./state.js";

// The colours themselves are in page.css, since each scheme has its own.
const colours = 8;

// A circle, a square, a triangle, a diamond and a cross, of about the same area.
const shapes = [
  "M1 0A1 1 0 0 0-1 0A1 1 0 0 0 1 0Z",
  "M-.88-.88H.88V.88H-.88Z",
  "M0-1.3L1.25.95H-1.25Z",
  "M0-1.25L1.25 0L0 1.25L-1.25 0Z",
  "M-.42-1.15H.42V-.42H1.15V.42H.42V1.15H-.42V.42H-1.15V-.42H-.42Z",
];
export const distinctLooks = colours * shapes.length;
const paths = shapes.map((shape) => new Path2D(shape));

/** @param {number} community */
const lookOf = (community) => state.picture?.looks.get(community) ?? community;

/** @param {number} community */
const shapeIndex = (community) => Math.floor(Math.max(lookOf(community), 0) / colours) % shapes.length;

/** @param {number} community */
const colourName = (community) => (community < 0 ? "--unassigned" : `--community-${lookOf(community) % colours}`);

/**
 * A community's colour, for a style.
 * @param {number} community
 */
export const colourOf = (community) => `var(${colourName(community)})`;

/**
 * @param {number} community
 * @param {Row["side"]} [side] the right side's marks are hollow
 */
export function swatch(community, side) {
  const mark = svg("path", { d: shapes[shapeIndex(community)], class: side === "right" ? "hollow" : "solid" });
  mark.style.color = colourOf(community);
  return svg("svg", { class: "swatch", viewBox: "-1.4 -1.4 2.8 2.8", "aria-hidden": "true" }, mark);
}

/** The page's colours and typeface, for drawing on a canvas. */
export function theme() {
  const style = getComputedStyle(document.body);
  /** @type {Record<string, string>} */
  const known = {};
  /** @param {string} name */
  const read = (name) => (known[name] ??= style.getPropertyValue(name));
  /** @param {number} community */
  const paintOf = (community) => read(colourName(community));
  return { ink: read("--ink"), muted: read("--muted"), card: read("--card"), typeface: style.fontFamily, paintOf };
}

/**
 * Returns a function that paints a node. Doubt pales its filling, while its outline keeps the full colour.
 * @param {CanvasRenderingContext2D} context
 */
export function markPainter(context) {
  const { card, paintOf } = theme();
  /**
   * @param {Row} row
   * @param {Circle} place
   * @param {number} opacity
   */
  return ({ community, confidence, side }, { x, y, radius }, opacity) => {
    const path = paths[shapeIndex(community)];
    const hollow = side === "right";
    const filling = hollow ? 0 : confidence ?? 1;
    context.save();
    context.transform(radius, 0, 0, radius, x, y);
    context.globalAlpha = opacity;
    if (filling < 0.95) {
      context.fillStyle = card;
      context.fill(path);
      context.lineWidth = Math.min(0.5, (hollow ? 1.6 : 1) / radius);
      context.strokeStyle = paintOf(community);
      context.stroke(path);
      context.globalAlpha = opacity * Math.max(hollow ? 0 : 0.3, filling);
    }
    context.fillStyle = paintOf(community);
    context.fill(path);
    context.restore();
  };
}
