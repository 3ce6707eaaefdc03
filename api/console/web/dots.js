// Paints single nodes, with their edges and their names, wherever a scene has put them.
/** @import { Circle, Dot, Picture, Row, Selection, View } from "./types.js" */
/** @typedef {{ source: Dot, target: Dot }} Link */
import { displayName } from "./format.js";
import { labelWriter } from "./labels.js";
import { markPainter, theme } from "./palette.js";
import { paintArrowhead, towards, traceCircle } from "./shapes.js";

const maxNamed = 60;
const maxNumbered = 40;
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
 * Paints the edges inside communities in their colour, or those between two, which are paler lest they grey out the rest.
 * @param {CanvasRenderingContext2D} context
 * @param {Link[]} links of both kinds
 * @param {View} view
 * @param {{ inside: boolean, directed?: boolean }} kind
 */
export function paintLinks(context, links, view, { inside, directed }) {
  const { muted, paintOf } = theme();
  const opacity = Math.max(0.06, Math.min(0.6, 14 / Math.sqrt(links.length)));
  // Lines of one device pixel take a far quicker path through the rasterizer.
  context.lineWidth = links.length > 1000 ? 1 / devicePixelRatio : 1;
  context.globalAlpha = inside ? opacity : opacity * (links.length > 5000 ? 0.35 : 0.65);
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
 * Writes the names of the lit nodes in sight, those with the most edges first. Where they are too many, and lie in
 * several communities, it writes the communities' numbers instead.
 * @param {CanvasRenderingContext2D} context
 * @param {View} view
 * @param {ReturnType<typeof litBy>} lit
 * @param {(Circle & { community: number })[]} communities where each lies, largest first
 */
export function paintLabels(context, view, { found, litDots }, communities) {
  const write = labelWriter(context);
  const { clientWidth, clientHeight } = context.canvas;
  const inSight = [...litDots].filter((dot) => {
    const { x, y } = view.project(dot);
    return x >= 0 && x <= clientWidth && y >= 0 && y <= clientHeight;
  });
  const crowded = inSight.length > maxNamed;
  const present = new Set(inSight.map(({ row }) => row.community));
  if (crowded && !found && present.size > 1) {
    for (const place of communities.filter(({ community }) => community >= 0).slice(0, maxNumbered)) {
      const radius = place.radius * view.scale;
      if (radius > 12) write(String(place.community), view.project(place), { size: radius > 25 ? 15 : 12, bold: true });
    }
    return;
  }
  const named = inSight.sort((a, b) => b.degree - a.degree).slice(0, crowded ? maxNamed / 2 : maxNamed);
  for (const dot of new Set(found ? [found, ...named] : named)) {
    const { x, y, radius } = placeOf(dot, view);
    const bold = dot === found;
    write(displayName(dot.row), { x, y: y + radius + (bold ? 15 : 8) }, { size: bold ? 13 : 11, bold });
  }
}
