// The table of communities, which is also the legend and the chart of their sizes.
/** @import { Community } from "./types.js" */
import { openCommunity, toggleCommunity } from "./address.js";
import { listCommunities } from "./api.js";
import { byId, html, moveFocusByArrows, onClick, scrollTo } from "./dom.js";
import { integer, percent } from "./format.js";
import { levelCounts, mainLevel } from "./levels.js";
import { Pager } from "./pager.js";
import { colourOf, swatch } from "./palette.js";
import { communitiesQuery } from "./picture.js";
import { state, update, watch } from "./state.js";
import { showError } from "./status.js";

const body = byId("communities");
const scroller = byId("communities-scroller");
const headers = [...scroller.querySelectorAll("th")];

/**
 * @param {Community} community
 * @param {number} largest
 */
function tableRow({ community, size, volume, cut_weight, mean_confidence }, largest) {
  const bar = html("i", {});
  bar.style.width = `${(100 * size) / largest}%`;
  bar.style.background = colourOf(community);
  const button = html("button", { type: "button", value: community, "aria-label": `Community ${community}` }, swatch(community), String(community));
  const opener = html("button", { type: "button", class: "open", tabindex: -1, title: "Open", "aria-label": `Open community ${community}` }, "›");
  opener.addEventListener("click", (event) => {
    event.stopPropagation();
    openCommunity(community);
  });
  const row = html("tr", {},
    html("th", { scope: "row" }, button),
    html("td", {}, html("span", { class: "size" }, bar, integer(size))),
    html("td", {}, percent(cut_weight / volume || 0)),
    html("td", { class: "confidence" }, mean_confidence == null ? "–" : percent(mean_confidence)),
    html("td", {}, opener));
  return onClick(row, () => toggleCommunity(community));
}

function markSelection() {
  const buttons = [...body.querySelectorAll("button")].filter((button) => button.value !== "");
  const selected = buttons.find((button) => Number(button.value) === state.address.community);
  for (const button of buttons) {
    button.ariaPressed = String(button === selected);
    // One tab stop for the whole table; the arrow keys move within it.
    button.tabIndex = button === (selected ?? buttons[0]) ? 0 : -1;
  }
  if (selected) scrollTo(selected, scroller);
}

/** @type {Pager<Community>} */
const pager = new Pager(byId("communities-pager"), 100, (communities) => {
  const largest = state.picture?.communities[0]?.size ?? 1;
  body.style.setProperty("--digits", `${integer(largest).length}ch`);
  body.replaceChildren(...communities.map((community) => tableRow(community, largest)));
  body.ariaBusy = "false";
  scroller.scrollTop = 0;
  markSelection();
});

for (const header of headers) {
  const { sort } = header.dataset;
  if (!sort) continue;
  const reversed = sort.startsWith("-") ? sort.slice(1) : `-${sort}`;
  onClick(header, () => update({ sort: state.sort === sort ? reversed : sort }));
}

watch(({ picture, sort }) => [picture, sort], ({ picture, sort }) => {
  /** @param {string} [order] */
  const column = (order) => order?.replace("-", "");
  for (const header of headers) {
    const direction = sort.startsWith("-") ? "descending" : "ascending";
    header.ariaSort = column(header.dataset.sort) === column(sort) ? direction : null;
  }
  body.replaceChildren();
  if (!picture) return pager.stop();
  const { job, trail, level } = picture;
  body.ariaBusy = "true";
  scroller.classList.toggle("unrated", level !== mainLevel(job) || picture.communities[0]?.mean_confidence === undefined);
  const query = { ...communitiesQuery(picture), sort };
  const total = trail.length === 0 ? levelCounts(job)[level] : undefined;
  pager.start((page, signal) => listCommunities(job.id, { ...query, ...page }, signal), total).catch(showError);
});
watch(({ address }) => [address.community], markSelection);

moveFocusByArrows(body, "th button");
body.addEventListener("keydown", ({ key, target }) => {
  if (key === "ArrowRight" && target instanceof HTMLButtonElement) openCommunity(Number(target.value));
});
