// The list of recent jobs.
/** @import { Job } from "./types.js" */
import { linkTo } from "./address.js";
import { hasEnded, listJobs } from "./api.js";
import { byId, html } from "./dom.js";
import { count, moment } from "./format.js";
import { chosenOptions, inWords, titleOf } from "./options.js";
import { Pager } from "./pager.js";
import { state, update, watch } from "./state.js";

const refreshMilliseconds = 3000;
let refreshTimer = 0;

/** @type {Pager<Job>} */
const pager = new Pager(byId("recent-pager"), 8, (jobs) => {
  update({ jobs });
  clearTimeout(refreshTimer);
  if (!jobs.every(hasEnded)) refreshTimer = setTimeout(refreshRecent, refreshMilliseconds);
});
let started = false;

/**
 * By default a failure goes unsaid: a list that is out of date is no reason to put an error over a result.
 * @param {{ fromStart?: boolean, onError?: (error: unknown) => void }} how
 */
export function refreshRecent({ fromStart = !started, onError = () => {} } = {}) {
  started = true;
  (fromStart ? pager.start(listJobs) : pager.refresh()).catch(onError);
}

/** @param {Job} job */
export function settingsOf(job) {
  const { directed, bipartite } = job.graph?.read_as ?? {};
  const kind = { ...(directed && { directed: "true" }), ...(bipartite && { bipartite: "true" }) };
  return inWords({ ...kind, ...chosenOptions(job), ...(job.name && { name: job.name }) });
}

/** @param {Job} job */
function entry(job) {
  const outcome = job.result ? count(job.result.k, "community", "communities") : job.status;
  return html("a", { href: linkTo({ job: job.id }), "aria-current": String(job.id === state.address.job) },
    html("strong", {}, titleOf(job)),
    html("span", { class: "hint" }, settingsOf(job)),
    html("span", { class: "hint" }, `${outcome} · ${moment(job.created_at)}`));
}

watch(({ jobs, address }) => [jobs, address.job], ({ jobs }) => {
  const list = byId("recent-jobs");
  const focusedLink = list.querySelector(":focus")?.getAttribute("href");
  const entries = jobs.map(entry);
  list.replaceChildren(...entries);
  entries.find((link) => link.getAttribute("href") === focusedLink)?.focus({ preventScroll: true });
  byId("recent").hidden = jobs.length === 0 && pager.controls.hidden;
});
// Other tabs and programs may have submitted jobs in the meantime.
document.addEventListener("visibilitychange", () => document.hidden || state.jobs.length === 0 || refreshRecent());
