// Finds nodes by any part of an id or a display name.
/** @import { Picture, Row } from "./types.js" */
import { listLabels, lookUpLabels } from "./api.js";
import { byId, html, moveFocusByArrows, onClick, typed } from "./dom.js";
import { displayName, nodeName } from "./format.js";
import { communityAt } from "./levels.js";
import { revealNode } from "./links.js";
import { swatch } from "./palette.js";
import { latestOnly, state, watch } from "./state.js";
import { showError } from "./status.js";

const listed = 8;
const typingMilliseconds = 150;
const field = typed("find-node", HTMLInputElement);
const nextSearch = latestOnly();
let typingTimer = 0;

function clearMatches() {
  clearTimeout(typingTimer);
  byId("matches").replaceChildren();
  byId("find-status").textContent = "";
  return nextSearch();
}

/** @param {Row} row */
function choose(row) {
  clearMatches();
  field.focus({ preventScroll: true });
  revealNode(row.node).catch(showError);
}

/**
 * Returns the matches, whole ones first.
 * @param {Picture} picture
 * @param {string} text
 * @param {AbortSignal} signal
 */
async function search({ job }, text, signal) {
  // Spaces may be part of an id, but have more often come along with a paste.
  const trimmed = text.trim() || text;
  const [byExactId, { items, next }] = await Promise.all([
    lookUpLabels(job.id, [...new Set([text, trimmed])], signal),
    listLabels(job.id, { search: trimmed, limit: 100 }, signal),
  ]);
  /** @param {Row} row */
  const isWhole = ({ node, label }) => [node, label].some((name) => name?.toLowerCase() === trimmed.toLowerCase());
  const whole = byExactId.length > 0 ? byExactId.slice(0, 1) : items.filter(isWhole);
  const rows = [...new Map([...whole, ...items].map((row) => [row.node, row])).values()];
  const clear = whole.length === 1 || rows.length === 1;
  return { rows: rows.slice(0, listed), more: Boolean(next) || rows.length > listed, clear };
}

/** @param {boolean} submitted whether to go straight to a clear match */
async function find(submitted) {
  const { picture } = state;
  const text = field.value;
  if (!picture || text === "") return void clearMatches();
  clearTimeout(typingTimer);
  const { rows, more, clear } = await search(picture, text, nextSearch());
  if (submitted && clear) return choose(rows[0]);
  byId("matches").replaceChildren(...rows.map((row) =>
    onClick(html("button", { type: "button" }, swatch(communityAt(row, picture.level)), html("span", { class: "name" }, nodeName(row))), () => choose(row))));
  const advice = more ? "More nodes match. Type more of the name." : "";
  byId("find-status").textContent = rows.length === 0 ? `No id or name contains “${text}”.` : advice;
}

field.addEventListener("input", () => {
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => find(false).catch(showError), typingMilliseconds);
});
byId("find").addEventListener("submit", (event) => {
  event.preventDefault();
  find(true).catch(showError);
});
byId("find").addEventListener("keydown", (event) => event.key === "Escape" && clearMatches());
moveFocusByArrows(byId("find"), "#find-node, #matches button");

watch(({ picture }) => [picture?.job], ({ picture }) => {
  clearMatches();
  const example = picture?.rows[0];
  field.value = "";
  field.placeholder = example ? `A node, such as ${displayName(example)}` : "A node";
});
