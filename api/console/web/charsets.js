// Shows how a file's names would read in each common encoding. Only a person can tell which is right.
import { nextTask } from "./dom.js";

const charsets = [
  ["windows-1252", "Western European"],
  ["macintosh", "Mac Roman"],
  ["windows-1250", "Central European"],
  ["iso-8859-2", "Central European, ISO"],
  ["windows-1251", "Cyrillic"],
  ["windows-1253", "Greek"],
  ["windows-1254", "Turkish"],
  ["windows-1255", "Hebrew"],
  ["windows-1256", "Arabic"],
  ["windows-1257", "Baltic"],
  ["shift_jis", "Japanese"],
  ["gb18030", "Simplified Chinese"],
  ["big5", "Traditional Chinese"],
  ["euc-kr", "Korean"],
];
const sampledLines = 200;
const previewedNames = 5;
const newline = 0x0a;

/** @param {File} file */
async function unpacked(file) {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const gzipped = first === 0x1f && second === 0x8b;
  return gzipped ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file.stream();
}

/**
 * The lines from the first that is not ASCII, as far as they came in the same chunk of the file.
 * @param {File} file
 */
async function linesInDoubt(file) {
  const reader = (await unpacked(file)).getReader();
  for (;;) {
    const { done, value: chunk } = await reader.read();
    if (done) return new Uint8Array();
    const first = chunk.findIndex((byte) => byte > 0x7f);
    // Reading from memory never gives the page a turn by itself.
    await nextTask();
    if (first < 0) continue;
    await reader.cancel();
    return chunk.subarray(chunk.lastIndexOf(newline, first) + 1).slice(0, 1 << 16);
  }
}

/**
 * The encodings in which the file is valid text, each with some of the names that it gives.
 * @param {File} file
 */
export async function previewCharsets(file) {
  const bytes = await linesInDoubt(file);
  return charsets.flatMap(([charset, region]) => {
    // As a stream, a character that the chunk's end cuts in two is no fault.
    const text = new TextDecoder(charset).decode(bytes, { stream: true });
    const invalid = /[\0\u0080-\u009f\ufffd]/.test(text);
    const fields = text.split("\n", sampledLines).flatMap((line) => line.split(/[\t\r,;"<>]/));
    const names = [...new Set(fields.filter((field) => /[^\0-\x7f]/.test(field)))].slice(0, previewedNames);
    return invalid || names.length === 0 ? [] : [{ charset, region, names: names.map((name) => name.trim().slice(0, 40)) }];
  });
}
