// Numbers as pixels.
import { ramp } from "./theme.js";

/** @type {WeakMap<string[], Int32Array>} */
const ramps = new WeakMap();

/**
 * One picture: a channel through the palette, or three as red, green and blue.
 * @param {Data} values @param {number[]} shape @param {string[]} palette
 * @param {Pair | null} ends the values at the palette's ends; null for even about zero
 * @param {ImageData} [spare] a picture to overwrite
 */
export function raster(values, [depth, height, width], palette, ends, spare) {
  const fits = spare?.width === width && spare.height === height;
  const image = fits ? spare : new ImageData(width, height);
  const pixels = new Int32Array(image.data.buffer);
  const size = pixels.length;
  let reach = 1e-300;
  if (!ends) for (let i = 0; i < values.length; i++) reach = Math.max(reach, Math.abs(values[i]));
  const [low, high] = ends ?? [-reach, reach];
  const gain = 255 / (high - low || 1);
  const shift = 0.5 - low * gain;
  /** @param {number} value */
  const byte = (value) => {
    const level = (value * gain + shift) | 0;
    return level < 0 ? 0 : Math.min(level, 255);
  };
  if (depth === 3) {
    for (let i = 0; i < size; i++) {
      const [r, g, b] = [byte(values[i]), byte(values[i + size]), byte(values[i + 2 * size])];
      pixels[i] = 0xff000000 | (b << 16) | (g << 8) | r;
    }
    return image;
  }
  const colors = ramps.get(palette) ?? ramp(palette);
  ramps.set(palette, colors);
  for (let i = 0; i < size; i++) pixels[i] = colors[byte(values[i])];
  return image;
}
