// A clear sheet of pixels that are set by hand, and then laid on a chart.
import { watcher } from "../runtime/dom.js";

/**
 * Makes the function that gives a sheet of a size, as `paint` fills it. The last one is kept while
 * `inputs` are the same: a slider often changes a chart and leaves its points alone.
 */
export function sheet() {
  const [layer, changed] = [new OffscreenCanvas(1, 1), watcher()];
  let image = new ImageData(1, 1);
  /** @param {number} width @param {number} height @param {unknown[]} inputs @param {(pixels: Int32Array) => void} paint */
  return (width, height, inputs, paint) => {
    if (!changed(width, height, ...inputs)) return layer;
    if (image.width !== width || image.height !== height) {
      image = new ImageData(width, height);
      [layer.width, layer.height] = [width, height];
    }
    paint(new Int32Array(image.data.buffer).fill(0));
    layer.getContext("2d")?.putImageData(image, 0, 0);
    return layer;
  };
}
