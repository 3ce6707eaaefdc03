// Vectors as a scatter plot.
/** @import { Picture, Point, Row, Scene } from "./types.js" */
import { linkDots, litBy, paintDots, paintLabels, paintLinks } from "./dots.js";
import { count } from "./format.js";
import { extent } from "./shapes.js";

/** @param {number[]} values */
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/**
 * @param {Picture} picture
 * @param {Map<Row, Point>} points
 * @returns {Scene}
 */
export function pointScene(picture, points) {
  const places = [...points.values()].map((point) => ({ ...point, radius: 0 }));
  const span = Math.max(extent(places, "x").length, extent(places, "y").length) || 1;
  const radius = span * Math.min(0.012, 0.2 / Math.sqrt(points.size));
  // A canvas counts downwards.
  const dots = [...points].map(([row, { x, y }]) => ({ x, y: -y, radius, degree: 0, row }));
  const links = linkDots(dots, picture.detail?.edges ?? []);
  const groups = [...Map.groupBy(dots, ({ row }) => row.community)].sort(([, a], [, b]) => b.length - a.length);
  const centres = groups.map(([community, group]) =>
    ({ community, x: median(group.map(({ x }) => x)), y: median(group.map(({ y }) => y)), radius: span }));
  const shown = points.size < picture.nodes ? `A uniform sample of ${count(points.size, "vector")}` : "Every vector";
  const axes = Number(picture.job.graph.dimensions) > 2
    ? "along the two directions of most variation. Groups that overlap here may lie apart in the others."
    : "by its own coordinates.";

  return {
    caption: `${shown}, ${axes}`,
    extent: dots,
    dots,
    discs: [],
    layout: [].values(),
    paint(context, view, selection) {
      const lit = litBy(dots, links, selection);
      for (const inside of lit.found ? [false, true] : []) paintLinks(context, lit.litLinks, view, { inside });
      paintDots(context, picture, dots, view, lit);
      paintLabels(context, view, lit, centres);
    },
  };
}
