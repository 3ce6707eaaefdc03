// The geometry and the shapes that several scenes share.
/** @import { Circle, Point } from "./types.js" */

/**
 * @param {Circle[]} circles
 * @param {"x" | "y"} axis
 */
export function extent(circles, axis) {
  const low = Math.min(...circles.map((circle) => circle[axis] - circle.radius));
  const high = Math.max(...circles.map((circle) => circle[axis] + circle.radius));
  return { middle: (low + high) / 2, length: high - low };
}

/**
 * Makes a circle the current path.
 * @param {CanvasRenderingContext2D} context
 * @param {Circle} circle
 */
export function traceCircle(context, { x, y, radius }) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
}

/**
 * The point at a distance from one point, on the way to another.
 * @param {Point} from
 * @param {Point} to
 * @param {number} distance
 */
export function towards(from, to, distance) {
  const share = distance / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
  return { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
}

/**
 * Paints an arrow's head in the colour of the line.
 * @param {CanvasRenderingContext2D} context
 * @param {Point} base
 * @param {Point} tip
 */
export function paintArrowhead(context, base, tip) {
  const across = { x: 0.5 * (tip.y - base.y), y: 0.5 * (base.x - tip.x) };
  context.fillStyle = context.strokeStyle;
  context.beginPath();
  context.moveTo(tip.x, tip.y);
  context.lineTo(base.x + across.x, base.y + across.y);
  context.lineTo(base.x - across.x, base.y - across.y);
  context.fill();
}
