// Which rows a drawn loop holds.

import { flat } from "../runtime/tensor.js";
import { located, visible } from "./points.js";

/** @param {Pair[]} loop */
export function outline(loop) {
  const path = new Path2D();
  for (const [x, y] of loop) path.lineTo(x, y);
  path.closePath();
  return path;
}

/**
 * The ids of the visible points inside the loop. It is filled on a canvas, so that each of a
 * million points costs one look-up however long the loop is.
 * @param {App} app @param {Frame} frame @param {Points} mark @param {Pair[]} loop
 */
export function enclosed(app, frame, mark, loop) {
  const [width, height] = [frame.left + frame.width, frame.top + frame.height].map(Math.ceil);
  const ctx = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })
  );
  ctx.fill(outline(loop));
  const filled = ctx.getImageData(0, 0, width, height).data;
  const [ids, { x, y, kx, bx, ky, by }] = [flat(mark.ids), located(frame, mark)];
  const [codes, shown] = [mark.coloring?.codes.data, visible(mark.coloring, app)];
  const { left, top } = frame;
  const inside = new Int32Array(x.length);
  let count = 0;
  for (let i = 0; i < x.length; i++) {
    const px = kx * x[i] + bx;
    const py = ky * y[i] + by;
    if (!(px >= left && px < width && py >= top && py < height)) continue;
    // Always write, and count only if inside: the processor could not predict an `if` here.
    inside[count] = ids[i];
    count += (filled[4 * ((py | 0) * width + (px | 0)) + 3] >> 7) & shown[codes ? codes[i] : 0];
  }
  return inside.subarray(0, count);
}
