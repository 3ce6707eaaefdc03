// The adjacency matrix with its rows and columns sorted by community.
/** @import { Picture, Row } from "./types.js" */
/** @typedef {Map<number, { start: number, size: number }>} Spans where each listed community's rows lie. The rest follow them. */
import { toggleCommunity } from "./address.js";
import { blankContext, byId, nextTask, onStale, typed } from "./dom.js";
import { integer } from "./format.js";
import { theme } from "./palette.js";
import { state, watch } from "./state.js";

const maxCells = 160;
const canvas = typed("matrix", HTMLCanvasElement);

/** @type {ReturnType<typeof matrixOf> | null} */
let matrix = null;

/**
 * Gives each node its row. A sample's nodes are spread evenly over their community's rows.
 * @param {Picture} picture
 * @param {[Row, Row][]} edges
 * @param {Spans} spans
 */
function rowNumbers({ whole, rows, nodes }, edges, spans) {
  const listedRows = [...spans.values()].reduce((sum, { size }) => sum + size, 0);
  // A sampled edge's ends come one after the other, and in that order would draw a false diagonal.
  const shown = whole ? rows : scattered([...new Set(edges.flat())]);
  const sorted = shown.toSorted((a, b) => a.community - b.community || Number(a.side === "right") - Number(b.side === "right"));
  /** @type {Map<Row, number>} */
  const numbers = new Map();
  for (const [span, members] of Map.groupBy(sorted, (row) => spans.get(row.community))) {
    const { start, size } = span ?? { start: listedRows, size: nodes - listedRows };
    members.forEach((row, i) => numbers.set(row, start + ((i + 0.5) * size) / members.length));
  }
  return numbers;
}

/** @param {Row[]} rows */
function scattered(rows) {
  /** @param {number} i */
  const noise = (i) => Math.abs(Math.sin(i + 1) * 1e6) % 1;
  return rows.map((row, i) => ({ row, key: noise(i) })).sort((a, b) => a.key - b.key).map(({ row }) => row);
}

/**
 * The count at which a cell is drawn solid: a quarter of the edges lie in fuller cells. The fullest would let one hub
 * wash out the rest, and a typical one would make stray edges as dark as a community.
 * @param {Uint32Array} counts
 */
function fullCount(counts) {
  let below = 0.75 * counts.reduce((sum, count) => sum + count, 0);
  return counts.toSorted().find((count) => (below -= count) <= 0) ?? 1;
}

/**
 * Counts the edges in each cell, and notes a community that has one of them inside it, or -1.
 * @param {Picture} picture
 * @param {[Row, Row][]} edges
 */
function matrixOf(picture, edges) {
  const { nodes, communities, job } = picture;
  let start = 0;
  /** @type {Spans} */
  const spans = new Map(communities.map(({ community, size }) => [community, { start: (start += size) - size, size }]));
  const numbers = rowNumbers(picture, edges, spans);
  const side = Math.min(nodes, maxCells);
  const counts = new Uint32Array(side * side);
  const owners = new Int32Array(side * side).fill(-1);
  /** @param {Row} row */
  const cellOf = (row) => Math.floor(((numbers.get(row) ?? 0) * side) / nodes);
  /** @type {(source: Row, target: Row) => void} */
  const add = (source, target) => {
    const index = cellOf(source) * side + cellOf(target);
    counts[index]++;
    if (source.community === target.community) owners[index] = source.community;
  };
  for (const [source, target] of edges) {
    add(source, target);
    if (!job.graph.read_as?.directed) add(target, source);
  }
  return { nodes, spans, side, counts, owners, full: fullCount(counts) };
}

function paint() {
  if (!matrix || canvas.clientWidth === 0) return;
  const { nodes, spans, side, counts, owners, full } = matrix;
  const { ink, muted, card, paintOf } = theme();
  const context = blankContext(canvas);
  context.resetTransform();
  const { width } = canvas;
  context.globalAlpha = 0.1;
  for (const [community, { start, size }] of spans) {
    const corner = (start * width) / nodes;
    const length = (size * width) / nodes;
    context.fillStyle = paintOf(community);
    context.fillRect(corner, corner, length, length);
  }
  /** @param {number} cell */
  const pixel = (cell) => Math.round((cell * width) / side);
  counts.forEach((edges, index) => {
    if (edges === 0) return;
    const i = Math.floor(index / side);
    const j = index % side;
    context.globalAlpha = Math.min(1, (edges / full) ** 0.7);
    context.fillStyle = owners[index] < 0 ? muted : paintOf(owners[index]);
    context.fillRect(pixel(j), pixel(i), pixel(j + 1) - pixel(j), pixel(i + 1) - pixel(i));
  });

  const selected = spans.get(state.address.community ?? NaN);
  if (!selected || selected.size === nodes) return;
  const from = (selected.start * width) / nodes;
  const to = ((selected.start + selected.size) * width) / nodes;
  // A veil over the four corners leaves the community's rows and columns.
  Object.assign(context, { globalAlpha: 0.8, fillStyle: card });
  const outside = [[0, from], [to, width - to]];
  for (const [x, across] of outside) for (const [y, down] of outside) context.fillRect(x, y, across, down);
  Object.assign(context, { globalAlpha: 1, strokeStyle: ink, lineWidth: 1.5 * devicePixelRatio }).strokeRect(from, from, to - from, to - from);
}

/** @param {Picture} picture */
function captionOf({ job, edges, whole }) {
  if (edges === null) return "The server does not hold this job's edges.";
  return [
    "Nodes sorted by community. Coloured edges lie inside one, and grey edges between two.",
    job.graph.read_as?.directed && "Rows send, and columns receive.",
    !whole && `A uniform sample of ${integer(edges.length)} edges.`,
  ].filter(Boolean).join(" ");
}

watch(({ picture }) => [picture], async ({ picture }) => {
  matrix = null;
  await nextTask();
  if (!picture || picture !== state.picture) return;
  matrix = picture.edges && matrixOf(picture, picture.edges);
  canvas.hidden = !matrix;
  byId("matrix-caption").textContent = captionOf(picture);
  paint();
});
watch(({ address }) => [address.community], () => nextTask().then(paint));
onStale(canvas, paint);
canvas.addEventListener("click", ({ offsetY }) => {
  if (!matrix) return;
  const row = (offsetY / canvas.clientHeight) * matrix.nodes;
  const [community] = [...matrix.spans].find(([, { start, size }]) => row < start + size) ?? [];
  if (community !== undefined) toggleCommunity(community);
});
