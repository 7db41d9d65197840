// A panel of pictures.
import { button, h, setText, watcher } from "../runtime/dom.js";
import { fitted } from "../runtime/names.js";
import { picture } from "../runtime/save.js";
import { sizeOf } from "../runtime/tensor.js";
import { selected } from "./points.js";
import { raster } from "./raster.js";

const GAP = 4;
const CAPTION = 16;

/** @param {App} app @returns {Part<Gallery>} */
export function gallery(app) {
  const tiles = h("div", { class: "pw-tiles" });
  const area = h("div", { class: "pw-area" }, tiles);
  const { el, name } = picture(app, "pw-gallery", area);
  /** @type {Gallery} */
  let spec;
  /** @type {{el: HTMLElement, canvas: HTMLCanvasElement, text: HTMLElement, image?: ImageData}[]} */
  let shown = [];
  let [width, height] = [0, 0];
  const [newPixels, newTiles, newRoom] = [watcher(), watcher(), watcher()];

  /** @param {number} i */
  function tile(i) {
    const canvas = h("canvas", { width: spec.shape[2], height: spec.shape[1], role: "img" });
    const text = h("span", { class: "pw-ink" });
    const pick = () => {
      const id = spec.ids?.data[i];
      app.store.set({ row: id === app.store.get("row") ? null : id });
    };
    const holder = spec.ids ? button("", pick) : h("div");
    holder.append(canvas, text);
    return { el: holder, canvas, text };
  }

  return {
    el,
    update(next) {
      spec = next;
      const { values, shape, palette, ends, captions, ids } = spec;
      const size = sizeOf(shape);
      const count = values.data.length / size;
      name(spec.title);
      if (newTiles(count, ...shape, !ids)) {
        shown = Array.from({ length: count }, (_, i) => tile(i));
        tiles.replaceChildren(...shown.map((one) => one.el));
      }
      const [repaint, mask] = [newPixels(values, ...(ends ?? []), shown), selected(ids, app)];
      for (const [i, one] of shown.entries()) {
        one.el.title = captions?.[i] ?? "";
        one.canvas.ariaLabel = captions?.[i] ? `${spec.title}: ${captions[i]}` : spec.title;
        one.el.classList.toggle("pw-chosen", Boolean(mask?.[i]));
        if (ids) one.el.ariaPressed = String(ids.data[i] === app.store.get("row"));
        if (!repaint) continue;
        const pixels = values.data.subarray(i * size, (i + 1) * size);
        one.image = raster(pixels, shape, palette, ends, one.image);
        one.canvas.getContext("2d")?.putImageData(one.image, 0, 0);
      }
    },
    measure() {
      [width, height] = [area.clientWidth, area.clientHeight];
    },
    draw() {
      if (!newRoom(width, height, shown, spec.columns, spec.captions)) return;
      const [, tall, wide] = spec.shape;
      const below = spec.captions ? CAPTION : 0;
      /** How much a picture is magnified. @param {number} columns */
      const fit = (columns) => {
        const rows = Math.ceil(shown.length / columns);
        return Math.min(
          ((width + GAP) / columns - GAP) / wide,
          ((height + GAP) / rows - GAP - below) / tall,
        );
      };
      const options = spec.columns ? [spec.columns] : shown.map((_, i) => i + 1);
      const columns = options.reduce(
        (best, option) => (fit(option) > fit(best) ? option : best),
        options[0],
      );
      const size = Math.floor(fit(columns) * wide);
      tiles.style.gridTemplateColumns = `repeat(${columns}, ${size}px)`;
      const short = fitted(spec.captions ?? [], app.theme.font, size * 1.04);
      for (const [i, one] of shown.entries()) {
        setText(one.text, short[i]);
        one.el.dataset.whole = short[i] === one.el.title ? "" : one.el.title;
      }
      tiles.style.imageRendering = fit(columns) > 1.5 ? "pixelated" : "auto";
    },
  };
}
