// What the console knows of the API's options: which are the job's, where they apply, and their defaults.
/** @import { Job, Options } from "./types.js" */

const spectral = ["regularized", "split", "bisection"];
const multilevel = ["regularized", "modularity", "cpm"];
const anyMethod = [...spectral, ...multilevel];

/**
 * A job's options, each with the methods that take it. Any other option steers the reading of a file.
 * @type {Record<string, string[]>}
 */
const methodsTaking = {
  method: anyMethod,
  k: spectral,
  resolution: multilevel,
  max_size: multilevel,
  levels: multilevel,
  overlap: anyMethod,
  weighting: anyMethod,
  matrix: ["regularized", "split"],
  tau: ["regularized", "split"],
  refine: spectral,
  embedding: spectral,
  delta: ["split"],
  radius: ["split"],
  min_degree: ["split"],
  seed: anyMethod,
  name: anyMethod,
  previous: anyMethod,
};

/** @type {Record<string, Options>} */
const defaults = {
  regularized: { method: "regularized", matrix: "normalized", refine: "true" },
  modularity: { resolution: "1", weighting: "raw" },
  cpm: { weighting: "raw" },
  split: { matrix: "random-walk", refine: "false", delta: "0.05", radius: "measured" },
  bisection: { k: "2", matrix: "adjacency", refine: "false" },
};

/**
 * @param {Options} options
 * @param {(name: string, value: string) => boolean} keep
 * @returns {Options}
 */
export const filtered = (options, keep) => Object.fromEntries(Object.entries(options).filter(([name, value]) => keep(name, value)));

/** @param {Options} options */
export const methodOf = (options) => options.method ?? "regularized";

/**
 * @param {string} name
 * @param {Options} options
 */
export const applies = (name, options) => methodsTaking[name]?.includes(methodOf(options)) ?? true;

/** @param {Options} options */
export const readingOptions = (options) => filtered(options, (name) => !(name in methodsTaking));

/** @param {Options} options */
export const jobOptions = (options) => filtered(options, (name) => name in methodsTaking && applies(name, options));

/**
 * The options in which a job differs from the defaults. The console adds embedding by itself, and it changes no label.
 * @param {Job} job
 */
export function chosenOptions(job) {
  const given = Object.fromEntries(Object.entries(job.options ?? {}).map(([name, value]) => [name, String(value)]));
  /** @type {Options} */
  const usual = { seed: "0", weighting: "auto", ...defaults[methodOf(given)] };
  return filtered(jobOptions(given), (name, value) => name !== "embedding" && value !== usual[name]);
}

/** @param {Options} options */
export const inWords = (options) => Object.entries(options).map(([name, value]) => `${name}=${value}`).join(", ");

/** @param {Job} job */
export const titleOf = (job) => job.graph?.title || (job.name ? `@${job.name}` : `Job ${job.id}`);
