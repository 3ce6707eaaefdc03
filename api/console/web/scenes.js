// The ways in which a picture can be drawn.
/** @import { Picture, Row, Scene } from "./types.js" */
import { arrange, discsOf, placesFor } from "./discs.js";
import { communityScene } from "./scene-communities.js";
import { nodeScene } from "./scene-nodes.js";
import { pointScene } from "./scene-points.js";

const maxDiscs = 200;

/** @param {Row[]} rows */
const discsAround = (rows) =>
  discsOf([...Map.groupBy(rows, (row) => row.community)].map(([community, { length }]) => ({ community, size: length })), rows);

/**
 * @param {Picture} picture
 * @param {number} aspect the width over the height that layouts should tend to
 * @returns {Map<string, Scene>} the best first
 */
export function scenesOf(picture, aspect) {
  const { job, communities, rows, edges, detail, points, whole, undivided } = picture;
  const directed = job.graph.read_as?.directed ?? false;
  const places = placesFor(picture);
  // Arrows need more room than bands.
  const shape = { aspect, spacing: directed ? 150 : 40 };

  const discs = whole && detail ? discsAround(rows) : discsOf(communities.slice(0, maxDiscs), rows);
  const layout = arrange(discs, edges ?? [], shape, places);
  /** @type {[string, Scene][]} */
  const summary = undivided && detail?.rows.length ? [] : [["communities", communityScene(picture, discs, layout)]];

  /** @type {[string, Scene][]} */
  const nodes = [];
  if (detail && whole) {
    // Both views share their discs, so a community stays in its place from one to the other.
    nodes.push(["nodes", nodeScene(picture, detail, discs, layout, places, aspect)]);
  } else if (detail?.rows.length) {
    const partDiscs = discsAround(detail.rows);
    nodes.push(["nodes", nodeScene(picture, detail, partDiscs, arrange(partDiscs, detail.edges, shape, places), places, aspect)]);
  }

  /** @type {[string, Scene][]} */
  const scatter = points ? [["points", pointScene(picture, points)]] : [];
  return new Map([...scatter, ...(whole && !directed ? [...nodes, ...summary] : [...summary, ...nodes])]);
}
