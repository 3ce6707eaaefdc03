// Deletes jobs and the graphs that the console stored for them. Those are the graphs with a title:
// a program may count on finding its own again.
/** @import { Job } from "./types.js" */
import { deleteGraph, deleteJob, everyPage, listGraphs, listJobs } from "./api.js";
import { orNull } from "./http.js";

/**
 * A job's graph, if no other job uses it.
 * @param {Job} job
 */
export async function ownGraphOf({ id, graph }) {
  if (!graph?.id || !graph.title) return undefined;
  const shared = (await everyPage(listJobs)).some((other) => other.id !== id && other.graph?.id === graph.id);
  return shared ? undefined : graph.id;
}

/**
 * The oldest upload that no series uses, and its jobs.
 * @param {string} [spared] the id of a graph that is needed
 */
export async function oldestUpload(spared) {
  const jobsOf = Map.groupBy(await everyPage(listJobs), (job) => job.graph?.id);
  const uploads = (await everyPage(listGraphs)).map((graph) => ({ graph, jobs: jobsOf.get(graph.id) ?? [] }));
  return uploads.findLast(({ graph, jobs }) => graph.title && graph.id !== spared && jobs.every((job) => !job.name));
}

/**
 * @param {Job[]} jobs
 * @param {string} [graph]
 */
export async function discard(jobs, graph) {
  for (const { id } of jobs) await orNull(deleteJob(id));
  if (graph) await orNull(deleteGraph(graph));
}
