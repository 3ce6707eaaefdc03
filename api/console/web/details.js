// Describes the selection: what a community holds, or why a node is where it is.
/** @import { Branch, Community, Explanation, Flow, Picture, Selection, Side } from "./types.js" */
import { go, inside } from "./address.js";
import { explainNode, listCommunities, lookUpLabels } from "./api.js";
import { byId, hint, html, onClick, separated } from "./dom.js";
import { count, integer, membership, nodeName, percent } from "./format.js";
import { orNull } from "./http.js";
import { levelQuery, mainLevel, onLevel } from "./levels.js";
import { communityLink, nodeLink } from "./links.js";
import { colourOf, swatch } from "./palette.js";
import { membersQuery } from "./picture.js";
import { latestOnly, watch } from "./state.js";
import { showError } from "./status.js";

const listedShares = 4;
const listedNeighbours = 10;
const panel = byId("details");
const nextSelection = latestOnly();

/**
 * @param {string} title
 * @param {(Node | string)[]} items
 */
const line = (title, items) => (items.length === 0 ? [] : [html("p", {}, html("span", { class: "hint" }, `${title} `), ...separated(items))]);

/**
 * @param {number} community
 * @param {number} share
 */
const withShare = (community, share) => html("span", { class: "item" }, communityLink(community), ` (${percent(share)})`);

/**
 * @param {Flow[]} flows heaviest first
 * @param {"source" | "target"} end the one to list
 */
function largestFlows(flows, end) {
  const total = flows.reduce((sum, { weight }) => sum + weight, 0);
  return flows.slice(0, listedShares).map((flow) => withShare(flow[end], flow.weight / total));
}

/**
 * @param {Community} community
 * @param {"" | `${Side}_`} prefix
 */
const centralLinks = (community, prefix) =>
  community[`${prefix}central`]?.map((node, i) => nodeLink({ node, label: community[`${prefix}central_labels`]?.[i] })) ?? [];

/** @param {Community} community */
function centralLines(community) {
  if (community.left_size === undefined) return line("Most central:", centralLinks(community, ""));
  return /** @type {const} */ (["left", "right"]).flatMap((side) =>
    line(`${integer(community[`${side}_size`] ?? 0)} on the ${side}, led by`, centralLinks(community, `${side}_`)));
}

/**
 * @param {Picture} picture
 * @param {Branch} branch
 * @param {AbortSignal} signal
 */
async function aboutCommunity(picture, branch, signal) {
  const { community } = branch;
  if (community < 0) return [hint("These nodes have no community.")];
  const onShow = picture.communities.find((listed) => listed.community === community);
  const found = onShow ?? (await listCommunities(picture.job.id, membersQuery(picture.job, branch), signal)).items[0];
  if (!found) return [hint(`This level has no community ${community}.`)];
  const { size, volume, cut_weight } = found;
  const opener = onClick(html("button", { type: "button", id: "open" }, "Open"), () => go(inside(branch)));
  opener.hidden = community === picture.trail.at(-1)?.community;
  const earlierNumber = picture.comparison?.continues.get(community) ?? community;
  const flows = picture.flows ?? [];
  const { k, flows: { length: withFlows } = [] } = picture.job.result;
  const crosses = picture.flows ? "enters or leaves" : "leaves";
  const partial = withFlows > 0 && withFlows < k;
  return [
    html("div", { class: "heading" }, html("h3", {}, swatch(community), `Community ${community}`), opener),
    html("p", {}, `${count(size, "node")}, and ${percent(cut_weight / volume || 0)} of its edge weight ${crosses} it.`,
      earlierNumber === community ? "" : ` In the other run it is number ${earlierNumber}.`),
    ...centralLines(found),
    ...line("Sends to:", largestFlows(flows.filter(({ source }) => source === community), "target")),
    ...line("Receives from:", largestFlows(flows.filter(({ target }) => target === community), "source")),
    ...(partial ? [hint(`Flows and their shares count only the first ${withFlows} of the ${integer(k)} communities.`)] : []),
  ];
}

/**
 * A bar for the share of a node's edges that goes to each community.
 * @param {Explanation} explanation
 * @param {boolean} byWeight
 */
function shares(explanation, byWeight) {
  const bars = explanation.communities.slice(0, listedShares).flatMap(({ community, edges, weight }) => {
    const share = byWeight ? weight / explanation.weight : edges / explanation.degree;
    const bar = html("i", {});
    bar.style.width = `${100 * share}%`;
    bar.style.background = colourOf(community);
    return [community < 0 ? html("span", {}, "none") : communityLink(community), bar, html("span", {}, percent(share))];
  });
  const edges = count(explanation.degree, "edge");
  return [hint(`${byWeight ? `The weight of its ${edges}` : `Its ${edges}`}, by community:`), html("div", { class: "shares" }, ...bars)];
}

/**
 * @param {Picture} picture
 * @param {string} node
 * @param {AbortSignal} signal
 */
async function aboutNode({ job, level, edges, comparison }, node, signal) {
  const [found] = await lookUpLabels(job.id, [node], signal);
  if (!found) return [hint(`No node has the id “${node}”.`)];
  const row = onLevel(job, found, level);
  const moved = comparison?.movers.some((mover) => mover.row.node === node);
  const head = html("p", { id: "found" }, swatch(row.community, row.side), html("strong", { class: "name" }, nodeName(row)),
    `: ${membership(row)}.`, moved ? " It has moved." : "");
  const explanation = edges && (await orNull(explainNode(job.id, { node, limit: listedNeighbours, ...levelQuery(job, level) }, signal)));
  if (!explanation) return [head, hint("The server does not hold this job's edges.")];
  if (explanation.neighbors.length === 0) return [head, hint("It has no edges.")];
  const neighbours = explanation.neighbors.map((neighbour) =>
    html("span", { class: "item" }, swatch(neighbour.community), nodeLink(neighbour)));
  const memberships = level === mainLevel(job) ? row.memberships ?? [] : [];
  const overlap = memberships.length > 1 ? line("Belongs to:", memberships.map(({ community, share }) => withShare(community, share))) : [];
  const byWeight = job.graph.weighted && !["none", "distance"].includes(job.result.weighting ?? "");
  const listed = neighbours.length < explanation.degree ? `${neighbours.length} of its neighbours:` : "Neighbours:";
  return [head, ...overlap, ...shares(explanation, byWeight), ...line(byWeight ? "Strongest neighbours:" : listed, neighbours)];
}

/**
 * @param {Picture} picture
 * @param {Selection} selection
 * @param {AbortSignal} signal
 */
async function about(picture, { node, community }, signal) {
  if (node !== undefined) return aboutNode(picture, node, signal);
  const branch = community === undefined ? picture.trail.at(-1) : { level: picture.level, community };
  if (branch) return aboutCommunity(picture, branch, signal);
  return [hint("Click a community to select it, and › to open it. Cut is the share of its edge weight that leaves it.")];
}

watch(({ picture, address }) => [picture, address.node, address.community], ({ picture, address }) => {
  const signal = nextSelection();
  if (!picture) return;
  about(picture, address, signal).then((content) => {
    if (signal.aborted) return;
    // The link that made the selection is about to go, and would take the keyboard's focus with it.
    if (panel.contains(document.activeElement)) panel.focus({ preventScroll: true });
    panel.replaceChildren(...content);
  }, showError);
});
