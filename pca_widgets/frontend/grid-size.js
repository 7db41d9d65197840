// How much room a table's names and numbers need.
import { number } from "./format.js";

/** A row's height, in pixels. */
export const ROW = 21;
const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d")
);

/** @param {Grid} grid @param {number} i @param {number} j */
export function textOf({ values, columns, format }, i, j) {
  const spec = typeof format === "string" ? format : format[j];
  return number(values.data[i * columns.length + j], spec);
}

/** The width of the widest, judged by the few longest. @param {string[]} texts */
function widest(texts) {
  const some = texts.length > 400 ? [...texts.slice(0, 200), ...texts.slice(-200)] : texts;
  const longest = some.toSorted((a, b) => b.length - a.length).slice(0, 6);
  return Math.ceil(Math.max(0, ...longest.map((text) => ruler.measureText(text).width)));
}

/** The widths of the names and of a column, and the header's height. @param {Grid} grid @param {Theme} theme */
export function measure(grid, theme) {
  const { rows, columns, tags, flips, values } = grid;
  ruler.font = theme.font.replace(/[\d.]+px/, "12px");
  // Some cells from all over, and the first row, which has one of each column.
  const step = Math.ceil(values.data.length / 120);
  const sample = columns.slice(0, 40).map((_, j) => textOf(grid, 0, j));
  for (let at = 0; at < values.data.length; at += step) {
    sample.push(textOf(grid, Math.floor(at / columns.length), at % columns.length));
  }
  const numbers = widest(sample.map((text) => text.replace(/\d/g, "0"))) + 4;
  const name = widest(columns) + (flips === "columns" ? 12 : 0);
  const wraps = name > Math.max(numbers, 64);
  const word = widest(columns.slice(0, 200).flatMap((text) => text.split(/(?<=[\s_])/)));
  const header = wraps ? Math.min(Math.max(word, name * 0.62), 76) : name;
  const names = Math.min(widest(rows) * 1.08, 116) + (flips === "rows" ? 12 : 0);
  return {
    side: Math.ceil(names + (tags ? Math.min(widest(tags), 62) + 6 : 0) + 13),
    column: Math.ceil(Math.max(numbers, header) + 9),
    top: wraps ? 33 : ROW + 1,
  };
}
