// Takes a request from the form to its job, and loads whatever the address names.
/** @import { Address, FinishedJob, Job } from "./types.js" */
import { go } from "./address.js";
import { cancelJob, hasEnded, watchJob } from "./api.js";
import { byId, onClick } from "./dom.js";
import { startForm } from "./form.js";
import { ApiError } from "./http.js";
import { titleOf } from "./options.js";
import { loadPicture, scopeOf } from "./picture.js";
import { refreshRecent } from "./recent.js";
import { remediesFor } from "./remedies.js";
import { adoptJob } from "./request.js";
import "./result.js";
import { latestOnly, state, update, watch } from "./state.js";
import { problemOf, showError, showJobProgress } from "./status.js";
import { submit } from "./submit.js";

/** One task at a time owns the main area. A job that an earlier one was watching goes on. */
const nextOwner = latestOnly();

/**
 * The job that the form describes, which therefore need not be copied into it.
 * @type {string | undefined}
 */
let jobInForm;

/**
 * The job of the picture on show, as the address names it.
 * @type {string | undefined}
 */
let jobOnShow;

/** @param {(signal: AbortSignal) => Promise<void>} task */
async function takeOver(task) {
  const signal = nextOwner();
  update({ failure: null });
  try {
    await task(signal);
  } catch (error) {
    const problem = problemOf(error);
    const remedies = signal.aborted ? [] : await remediesFor(problem, run).catch(() => []);
    if (!signal.aborted) update({ task: { section: "error" }, failure: { problem, remedies } });
  }
}

/**
 * Shows a job's progress, and returns it once it has ended.
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<Job>}
 */
async function follow(id, signal) {
  for await (const job of watchJob(id, signal)) {
    if (jobInForm !== id) adoptJob(job);
    jobInForm = id;
    if (hasEnded(job)) return job;
    showJobProgress(job);
  }
  throw new Error("The job's events ended before it did.");
}

/**
 * @param {Job} job
 * @returns {job is FinishedJob}
 */
const succeeded = (job) => job.status === "succeeded";

/**
 * @param {Address} address
 * @param {AbortSignal} signal
 */
async function load(address, signal) {
  if (!address.job) return update({ task: { section: "welcome" } });
  if (state.picture && state.task.section === "result" && address.job === jobOnShow) {
    byId("result").ariaBusy = "true";
    return update({ picture: await loadPicture(state.picture.job, address, signal) });
  }
  update({ task: { section: "progress", title: state.task.section === "progress" ? state.task.title : "", stage: "Opening the job" } });
  const job = await follow(address.job, signal);
  refreshRecent();
  if (job.status === "failed") throw new ApiError(job.error ?? {});
  if (!succeeded(job)) return update({ task: { section: "canceled" } });
  update({ task: { section: "progress", title: titleOf(job), stage: "Drawing the result", ended: true } });
  const picture = await loadPicture(job, address, signal);
  jobOnShow = address.job;
  update({ task: { section: "result" }, picture });
  // At phone width the result lies below the form.
  if (byId("main").offsetTop > byId("request").offsetTop) byId("main").scrollIntoView();
}

function run() {
  const { source } = state.request;
  if (!source) return;
  const shown = state.picture?.job;
  const rerunOf = source.stored && source.stored.id === shown?.graph.id ? shown.id : undefined;
  jobInForm = undefined;
  if (state.address.job) go({});
  takeOver(async (signal) => {
    const submitted = submit(source, signal);
    byId("progress").scrollIntoView({ block: "nearest" });
    const job = await submitted;
    const previous = job.options?.previous;
    jobInForm = job.id;
    go({ job: job.id, against: previous ? String(previous) : rerunOf }, "replaceState");
    refreshRecent({ fromStart: true });
  });
}

startForm(run);
onClick(byId("cancel"), () => {
  if (state.address.job) cancelJob(state.address.job).catch(showError);
  else takeOver(async () => update({ task: { section: "canceled" } }));
  byId("run").focus({ preventScroll: true });
});
watch(({ address }) => [address.job, address.against, address.near, scopeOf(address)], ({ address }) => takeOver((signal) => load(address, signal)));
refreshRecent({ onError: showError });
