// Compares two runs: which community continues which, and which nodes moved.
/** @import { Comparison, FinishedJob, Row } from "./types.js" */
import { getJob, listLabels, lookUpLabels, scoreAgainst } from "./api.js";
import { orNull } from "./http.js";

/**
 * Each compared job's looks, so that a community keeps its colour through a whole row of reruns.
 * @type {Map<string, Map<number, number>>}
 */
const looksByJob = new Map();

/** @type {{ job: string, against: string, comparison: Comparison } | undefined} */
let latest;

/** @param {string} job */
export const looksOf = (job) => looksByJob.get(job) ?? new Map();

/**
 * Pairs communities greedily, those that share the most nodes first.
 * @param {{ row: Row, from: number }[]} nodes
 */
function matchByOverlap(nodes) {
  const overlaps = [...Map.groupBy(nodes, ({ row, from }) => `${row.community} ${from}`).values()];
  /** @type {Map<number, number>} */
  const continues = new Map();
  const taken = new Set();
  for (const [{ row, from }] of overlaps.sort((a, b) => b.length - a.length)) {
    if (continues.has(row.community) || taken.has(from)) continue;
    continues.set(row.community, from);
    taken.add(from);
  }
  return continues;
}

/**
 * Pairs the communities whose number is in use in both runs.
 * @param {{ row: Row, from: number }[]} nodes
 */
function matchByNumber(nodes) {
  const before = new Set(nodes.map(({ from }) => from));
  return new Map(nodes.filter(({ row }) => before.has(row.community)).map(({ row }) => [row.community, row.community]));
}

/**
 * A community looks like the one that it continues, and a new one like none of the earlier run's.
 * @param {{ row: Row, from: number }[]} nodes
 * @param {Map<number, number>} continues
 * @param {Map<number, number>} earlierLooks
 */
function inheritLooks(nodes, continues, earlierLooks) {
  /** @param {number} community */
  const earlierLook = (community) => earlierLooks.get(community) ?? community;
  const looks = new Map([...continues].map(([community, from]) => [community, earlierLook(from)]));
  const taken = new Set(nodes.map(({ from }) => earlierLook(from)));
  let free = 0;
  for (const { row } of nodes) {
    while (taken.has(free)) free++;
    if (!looks.has(row.community)) looks.set(row.community, free++);
  }
  return looks;
}

/**
 * Resolves to null if the other job has gone, or has no result.
 * @param {FinishedJob} job
 * @param {string} against
 * @param {number} sample the most nodes to fetch
 * @param {AbortSignal} signal
 * @returns {Promise<Comparison | null>}
 */
export async function compare(job, against, sample, signal) {
  if (latest?.job === job.id && latest.against === against) return latest.comparison;
  const other = await orNull(getJob(against, signal));
  if (!other?.graph || !other.result) return null;
  const earlier = { ...other, graph: other.graph, result: other.result };

  const { items: rows } = await listLabels(job.id, { sample }, signal);
  const earlierRows = await lookUpLabels(earlier.id, rows.map(({ node }) => node), signal);
  const before = new Map(earlierRows.map(({ node, community }) => [node, community]));
  const nodes = rows.map((row) => ({ row, from: before.get(row.node) ?? -1 })).filter(({ row, from }) => row.community >= 0 && from >= 0);

  // A run that started from the other has kept its numbers, and has counted the moves itself.
  const changes = job.options?.previous === earlier.id ? job.result.changes : undefined;
  const continues = changes ? matchByNumber(nodes) : matchByOverlap(nodes);
  const movers = nodes.filter(({ row, from }) => continues.get(row.community) !== from);
  const whole = rows.length === job.graph.nodes;
  let { compared, moved } = changes ?? { compared: nodes.length, moved: movers.length };
  if (!changes && !whole && nodes.length > 0) ({ nodes: compared, misclassified: moved } = await scoreAgainst(job.id, earlier.id, signal));

  looksByJob.set(job.id, changes ? looksOf(earlier.id) : inheritLooks(nodes, continues, looksOf(earlier.id)));
  const comparison = { earlier, compared, moved, whole, movers, continues };
  latest = { job: job.id, against, comparison };
  return comparison;
}
