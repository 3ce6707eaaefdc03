// Numbers and names as people read them.
/** @import { Row } from "./types.js" */

const integers = new Intl.NumberFormat("en");
const characters = new Intl.Segmenter();

/** @param {number} value */
export const integer = (value) => integers.format(value);

/**
 * @param {number} value
 * @param {string} one
 * @param {string} many
 */
export const count = (value, one, many = `${one}s`) => `${integer(value)} ${value === 1 ? one : many}`;

/**
 * Never rounds a doubt up to 100%, or a few down to 0%.
 * @param {number} share
 */
export function percent(share) {
  if (share > 0.99 && share < 1) return ">99%";
  if (share > 0 && share < 0.01) return "<1%";
  return `${Math.round(100 * share)}%`;
}

/** @param {string} time */
export const moment = (time) => new Date(time).toLocaleString([], { weekday: "short", hour: "2-digit", minute: "2-digit" });

/** @param {number} milliseconds */
export const duration = (milliseconds) => (milliseconds < 1000 ? `${milliseconds || "<1"} ms` : `${(milliseconds / 1000).toFixed(1)} s`);

/** @param {number} size */
export const bytes = (size) => (size < 1e6 ? `${Math.ceil(size / 1e3)} kB` : `${integer(Math.round(size / 1e5) / 10)} MB`);

/**
 * Cuts between characters as people see them, so that no emoji or accent is broken.
 * @param {string} text
 * @param {number} longest in UTF-16 code units
 */
export const shortened = (text, longest) =>
  text.length > longest ? `${text.slice(0, characters.segment(text).containing(longest - 1)?.index)}…` : text;

/**
 * Keeps a right-to-left name from reordering the plain text around it.
 * @param {string} name
 */
export const isolated = (name) => `\u2068${name}\u2069`;

/** @param {{ node: string, label?: string }} row */
export const displayName = (row) => row.label || row.node;

/** @param {Row} row */
export const nodeName = (row) => (row.label && row.label !== row.node ? `${row.label} (${row.node})` : row.node);

/** @param {Row[]} rows */
export const sidesLegend = (rows) => rows.some(({ side }) => side) && "The left side is solid, and the right side hollow.";

/** @param {Row} row */
export function membership(row) {
  if (row.community < 0) return "no community";
  return `community ${row.community}${row.confidence == null ? "" : `, confidence ${percent(row.confidence)}`}`;
}
