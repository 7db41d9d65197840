// Saving a picture or a table, with no kernel.
import { button, h, setText } from "./dom.js";

/** @param {Blob} blob @param {string} title @param {string} extension */
function download(blob, title, extension) {
  const name =
    title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.slice(0, 8)
      .join("-") ?? "figure";
  const href = URL.createObjectURL(blob);
  h("a", { href, download: `${name}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

/** Saves the canvases and the texts in `el`, each where it stands. @param {App} app @param {HTMLElement} el @param {string} title */
function saveImage(app, el, title) {
  const [whole, margin, ratio] = [el.getBoundingClientRect(), 8, Math.max(2, devicePixelRatio)];
  const [width, height] = [whole.width + 2 * margin, whole.height + 2 * margin];
  const canvas = h("canvas", { width: width * ratio, height: height * ratio });
  const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  ctx.scale(ratio, ratio);
  ctx.fillStyle = app.theme.colors.paper;
  ctx.fillRect(0, 0, width, height);
  ctx.translate(margin - whole.left, margin - whole.top);
  ctx.textBaseline = "middle";
  for (const part of el.querySelectorAll("canvas, .pw-ink")) {
    const [box, style] = [part.getBoundingClientRect(), getComputedStyle(part)];
    if (!box.width) continue;
    if (part instanceof HTMLCanvasElement) {
      ctx.imageSmoothingEnabled = style.imageRendering !== "pixelated";
      ctx.drawImage(part, box.left, box.top, box.width, box.height);
    } else {
      [ctx.font, ctx.fillStyle] = [
        `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`,
        style.color,
      ];
      ctx.fillText(
        part.textContent ?? "",
        box.left,
        box.top + box.height / 2,
        whole.right - box.left,
      );
    }
  }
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
  /** @param {string} text */
  const name = (text) => {
    setText(title, text);
    title.title = text;
  };
  return { el, actions, name };
}

/** Text that no spreadsheet runs as a formula, as in `data/output.py`. @param {string} text */
export const spreadsheetSafe = (text) => (/^\s*[=+\-@]|^[\t\r]/.test(text) ? `'${text}` : text);

/** @param {string} text */
const cell = (text) => `"${spreadsheetSafe(text).replaceAll('"', '""')}"`;

/** @param {Grid} grid */
export function saveTable({ title, values, rows, columns, tags }) {
  const digits = values.data instanceof Float32Array ? 7 : 15;
  const lines = [["", ...(tags ? ["label"] : []), ...columns].map(cell)];
  for (const [i, name] of rows.entries()) {
    const row = values.data.subarray(i * columns.length, (i + 1) * columns.length);
    const numbers = Array.from(row, (v) =>
      Number.isFinite(v) ? `${Number(v.toPrecision(digits))}` : "",
    );
    lines.push([cell(name), ...(tags ? [cell(tags[i])] : []), ...numbers]);
  }
  const text = lines.map((line) => `${line.join(",")}\n`).join("");
  // Excel needs the byte-order mark to read UTF-8.
  download(new Blob(["\ufeff", text], { type: "text/csv" }), title, "csv");
}
