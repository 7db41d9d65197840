// Numbers as pixels.
import { ramp } from "../runtime/theme.js";

/** @type {WeakMap<string[], Int32Array>} */
const ramps = new WeakMap();

/** A whole number clamped to 0..255. A branch here would triple the time. @param {number} level */
const byte = (level) => ((level & ~(level >> 31)) | ((255 - level) >> 31)) & 255;

/** @param {Uint8ClampedArray} bytes @param {Data} values @param {number} gain @param {number} shift */
function fromChannels(bytes, values, gain, shift) {
  const size = bytes.length >> 2;
  for (let i = 0, at = 0; i < size; i++, at += 4) {
    bytes[at] = values[i] * gain + shift;
    bytes[at + 1] = values[i + size] * gain + shift;
    bytes[at + 2] = values[i + 2 * size] * gain + shift;
    bytes[at + 3] = 255;
  }
}

/** @param {Int32Array} pixels @param {Data} values @param {number} gain @param {number} shift @param {Int32Array} colors */
function fromPalette(pixels, values, gain, shift, colors) {
  for (let i = 0; i < pixels.length; i++) pixels[i] = colors[byte((values[i] * gain + shift) | 0)];
}

/**
 * One picture: a channel through the palette, or three as red, green and blue.
 * @param {Data} given @param {number[]} shape @param {string[]} palette
 * @param {Pair | null} ends the values at the palette's ends; null for even about zero
 * @param {ImageData} [spare] a picture to overwrite
 */
export function raster(given, [depth, height, width], palette, ends, spare) {
  // The loops are three times as quick if they meet one type of array.
  const values = given instanceof Uint8Array ? new Float32Array(given) : given;
  const fits = spare?.width === width && spare.height === height;
  const image = fits ? spare : new ImageData(width, height);
  let reach = 1e-300;
  if (!ends) for (let i = 0; i < values.length; i++) reach = Math.max(reach, Math.abs(values[i]));
  const [low, high] = ends ?? [-reach, reach];
  const gain = 255 / (high - low || 1);
  const shift = -(low === high ? low - 0.5 : low) * gain;
  if (depth === 3) fromChannels(image.data, values, gain, shift);
  else {
    const colors = ramps.get(palette) ?? ramp(palette);
    ramps.set(palette, colors);
    fromPalette(new Int32Array(image.data.buffer), values, gain, shift + 0.5, colors);
  }
  return image;
}
