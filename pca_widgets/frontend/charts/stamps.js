// Thousands of small shapes in a few milliseconds: each is drawn once, and then copied by hand.
// A canvas without a graphics card takes several times as long to copy them itself.
import { sheet } from "./sheet.js";

/** @typedef {{half: number, across: Int8Array, down: Int8Array, cover: Uint8Array}} Stamp the pixels that a shape covers, from its middle */

/** @type {Map<string, Stamp>} */
const stamps = new Map();

/** The stamp of what `draw` draws within `reach` of (0, 0). @param {string} name @param {number} reach @param {number} ratio @param {(ctx: Canvas2D) => void} draw */
export function stamp(name, reach, ratio, draw) {
  const known = stamps.get(`${name} ${ratio}`);
  if (known) return known;
  const half = Math.ceil(reach * ratio);
  const ctx = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(2 * half, 2 * half).getContext("2d", { willReadFrequently: true })
  );
  ctx.setTransform(ratio, 0, 0, ratio, half, half);
  draw(ctx);
  const alphas = ctx.getImageData(0, 0, 2 * half, 2 * half).data.filter((_, i) => i % 4 === 3);
  const inked = [...alphas.keys()].filter((i) => alphas[i] > 4);
  const made = {
    half,
    across: Int8Array.from(inked, (i) => (i % (2 * half)) - half),
    down: Int8Array.from(inked, (i) => Math.floor(i / (2 * half)) - half),
    cover: Uint8Array.from(inked, (i) => alphas[i]),
  };
  stamps.set(`${name} ${ratio}`, made);
  return made;
}

/** 65,536 over each alpha, since a division for every pixel would be slow. */
const INVERSE = Int32Array.from({ length: 257 }, (_, alpha) => Math.ceil(65536 / (alpha || 1)));

/**
 * Lays a stamp over the pixels around `middle`.
 * @param {Int32Array} pixels @param {number} width @param {number} middle @param {Stamp} shape
 * @param {number} color as a pixel, with its opacity
 */
function press(pixels, width, middle, { across, down, cover }, color) {
  const redBlue = color & 0xff00ff;
  const green = (color >> 8) & 255;
  const gain = (color >>> 24) + 2;
  for (let i = 0; i < cover.length; i++) {
    const at = (middle + Math.imul(down[i], width) + across[i]) | 0;
    const below = pixels[at];
    const own = Math.imul(cover[i], gain) >> 8;
    const alpha = own + (Math.imul(below >>> 24, 256 - own) >> 8);
    // The new colour's share of the mix, out of 256. Red and blue are mixed in one step.
    const share = Math.imul(own, INVERSE[alpha]) >> 8;
    const outer = (Math.imul(redBlue, share) + Math.imul(below & 0xff00ff, 256 - share)) >> 8;
    const inner = Math.imul(green, share) + Math.imul((below >> 8) & 255, 256 - share);
    pixels[at] = (alpha << 24) | (outer & 0xff00ff) | (inner & 0xff00);
  }
}

const stamped = sheet();
/** How far past a chart's frame a stamp may reach, in pixels. */
const MARGIN = 20;

/**
 * Lays over a chart's frame whatever `each` puts there, which depends only on `inputs`.
 * @param {CanvasRenderingContext2D} ctx @param {Frame} frame @param {unknown[]} inputs
 * @param {(put: (shape: Stamp, color: number, x: number, y: number) => void, ratio: number) => void} each
 */
export function drawStamps(ctx, frame, inputs, each) {
  const ratio = ctx.getTransform().a;
  const [left, top] = [frame.left, frame.top].map((edge) => Math.floor((edge - MARGIN) * ratio));
  const [width, height] = [frame.width, frame.height].map((side) =>
    Math.ceil((side + 2 * MARGIN) * ratio),
  );
  const layer = stamped(width, height, [ratio, left, top, ...inputs], (pixels) =>
    each((shape, color, x, y) => {
      const px = Math.round(x * ratio) - left;
      const py = Math.round(y * ratio) - top;
      const { half } = shape;
      if (px >= half && px < width - half && py >= half && py < height - half)
        press(pixels, width, py * width + px, shape, color);
    }, ratio),
  );
  [ctx.globalAlpha, ctx.imageSmoothingEnabled] = [1, false];
  ctx.drawImage(layer, left / ratio, top / ratio, width / ratio, height / ratio);
}
