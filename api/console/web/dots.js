// Paints single nodes, with their edges and their names, wherever a scene has put them.
/** @import { Circle, Dot, Picture, Row, Selection, View } from "./types.js" */
/** @typedef {{ source: Dot, target: Dot }} Link */
import { displayName } from "./format.js";
import { markPainter, theme } from "./palette.js";
import { paintArrowhead, towards, traceCircle } from "./shapes.js";

const maxNamed = 60;
const maxArrowheads = 600;

/**
 * Joins dots by the edges that have both ends among them, and counts each dot's.
 * @param {Dot[]} dots
 * @param {[Row, Row][]} edges
 * @returns {Link[]}
 */
export function linkDots(dots, edges) {
  const dotOf = new Map(dots.map((dot) => [dot.row, dot]));
  return edges.flatMap(([u, v]) => {
    const source = dotOf.get(u);
    const target = dotOf.get(v);
    if (!source || !target) return [];
    source.degree++;
    target.degree++;
    return [{ source, target }];
  });
}

/**
 * What a selection leaves lit: a community's nodes, or a node and its neighbours, with their edges.
 * @param {Dot[]} dots
 * @param {Link[]} links
 * @param {Selection} selection
 */
export function litBy(dots, links, { node, community }) {
  const found = dots.find(({ row }) => row.node === node);
  const chosen = new Set(found ? [found] : dots.filter(({ row }) => row.community === community));
  if (chosen.size === 0) return { found, litLinks: links, litDots: new Set(dots) };
  const litLinks = links.filter(({ source, target }) => chosen.has(source) || chosen.has(target));
  const neighbours = found ? litLinks.flatMap(({ source, target }) => [source, target]) : [];
  return { found, litLinks, litDots: new Set([...chosen, ...neighbours]) };
}

/**
 * Dots grow more slowly than the scene, so that zooming in pulls them apart.
 * @param {Dot} dot
 * @param {View} view
 * @returns {Circle}
 */
export function placeOf(dot, { project, scale }) {
  const radius = dot.radius * scale;
  return { ...project(dot), radius: Math.max(1.4, Math.min(radius, 2.3 * Math.sqrt(radius))) };
}

/**
 * Edges between communities go underneath, and paler, since in a dense graph they would grey out the rest.
 * @param {CanvasRenderingContext2D} context
 * @param {Link[]} links
 * @param {View} view
 * @param {boolean} directed
 */
export function paintLinks(context, links, view, directed) {
  const { muted, paintOf } = theme();
  const opacity = Math.max(0.06, Math.min(0.6, 14 / Math.sqrt(links.length)));
  // Lines of one device pixel take a far quicker path through the rasterizer.
  context.lineWidth = links.length > 1000 ? 1 / devicePixelRatio : 1;
  for (const inside of [false, true]) {
    context.globalAlpha = inside ? opacity : opacity * (links.length > 5000 ? 0.4 : 0.65);
    for (const { source, target } of links) {
      if (inside !== (source.row.community === target.row.community)) continue;
      const from = view.project(source);
      const to = view.project(target);
      context.strokeStyle = inside ? paintOf(source.row.community) : muted;
      context.beginPath();
      context.moveTo(from.x, from.y);
      context.lineTo(to.x, to.y);
      context.stroke();
      if (!directed || links.length > maxArrowheads) continue;
      const { radius } = placeOf(target, view);
      paintArrowhead(context, towards(to, from, radius + 7), towards(to, from, radius));
    }
  }
}

/**
 * Paints the dots, with a ring around the selected one and around those that moved since the other run.
 * @param {CanvasRenderingContext2D} context
 * @param {Picture} picture
 * @param {Dot[]} dots
 * @param {View} view
 * @param {ReturnType<typeof litBy>} lit
 */
export function paintDots(context, { comparison }, dots, view, { found, litDots }) {
  const { ink } = theme();
  const paintMark = markPainter(context);
  const moved = new Set(comparison?.whole ? comparison.movers.map(({ row }) => row.node) : []);
  for (const dot of dots) {
    const place = placeOf(dot, view);
    const opacity = litDots.has(dot) ? 1 : 0.15;
    paintMark(dot.row, place, opacity);
    if (dot !== found && !moved.has(dot.row.node)) continue;
    traceCircle(context, { ...place, radius: 1.2 * place.radius + (dot === found ? 4 : 2) });
    Object.assign(context, { globalAlpha: opacity, strokeStyle: ink, lineWidth: dot === found ? 2.5 : 1.2 }).stroke();
  }
}

/**
 * Names the selected node, and the lit ones if few are in sight. It reports whether it named those.
 * @param {ReturnType<typeof import("./labels.js").labelWriter>} write
 * @param {HTMLCanvasElement} canvas
 * @param {View} view
 * @param {ReturnType<typeof litBy>} lit
 */
export function nameDots(write, { clientWidth, clientHeight }, view, { found, litDots }) {
  /** @type {(dot: Dot, bold: boolean) => void} */
  const name = (dot, bold) => {
    const { x, y, radius } = placeOf(dot, view);
    write(displayName(dot.row), { x, y: y + radius + (bold ? 15 : 8) }, { size: bold ? 13 : 11, bold });
  };
  if (found) name(found, true);
  const inSight = [...litDots].filter((dot) => {
    const { x, y } = view.project(dot);
    return x >= 0 && x <= clientWidth && y >= 0 && y <= clientHeight;
  });
  if (inSight.length > maxNamed) return false;
  for (const dot of inSight.sort((a, b) => b.degree - a.degree)) name(dot, false);
  return true;
}
