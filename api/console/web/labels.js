// Writes on the graph's canvas, leaving out a label that would cover an earlier one.
import { shortened } from "./format.js";
import { theme } from "./palette.js";

const longest = 28;

/** @param {CanvasRenderingContext2D} context */
export function labelWriter(context) {
  const { ink, card, typeface } = theme();
  /** @type {{ x: number, y: number, width: number, height: number }[]} */
  const taken = [];
  /**
   * @param {string} text
   * @param {import("./types.js").Point} centre
   * @param {{ size: number, bold?: boolean }} type
   */
  return (text, { x, y }, { size, bold }) => {
    const shown = shortened(text, longest);
    context.font = `${bold ? 700 : 400} ${size}px ${typeface}`;
    const width = context.measureText(shown).width + 4;
    const edge = context.canvas.clientWidth;
    if (x < 0 || x > edge) return;
    x = Math.max(width / 2, Math.min(edge - width / 2, x));
    if (taken.some((box) => 2 * Math.abs(box.x - x) < box.width + width && 2 * Math.abs(box.y - y) < box.height + size)) return;
    taken.push({ x, y, width, height: size });
    Object.assign(context, { globalAlpha: 1, textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 3.5, strokeStyle: card, fillStyle: ink });
    context.strokeText(shown, x, y);
    context.fillText(shown, x, y);
  };
}
