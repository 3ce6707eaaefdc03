// The changes that can be made to the request: which graph, and which options.
/** @import { Job, Options, Request, Source } from "./types.js" */
import { chosenOptions, filtered, titleOf } from "./options.js";
import { samples } from "./samples.js";
import { state, update } from "./state.js";

// These stand in plain sight, so they may carry over to the next graph.
const lastingOptions = ["method", "k", "resolution", "max_size", "levels"];

/** @type {Record<string, string[]>} */
const conflicts = { k: ["resolution", "max_size"], resolution: ["k"], max_size: ["k"] };

/** @param {Partial<Request>} changes */
export const changeRequest = (changes) => update({ request: { ...state.request, ...changes } });

/** @param {Options} settings an empty value unsets its option */
export function setOptions(settings) {
  const { options, edited } = state.request;
  const displaced = Object.keys(settings).flatMap((name) => (settings[name] === "" ? [] : conflicts[name] ?? []));
  changeRequest({
    options: filtered({ ...options, ...settings }, (name, value) => value !== "" && !displaced.includes(name)),
    edited: [...new Set([...edited, ...Object.keys(settings)])],
  });
}

/**
 * Options that were set for the last graph, and may be folded away, would misread this one or join it to a series.
 * @param {Source} source
 */
export function chooseSource(source) {
  const { options, edited } = state.request;
  const kept = filtered(options, (name) => lastingOptions.includes(name) || edited.includes(name));
  changeRequest({ tab: source.kind, source, options: kept });
}

/** @param {typeof samples[number]} sample */
export const chooseSample = ({ title, request }) => chooseSource({ kind: "sample", title, body: JSON.stringify(request) });

/** Makes the source the graph that the open tab shows, and reports whether it shows one. */
export function settleSource() {
  const { tab, source, model } = state.request;
  if (tab === "model") {
    const { power_law, ...numbers } = Object.fromEntries(Object.entries(model).map(([name, value]) => [name, Number(value)]));
    const d = power_law === undefined ? undefined : { power_law };
    const body = JSON.stringify({ model: { ...numbers, d } });
    if (source?.body !== body) chooseSource({ kind: "model", title: "Planted partition", body });
  } else if (tab === "sample" && source?.kind !== "sample") {
    chooseSample(samples[0]);
  }
  return state.request.source?.kind === tab;
}

/**
 * Sets the form to a job's graph and options, so that the next run is a variation of what is on show.
 * It leaves out the job's series, whose latest run a trial would replace.
 * @param {Job} job
 */
export function adoptJob(job) {
  const id = job.graph?.id;
  const current = state.request.source;
  const title = titleOf(job);
  const kind = samples.some((sample) => sample.title === title) ? "sample" : "file";
  /** @type {Source | null} */
  let source = id ? { kind, title, stored: { id, reading: {} } } : null;
  // The file itself is worth keeping, as it can be read again with other options.
  if (id && current?.stored?.id === id && current.kind !== "model") source = current;
  const options = { ...source?.stored?.reading, ...filtered(chosenOptions(job), (name) => name !== "previous") };
  changeRequest({ tab: source?.kind ?? "file", source, options, edited: [] });
}
