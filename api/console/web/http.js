// Sends requests: with the token, again after a lost connection, and with refusals as errors.
// Paths are relative, so the console also works below a proxy's prefix.
/** @import { Problem } from "./types.js" */
import { update } from "./state.js";
import { askForToken, noteAccepted, token } from "./token.js";

const retryMilliseconds = 1000;
const gatewayStatuses = [502, 503, 504];

export class ApiError extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    super(problem.detail);
    this.problem = problem;
  }
}

const unreachable = () =>
  new ApiError({ title: "No answer from the server", code: "unreachable", detail: "Check that it is running and that you are online, then try again." });

/**
 * Resolves to null if the server does not have what was asked for.
 * @template T
 * @param {Promise<T>} answer
 */
export const orNull = (answer) =>
  answer.catch((error) => {
    const gone = error instanceof ApiError && (error.problem.status === 404 || error.problem.code === "graph_gone");
    return gone ? null : Promise.reject(error);
  });

export const pause = () => new Promise((resolve) => setTimeout(resolve, retryMilliseconds));

/**
 * Sends a request, again with a new token for as long as one is wanted and given, and throws any other refusal.
 * @param {(headers: Record<string, string>) => Promise<Response>} send
 */
async function authorized(send) {
  for (;;) {
    const sent = token();
    const response = await send(sent === null ? {} : { Authorization: `Bearer ${sent}` });
    if (response.ok) {
      noteAccepted(sent);
      return response;
    }
    if (response.status === 401 && (token() !== sent || (await askForToken(sent !== null)))) continue;
    // A proxy's refusal is no problem document.
    const problem = await response.json().catch(() => ({ detail: `The answer was HTTP status ${response.status}.` }));
    throw new ApiError({ ...problem, status: response.status });
  }
}

/** @typedef {{ method?: string, body?: object, headers?: Record<string, string>, signal?: AbortSignal, attempts?: number }} Call */

let waitingCalls = 0;

/**
 * Makes a call that is safe to repeat, and repeats it while the server cannot be reached.
 * @template T
 * @param {string} path
 * @param {Call} options
 * @param {(response: Response) => Promise<T>} read
 * @returns {Promise<T>}
 */
export async function call(path, { method = "GET", body, headers, signal, attempts = 30 }, read) {
  const lost = () => Promise.reject(signal?.aborted ? signal.reason : unreachable());
  /** @param {Record<string, string>} credentials */
  const send = (credentials) => fetch(`v1/${path}`, {
    method,
    signal,
    // The browser's cache would outlast signing out.
    cache: "no-store",
    headers: { ...credentials, ...headers, ...(body && { "Content-Type": "application/json" }) },
    body: body && JSON.stringify(body),
  }).catch(lost);

  let attempt = 1;
  try {
    for (; ; attempt++) {
      try {
        const answer = await read(await authorized(send)).catch(lost);
        signal?.throwIfAborted();
        return answer;
      } catch (error) {
        const { code, status = 0 } = error instanceof ApiError ? error.problem : {};
        const passing = code === "unreachable" || gatewayStatuses.includes(status);
        if (!passing || attempt >= attempts) throw error;
      }
      if (attempt === 1) update({ offline: ++waitingCalls > 0 });
      await pause();
    }
  } finally {
    if (attempt > 1) update({ offline: --waitingCalls > 0 });
  }
}

/**
 * Posts a file or a JSON request. It uses XMLHttpRequest because fetch does not report an upload's progress.
 * @param {string} path
 * @param {File | string} body
 * @param {AbortSignal} signal
 * @param {(fraction: number) => void} onProgress
 */
export function upload(path, body, signal, onProgress) {
  return authorized((headers) => new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open("POST", `v1/${path}`);
    // Systems guess a file's type from its name, often wrongly. The server goes by the content.
    request.setRequestHeader("Content-Type", body instanceof File ? "application/octet-stream" : "application/json");
    for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onload = () => resolve(new Response(request.responseText, { status: request.status }));
    request.onerror = () => reject(unreachable());
    request.onabort = () => reject(signal.reason);
    signal.addEventListener("abort", () => request.abort());
    request.send(body);
  }));
}
