// Writes out the arithmetic of one number.
import { h } from "./dom.js";
import { number, thousands } from "./format.js";
import { flat } from "./tensor.js";

/** The most terms or entries that are written out. */
const MOST = 5;

/** @param {number} value @param {string} format */
const factor = (value, format) =>
  value < 0 ? `(${number(value, format)})` : number(value, format);

/** @param {Vector[]} factors @param {number} count @param {string} format */
function sum(factors, count, format) {
  const vectors = factors.map(flat);
  const places = Array.from(
    { length: Math.min(count, ...vectors.map((v) => v.length)) },
    (_, i) => i,
  );
  // Of a long sum, terms that are zero would tell nothing.
  const telling = places.filter((i) => vectors.every((v) => Math.abs(v[i]) > 1e-12));
  const shown = count <= MOST ? places : (telling.length ? telling : places).slice(0, MOST - 2);
  const terms = shown.map((i) => vectors.map((v) => factor(v[i], format)).join(" × "));
  const rest = count - shown.length;
  return [...terms, ...(rest ? [`… ${thousands(rest)} more terms`] : [])].join(" + ");
}

/** @param {Token} token */
function write(token) {
  if (typeof token === "string") return token;
  if (token.kind === "Sum") return sum(token.factors, token.count, token.format);
  if (typeof token.value === "number") {
    const text = number(token.value, token.format);
    return token.operand && text.startsWith("−") ? `(${text})` : text;
  }
  const entries = Array.from(flat(token.value));
  const shown = entries.slice(0, MOST).map((value) => number(value, token.format));
  return `(${shown.join(", ")}${entries.length > MOST ? ", …" : ""})`;
}

/** @param {Trace} trace */
export const traceLines = ({ lines }) =>
  lines.map((line) => h("div", {}, line.map(write).join("")));
