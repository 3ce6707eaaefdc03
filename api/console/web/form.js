// The request form. It shows the state's request, and reports each edit.
/** @import { Options, Request } from "./types.js" */
import { byId, html, onClick, typed } from "./dom.js";
import { bytes } from "./format.js";
import { applies, filtered, inWords, jobOptions, methodOf, readingOptions } from "./options.js";
import { changeRequest, chooseSample, chooseSource, setOptions, settleSource } from "./request.js";
import { samples } from "./samples.js";
import { state, watch } from "./state.js";

const form = typed("request", HTMLFormElement);
const fileInput = typed("file", HTMLInputElement);
const tabs = /** @type {const} */ (["file", "sample", "model"]);
const fileTexts = [byId("file-name").textContent, byId("file-hint").textContent];

/** @param {string} id */
const fieldsOf = (id) =>
  [...byId(id).querySelectorAll("[name]")].filter((field) => field instanceof HTMLInputElement || field instanceof HTMLSelectElement);

/** @param {HTMLInputElement | HTMLSelectElement} field */
const isCheckbox = (field) => field.type === "checkbox";

/** @param {HTMLInputElement | HTMLSelectElement} field */
const valueOf = (field) => (isCheckbox(field) && !field.matches(":checked") ? "" : field.value);

/**
 * @param {string} id
 * @param {Options} values
 */
function showValues(id, values) {
  for (const field of fieldsOf(id)) {
    const value = values[field.name] ?? "";
    // Writing the same value again would move the caret, and wipe a half-typed number.
    if (valueOf(field) === value) continue;
    if (isCheckbox(field)) Object.assign(field, { checked: value === field.value });
    else field.value = value;
  }
}

/** @param {Request} request */
function showSource({ tab, source, model }) {
  for (const name of tabs) {
    typed(`tab-${name}`, HTMLInputElement).checked = name === tab;
    // Hidden fields are also disabled, so that they are not validated.
    const fieldset = typed(`source-${name}`, HTMLFieldSetElement);
    fieldset.hidden = fieldset.disabled = name !== tab;
  }
  const whereabouts = source?.body instanceof File ? bytes(source.body.size) : "Kept on the server";
  const [name, hint] = source?.kind === "file" ? [source.title, `${whereabouts}. Drop or choose another.`] : fileTexts;
  byId("file-name").textContent = name;
  byId("file-hint").textContent = hint;
  [...byId("source-sample").children].forEach((button, i) => {
    button.ariaCurrent = String(source?.kind === "sample" && source.title === samples[i].title);
  });
  showValues("source-model", model);
}

/** @param {Options} options */
function showOptions(options) {
  showValues("reading", options);
  showValues("options", options);
  for (const field of fieldsOf("options")) {
    field.disabled = !applies(field.name, options);
    field.closest("label")?.toggleAttribute("hidden", field.disabled);
  }
  const method = methodOf(options);
  const k = typed("k", HTMLInputElement);
  k.required = method === "split";
  k.placeholder = { split: "needed", bisection: "2" }[method] ?? "automatic";
  const resolution = typed("resolution", HTMLInputElement);
  resolution.required = method === "cpm";
  resolution.placeholder = { cpm: "needed", modularity: "1" }[method] ?? "automatic";

  // What is set stays in sight when its panel is folded.
  const folded = fieldsOf("more-options").map(({ name }) => name);
  byId("reading-set").textContent = inWords(readingOptions(options));
  byId("options-set").textContent = inWords(filtered(jobOptions(options), (name) => folded.includes(name)));
}

/** @param {File | undefined} file */
function runFile(file) {
  if (!file) return;
  // Otherwise choosing the same file again, once mended, would do nothing.
  fileInput.value = "";
  chooseSource({ kind: "file", title: file.name, body: file });
  form.requestSubmit();
}

/** @param {typeof samples[number]} sample */
function runSample(sample) {
  chooseSample(sample);
  form.requestSubmit();
}

function acceptDrops() {
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));
  document.addEventListener("drop", (event) => {
    document.body.classList.remove("dragging");
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    runFile(event.dataTransfer.files[0]);
  });
}

function reportEdits() {
  for (const tab of tabs) byId(`tab-${tab}`).addEventListener("change", () => changeRequest({ tab }));
  for (const field of [...fieldsOf("reading"), ...fieldsOf("options")]) {
    field.addEventListener("input", () => setOptions({ [field.name]: valueOf(field) }));
  }
  for (const field of fieldsOf("source-model")) {
    field.addEventListener("input", () => {
      changeRequest({ model: filtered({ ...state.request.model, [field.name]: field.value }, (_, value) => value !== "") });
    });
  }
}

/** @param {() => void} run */
export function startForm(run) {
  byId("source-sample").append(...samples.map((sample) => {
    const button = html("button", { type: "button" }, html("strong", {}, sample.title), html("span", { class: "hint" }, sample.about));
    return onClick(button, () => runSample(sample));
  }));
  onClick(byId("try-sample"), () => runSample(samples[1]));
  fileInput.addEventListener("change", () => runFile(fileInput.files?.[0]));
  acceptDrops();
  reportEdits();
  // A browser cannot point at a wrong field that is folded away.
  form.addEventListener("invalid", ({ target }) => target instanceof Element && target.closest("details")?.setAttribute("open", ""), true);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (settleSource()) run();
    else fileInput.click();
  });
  watch(({ request }) => [request], ({ request }) => showSource(request));
  watch(({ request }) => [request.options], ({ request }) => showOptions(request.options));
}
