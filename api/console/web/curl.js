// Requests as commands for a POSIX shell.
/** @import { Job, Source } from "./types.js" */
import { jobPath } from "./api.js";
import { chosenOptions } from "./options.js";
import { token } from "./token.js";

/** @param {string} word */
const quote = (word) => `'${word.replaceAll("'", "'\\''")}'`;

/**
 * @param {string} path
 * @param {string[]} parts
 */
function command(path, ...parts) {
  // Commands get pasted into chats and shell histories, so the token itself stays out.
  if (token() !== null) parts.unshift('-H "Authorization: Bearer $EIGENCUT_TOKEN"');
  return ["curl --fail-with-body", ...parts, quote(new URL(`v1/${path}`, document.baseURI).href)].join(" \\\n  ");
}

/**
 * The single call that gives a job's labels. It repeats the run where the graph is at hand, here or on the server.
 * @param {Job} job
 * @param {Source | null} source
 */
export function curlCommand(job, source) {
  const graph = job.graph?.id;
  if (!graph) return command(`${jobPath(job.id)}/labels?format=csv`);
  const { body = JSON.stringify({ graph }), stored } = source?.stored?.id === graph ? source : {};
  // Without "./", a file named "-" would mean standard input.
  const data = body instanceof File ? `--data-binary ${quote(`@./${body.name}`)}` : `--json ${quote(body)}`;
  return command(`cluster?${new URLSearchParams({ ...stored?.reading, ...chosenOptions(job), format: "csv" })}`, data);
}
