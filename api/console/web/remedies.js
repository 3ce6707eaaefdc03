// The ways out of a refusal, each of which is one button.
/** @import { Options, Problem, Remedy } from "./types.js" */
import { previewCharsets } from "./charsets.js";
import { count } from "./format.js";
import { inWords } from "./options.js";
import { setOptions } from "./request.js";
import { state } from "./state.js";
import { allJobs, discard } from "./submit.js";

/**
 * Offers to delete the oldest graph that the console stored, unless a series needs it.
 * @param {() => void} runAgain
 * @returns {Promise<Remedy[]>}
 */
async function makingRoom(runAgain) {
  const inUse = state.request.source?.stored?.id;
  const byGraph = [...Map.groupBy(await allJobs(), (job) => job.graph?.id)];
  const [id, jobs] = byGraph.findLast(([id, jobs]) => id !== inUse && jobs.every((job) => job.graph?.title && !job.name)) ?? [];
  if (!jobs) return [];
  const label = `Delete ${jobs[0].graph?.title} and its ${count(jobs.length, "job")}, and try again`;
  return [{ label, apply: () => discard(jobs, id).then(runAgain) }];
}

/**
 * @param {Problem} problem
 * @param {() => void} runAgain
 * @returns {Promise<Remedy[]>}
 */
export async function remediesFor({ code, fixes = [] }, runAgain) {
  if (code === "store_full") return makingRoom(runAgain);
  /** @param {Options} fix */
  const applying = (fix) => () => {
    setOptions(fix);
    runAgain();
  };
  const file = state.request.source?.body;
  const previews = code === "invalid_text" && file instanceof File ? await previewCharsets(file) : [];
  const otherFixes = previews.length > 0 ? fixes.filter((fix) => !("charset" in fix)) : fixes;
  return [
    ...previews.map(({ charset, region, names }) =>
      ({ label: `${region} (${charset})`, preview: names.join(", "), apply: applying({ charset }) })),
    ...otherFixes.map((fix) => ({ label: `Try ${inWords(fix)}`, apply: applying(fix) })),
  ];
}
