// The ways out of a refusal, each of which is one button.
/** @import { Options, Problem, Remedy } from "./types.js" */
import { previewCharsets } from "./charsets.js";
import { discard, oldestUpload } from "./deleting.js";
import { count } from "./format.js";
import { inWords } from "./options.js";
import { setOptions } from "./request.js";
import { state } from "./state.js";

/**
 * @param {() => void} runAgain
 * @returns {Promise<Remedy[]>}
 */
async function makingRoom(runAgain) {
  const oldest = await oldestUpload(state.request.source?.stored?.id);
  if (!oldest) return [];
  const { graph, jobs } = oldest;
  const label = `Delete ${graph.title} and its ${count(jobs.length, "job")}, and try again`;
  return [{ label, apply: () => discard(jobs, graph.id).then(runAgain) }];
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
