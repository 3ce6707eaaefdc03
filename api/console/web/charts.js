// The spectrum and the histogram of confidence.
/** @import { FinishedJob, Picture } from "./types.js" */
import { toggleCommunity } from "./address.js";
import { byId, hint, onClick, svg } from "./dom.js";
import { count, integer, percent } from "./format.js";
import { mainLevel } from "./levels.js";
import { colourOf } from "./palette.js";
import { watch } from "./state.js";

const width = 300;
const margin = { left: 40, right: 6, top: 8, bottom: 20 };
const plotWidth = width - margin.left - margin.right;
const confidenceBins = 20;
const stackedCommunities = 16;
const sure = 0.9;

/**
 * An empty chart whose vertical axis covers low to high in round steps.
 * @param {string} description
 * @param {number} height
 * @param {number} low
 * @param {number} high
 * @param {(value: number) => string} label
 */
function frame(description, height, low, high, label) {
  const roughStep = (high - low || 1) / 4;
  const power = 10 ** Math.floor(Math.log10(roughStep));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= roughStep) ?? 10);
  const first = Math.floor(low / step + 1e-6);
  const last = Math.max(Math.ceil(high / step - 1e-6), first + 1);
  /** @param {number} value */
  const y = (value) => margin.top + ((last - value / step) / (last - first)) * (height - margin.top - margin.bottom);
  /** @param {number} share of the horizontal axis */
  const x = (share) => margin.left + share * plotWidth;
  const chart = svg("svg", { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description });
  for (let tick = first; tick <= last; tick++) {
    const level = y(tick * step);
    chart.append(
      svg("line", { class: "rule", x1: x(0), x2: x(1), y1: level, y2: level }),
      svg("text", { x: margin.left - 6, y: level + 4, "text-anchor": "end" }, label(tick * step)));
  }
  /** @type {(share: number, text: string) => void} */
  const labelBelow = (share, text) => chart.append(svg("text", { x: x(share), y: height - 4, "text-anchor": "middle" }, text));
  return { chart, x, y, labelBelow };
}

/** @param {number} value */
const short = (value) => value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });

/**
 * @param {number[]} values
 * @param {{ name: string, height: number, firstRank: number, noise?: number }} options
 */
function dotPlot(values, { name, height, firstRank, noise }) {
  const description = `${name}: ${values.slice(0, 12).map(short).join(", ")}`;
  const { chart, x, y, labelBelow } = frame(description, height, Math.min(0, ...values), Math.max(noise ?? 0, ...values), short);
  if (noise !== undefined) chart.append(svg("line", { class: "threshold", x1: x(0), x2: x(1), y1: y(noise), y2: y(noise) }));
  const radius = Math.max(1.2, Math.min(4, plotWidth / values.length / 2.4));
  values.forEach((value, i) => {
    const share = (i + 0.5) / values.length;
    chart.append(svg("circle", { class: "mark", cx: x(share), cy: y(value), r: radius },
      svg("title", {}, `${i + firstRank}: ${value.toPrecision(5)}`)));
    if (i % Math.ceil(values.length / 8) === 0) labelBelow(share, String(i + firstRank));
  });
  return chart;
}

/** @type {Record<string, string>} */
const reasons = {
  "shape": "k follows from the shape, as there are too few nodes or cycles for a test.",
  "spectrum": "k is one more than the eigenvalues above noise.",
  "description-length": "k gives the shortest description of the edges.",
  "linkage": "k is what remains once closely linked groups are joined.",
  "modularity": "k comes from maximising modularity.",
  "previous": "k is carried on from the previous job.",
};

