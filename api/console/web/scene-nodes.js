// A graph node by node. Each community is laid out by its own edges, inside its disc.
/** @import { Disc, Dot, Picture, Point, Scene, Subgraph } from "./types.js" */
/** @import { Places } from "./discs.js" */
/** @import { Link } from "./dots.js" */
/** @typedef {Point & { dot: Dot }} Body a node in its community's own layout */
import { totalRadius } from "./discs.js";
import { linkDots, litBy, paintDots, paintLabels, paintLinks } from "./dots.js";
import { count, integer, sidesLegend } from "./format.js";
import { theme } from "./palette.js";
import { traceCircle } from "./shapes.js";
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "./vendor/d3-force.js";

const linkLength = 24;

/**
 * For each node, the mean direction in which its edges leave its disc. Edges that stay inside count as none.
 * @param {Link[]} links
 * @param {Map<number, Disc>} discOf
 */
function leanings(links, discOf) {
  /** @type {Map<Dot, Point>} */
  const leaning = new Map();
  for (const { source, target } of links) {
    const from = discOf.get(source.row.community);
    const to = discOf.get(target.row.community);
    if (!from || !to || from === to) continue;
    const distance = Math.hypot(to.x - from.x, to.y - from.y);
    for (const dot of [source, target]) {
      const { x, y } = leaning.get(dot) ?? { x: 0, y: 0 };
      const share = (dot === source ? 1 : -1) / (distance * dot.degree);
      leaning.set(dot, { x: x + share * (to.x - from.x), y: y + share * (to.y - from.y) });
    }
  }
  return leaning;
}

/**
 * A force layout of one community, in which nodes lean towards the communities that they also have edges to.
 * @param {Dot[]} dots
 * @param {Link[]} links
 * @param {Map<Dot, Point>} leaning
 * @param {Places} earlier
 * @param {number} aspect
 */
function simulate(dots, links, leaning, earlier, aspect) {
  // The simulation puts a body without coordinates on a spiral.
  const bodies = dots.map((dot) => ({ x: NaN, y: NaN, ...earlier.get(dot.row.node)?.offset, dot }));
  const known = bodies.filter(({ x }) => !Number.isNaN(x)).length > bodies.length / 2;
  const bodyOf = new Map(bodies.map((body) => [body.dot, body]));
  const springs = links.map(({ source, target }) => ({ source: bodyOf.get(source) ?? bodies[0], target: bodyOf.get(target) ?? bodies[0] }));
  const reach = linkLength * Math.sqrt(dots.length);
  return forceSimulation(bodies).stop().alpha(known ? 0.1 : 1).alphaDecay(dots.length > 500 ? 0.06 : 0.035)
    .force("links", forceLink(springs).distance(linkLength))
    .force("apart", forceManyBody().strength(-70).theta(1.1))
    .force("collide", forceCollide(linkLength / 4))
    .force("x", forceX((_, i) => reach * (leaning.get(dots[i])?.x ?? 0)).strength(0.08 / aspect))
    .force("y", forceY((_, i) => reach * (leaning.get(dots[i])?.y ?? 0)).strength(0.08 * aspect));
}

/**
 * Scales a community's layout to its disc.
 * @param {Body[]} bodies
 * @param {Disc} disc
 * @param {number} evenness from 0, which keeps the layout's shape, to 1, which spreads its nodes evenly from centre to rim
 */
function fitInto(bodies, disc, evenness) {
  const [x, y] = /** @type {const} */ (["x", "y"]).map((axis) => bodies.reduce((sum, body) => sum + body[axis], 0) / bodies.length);
  const outwards = bodies.map((body) => ({ body, distance: Math.hypot(body.x - x, body.y - y) })).sort((a, b) => a.distance - b.distance);
  const farthest = outwards[outwards.length - 1].distance;
  outwards.forEach(({ body, distance }, rank) => {
    const share = (1 - evenness) * (distance / farthest) + evenness * Math.sqrt((rank + 0.5) / bodies.length);
    const stretch = (share * (disc.radius - 1.4 * body.dot.radius)) / distance || 0;
    body.dot.x = disc.x + stretch * (body.x - x);
    body.dot.y = disc.y + stretch * (body.y - y);
  });
}

