// Gives each community a disc whose area is its size: near those that it is linked to, and on top of none.
/** @import { Circle, Disc, Picture, Point, Row } from "./types.js" */
/** @typedef {{ source: Disc, target: Disc, weight: number }} Band */
/** @typedef {Map<string, { home: Point, offset?: Point }>} Places each node's disc, and its place in the disc's own layout */
import { extent } from "./shapes.js";
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "./vendor/d3-force.js";

/** The discs' areas add up to that of a circle of this radius. */
export const totalRadius = 100;
const layoutSteps = 200;
const pullingBands = 1000;
const rememberedRuns = 20;
const goldenAngle = Math.PI * (3 - Math.sqrt(5));

/** @type {Map<string, Places>} */
const placesByView = new Map();

/**
 * The place of the i-th of n points that fill a circle evenly, from its centre outwards.
 * @param {Circle} circle
 * @param {number} i
 * @param {number} n
 */
export function sunflower({ x, y, radius }, i, n) {
  const distance = radius * Math.sqrt((i + 0.5) / n);
  return { x: x + distance * Math.cos(i * goldenAngle), y: y + distance * Math.sin(i * goldenAngle) };
}

/**
 * Where the nodes lay in the run that the picture is compared with, or else when it was last drawn itself.
 * A layout starts from those, and writes its own to the new record.
 * @param {Picture} picture
 * @returns {{ earlier: Places, record: Places }}
 */
export function placesFor({ job, scope, trail, comparison }) {
  if (trail.length > 0) return { earlier: new Map(), record: new Map() };
  const view = `${job.id} ${scope}`;
  const earlier = placesByView.get(`${comparison?.earlier.id} ${scope}`) ?? placesByView.get(view) ?? new Map();
  const record = new Map(earlier);
  placesByView.delete(view);
  placesByView.set(view, record);
  for (const old of [...placesByView.keys()].slice(0, -rememberedRuns)) placesByView.delete(old);
  return { earlier, record };
}

/**
 * @param {{ community: number, size: number }[]} communities
 * @param {Row[]} rows
 * @returns {Disc[]} largest first
 */
export function discsOf(communities, rows) {
  const nodes = communities.reduce((sum, { size }) => sum + size, 0);
  const members = Map.groupBy(rows, (row) => row.community);
  return communities
    .map(({ community, size }) => ({ x: 0, y: 0, radius: totalRadius * Math.sqrt(size / nodes), community, size, members: members.get(community) ?? [] }))
    .sort((a, b) => b.size - a.size || a.community - b.community);
}

/**
 * @param {Disc[]} discs
 * @param {[Row, Row][]} edges
 * @returns {Band[]} heaviest first, where each edge weighs 1
 */
export function bandsBetween(discs, edges) {
  const indexOf = new Map(discs.map((disc, i) => [disc.community, i]));
  /** @type {Map<number, Band>} */
  const bands = new Map();
  for (const [u, v] of edges) {
    const i = indexOf.get(u.community);
    const j = indexOf.get(v.community);
    if (i === undefined || j === undefined || i === j) continue;
    const key = Math.min(i, j) * discs.length + Math.max(i, j);
    const band = bands.get(key) ?? { source: discs[i], target: discs[j], weight: 0 };
    band.weight++;
    bands.set(key, band);
  }
  return [...bands.values()].sort((a, b) => b.weight - a.weight);
}

/**
 * Where most of a disc's members were at home.
 * @param {Disc} disc
 * @param {Places} earlier
 */
function earlierHome({ members }, earlier) {
  const homes = members.flatMap(({ node }) => earlier.get(node)?.home ?? []);
  const [commonest] = [...Map.groupBy(homes, (home) => home).values()].sort((a, b) => b.length - a.length);
  return commonest?.at(0);
}

/**
 * Forces only discourage overlap. This moves each disc that covers a larger one outwards along a spiral, until it is clear.
 * @param {Disc[]} discs largest first
 * @param {number} gap
 */
function* separate(discs, gap) {
  for (const [i, disc] of discs.entries()) {
    const larger = discs.slice(0, i);
    const wanted = { x: disc.x, y: disc.y, radius: disc.radius / 4 };
    /** @param {Disc} other */
    const covers = (other) => (disc.x - other.x) ** 2 + (disc.y - other.y) ** 2 < (disc.radius + other.radius + gap) ** 2;
    for (let turn = 0; larger.some(covers); turn++) Object.assign(disc, sunflower(wanted, turn, 1));
    yield;
  }
}

/**
 * Turns the layout to the angle at which it can be drawn largest.
 * @param {Disc[]} discs
 * @param {number} aspect
 */
function turnToFit(discs, aspect) {
  const angles = 24;
  const turns = Array.from({ length: angles }, (_, i) => {
    const cos = Math.cos((Math.PI * i) / angles);
    const sin = Math.sin((Math.PI * i) / angles);
    const circles = discs.map(({ x, y, radius }) => ({ x: x * cos - y * sin, y: x * sin + y * cos, radius }));
    return { circles, room: Math.max(extent(circles, "x").length / aspect, extent(circles, "y").length) };
  });
  const best = turns.reduce((best, turn) => (turn.room < best.room ? turn : best));
  discs.forEach((disc, i) => Object.assign(disc, best.circles[i]));
}

/**
 * @param {Disc[]} discs largest first
 * @param {[Row, Row][]} edges
 * @param {{ aspect: number, spacing: number }} shape the width over the height to tend to, and the room between discs
 * @param {{ earlier: Places, record: Places }} places
 */
export function* arrange(discs, edges, { aspect, spacing }, { earlier, record }) {
  const gap = spacing / Math.sqrt(discs.length);
  const homes = discs.map((disc) => earlierHome(disc, earlier));
  discs.forEach((disc, i) => Object.assign(disc, homes[i] ?? sunflower({ x: 0, y: 0, radius: 1.6 * totalRadius }, i, discs.length)));
  const simulation = forceSimulation(discs).stop().alphaDecay(1 - 0.001 ** (1 / layoutSteps));
  if (homes[0]) {
    simulation
      .force("x", forceX((_, i) => homes[i]?.x ?? 0).strength(0.05))
      .force("y", forceY((_, i) => homes[i]?.y ?? 0).strength(0.05));
  } else {
    const bands = bandsBetween(discs, edges).slice(0, pullingBands);
    simulation
      .force("bands", forceLink(bands).distance((band) => band.source.radius + band.target.radius + gap)
        .strength((band) => (0.25 * band.weight) / bands[0].weight))
      .force("apart", forceManyBody().strength(-200 / discs.length))
      .force("x", forceX().strength(0.06 / aspect ** 1.5))
      .force("y", forceY().strength(0.06 * aspect ** 1.5));
  }
  simulation.force("collide", forceCollide(/** @param {Disc} disc */ (disc) => disc.radius + gap / 2).iterations(2));
  for (let step = 0; step < layoutSteps; step++) {
    simulation.tick();
    yield;
  }
  yield* separate(discs, gap / 4);
  if (!homes[0]) turnToFit(discs, aspect);
  for (const { x, y, members } of discs) {
    const home = { x, y };
    for (const { node } of members) record.set(node, { ...record.get(node), home });
  }
}
