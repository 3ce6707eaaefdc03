// Keeps the page's address and the state's in step, so that any view can be reloaded, shared and gone back to.
/** @import { Address, Branch, Selection } from "./types.js" */
import { state, update } from "./state.js";

/** @param {Address} address */
export function linkTo({ open, ...rest }) {
  const fields = Object.entries({ ...rest, open: open && `${open.level}.${open.community}` });
  return `#${new URLSearchParams(fields.flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]])))}`;
}

/** @returns {Address} */
function linked() {
  const fields = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  /** @param {string} [text] */
  const number = (text = "") => (/^-?\d+$/.test(text) ? Number(text) : undefined);
  const [level, community] = (fields.open ?? "").split(".").map(number);
  return {
    job: fields.job || undefined,
    against: fields.against || undefined,
    level: number(fields.level),
    open: level === undefined || community === undefined ? undefined : { level, community },
    near: fields.near,
    community: number(fields.community),
    node: fields.node,
  };
}

/**
 * @param {Address} address
 * @param {"pushState" | "replaceState"} how whether the Back button should undo it
 */
export function go(address, how = "pushState") {
  history[how](null, "", address.job ? linkTo(address) : "./");
  update({ address });
}

/** @param {Selection} selection an empty one clears it */
export const select = ({ community, node }) => go({ ...state.address, community, node }, "replaceState");

/** @param {number} community */
export function toggleCommunity(community) {
  const selected = state.address.community === community && state.address.node === undefined;
  select(selected ? {} : { community });
}

/**
 * The address of another part of the result on show.
 * @param {Branch} [open] the whole graph if left out
 * @returns {Address}
 */
export function inside(open) {
  const { job, against, level } = state.address;
  return { job, against, level, open };
}

/** @param {number} community one of those on show */
export function openCommunity(community) {
  const { picture } = state;
  if (picture && !picture.undivided && community >= 0) go(inside({ level: picture.level, community }));
}

addEventListener("hashchange", () => update({ address: linked() }));
update({ address: linked() });
