// The way down through the levels, on which each step leads back up.
/** @import { Picture } from "./types.js" */
import { go, inside, linkTo } from "./address.js";
import { byId, html, typed } from "./dom.js";
import { count } from "./format.js";
import { levelCounts, mainLevel } from "./levels.js";
import { swatch } from "./palette.js";
import { watch } from "./state.js";

const levelChoice = typed("level", HTMLSelectElement);

/** @param {Picture} picture */
function showTrail({ trail }) {
  const steps = [undefined, ...trail].map((branch, depth) => {
    const name = branch ? [swatch(branch.community), `${depth === trail.length ? "Community " : ""}${branch.community}`] : ["Whole graph"];
    // On the way up, the community that was left stays selected.
    const href = linkTo({ ...inside(branch), community: trail[depth]?.community });
    return html("li", {}, depth === trail.length ? html("h3", { "aria-current": "location" }, ...name) : html("a", { href }, ...name));
  });
  byId("trail").replaceChildren(...steps);
}

/** @param {Picture} picture */
function showLevels({ job, trail, level }) {
  const counts = levelCounts(job);
  levelChoice.hidden = counts.length < 2 || trail.length > 0;
  levelChoice.replaceChildren(...counts.map((communities, i) =>
    html("option", { value: i }, `Level ${i}: ${count(communities, "community", "communities")}${i === mainLevel(job) ? " (result)" : ""}`)));
  levelChoice.value = String(level);
}

watch(({ picture }) => [picture], ({ picture }) => {
  if (!picture) return;
  showTrail(picture);
  showLevels(picture);
});
levelChoice.addEventListener("change", () => go({ ...inside(), level: Number(levelChoice.value) }));
