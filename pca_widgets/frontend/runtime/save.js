// Saving a picture or a table, with no kernel.

import { placeOf } from "../tables/grid-size.js";
import { button, h, setText } from "./dom.js";
import { toPlace } from "./format.js";
import { shorten, wholeOnFocus } from "./names.js";

/** @param {Blob} blob @param {string} title @param {string} extension */
export function download(blob, title, extension) {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["figure"];
  // A file's name may have 255 bytes, and a letter up to three.
  const name = words.join("-").replace(/^(.{1,80})(-.*)?$|^(.{80}).*/u, "$1$3");
  const href = URL.createObjectURL(blob);
  h("a", { href, download: `${name}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

/** Saves the canvases and the texts in `el`, each where it stands. @param {App} app @param {HTMLElement} el @param {string} title */
function saveImage(app, el, title) {
  const [margin, ratio] = [8, Math.max(2, Math.ceil(devicePixelRatio))];
  /** @param {boolean} saving */
  const dress = (saving) => {
    el.classList.toggle("pw-saving", saving);
    const detail = saving ? ratio : devicePixelRatio;
    for (const one of el.querySelectorAll("canvas"))
      one.dispatchEvent(new CustomEvent("repaint", { detail }));
  };
  dress(true);
  const whole = el.getBoundingClientRect();
  const [width, height] = [whole.width + 2 * margin, whole.height + 2 * margin];
  const canvas = h("canvas", { width: width * ratio, height: height * ratio });
  const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  ctx.scale(ratio, ratio);
  ctx.fillStyle = app.theme.colors.paper;
  ctx.fillRect(0, 0, width, height);
  ctx.translate(margin, margin);
  ctx.textBaseline = "middle";
  for (const part of el.querySelectorAll("canvas, .pw-ink")) {
    const [box, style] = [part.getBoundingClientRect(), getComputedStyle(part)];
    if (!box.width) continue;
    ctx.globalAlpha = Number(style.opacity);
    if (part instanceof HTMLCanvasElement) {
      ctx.imageSmoothingEnabled = style.imageRendering !== "pixelated";
      // On whole pixels, or the copy would be blurred.
      const [x, y] = [box.left - whole.left, box.top - whole.top].map(Math.round);
      ctx.drawImage(part, x, y, Math.round(box.width), Math.round(box.height));
    } else {
      ctx.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
      ctx.fillStyle = style.color;
      const text = shorten(ctx, part.textContent ?? "", box.width + 2);
      const indent =
        style.textAlign === "center" ? (box.width - ctx.measureText(text).width) / 2 : 0;
      ctx.fillText(text, box.left - whole.left + indent, box.top - whole.top + box.height / 2);
    }
  }
  dress(false);
  canvas.toBlob((blob) => blob && download(blob, title, "png"));
}

/**
 * A figure with a title and a button that saves it. More buttons may be put in `actions`.
 * @param {App} app @param {string} className @param {HTMLElement[]} content
 */
export function picture(app, className, ...content) {
  const title = h("span", { class: "pw-title pw-ink" });
  const save = button("PNG", () => saveImage(app, el, title.title), "Save this picture as PNG");
  const actions = h("span", { class: "pw-actions" }, save);
  const el = h("figure", { class: className }, h("figcaption", {}, title, actions), ...content);
  wholeOnFocus(el);
  /** @param {string} text */
  const name = (text) => {
    setText(title, text);
    title.title = text;
  };
  return { el, actions, name };
}

const NEGATIVE = /^-\d+(\.\d+)?(e[+-]?\d+)?$/;

/** Text that no spreadsheet runs as a formula, as in `data/output.py`. @param {string} text */
export const spreadsheetSafe = (text) =>
  /^\s*[=+\-@]|^[\t\r]/.test(text) && !NEGATIVE.test(text) ? `'${text}` : text;

/** Text in quotes only if it needs them, so that a number is read as one. @param {string} text */
const cell = (text) =>
  /^-?[\d.]+$/.test(text)
    ? spreadsheetSafe(text)
    : `"${spreadsheetSafe(text).replaceAll('"', '""')}"`;

/** @param {Grid} grid */
export function saveTable(grid) {
  const { title, values, rows, columns, label } = grid;
  const [heading, tags] = label ?? ["label", grid.tags];
  const lines = [["", ...(tags ? [heading] : []), ...columns].map(cell)];
  for (const [i, name] of rows.entries()) {
    const row = values.data.subarray(i * columns.length, (i + 1) * columns.length);
    const numbers = Array.from(row, (v, j) =>
      Number.isFinite(v) ? toPlace(v, placeOf(grid, j)) : "",
    );
    lines.push([cell(name), ...(tags ? [cell(tags[i])] : []), ...numbers]);
  }
  const text = lines.map((line) => `${line.join(",")}\n`).join("");
  // Excel needs the byte-order mark to read UTF-8.
  download(new Blob(["\ufeff", text], { type: "text/csv" }), title, "csv");
}
