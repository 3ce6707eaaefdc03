// The calls to the public API.
/** @import { Community, Edge, Explanation, Job, Options, Page, Row, StoredGraph } from "./types.js" */
/** @import { Call } from "./http.js" */
/** @typedef {Record<string, string | number | undefined>} Query */
import { call, pause, upload } from "./http.js";

/**
 * @param {string} path
 * @param {Query} query
 */
function withQuery(path, query) {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return `${path}?${new URLSearchParams(given)}`;
}

/**
 * @param {string} path
 * @param {Query} query
 * @param {Call} options
 */
const json = (path, query, options) => call(withQuery(path, query), options, (response) => response.json());

/**
 * @param {string} method
 * @param {string} path
 */
const command = (method, path) => call(path, { method }, async () => {});

/** @param {string} id */
export const jobPath = (id) => `jobs/${encodeURIComponent(id)}`;

/** @param {string} id */
const graphPath = (id) => `graphs/${encodeURIComponent(id)}`;

/**
 * @param {File | string} body
 * @param {Options} options
 * @param {AbortSignal} signal
 * @param {(fraction: number) => void} onProgress
 * @returns {Promise<StoredGraph>}
 */
export const storeGraph = async (body, options, signal, onProgress) =>
  (await upload(withQuery("graphs", options), body, signal, onProgress)).json();

/**
 * Also gives the time for which the graph will still be kept, by the server's clock.
 * @type {(id: string, signal: AbortSignal) => Promise<StoredGraph & { secondsLeft: number }>}
 */
export const getGraph = (id, signal) =>
  call(graphPath(id), { signal }, async (response) => {
    const graph = await response.json();
    const now = Date.parse(response.headers.get("Date") ?? "") || Date.now();
    return { ...graph, secondsLeft: Math.floor((Date.parse(graph.expires_at) - now) / 1000) };
  });

/** @param {string} id */
export const deleteGraph = (id) => command("DELETE", graphPath(id));

/** @type {(id: string, query: Query, signal: AbortSignal) => Promise<Edge[]>} */
export const listEdges = async (id, query, signal) => (await json(`${graphPath(id)}/edges`, query, { signal })).edges;

/** @type {(id: string, query: Query, signal: AbortSignal) => Promise<{ node: string, coordinates: number[] }[]>} */
export const listPoints = async (id, query, signal) => (await json(`${graphPath(id)}/projection`, query, { signal })).points;

/** @type {(graph: string, options: Options) => Promise<Job>} */
export function submitJob(graph, options) {
  // With a key, a submission that is repeated after a lost answer still makes one job.
  const headers = { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") };
  return json("jobs", options, { method: "POST", body: { graph }, headers });
}

/** @type {(id: string, signal: AbortSignal) => Promise<Job>} */
export const getJob = (id, signal) => json(jobPath(id), {}, { signal });

/** @param {Job} job */
export const hasEnded = (job) => job.status !== "queued" && job.status !== "running";

/**
 * Yields a job at each change, its final state last. EventSource would not send a token.
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Job>}
 */
export async function* watchJob(id, signal) {
  for (;;) {
    const body = await call(`${jobPath(id)}/events`, { signal, attempts: Infinity }, async (response) => response.body);
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    let unfinishedLine = "";
    while (reader) {
      const chunk = await reader.read().catch(() => null);
      signal.throwIfAborted();
      if (!chunk || chunk.done) break;
      const lines = (unfinishedLine + chunk.value).split("\n");
      unfinishedLine = lines.pop() ?? "";
      for (const line of lines.filter((line) => line.startsWith("data:"))) {
        const job = JSON.parse(line.slice("data:".length));
        yield job;
        if (hasEnded(job)) return;
      }
    }
    // Proxies cut long streams, while the job goes on.
    await pause();
  }
}

/** @param {string} id */
export const cancelJob = (id) => command("POST", `${jobPath(id)}/cancel`);

/** @param {string} id */
export const deleteJob = (id) => command("DELETE", jobPath(id));

/**
 * @param {string} path
 * @param {string} list the member of the answer that holds the items
 * @param {Query} query
 * @param {AbortSignal} [signal]
 */
async function page(path, list, query, signal) {
  const answer = await json(path, query, { signal });
  return { items: answer[list], next: answer.next_cursor };
}

/** @type {(query: Query, signal?: AbortSignal) => Promise<Page<Job>>} */
export const listJobs = (query, signal) => page("jobs", "jobs", query, signal);

/** @type {(query: Query) => Promise<Page<StoredGraph>>} */
export const listGraphs = (query) => page("graphs", "graphs", query);

/**
 * @template T
 * @param {(query: Query) => Promise<Page<T>>} list
 */
export async function everyPage(list) {
  let { items, next } = await list({});
  while (next) {
    const following = await list({ cursor: next });
    items = [...items, ...following.items];
    next = following.next;
  }
  return items;
}

/** @type {(id: string, query: Query, signal: AbortSignal) => Promise<Page<Community>>} */
export const listCommunities = (id, query, signal) => page(`${jobPath(id)}/communities`, "communities", query, signal);

/** @type {(id: string, query: Query, signal: AbortSignal) => Promise<Page<Row>>} */
export const listLabels = (id, query, signal) => page(`${jobPath(id)}/labels`, "labels", query, signal);

/** @type {(id: string, nodes: string[], signal: AbortSignal) => Promise<Row[]>} */
export const lookUpLabels = async (id, nodes, signal) =>
  nodes.length === 0 ? [] : (await json(`${jobPath(id)}/labels`, {}, { method: "POST", body: { nodes }, signal })).labels;

/** @type {(id: string, query: Query, signal: AbortSignal) => Promise<Explanation>} */
export const explainNode = (id, query, signal) => json(`${jobPath(id)}/explain`, query, { signal });

/** @type {(id: string, other: string, signal: AbortSignal) => Promise<{ nodes: number, misclassified: number }>} */
export const scoreAgainst = (id, other, signal) => json(`${jobPath(id)}/score`, { job: other }, { method: "POST", signal });

/** @type {(id: string, format: string) => Promise<Blob>} */
export const downloadLabels = (id, format) =>
  call(withQuery(`${jobPath(id)}/labels`, { format }), { attempts: 3 }, (response) => response.blob());
