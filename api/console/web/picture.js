// Fetches what the panels draw. The amount is bounded, so a large result shows as quickly as a small one.
/** @import { Address, Branch, Edge, FinishedJob, Picture, Row } from "./types.js" */
import { listCommunities, listEdges, listLabels, listPoints, lookUpLabels } from "./api.js";
import { compare, looksOf } from "./compare.js";
import { nextTask } from "./dom.js";
import { ApiError, orNull } from "./http.js";
import { levelCounts, levelQuery, lineage, mainLevel, onLevel } from "./levels.js";
import { distinctLooks } from "./palette.js";

const sampledNodes = 3000;
const wholeEdges = 40_000;
const sampledEdges = 10_000;
const partNodes = 600;
const largestCommunities = 1000;

/** @param {Address} address */
export const scopeOf = ({ level, open }) => `${level}/${open?.level}/${open?.community}`;

/**
 * The query for the nodes or the edges of a community.
 * @param {FinishedJob} job
 * @param {Branch} branch
 */
export const membersQuery = (job, { level, community }) => ({ ...levelQuery(job, level), community });

/**
 * The query for the communities on show.
 * @param {Pick<Picture, "job" | "trail" | "level" | "undivided">} picture
 */
export function communitiesQuery({ job, trail, level, undivided }) {
  const open = trail.at(-1)?.community;
  return { ...levelQuery(job, level), ...(undivided ? { community: open } : { parent: open }) };
}

/**
 * Works out from one member where an open community lies in the hierarchy, and on which level it is first divided.
 * @param {FinishedJob} job
 * @param {Address} address
 * @param {Row} [member]
 */
function placeInHierarchy(job, address, member) {
  const top = Math.max(0, Math.min(address.level ?? mainLevel(job), levelCounts(job).length - 1));
  const { open } = address;
  if (!open) return { trail: [], level: top, undivided: false };
  if (!member) throw new ApiError({ title: "No such community", detail: `This result has no community ${open.community}.` });
  const branches = lineage(job, member, Math.min(top, open.level));
  const depth = branches.findIndex(({ community }) => community === open.community) + 1;
  // One that is never divided is on all finer levels too, and has a confidence if the job's own is among them.
  const level = branches[depth]?.level ?? Math.max(open.level, mainLevel(job));
  return { trail: branches.slice(0, depth), level, undivided: depth === branches.length };
}

/**
 * Holds one row for each node, as it stands on the level that is shown, and looks up those that it lacks.
 * @param {FinishedJob} job
 * @param {number} level
 * @param {AbortSignal} signal
 */
function rowTable(job, level, signal) {
  /** @type {Map<string, Row>} */
  const known = new Map();
  /** @param {Row[]} rows */
  const add = (rows) => rows.map((row) => {
    const shown = known.get(row.node) ?? onLevel(job, row, level);
    known.set(row.node, shown);
    return shown;
  });
  /** @param {string[]} nodes */
  async function rowsOf(nodes) {
    add(await lookUpLabels(job.id, [...new Set(nodes)].filter((node) => !known.has(node)), signal));
    return nodes.map((node) => /** @type {Row} */ (known.get(node)));
  }
  /**
   * @param {Edge[]} edges
   * @returns {Promise<[Row, Row][]>}
   */
  async function withRows(edges) {
    const ends = await rowsOf(edges.flatMap(([u, v]) => [u, v]));
    return edges.map((_, i) => [ends[2 * i], ends[2 * i + 1]]);
  }
  return { add, rowsOf, withRows };
}

/**
 * The parts of a community have scattered numbers, which would give some the same colour. So they take their looks in
 * order of size. Those further up the trail do too, so that each looks as it did before it was opened.
 * @param {Pick<Picture, "job" | "trail" | "level" | "undivided">} picture
 * @param {AbortSignal} signal
 * @returns {Promise<[number, number][]>}
 */
async function looksOfParts({ job, trail, level, undivided }, signal) {
  const parents = undivided ? trail.slice(0, -1) : trail;
  const families = await Promise.all(parents.map(({ community }, depth) =>
    listCommunities(job.id, { level: trail[depth + 1]?.level ?? level, parent: community, sort: "-size", limit: distinctLooks }, signal)));
  return families.flatMap(({ items }) => items.map(({ community }, rank) => [community, rank]));
}

/**
 * @param {FinishedJob} job
 * @param {AbortSignal} signal
 */
async function flowsOf({ id, result: { flows } }, signal) {
  if (!flows) return null;
  const { items } = await listCommunities(id, { limit: flows.length }, signal);
  const all = flows.flatMap((weights, i) => weights.map((weight, j) => ({ source: items[i].community, target: items[j].community, weight })));
  return all.filter(({ weight }) => weight > 0).sort((a, b) => b.weight - a.weight);
}

/**
 * @param {FinishedJob} job
 * @param {Address} address
 * @param {AbortSignal} signal
 * @returns {Promise<Picture>}
 */
export async function loadPicture(job, address, signal) {
  const { graph } = job;
  const { open, near } = address;
  const members = open && membersQuery(job, open);
  const { items: sample } = await listLabels(job.id, { ...members, sample: sampledNodes }, signal);
  const place = placeInHierarchy(job, address, sample[0]);
  const table = rowTable(job, place.level, signal);
  // Rows that were asked for by another level come without their confidence.
  const rows = members?.level === undefined ? table.add(sample) : await table.rowsOf(sample.map(({ node }) => node));
  const nodes = members ? (await listCommunities(job.id, members, signal)).items[0].size : graph.nodes;
  const inScope = members && { job: job.id, ...members };

  /** @param {{ sample?: number, max_nodes?: number, node?: string }} query */
  async function edgesWhere(query) {
    const edges = graph.id ? await orNull(listEdges(graph.id, { ...inScope, ...query }, signal)) : null;
    return edges && table.withRows(edges);
  }

  async function connectedPart() {
    const edges = await edgesWhere({ max_nodes: partNodes, node: near });
    return edges && { rows: [...new Set([...(await table.rowsOf(near ? [near] : [])), ...edges.flat()])], edges };
  }

  async function scatter() {
    if (!graph.id || !graph.dimensions) return null;
    const points = await orNull(listPoints(graph.id, { ...inScope, sample: sampledNodes }, signal));
    if (!points) return null;
    const pointRows = await table.rowsOf(points.map(({ node }) => node));
    return new Map(points.map(({ coordinates: [x, y = 0] }, i) => [pointRows[i], { x, y }]));
  }

  const fewNodes = nodes <= sampledNodes;
  const [{ items: communities }, edges, flows, points, partLooks, comparison] = await Promise.all([
    listCommunities(job.id, { ...communitiesQuery({ job, ...place }), sort: "-size", limit: largestCommunities }, signal),
    edgesWhere({ sample: fewNodes ? wholeEdges : sampledEdges }),
    flowsOf(job, signal),
    scatter(),
    looksOfParts({ job, ...place }, signal),
    address.against ? compare(job, address.against, sampledNodes, signal) : null,
  ]);
  const whole = fewNodes && (edges?.length ?? 0) < wholeEdges;
  const part = !whole && open && edges ? await connectedPart() : null;
  const detail = whole && edges ? { rows, edges } : part;
  // Showing the picture is work enough for a task of its own.
  await nextTask();
  signal.throwIfAborted();
  const looks = new Map([...partLooks, ...looksOf(job.id)]);
  return { job, scope: scopeOf(address), ...place, nodes, communities, whole, rows, edges, detail, flows, points, comparison, looks };
}
