// A result's panels, each of which follows the state by itself, and what can be done with the result as a whole.
/** @import { Job } from "./types.js" */
import { go } from "./address.js";
import { downloadLabels } from "./api.js";
import "./changes.js";
import "./charts.js";
import "./communities.js";
import { curlCommand } from "./curl.js";
import { discard, ownGraphOf } from "./deleting.js";
import "./details.js";
import { byId, html, onClick, typed } from "./dom.js";
import "./figures.js";
import "./find.js";
import { count } from "./format.js";
import "./graph.js";
import "./matrix.js";
import "./members.js";
import { titleOf } from "./options.js";
import { refreshRecent, settingsOf } from "./recent.js";
import { state, update, watch } from "./state.js";
import { showError } from "./status.js";
import "./trail.js";

/** @param {Job} job */
async function download(job) {
  const format = typed("download-format", HTMLSelectElement).value;
  const button = byId("download");
  if (button.ariaBusy === "true") return;
  button.ariaBusy = "true";
  const url = URL.createObjectURL(await downloadLabels(job.id, format).finally(() => (button.ariaBusy = "false")));
  const stem = titleOf(job).replace(/(\.\w+)?(\.gz|\.zst)?$/, "");
  html("a", { href: url, download: `${stem}-labels.${format}` }).click();
  // Some browsers begin to read the data only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** @param {Job} job */
async function copyCurl(job) {
  const command = curlCommand(job, state.request.source);
  byId("curl-box").hidden = false;
  byId("curl").textContent = command;
  try {
    await navigator.clipboard.writeText(command);
    byId("curl-status").textContent = "Copied.";
  } catch {
    // Pages have no clipboard over plain HTTP, except on loopback.
    getSelection()?.selectAllChildren(byId("curl"));
    byId("curl-status").textContent = "Selected, for you to copy.";
  }
}

/** @param {Job} job */
async function remove(job) {
  const graph = await ownGraphOf(job);
  if (!confirm(graph ? "Delete this job, its labels and its graph from the server?" : "Delete this job and its labels from the server?")) return;
  // Leaving first ends the requests about the job, which would otherwise fail and show an error.
  go({});
  update({ picture: null });
  await discard([job], graph);
  refreshRecent({ fromStart: true });
}

for (const [id, act] of Object.entries({ "download": download, "copy-curl": copyCurl, "delete-job": remove })) {
  onClick(byId(id), () => state.picture && act(state.picture.job).catch(showError));
}

watch(({ picture }) => [picture], ({ picture }) => {
  if (!picture) return;
  const { job } = picture;
  byId("result").ariaBusy = "false";
  byId("announcement").textContent = `Found ${count(job.result.k, "community", "communities")}.`;
  byId("result-title").textContent = titleOf(job);
  byId("result-settings").textContent = settingsOf(job);
  byId("record").textContent = JSON.stringify(job, null, 2);
  byId("curl-box").hidden = true;
  // GraphML holds the edges too.
  const graphml = typed("download-graphml", HTMLOptionElement);
  graphml.disabled = picture.edges === null;
  graphml.selected &&= !graphml.disabled;
});
