// Reads a result's hierarchy from its rows. A result without levels counts as having one.
/** @import { Branch, FinishedJob, Row } from "./types.js" */

/** @param {FinishedJob} job */
export const levelCounts = ({ result }) => result.levels ?? [result.k];

/**
 * The level of the job's own answer.
 * @param {FinishedJob} job
 */
export const mainLevel = ({ result }) => result.level ?? 0;

/**
 * A level as a query takes it: only a job with levels takes one.
 * @param {FinishedJob} job
 * @param {number} level
 */
export const levelQuery = (job, level) => ({ level: job.result.levels && level });

/**
 * @param {Row} row
 * @param {number} level
 */
export const communityAt = (row, level) => row[`level_${level}`] ?? row.community;

/**
 * The row as it stands on a level. Only the job's own answer has a confidence.
 * @param {FinishedJob} job
 * @param {Row} row
 * @param {number} level
 * @returns {Row}
 */
export const onLevel = (job, row, level) =>
  ({ ...row, community: communityAt(row, level), confidence: level === mainLevel(job) ? row.confidence : undefined });

/**
 * The communities that hold a node, from a level down to the finest. One that is not divided keeps its number, and is
 * listed once, with the first of its levels.
 * @param {FinishedJob} job
 * @param {Row} row
 * @param {number} from
 * @returns {Branch[]}
 */
export function lineage(job, row, from) {
  const branches = levelCounts(job).map((_, level) => ({ level, community: communityAt(row, level) })).slice(from);
  return branches.filter(({ community }, i) => community !== branches[i - 1]?.community);
}
