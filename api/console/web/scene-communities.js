// The summary of a graph: a disc for each community, and a band for the edges between two.
/** @import { Circle, Disc, Picture, Row, Scene } from "./types.js" */
import { bandsBetween, sunflower } from "./discs.js";
import { integer, percent, sidesLegend } from "./format.js";
import { labelWriter } from "./labels.js";
import { markPainter, theme } from "./palette.js";
import { paintArrowhead, towards, traceCircle } from "./shapes.js";

const maxBands = 500;
const maxArrows = 60;
const leastSampledDots = 15;

/**
 * @param {Picture} picture
 * @param {Disc[]} discs
 * @param {{ allBands: boolean, dotted: boolean }} drawn
 */
function captionOf({ nodes, rows, edges, flows, whole, communities }, discs, { allBands, dotted }) {
  const drawnNodes = discs.reduce((sum, { size }) => sum + size, 0);
  const bands = `${allBands ? "Bands" : "The widest bands"} show the edges between communities`;
  const arrows = `${allBands ? "Arrows" : "The widest arrows"} show the flows between communities, by weight.`;
  return [
    discs.length < communities.length
      ? `The ${discs.length} largest communities, with ${percent(drawnNodes / nodes)} of the nodes. A disc's area is its size.`
      : "Each disc is a community, and its area is its size.",
    dotted && `Dots are ${rows.length < nodes ? "a uniform sample of " : ""}its nodes.`,
    dotted && sidesLegend(rows),
    edges === null && "The server does not hold this job's edges.",
    discs.length > 1 && (flows ? arrows : edges && `${bands}${whole ? "" : `, from a sample of ${integer(edges.length)}`}.`),
    "Double-click a disc to open it.",
  ].filter(Boolean).join(" ");
}

/**
 * Within a disc the left side comes before the right, and the surest nodes first.
 * @param {Row} a
 * @param {Row} b
 */
const fromCentre = (a, b) => Number(a.side === "right") - Number(b.side === "right") || (b.confidence ?? 1) - (a.confidence ?? 1);

/**
 * The bands between discs, heaviest first, and the weight of all edges in the same unit.
 * @param {Picture} picture
 * @param {Disc[]} discs
 */
function bandsOf({ edges, flows }, discs) {
  if (!flows) return { bands: bandsBetween(discs, edges ?? []), total: edges?.length ?? 0 };
  const discOf = new Map(discs.map((disc) => [disc.community, disc]));
  const bands = flows.flatMap((flow) => {
    const source = discOf.get(flow.source);
    const target = discOf.get(flow.target);
    return source && target && source !== target ? [{ source, target, weight: flow.weight }] : [];
  });
  return { bands, total: flows.reduce((sum, { weight }) => sum + weight, 0) };
}

/**
 * Paints a flow. It bends to the right, clear of the flow that comes back.
 * @param {CanvasRenderingContext2D} context
 * @param {Circle} from
 * @param {Circle} to
 */
function paintFlow(context, from, to) {
  const bend = { x: (from.x + to.x) / 2 - 0.22 * (to.y - from.y), y: (from.y + to.y) / 2 + 0.22 * (to.x - from.x) };
  const start = towards(from, bend, from.radius);
  const base = towards(to, bend, to.radius + 7 + 1.3 * context.lineWidth);
  context.beginPath();
  context.moveTo(start.x, start.y);
  context.quadraticCurveTo(bend.x, bend.y, base.x, base.y);
  context.stroke();
  paintArrowhead(context, base, towards(to, bend, to.radius));
}

/**
 * @param {Picture} picture
 * @param {Disc[]} discs
 * @param {Iterator<void>} layout which places the discs
 * @returns {Scene}
 */
export function communityScene(picture, discs, layout) {
  const directed = picture.flows !== null;
  const { bands, total } = bandsOf(picture, discs);
  const mostDrawn = directed ? maxArrows : maxBands;
  const dots = discs.reduce((sum, { members }) => sum + members.length, 0);
  // A few sampled dots to a disc would say nothing about it.
  const dotted = picture.rows.length === picture.nodes || dots >= leastSampledDots * discs.length;
  const outwards = discs.map(({ members }) => (dotted ? members.toSorted(fromCentre) : []));
  const dotRadius = Math.min(58 / Math.sqrt(dots + 1), 15 / Math.sqrt(discs.length));
  // Widths follow the share of all edges, so that a few stray ones never look like a strong tie.
  const widest = directed ? 14 : 30;
  const widthPerWeight = Math.min((200 * Math.sqrt(discs.length)) / (total || 1), widest / (bands[0]?.weight ?? 1));

  return {
    caption: captionOf(picture, discs, { allBands: bands.length <= mostDrawn, dotted }),
    extent: discs,
    dots: [],
    discs,
    layout,
    paint(context, { project, scale }, selection) {
      const { muted, card, paintOf } = theme();
      const chosen = discs.find((disc) => disc.community === selection.community);
      /** @param {Disc} disc */
      const isLit = (disc) => !chosen || disc === chosen;
      /** @param {Disc} disc */
      const placeOf = (disc) => ({ ...project(disc), radius: Math.max(1.5, disc.radius * scale) });

      const litBands = bands.filter(({ source, target }) => isLit(source) || isLit(target)).slice(0, mostDrawn);
      const paintBands = () => {
        for (const band of litBands) {
          const from = placeOf(band.source);
          const to = placeOf(band.target);
          context.strokeStyle = directed ? paintOf(band.source.community) : muted;
          context.globalAlpha = directed ? 0.75 : 0.28;
          context.lineWidth = Math.max(0.5, band.weight * widthPerWeight * scale);
          if (directed) paintFlow(context, from, to);
          else context.stroke(new Path2D(`M${from.x} ${from.y}L${to.x} ${to.y}`));
        }
      };

      // A band may pass beneath a disc, but an arrow must be seen from end to end.
      if (!directed) paintBands();
      const paintMark = markPainter(context);
      discs.forEach((disc, i) => {
        const light = isLit(disc) ? 1 : 0.2;
        const colour = paintOf(disc.community);
        traceCircle(context, placeOf(disc));
        Object.assign(context, { globalAlpha: 1, fillStyle: card }).fill();
        Object.assign(context, { globalAlpha: (dotted ? 0.14 : 0.3) * light, fillStyle: colour }).fill();
        Object.assign(context, { globalAlpha: light, strokeStyle: colour, lineWidth: 1.5 }).stroke();
        const inner = { x: disc.x, y: disc.y, radius: Math.max(0, disc.radius - 1.5 * dotRadius) };
        const radius = Math.min(dotRadius, disc.radius / 2) * scale;
        outwards[i].forEach((row, rank, { length }) => paintMark(row, { ...project(sunflower(inner, rank, length)), radius }, light));
      });
      if (directed) paintBands();

      const write = labelWriter(context);
      for (const disc of discs.filter(isLit)) {
        const { radius } = placeOf(disc);
        const number = String(disc.community);
        const size = Math.max(11, Math.min(20, 0.6 * radius));
        if (chosen || radius >= 4 + 3.5 * number.length) write(number, project(disc), { size, bold: true });
      }
    },
  };
}
