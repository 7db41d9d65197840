// Writes out the arithmetic of one number.
import { h } from "../runtime/dom.js";
import { held, lastPlace, thousands } from "../runtime/format.js";
import { flat } from "../runtime/tensor.js";

/** The most terms or entries that are written out. */
const MOST = 5;

/** @param {number} value @param {Written} style */
function written(value, { format, digits, reach, operand }) {
  const text = held(value, format, lastPlace(digits, reach ?? value));
  return operand && text.startsWith("−") ? `(${text})` : text;
}

/** @param {Extract<Token, {kind: "Sum"}>} token */
function sum({ factors, count, format, digits }) {
  const vectors = factors.map(flat);
  const places = Array.from(
    { length: Math.min(count, ...vectors.map((v) => v.length)) },
    (_, i) => i,
  );
  // Of a long sum, terms that are zero would tell nothing.
  const telling = places.filter((i) => vectors.every((v) => Math.abs(v[i]) > 1e-12));
  const shown = count <= MOST ? places : (telling.length ? telling : places).slice(0, MOST - 2);
  const terms = shown.map((i) =>
    vectors.map((v) => written(v[i], { format, digits, operand: true })).join(" × "),
  );
  const rest = count - shown.length;
  return [...terms, ...(rest ? [`… ${thousands(rest)} more terms`] : [])].join(" + ");
}

/** @param {Token} token */
function write(token) {
  if (typeof token === "string") return token;
  if (token.kind === "Sum") return sum(token);
  if (typeof token.value === "number") return written(token.value, token);
  const entries = Array.from(flat(token.value));
  const shown = entries.slice(0, MOST).map((value) => written(value, token));
  return `(${shown.join(", ")}${entries.length > MOST ? ", …" : ""})`;
}

/** @param {Trace} trace */
export const traceLines = ({ lines }) =>
  lines.map((line) => h("div", {}, line.map(write).join("")));