/**
 * @param {Picture} picture
 * @param {Subgraph} detail
 */
function captionOf({ nodes, whole, comparison }, { rows }) {
  return [
    whole ? "Every node and edge." : `A connected part: ${integer(rows.length)} of ${count(nodes, "node")}, and the edges among them.`,
    `Larger nodes have more edges${rows[0].confidence == null ? "" : ", and paler ones are less sure"}.`,
    sidesLegend(rows),
    comparison?.whole && comparison.moved > 0 && "Ringed nodes have moved.",
    "Click a node for its neighbours, or zoom in for names.",
  ].filter(Boolean).join(" ");
}

/**
 * @param {Picture} picture
 * @param {Subgraph} detail
 * @param {Disc[]} discs which hold all of its nodes
 * @param {Iterable<void>} discLayout which places the discs
 * @param {{ earlier: Places, record: Places }} places
 * @param {number} aspect the width over the height that the layout should tend to
 * @returns {Scene}
 */
export function nodeScene(picture, detail, discs, discLayout, { earlier, record }, aspect) {
  const dots = detail.rows.map((row) => ({ x: NaN, y: NaN, radius: 0, degree: 0, row }));
  const links = linkDots(dots, detail.edges);
  const room = totalRadius / Math.sqrt(dots.length);
  const meanDegree = (2 * links.length) / dots.length || 1;
  for (const dot of dots) dot.radius = room * Math.min(0.6, 0.17 + 0.2 * Math.sqrt(dot.degree / meanDegree));
  const alone = discs.length === 1;

  function* layOut() {
    yield* discLayout;
    const leaning = leanings(links, new Map(discs.map((disc) => [disc.community, disc])));
    const dotsOf = Map.groupBy(dots, ({ row }) => row.community);
    const linksOf = Map.groupBy(links, ({ source, target }) => (source.row.community === target.row.community ? source.row.community : null));
    const layouts = [];
    for (const disc of discs) {
      const simulation = simulate(dotsOf.get(disc.community) ?? [], linksOf.get(disc.community) ?? [], leaning, earlier, alone ? aspect : 1);
      layouts.push({ disc, simulation });
      yield;
    }
    while (layouts.some(({ simulation }) => simulation.alpha() > 0.01)) {
      for (const { disc, simulation } of layouts.filter(({ simulation }) => simulation.alpha() > 0.01)) {
        fitInto(simulation.tick().nodes(), disc, alone ? 0.15 : 0.7);
        yield;
      }
    }
    for (const { disc, simulation } of layouts) {
      for (const { x, y, dot: { row } } of simulation.nodes()) record.set(row.node, { home: record.get(row.node)?.home ?? disc, offset: { x, y } });
    }
  }

  return {
    caption: captionOf(picture, detail),
    extent: alone ? dots : discs,
    dots,
    discs: alone ? [] : discs,
    layout: layOut(),
    paint(context, view, selection) {
      const { card, paintOf } = theme();
      const lit = litBy(dots, links, selection);
      const directed = picture.job.graph.read_as?.directed;
      paintLinks(context, lit.litLinks, view, { inside: false, directed });
      // The more edges cross a disc, the more it hides them.
      const cover = Math.min(0.75, lit.litLinks.filter(({ source, target }) => source.row.community !== target.row.community).length / 3000);
      for (const disc of alone ? [] : discs) {
        traceCircle(context, { ...view.project(disc), radius: disc.radius * view.scale });
        Object.assign(context, { globalAlpha: cover, fillStyle: card }).fill();
        Object.assign(context, { globalAlpha: disc.community === selection.community ? 0.16 : 0.08, fillStyle: paintOf(disc.community) }).fill();
      }
      paintLinks(context, lit.litLinks, view, { inside: true, directed });
      paintDots(context, picture, dots, view, lit);
      paintLabels(context, view, lit, discs);
    },
  };
}
