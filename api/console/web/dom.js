// Builds elements. Strings only ever become text nodes, so a node's name cannot become markup.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function typed(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new TypeError(`The page has no ${type.name} #${id}.`);
  return found;
}

/** @param {string} id */
export const byId = (id) => typed(id, HTMLElement);

/**
 * @template {Element} T
 * @param {T} element
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} text */
export const hint = (text) => html("p", { class: "hint" }, text);

/** @param {(Node | string)[]} items */
export const separated = (items) => items.flatMap((item) => [", ", item]).slice(1);

/**
 * @template {Element} T
 * @param {T} element
 * @param {() => void} act
 */
export function onClick(element, act) {
  element.addEventListener("click", () => act());
  return element;
}

/**
 * Lets the up and down keys move the focus through a list.
 * @param {HTMLElement} list
 * @param {string} selector its items
 */
export function moveFocusByArrows(list, selector) {
  list.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const items = [...list.querySelectorAll(selector)].filter((item) => item instanceof HTMLElement);
    items[items.findIndex((item) => item === event.target) + step]?.focus();
  });
}

/**
 * Scrolls one box alone. scrollIntoView would also take the page away from the graph.
 * @param {HTMLElement} item
 * @param {HTMLElement} scroller
 */
export function scrollTo(item, scroller) {
  const row = item.getBoundingClientRect();
  const frame = scroller.getBoundingClientRect();
  if (row.top < frame.top + row.height || row.bottom > frame.bottom) scroller.scrollTop += row.top - frame.top - frame.height / 2;
}

/** Resolves once the page has had a chance to answer the user. Awaiting it divides long work. */
export const nextTask = () => new Promise((resolve) => setTimeout(resolve));

/**
 * Clears a canvas and matches it to the screen's pixels. The context takes CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function blankContext(canvas) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const context = canvas.getContext("2d");
  if (!context) throw new Error("This browser cannot draw on a canvas.");
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/**
 * Calls paint when a canvas needs drawing again: at a new size, or in the other colour scheme.
 * @param {HTMLCanvasElement} canvas
 * @param {() => void} paint
 */
export function onStale(canvas, paint) {
  new ResizeObserver(paint).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", paint);
}
