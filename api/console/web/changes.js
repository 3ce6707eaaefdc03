// Chooses the run to compare with, and says what moved since.
/** @import { Comparison, Job } from "./types.js" */
import { go, linkTo } from "./address.js";
import { byId, html, separated, typed } from "./dom.js";
import { count, integer, moment } from "./format.js";
import { communityLink, nodeLink } from "./links.js";
import { titleOf } from "./options.js";
import { settingsOf } from "./recent.js";
import { state, watch } from "./state.js";

const listedMoves = 5;
const namedNodes = 6;
const choice = typed("against", HTMLSelectElement);

/** @param {Job} job */
const nameOf = (job) => `${titleOf(job)}, ${settingsOf(job) || "default options"}`;

/**
 * The nodes that went from one community to another. The earlier one goes by its present number, if it has one.
 * @param {Comparison["movers"]} movers
 * @param {Comparison} comparison
 */
function moveItem(movers, { whole, continues }) {
  const [{ row, from }] = movers;
  const [successor] = [...continues].find(([, earlier]) => earlier === from) ?? [];
  const names = separated(movers.slice(0, namedNodes).map((mover) => nodeLink(mover.row)));
  return html("li", {},
    whole ? count(movers.length, "node") : "Nodes",
    " (", ...names, movers.length > namedNodes || !whole ? ", …" : "", ") went from ",
    ...(successor === undefined ? [`the former community ${from}`] : ["community ", communityLink(successor)]),
    continues.has(row.community) ? " to community " : " to the new community ",
    communityLink(row.community), ".");
}

/** @param {Comparison} comparison */
function summary({ earlier, compared, moved, whole }) {
  const back = html("a", { href: linkTo({ job: earlier.id, against: state.picture?.job.id }) }, nameOf(earlier));
  if (compared === 0) return ["No node is shared with ", back, "."];
  const had = count(earlier.result.k, "community", "communities");
  const headline = html("strong", {}, moved === 0 ? "No node moved" : `${integer(moved)} of ${count(compared, "node")} moved`);
  return [headline, " since ", back, `, which had ${had}.`, moved > 0 && !whole ? " The commonest moves in a sample:" : ""];
}

watch(({ picture }) => [picture], ({ picture }) => {
  const comparison = picture?.comparison;
  byId("changes").hidden = !comparison;
  if (!comparison) return;
  const moves = [...Map.groupBy(comparison.movers, ({ row, from }) => `${from} ${row.community}`).values()].sort((a, b) => b.length - a.length);
  const unlisted = comparison.whole ? moves.slice(listedMoves).flat().length : 0;
  byId("changes-summary").replaceChildren(...summary(comparison));
  byId("moves").replaceChildren(
    ...moves.slice(0, listedMoves).map((movers) => moveItem(movers, comparison)),
    ...(unlisted > 0 ? [html("li", {}, `${integer(unlisted)} more in smaller moves.`)] : []));
});

watch(({ picture, jobs }) => [picture, jobs], ({ picture, jobs }) => {
  const earlier = picture?.comparison?.earlier;
  const others = jobs.filter((job) => job.result && job.id !== picture?.job.id && job.id !== earlier?.id);
  const candidates = earlier ? [earlier, ...others] : others;
  choice.replaceChildren(
    html("option", { value: "" }, earlier ? "No comparison" : "Compare with…"),
    ...candidates.map((job) => html("option", { value: job.id }, `${job === earlier ? "Compared with " : ""}${nameOf(job)} · ${moment(job.created_at)}`)));
  choice.value = earlier?.id ?? "";
  choice.hidden = candidates.length === 0;
});

choice.addEventListener("change", () => go({ ...state.address, against: choice.value || undefined }));
