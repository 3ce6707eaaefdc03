// Which of the main area's sections is on show, and the two simple ones: progress and failures.
/** @import { Failure, Job, Problem, Remedy, Task } from "./types.js" */
import { byId, html, onClick, typed } from "./dom.js";
import { percent } from "./format.js";
import { ApiError } from "./http.js";
import { titleOf } from "./options.js";
import { state, update, watch } from "./state.js";

const sections = /** @type {const} */ (["welcome", "progress", "canceled", "result"]);

/** @type {Record<string, string>} */
const stageNames = {
  load: "Loading the graph",
  generate: "Drawing the graph",
  neighbors: "Finding nearest neighbours",
  embed: "Finding eigenvectors",
  cluster: "Grouping nodes",
  refine: "Refining the communities",
  measure: "Measuring the communities",
  prepare: "Preparing the graph",
  converge: "Converging the embedding",
  save: "Saving the result",
};

/** @type {Record<number, string>} */
const refusalTitles = {
  400: "The input cannot be used as it is",
  401: "This server needs a token",
  404: "The server does not have that",
  413: "Too large for this server",
  422: "This graph cannot give what was asked",
  429: "The server is busy",
  507: "The server's store is full",
};

/**
 * @param {string} title
 * @param {string} stage
 * @param {number} [fraction]
 */
export const showProgress = (title, stage, fraction) => update({ task: { section: "progress", title, stage, fraction } });

/** @param {Job} job */
export function showJobProgress(job) {
  if (job.status === "queued") showProgress(titleOf(job), "Waiting for a worker");
  else showProgress(titleOf(job), stageNames[job.progress.stage] ?? "Working", job.progress.fraction);
}

/**
 * @param {unknown} error
 * @returns {Problem}
 */
export const problemOf = (error) => (error instanceof ApiError ? error.problem : { detail: String(error) });

/**
 * Shows an error above whatever else is on show. Work that was called off is no error.
 * @param {unknown} error
 */
export function showError(error) {
  const calledOff = error instanceof DOMException && error.name === "AbortError";
  if (!calledOff) update({ failure: { problem: problemOf(error), remedies: [] } });
}

/** @param {Task} task */
function showTask(task) {
  for (const section of sections) byId(section).hidden = section !== task.section;
  if (task.section === "canceled") byId("announcement").textContent = "Canceled";
  if (task.section !== "progress") return;
  const { title, stage, fraction, ended = false } = task;
  byId("progress-title").textContent = title;
  byId("progress-stage").textContent = fraction === undefined ? `${stage}…` : `${stage}… ${percent(fraction)}`;
  typed("cancel", HTMLButtonElement).disabled = ended;
  const bar = typed("progress-bar", HTMLProgressElement);
  if (fraction === undefined) bar.removeAttribute("value");
  else bar.value = fraction;
}

/** @param {Remedy} remedy */
function remedyButton({ label, preview, apply }) {
  const content = preview ? [html("strong", {}, preview), html("span", { class: "hint" }, label)] : [label];
  return onClick(html("button", { type: "button" }, ...content), () => Promise.resolve(apply()).catch(showError));
}

/** @param {Failure | null} failure */
function showFailure(failure) {
  const { problem = {}, remedies = [] } = failure ?? {};
  byId("error").hidden = !failure;
  byId("error-title").textContent = refusalTitles[problem.status ?? 0] ?? problem.title ?? "Something went wrong";
  byId("error-detail").textContent = problem.detail ?? "";
  byId("remedies-hint").hidden = !remedies.some(({ preview }) => preview);
  byId("remedies").replaceChildren(...remedies.map(remedyButton));
  byId("error-code").textContent = problem.status ? [problem.code, `HTTP ${problem.status}`].filter(Boolean).join(" · ") : "";
  if (failure) byId("error").scrollIntoView({ block: "nearest" });
}

watch(({ task }) => [task], ({ task }) => showTask(task));
watch(({ failure }) => [failure], ({ failure }) => showFailure(failure));
watch(({ offline }) => [offline], ({ offline }) => (byId("offline").hidden = !offline));

// An error above a result is about the last thing tried there, and goes with the next.
byId("result").addEventListener("click", () => state.failure && update({ failure: null }));
