// The graph panel: it settles a scene's layout, paints it, and says what lies under the pointer.
/** @import { Circle, Disc, Picture, Scene, Selection } from "./types.js" */
import { openCommunity, select } from "./address.js";
import { blankContext, byId, onClick, onStale, typed } from "./dom.js";
import { placeOf } from "./dots.js";
import { count, isolated, membership, nodeName } from "./format.js";
import { scenesOf } from "./scenes.js";
import { state, watch } from "./state.js";
import { Viewport } from "./viewport.js";

const layoutMillisecondsPerFrame = 30;
const reach = 6;
const nodesInCloseUp = 150;
const canvas = typed("graph", HTMLCanvasElement);
const tooltip = byId("tooltip");
const viewport = new Viewport(canvas, requestPaint);
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const viewChoices = [...byId("graph-views").querySelectorAll("input")];

/** @type {Map<string, Scene>} */
let scenes = new Map();
/** @type {Scene | undefined} */
let scene;
let frameRequested = false;

/**
 * The node that was last clicked in the drawing, where it is in view already.
 * @type {string | undefined}
 */
let clickedNode;

function requestPaint() {
  if (!frameRequested) requestAnimationFrame(paint);
  frameRequested = true;
}

function paint() {
  frameRequested = false;
  if (!scene || canvas.clientWidth === 0) return;
  const deadline = performance.now() + layoutMillisecondsPerFrame;
  let settling = true;
  while (settling && performance.now() < deadline) settling = !scene.layout.next().done;
  const context = blankContext(canvas);
  const placed = scene.dots.every(({ x }) => !Number.isNaN(x));
  if (!settling || (placed && !reducedMotion.matches)) scene.paint(context, viewport.viewOf(scene.extent), state.address);
  canvas.ariaBusy = String(settling);
  if (settling) requestPaint();
}

/** @param {Disc} disc */
function describe({ community, size }) {
  if (community < 0) return `No community: ${count(size, "node")}`;
  const listed = state.picture?.communities.find((listed) => listed.community === community);
  const central = listed?.central.map((node, i) => isolated(listed.central_labels?.[i] || node));
  return `Community ${community}: ${count(listed?.size ?? size, "node")}${central ? `\nMost central: ${central.join(", ")}` : ""}`;
}

/**
 * @param {MouseEvent} event
 * @returns {{ text: string, selection: Selection } | undefined}
 */
function under({ offsetX, offsetY }) {
  if (!scene) return undefined;
  const view = viewport.viewOf(scene.extent);
  /** @param {Circle[]} places */
  const nearest = (places) => {
    const gaps = places.map(({ x, y, radius }) => Math.hypot(x - offsetX, y - offsetY) - radius);
    const least = Math.min(...gaps);
    return least < reach ? gaps.indexOf(least) : -1;
  };
  const dot = scene.dots[nearest(scene.dots.map((dot) => placeOf(dot, view)))];
  if (dot) return { text: `${nodeName(dot.row)}\n${membership(dot.row)}`, selection: { community: dot.row.community, node: dot.row.node } };
  const disc = scene.discs[nearest(scene.discs.map((disc) => ({ ...view.project(disc), radius: disc.radius * view.scale })))];
  return disc && { text: describe(disc), selection: { community: disc.community } };
}

/** @param {PointerEvent} event */
function showTooltip(event) {
  const found = event.buttons === 0 ? under(event) : undefined;
  tooltip.hidden = !found;
  if (!found) return;
  tooltip.textContent = found.text;
  const onLeft = event.offsetX < canvas.clientWidth / 2;
  tooltip.style.left = onLeft ? `${event.offsetX + 14}px` : "";
  tooltip.style.right = onLeft ? "" : `${canvas.clientWidth - event.offsetX + 14}px`;
  tooltip.style.top = `${event.offsetY + 10}px`;
}

/** @param {string} name */
function showScene(name) {
  scene = scenes.get(name);
  for (const choice of viewChoices) choice.checked = choice.value === name;
  byId("graph-caption").textContent = scene?.caption ?? "";
  canvas.ariaBusy = "true";
  tooltip.hidden = true;
  viewport.fit();
}

/** @param {Picture} picture */
function showPicture(picture) {
  scenes = scenesOf(picture, canvas.clientWidth / canvas.clientHeight || 1);
  for (const choice of viewChoices) choice.parentElement?.toggleAttribute("hidden", !scenes.has(choice.value));
  byId("graph-views").hidden = scenes.size < 2;
  showScene([...scenes.keys()][0]);
}

/** @param {string} node */
function bringIntoView(node) {
  /** @param {Scene} [candidate] */
  const dotIn = (candidate) => candidate?.dots.find(({ row }) => row.node === node);
  const [holder] = [...scenes].find(([, other]) => dotIn(other)) ?? [];
  if (holder && !dotIn(scene)) showScene(holder);
  const dot = dotIn(scene);
  if (scene && dot) viewport.follow(dot, Math.min(3, Math.sqrt(scene.dots.length / nodesInCloseUp)));
}

watch(({ picture }) => [picture], ({ picture }) => picture && showPicture(picture));
watch(({ picture, address }) => [picture, address.node, address.community], ({ address: { node } }) => {
  if (node !== undefined && node !== clickedNode) bringIntoView(node);
  clickedNode = undefined;
  requestPaint();
});

onStale(canvas, requestPaint);
canvas.addEventListener("click", (event) => {
  if (viewport.dragged) return;
  const selection = under(event)?.selection ?? {};
  clickedNode = selection.node;
  select(selection);
});
canvas.addEventListener("dblclick", (event) => openCommunity(under(event)?.selection.community ?? -1));
canvas.addEventListener("keydown", (event) => event.key === "Escape" && select({}));
canvas.addEventListener("pointermove", showTooltip);
canvas.addEventListener("pointerleave", () => (tooltip.hidden = true));
for (const choice of viewChoices) choice.addEventListener("change", () => showScene(choice.value));
onClick(byId("zoom-in"), viewport.zoomIn);
onClick(byId("zoom-out"), viewport.zoomOut);
onClick(byId("zoom-fit"), viewport.fit);
