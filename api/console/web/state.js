// The page's one store. The form, the address and the panels show it, and change it only through update.
/** @import { State } from "./types.js" */

/** @type {Readonly<State>} */
export let state = {
  request: {
    tab: "file",
    source: null,
    model: { nodes: "1000", communities: "4", mean_degree: "12", mixing: "0.15", seed: "1" },
    options: {},
    edited: [],
  },
  address: {},
  task: { section: "welcome" },
  failure: null,
  offline: false,
  jobs: [],
  picture: null,
  sort: "-size",
};

/** @type {(() => void)[]} */
const watchers = [];

/** @param {Partial<State>} changes */
export function update(changes) {
  state = { ...state, ...changes };
  for (const watcher of watchers) watcher();
}

/**
 * Calls react now, and again whenever one of the values that pick takes from the state is replaced.
 * @param {(state: State) => unknown[]} pick
 * @param {(state: State) => void} react
 */
export function watch(pick, react) {
  let seen = pick(state);
  watchers.push(() => {
    const values = pick(state);
    if (values.every((value, i) => value === seen[i])) return;
    seen = values;
    react(state);
  });
  react(state);
}

/** Returns a function that gives a new signal at each call, and aborts the one that it gave before. */
export function latestOnly() {
  let controller = new AbortController();
  return () => {
    controller.abort();
    controller = new AbortController();
    return controller.signal;
  };
}
