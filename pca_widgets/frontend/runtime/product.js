// The first k terms of a matrix product, fast enough for a slider over a photograph.
import { whenIdle } from "./dom.js";
import { room, sizeOf } from "./tensor.js";

/** Above this many multiplications, a product is updated instead of computed anew. */
const HEAVY = 2e7;
/** The most partial sums that are kept, and the fewest terms between two of them. */
const CHECKPOINTS = 18;
const LEAST_GAP = 16;

/**
 * Adds `sign` times the terms from `start` to `stop` to `out`.
 * @param {Float32Array | Float64Array} out @param {Tensor} left @param {Tensor} right
 * @param {number} start @param {number} stop @param {number} sign
 */
function accumulate(out, left, right, start, stop, sign) {
  const [a, b] = [left.data, right.data];
  const [depth, width] = right.shape.slice(-2);
  const terms = left.shape[left.shape.length - 1];
  const height = left.shape.at(-2) ?? 1;
  for (let row = 0; row < out.length / width; row++) {
    const [from, to] = [row * terms, row * width];
    const base = Math.floor(row / height) * depth * width;
    let t = start;
    // Four terms to a pass, since loading and storing `out` costs more than multiplying.
    for (; t + 4 <= stop; t += 4) {
      const a0 = sign * a[from + t];
      const a1 = sign * a[from + t + 1];
      const a2 = sign * a[from + t + 2];
      const a3 = sign * a[from + t + 3];
      for (let j = to, at = base + t * width; j < to + width; j++, at++) {
        out[j] += a0 * b[at] + a1 * b[at + width] + a2 * b[at + 2 * width] + a3 * b[at + 3 * width];
      }
    }
    for (; t < stop; t++) {
      const a0 = sign * a[from + t];
      const line = out.subarray(to, to + width);
      const term = b.subarray(base + t * width);
      for (let j = 0; j < line.length; j++) line[j] += a0 * term[j];
    }
  }
}

/**
 * Makes the function for one product in a scene. It walks to each k from the nearest sum that it
 * knows, and fills in evenly spaced sums while the page is idle, so that no jump is long.
 * @param {AbortSignal} signal
 */
export function multiplier(signal) {
  /** @type {{left: Tensor, right: Tensor, sum: Float32Array, k: number, saved: Map<number, Float32Array>} | undefined} */
  let known;
  /** @type {Tensor | undefined} */
  let last;

  /** @param {NonNullable<typeof known>} own @param {number} terms */
  function saveAhead(own, terms) {
    const gap = Math.max(LEAST_GAP, Math.ceil(terms / CHECKPOINTS / 4) * 4);
    const sum = new Float32Array(own.sum.length);
    let k = 0;
    const step = () => {
      if (signal.aborted || known !== own || k + 4 > terms) return;
      accumulate(sum, own.left, own.right, k, k + 4, 1);
      k += 4;
      if (k % gap === 0) own.saved.set(k, sum.slice());
      whenIdle(step);
    };
    whenIdle(step);
  }

  /** @param {Tensor} left @param {Tensor} right @param {number} asked @param {number} start @returns {Tensor} */
  return (left, right, asked, start) => {
    const shape = [...left.shape.slice(0, -1), ...right.shape.slice(-1)];
    const size = sizeOf(shape);
    const terms = Math.min(left.shape[left.shape.length - 1], right.shape[right.shape.length - 2]);
    const stop = Math.min(asked, terms);
    if (start !== 0 || size * terms < HEAVY) {
      const data = room(size, left.data, right.data, last).fill(0);
      accumulate(data, left, right, start, stop, 1);
      last = { data, shape };
      return last;
    }
    if (known?.left !== left || known.right !== right) {
      const sum = new Float32Array(size);
      known = { left, right, sum, k: 0, saved: new Map([[0, sum.slice()]]) };
      saveAhead(known, terms);
    }
    for (const [k, sum] of known.saved) {
      if (Math.abs(k - stop) < Math.abs(known.k - stop)) {
        known.sum.set(sum);
        known.k = k;
      }
    }
    if (stop > known.k) accumulate(known.sum, left, right, known.k, stop, 1);
    else accumulate(known.sum, left, right, stop, known.k, -1);
    known.k = stop;
    return { data: known.sum, shape };
  };
}
