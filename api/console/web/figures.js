// The head of a result: its figures, how its file was read, and its notes.
/** @import { FinishedJob, Graph } from "./types.js" */
import { byId, html } from "./dom.js";
import { count, duration, integer } from "./format.js";
import { watch } from "./state.js";

/** @param {Graph} graph */
function readingReport({ read_as: { input, header, charset, source, target, weight, directed } = {}, merged_rows, self_loops }) {
  /** @param {string} name */
  const column = (name) => (/^\d+$/.test(name) ? `column ${name}` : `“${name}”`);
  const choices = [
    input,
    charset && `in ${charset}`,
    header !== undefined && (header ? "with a header" : "without a header"),
    source && target && `edges ${directed ? "from" : "between"} ${column(source)} ${directed ? "to" : "and"} ${column(target)}`,
    weight && weight !== "none" && `weights from ${column(weight)}`,
  ];
  return [
    input && input !== "model" && `Read as ${choices.filter(Boolean).join(", ")}.`,
    // The server counts pairs of nodes, but keeps both directions of a pair apart.
    merged_rows && (directed ? `${count(merged_rows, "row")} repeated or reversed another.` : `${count(merged_rows, "repeated row")} merged.`),
    self_loops && `${count(self_loops, "self-loop")} ignored.`,
  ].filter(Boolean).join(" ");
}

/** @param {FinishedJob} job */
function showFigures({ started_at, finished_at, graph, result }) {
  const undirected = graph.weighted ? "Weighted edges" : "Edges";
  const figures = [
    [result.choice ? "Communities found" : "Communities", integer(result.k)],
    [graph.dimensions ? "Vectors" : "Nodes", integer(graph.nodes)],
    [graph.read_as?.directed ? "Linked pairs" : undirected, integer(graph.edges)],
    ["Modularity", (Math.round(1000 * result.modularity) / 1000 + 0).toFixed(3)],
  ];
  if (graph.dimensions) figures.push(["Dimensions", integer(graph.dimensions)]);
  if (result.levels) figures.push(["Levels", integer(result.levels.length)]);
  if (result.unassigned > 0) figures.push(["Unassigned", integer(result.unassigned)]);
  if (result.recovery) {
    figures.push(["NMI with the truth", result.recovery.nmi.toFixed(3)], ["Misclassified", integer(result.recovery.misclassified)]);
  }
  if (result.changes) figures.push(["Nodes moved", integer(result.changes.moved)]);
  if (!result.converged) figures.push(["Converged", "No"]);
  if (started_at && finished_at) figures.push(["Time", duration(Date.parse(finished_at) - Date.parse(started_at))]);
  byId("reading-report").textContent = readingReport(graph);
  byId("figures").replaceChildren(...figures.map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value))));
  const notes = [...(result.notes ?? []), ...(graph.notes ?? [])];
  byId("notes").replaceChildren(...notes.map((note) => html("li", {}, note)));
}

watch(({ picture }) => [picture?.job], ({ picture }) => picture && showFigures(picture.job));