/** @param {FinishedJob} job */
function showSpectrum({ graph, result }) {
  const values = graph.read_as?.directed ? "singular values" : "eigenvalues";
  const eigenvalues = result.eigenvalues ?? [];
  const signals = result.choice?.signals ?? [];
  const height = eigenvalues.length > 0 && signals.length > 0 ? 125 : 270;
  const panel = byId("spectrum");
  panel.replaceChildren();
  if (eigenvalues.length > 0) {
    panel.append(dotPlot(eigenvalues, { name: "Eigenvalues", height, firstRank: 1 }), hint(`The whole graph's leading ${values}, in order.`));
  }
  if (signals.length > 0) {
    panel.append(dotPlot(signals, { name: "Signals", height, firstRank: 2, noise: 1 }), hint(`Leading ${values} above noise, the dashed line.`));
  }
  const reason = reasons[result.choice?.rule ?? ""];
  if (reason) {
    const several = result.components - result.unassigned > 1;
    panel.append(hint(`${several ? "In the largest component, " : ""}${reason}`));
  }
  if (eigenvalues.length === 0) panel.append(hint("For converged eigenvalues, run a spectral method with embedding set to true."));
}

/**
 * Bars are stacked by community. A selected community has the chart to itself.
 * @param {Picture} picture
 * @param {number | undefined} selected
 */
function confidenceChart({ job, level, rows, nodes, communities }, selected) {
  if (job.result.k === 1) return [hint("With one community, no node has another to choose.")];
  if (level !== mainLevel(job)) return [hint(`Confidence is worked out only for level ${mainLevel(job)}, the result's own.`)];
  const rated = rows.filter(({ community, confidence }) => community >= 0 && confidence != null);
  if (rated.length === 0) return [hint("This result has no confidence, which comes from refinement.")];
  const shown = rated.filter(({ community }) => community === (selected ?? community));
  if (shown.length === 0) return [hint(`The sample holds no node of community ${selected} that has a confidence.`)];

  const bins = Map.groupBy(shown, ({ confidence }) => Math.min(confidenceBins - 1, Math.floor(Number(confidence) * confidenceBins)));
  const sureShare = shown.filter(({ confidence }) => Number(confidence) >= sure).length / shown.length;
  const summary = `${percent(sureShare)} of ${count(shown.length, rows.length < nodes ? "sampled node" : "node")}` +
    `${selected === undefined ? "" : ` in community ${selected}`} have a confidence of ${percent(sure)} or more.`;
  const tallest = Math.max(...[...bins.values()].map(({ length }) => length)) / shown.length;
  const { chart, x, y, labelBelow } = frame(summary, 270, 0, tallest, percent);
  const coloured = selected === undefined ? communities.slice(0, stackedCommunities).map(({ community }) => community) : [selected];
  for (const [bin, members] of bins) {
    const parts = Map.groupBy(members, ({ community }) => (coloured.includes(community) ? community : -1));
    const heightPerNode = Math.max(1.5, y(0) - y(members.length / shown.length)) / members.length;
    let top = y(0);
    for (const community of [...coloured, -1]) {
      const size = parts.get(community)?.length;
      if (!size) continue;
      const height = size * heightPerNode;
      top -= height;
      const range = `${percent(bin / confidenceBins)} to ${percent((bin + 1) / confidenceBins)}`;
      const bar = svg("rect", { x: x(bin / confidenceBins) + 1, y: top, width: plotWidth / confidenceBins - 2, height },
        svg("title", {}, `${community < 0 ? "Other communities" : `Community ${community}`}, ${range}: ${integer(size)}`));
      bar.style.fill = colourOf(community);
      if (community >= 0) onClick(bar, () => toggleCommunity(community)).classList.add("clickable");
      chart.append(bar);
    }
  }
  for (const share of [0, 0.25, 0.5, 0.75, 1]) labelBelow(share, percent(share));
  return [chart, hint(summary)];
}

watch(({ picture }) => [picture?.job], ({ picture }) => picture && showSpectrum(picture.job));
watch(({ picture, address }) => [picture, address.community], ({ picture, address }) => {
  if (picture) byId("confidence").replaceChildren(...confidenceChart(picture, address.community));
});
