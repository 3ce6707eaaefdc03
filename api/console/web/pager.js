// Steps through a list that the server gives page by page.
/** @import { Page } from "./types.js" */
import { html, onClick } from "./dom.js";
import { integer } from "./format.js";
import { latestOnly } from "./state.js";
import { showError } from "./status.js";

/** @template T */
export class Pager {
  /**
   * The cursor of each page up to the one on show.
   * @type {(string | undefined)[]}
   */
  #cursors = [undefined];
  /** @type {string | undefined} */
  #next;
  /** @type {number | undefined} */
  #total;
  /** @type {(query: { limit: number, cursor?: string }, signal: AbortSignal) => Promise<Page<T>>} */
  #list = async () => ({ items: [] });
  #nextSignal = latestOnly();
  #range = html("span", { class: "hint", role: "status" });
  #back = onClick(html("button", { type: "button", class: "back", "aria-label": "Previous page" }, "‹"), () => {
    if (this.#cursors.length > 1) this.#show(this.#cursors.slice(0, -1)).catch(showError);
  });
  #forward = onClick(html("button", { type: "button", class: "forward", "aria-label": "Next page" }, "›"), () => {
    if (this.#next) this.#show([...this.#cursors, this.#next]).catch(showError);
  });

  /**
   * @param {HTMLElement} controls an empty element, to hold the buttons
   * @param {number} size
   * @param {(items: T[]) => void} showItems
   */
  constructor(controls, size, showItems) {
    this.controls = controls;
    this.size = size;
    this.showItems = showItems;
    controls.append(this.#back, this.#range, this.#forward);
    controls.hidden = true;
  }

  /**
   * Shows the first page of a list.
   * @param {(query: { limit: number, cursor?: string }, signal: AbortSignal) => Promise<Page<T>>} list
   * @param {number} [total]
   */
  start(list, total) {
    this.#list = list;
    this.#total = total;
    this.#next = undefined;
    this.#cursors = [undefined];
    return this.refresh();
  }

  /** Ends the request that is under way. */
  stop = () => void this.#nextSignal();

  refresh = () => this.#show(this.#cursors);

  /** @param {(string | undefined)[]} cursors */
  async #show(cursors) {
    const { items, next } = await this.#list({ limit: this.size, cursor: cursors.at(-1) }, this.#nextSignal());
    this.#cursors = cursors;
    this.#next = next;
    const before = (cursors.length - 1) * this.size;
    const total = this.#total === undefined ? "" : ` of ${integer(this.#total)}`;
    this.#range.textContent = `${integer(before + 1)}–${integer(before + items.length)}${total}`;
    // A disabled button would drop the keyboard's focus.
    this.#back.ariaDisabled = String(before === 0);
    this.#forward.ariaDisabled = String(!next);
    this.controls.hidden = before === 0 && !next;
    this.showItems(items);
  }
}
