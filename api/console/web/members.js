// The members of an open community. They share their place with the table of its parts.
/** @import { Row } from "./types.js" */
import { listLabels } from "./api.js";
import { byId, html, moveFocusByArrows, onClick, typed } from "./dom.js";
import { displayName, percent } from "./format.js";
import { onLevel } from "./levels.js";
import { revealNode } from "./links.js";
import { Pager } from "./pager.js";
import { swatch } from "./palette.js";
import { membersQuery } from "./picture.js";
import { state, watch } from "./state.js";
import { showError } from "./status.js";

const list = byId("members");
const membersTab = typed("list-members", HTMLInputElement);

/** @param {Row} row */
function entry(row) {
  const button = html("button", { type: "button", value: row.node, title: row.node },
    swatch(row.community, row.side),
    html("span", { class: "name" }, displayName(row)),
    html("span", { class: "hint" }, row.confidence == null ? "" : percent(row.confidence)));
  return onClick(button, () => revealNode(row.node).catch(showError));
}

function markSelection() {
  const buttons = [...list.querySelectorAll("button")];
  const selected = buttons.find((button) => button.value === state.address.node);
  for (const button of buttons) {
    button.ariaCurrent = String(button === selected);
    button.tabIndex = button === (selected ?? buttons[0]) ? 0 : -1;
  }
}

/** @type {Pager<Row>} */
const pager = new Pager(byId("members-pager"), 100, (rows) => {
  const { picture } = state;
  if (!picture) return;
  list.replaceChildren(...rows.map((row) => entry(onLevel(picture.job, row, picture.level))));
  list.scrollTop = 0;
  markSelection();
});

function showChosenList() {
  byId("members-panel").hidden = !membersTab.checked;
  byId("communities-panel").hidden = membersTab.checked;
}

// A picture of another part of the same community leaves the list on its page.
watch(({ picture }) => [picture?.job, picture?.scope], ({ picture }) => {
  const open = picture?.trail.at(-1);
  list.replaceChildren();
  if (!picture) return pager.stop();
  byId("lists").hidden = !open || picture.undivided;
  byId("list-title").hidden = !byId("lists").hidden;
  byId("list-title").textContent = open ? "Members" : "Communities";
  typed(picture.undivided ? "list-members" : "list-communities", HTMLInputElement).checked = true;
  showChosenList();
  if (!open) return;
  const query = membersQuery(picture.job, open);
  pager.start((page, signal) => listLabels(picture.job.id, { ...query, ...page }, signal), picture.nodes).catch(showError);
});
watch(({ address }) => [address.node], markSelection);
byId("lists").addEventListener("change", showChosenList);
moveFocusByArrows(list, "button");
