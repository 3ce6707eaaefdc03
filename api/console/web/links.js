// Nodes and communities as things to click, in any panel.
import { go, inside, select } from "./address.js";
import { lookUpLabels } from "./api.js";
import { html, onClick } from "./dom.js";
import { displayName } from "./format.js";
import { communityAt, lineage, mainLevel } from "./levels.js";
import { swatch } from "./palette.js";
import { latestOnly, state } from "./state.js";
import { showError } from "./status.js";

const nextLookUp = latestOnly();

/**
 * Selects a node. If the picture lacks it, this opens the smallest community that holds it.
 * @param {string} node
 */
export async function revealNode(node) {
  const { picture } = state;
  if (!picture) return;
  const signal = nextLookUp();
  const drawn = picture.detail?.rows.find((row) => row.node === node);
  if (drawn) return select({ node, community: drawn.community });
  const [row] = await lookUpLabels(picture.job.id, [node], signal);
  const [open] = lineage(picture.job, row, state.address.level ?? mainLevel(picture.job)).slice(-1);
  const drawable = picture.edges !== null && open.community >= 0;
  if (drawable) go({ ...inside(open), near: node, node, community: open.community });
  else select({ node, community: communityAt(row, picture.level) });
}

/** @param {{ node: string, label?: string }} row */
export const nodeLink = (row) =>
  onClick(html("button", { type: "button", class: "link name", title: row.node }, displayName(row)), () => revealNode(row.node).catch(showError));

/** @param {number} community */
export const communityLink = (community) =>
  onClick(html("button", { type: "button", class: "link", "aria-label": `Community ${community}` }, swatch(community), String(community)),
    () => select({ community }));
