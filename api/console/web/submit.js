// Turns the request into a job. Its graph is stored, so that other options need no second upload.
/** @import { Graph, Options, Source } from "./types.js" */
import { deleteJob, getGraph, storeGraph, submitJob } from "./api.js";
import { ApiError, orNull } from "./http.js";
import { applies, inWords, jobOptions, readingOptions } from "./options.js";
import { changeRequest } from "./request.js";
import { state } from "./state.js";
import { showProgress } from "./status.js";

// Converged eigenvectors can cost far more than the labels, unless the graph is small or they are few.
const quickEmbedding = { edges: 200_000, k: 16 };

/** @param {string} detail */
const chooseAgain = (detail) => new ApiError({ title: "Choose the file again", detail });

/**
 * The server takes one line of 255 bytes, and some systems allow more in a file's name.
 * @param {string} name
 */
function asTitle(name) {
  const line = name.replace(/\p{Cc}/gu, " ");
  return line.slice(0, new TextEncoder().encodeInto(line, new Uint8Array(255)).read);
}

/**
 * A browser will not read a file that has changed since it was chosen. Unchecked, an upload would fail as if
 * the server were down, and a rerun would use the old content.
 * @param {File} file
 */
async function checkReadable(file) {
  await file.slice(0, 1).arrayBuffer().catch(() => {
    throw chooseAgain(`${file.name} has changed since it was chosen, or is not a file that can be read.`);
  });
}

/**
 * Returns the server's copy of the source, which it uploads if there is none that was read with these options.
 * @param {Source} source
 * @param {Options} reading
 * @param {AbortSignal} signal
 */
async function storedGraph(source, reading, signal) {
  const { title, body, stored } = source;
  if (body instanceof File) await checkReadable(body);
  const readAlike = stored && inWords(stored.reading) === inWords(reading);
  const kept = readAlike && (await orNull(getGraph(stored.id, signal)));
  if (kept) return kept;
  if (body === undefined) {
    throw chooseAgain(readAlike ? `The server no longer holds ${title}.` : `The server holds ${title} only as it was first read.`);
  }
  const { id } = await storeGraph(body, { ...reading, title: asTitle(title) }, signal, (fraction) =>
    fraction < 1 ? showProgress(title, "Uploading", fraction) : showProgress(title, "Building the graph"));
  signal.throwIfAborted();
  changeRequest({ source: { ...source, stored: { id, reading } } });
  return getGraph(id, signal);
}

/**
 * @param {Options} options
 * @param {Graph} graph
 * @returns {Options}
 */
function withEmbedding(options, graph) {
  const manyCommunities = "max_size" in options || "resolution" in options;
  const quick = (graph.edges <= quickEmbedding.edges && !manyCommunities) || Number(options.k) <= quickEmbedding.k;
  return quick && applies("embedding", options) ? { embedding: "true", ...options } : options;
}

/**
 * @param {Source} source
 * @param {AbortSignal} signal
 */
export async function submit(source, signal) {
  const { options } = state.request;
  showProgress(source.title, "Starting");
  // Options that are refused for want of the file are still meant for it.
  if (source.body !== undefined) changeRequest({ edited: [] });
  const graph = await storedGraph(source, source.kind === "file" ? readingOptions(options) : {}, signal);
  changeRequest({ edited: [] });
  // A job goes when its graph does, so that its link gives the whole result for as long as it gives any.
  const ttl = String(Math.max(1, graph.secondsLeft));
  const job = await submitJob(graph.id, { ...withEmbedding(jobOptions(options), graph), ttl });
  if (signal.aborted) await deleteJob(job.id);
  signal.throwIfAborted();
  return job;
}
