// The operations of `scene/motion.py`.
import { affine, arithmetic, doubles, flat, isTensor } from "./tensor.js";

/** How far `time` is from `start` to `stop`, eased. @param {number} time @param {number} start @param {number} stop */
export function ramp(time, start, stop) {
  const part = Math.max(0, Math.min(1, (time - start) / (stop - start)));
  return part * part * (3 - 2 * part);
}

/** @type {WeakMap<object, Float64Array>} */
const widened = new WeakMap();

/** A vector as float64, which is kept for the next frame. @param {Value} vector */
function termOf(vector) {
  const numbers = flat(vector);
  if (numbers instanceof Float64Array || numbers.length < 100) return doubles(numbers);
  if (!widened.has(vector)) widened.set(vector, doubles(numbers));
  return /** @type {Float64Array} */ (widened.get(vector));
}

/** @param {Vector} weights @param {Value[]} vectors @param {Tensor} [spare] a result to overwrite @returns {Tensor | number} */
export function mix(weights, vectors, spare) {
  const all = flat(weights);
  if (typeof vectors[0] === "number") return dot(all, vectors);
  const used = [...vectors.keys()].filter((i) => all[i] !== 0);
  // At rest a view is one column as it stands, so a million points are not copied.
  if (used.length === 1 && isTensor(vectors[used[0]])) {
    return arithmetic("mul", vectors[used[0]], all[used[0]]);
  }
  const size = affine(vectors[0])[0].length;
  const fits = spare?.data instanceof Float64Array && spare.data.length === size;
  const data = fits ? doubles(spare.data).fill(0) : new Float64Array(size);
  const terms = used.map((i) => ({ numbers: termOf(vectors[i]), weight: all[i] }));
  for (let i = 0; i < terms.length; i += 3) addTo(data, terms[i], terms[i + 1], terms[i + 2]);
  return { data, shape: [data.length] };
}

/** @typedef {{numbers: Float64Array, weight: number}} Term */

/** Up to three terms to a pass, since loading and storing the sums costs more than multiplying. @param {Float64Array} sums @param {Term} first @param {Term} second @param {Term} third */
function addTo(sums, first, second = { ...first, weight: 0 }, third = { ...first, weight: 0 }) {
  const { numbers: a, weight: u } = first;
  const { numbers: b, weight: v } = second;
  const { numbers: c, weight: w } = third;
  for (let i = 0; i < sums.length; i++) sums[i] += a[i] * u + b[i] * v + c[i] * w;
}

/** @param {Value} left @param {Value} right */
function dot(left, right) {
  const [a, b] = [flat(left), flat(right)];
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/** @type {Record<string, (...args: Value[]) => Value>} */
export const MOTION = {
  ramp,
  dot,
  blend: (first, last, part) => mix([1 - part, part], [first, last]),
  math: (name, ...numbers) => /** @type {Value} */ (Math)[name](...numbers),
  chain(...vectors) {
    const data = Float64Array.from(vectors.flatMap((vector) => [...flat(vector)]));
    return { data, shape: [data.length] };
  },
};
