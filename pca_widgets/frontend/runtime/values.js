// Evaluates the expressions of `scene/expressions.py`.
import { number } from "./format.js";
import { MOTION, mix } from "./motion.js";
import { multiplier } from "./product.js";
import {
  affine,
  among,
  arithmetic,
  doubles,
  flat,
  isTensor,
  slice,
  take,
  transpose,
} from "./tensor.js";

/** The controls ask for a part of the data that this scene does not carry. */
export class NotSent extends Error {}

/** What `work` gives; null if it needs data that was not sent. @template T @param {() => T} work */
export function ifSent(work) {
  try {
    return work();
  } catch (error) {
    if (error instanceof NotSent) return null;
    throw error;
  }
}

const PANELS = ["Chart", "Multiples", "Grid", "Gallery"];
const ARITHMETIC = ["add", "sub", "mul", "div"];

/** @param {Value} table @param {Value} index @param {number} axis */
function pick(table, index, axis) {
  if (typeof index === "object") {
    if (isTensor(table)) return take(table, flat(index), axis);
    return Array.from(flat(index), (position) => table[position]);
  }
  const at = Number(index);
  if (!isTensor(table)) return table[at] ?? null;
  if (at < 0 || at >= table.shape[axis]) return null;
  if (table.shape.length === 1) return take(table, [at], 0).data[0];
  return { data: slice(table, at, at + 1, axis).data, shape: table.shape.toSpliced(axis, 1) };
}

/** The least and the greatest of all the numbers. @param {Value[]} values */
function span(...values) {
  const ends = values.flatMap((value) => {
    const [given, gain, bias] = affine(value);
    const numbers = doubles(given);
    let [low, high] = [Infinity, -Infinity];
    for (let i = 0; i < numbers.length; i++) {
      if (numbers[i] < low) low = numbers[i];
      if (numbers[i] > high) high = numbers[i];
    }
    return low <= high ? [low * gain + bias, high * gain + bias] : [];
  });
  return [Math.min(...ends), Math.max(...ends)];
}

/** @type {Record<string, (...args: Value[]) => Value>} */
const OPERATIONS = {
  ...MOTION,
  pick,
  transpose,
  le: (a, b) => a <= b,
  eq: (a, b) => a === b,
  within(count, most) {
    if (count > most) throw new NotSent();
    return count;
  },
  count(count) {
    const data = new Int32Array(count);
    for (let i = 0; i < count; i++) data[i] = i;
    return { data, shape: [count] };
  },
  constant: (array) => array,
  given: (value) => flat(value).length > 0,
  span,
  largest(values, count) {
    const all = flat(values);
    const order = Int32Array.from(all, (_, i) => i).sort((a, b) => all[b] - all[a] || a - b);
    const data = order.slice(0, count);
    return { data, shape: [data.length] };
  },
  head: (table, count, axis) =>
    isTensor(table) ? slice(table, 0, count, axis) : table.slice(0, count),
  stack: (...rows) => ({
    data: Float64Array.from(rows.flatMap((row) => Array.from(flat(row)))),
    shape: typeof rows[0] === "number" ? [rows.length] : [rows.length, flat(rows[0]).length],
  }),
  among: (ids, chosen) => ({ data: among(ids.data, flat(chosen)), shape: ids.shape }),
  join: (...parts) => parts.join(""),
  written: number,
};

/**
 * @typedef {object} Memo What is known of a node.
 * @property {Value[]} parts its arguments or fields
 * @property {number} pass the call of `resolve` in which it last had `value`
 * @property {Value} value
 * @property {Value[] | null} inputs what its parts were when they gave `result`
 * @property {Value} result
 */

/**
 * Makes a `resolve` that remembers: a node whose inputs did not change gives the very same
 * object again, which is how a panel knows that it need not be drawn.
 * @param {(name: string) => Value} control @param {AbortSignal} signal
 * @param {App["moving"]} moving
 * @returns {App["resolve"]}
 */
export function resolver(control, signal, moving = {}) {
  /** @type {WeakMap<object, Memo>} */
  const memory = new WeakMap();
  /** @type {WeakMap<object, ReturnType<typeof multiplier>>} */
  const products = new WeakMap();

  /** @param {Value} node @param {Value[]} args @param {Memo} last */
  function apply(node, args, last) {
    if (args.includes(null)) return null;
    const own = last.inputs && !last.inputs.includes(last.result) && !last.result?.plain;
    const spare = own ? last.result : undefined;
    if (ARITHMETIC.includes(node.op)) return arithmetic(node.op, args[0], args[1], spare);
    if (node.op === "mix") return mix(args[0], args.slice(1), spare);
    if (node.op !== "product") return OPERATIONS[node.op](...args);
    const multiply = products.get(node) ?? multiplier(signal);
    products.set(node, multiply);
    return multiply(args[0], args[1], args[2], args[3]);
  }

  let passes = 0;
  return (root, extra = {}) => {
    const pass = ++passes;

    /** @param {Value} node @returns {Value} */
    function resolve(node) {
      if (node === null || typeof node !== "object") return node;
      let memo = memory.get(node);
      if (!memo) {
        if (isTensor(node)) return node;
        const parts = Object.values(node.op ? node.args : node);
        memo = { parts, pass: 0, value: null, inputs: null, result: null };
        memory.set(node, memo);
      }
      if (memo.pass === pass) return memo.value;
      try {
        memo.value = evaluate(node, memo);
      } catch (error) {
        if (!(error instanceof NotSent && PANELS.includes(node.kind))) throw error;
        memo.value = { kind: "Absent" };
      }
      memo.pass = pass;
      return memo.value;
    }

    /** @param {Value} node @param {Memo} last */
    function evaluate(node, last) {
      const { op, args } = node;
      if (op === "control") return extra[args[0]] ?? control(args[0]);
      if (op === "moving") return moving[args[0]] ?? resolve(args[1]);
      if (op === "later") return args[0];
      if (op === "unsaved") return control(args[0]) ?? resolve(args[1]);
      if (op === "choose") {
        // The default, if there is one, stands after the last key's value.
        const place = args[0].indexOf(resolve(args[2]));
        if (place < 0 && args[1].length === args[0].length) throw new NotSent();
        return resolve(args[1].at(place));
      }
      if (op === "pick" && Array.isArray(args[0])) {
        const index = resolve(args[1]);
        if (index === null) return null;
        if (typeof index !== "object") return resolve(pick(args[0], index, 0));
      }
      const inputs = last.parts.map(resolve);
      if (last.inputs?.every((input, i) => Object.is(input, inputs[i]))) return last.result;
      let result = inputs;
      if (op) result = apply(node, inputs, last);
      else if (!Array.isArray(node)) {
        result = /** @type {Value} */ (
          Object.fromEntries(Object.keys(node).map((key, i) => [key, inputs[i]]))
        );
      }
      last.inputs = inputs;
      last.result = result;
      return result;
    }

    return resolve(root);
  };
}
