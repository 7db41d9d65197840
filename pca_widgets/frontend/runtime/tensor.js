// Arrays with a shape, and the few things that a scene does to them.

/** @param {Value} value @returns {value is Tensor} */
export const isTensor = (value) => Boolean(value?.plain) || ArrayBuffer.isView(value?.data);

/** The numbers in a tensor, a list or a lone number. @param {Value} value @returns {Numbers} */
export const flat = (value) => (typeof value === "number" ? [value] : (value.data ?? value));

/** The same numbers as float64. A loop that meets only one type of array is several times as quick. @param {Numbers} numbers */
export const doubles = (numbers) =>
  numbers instanceof Float64Array ? numbers : new Float64Array(numbers);

/** @param {number[]} shape */
export const sizeOf = (shape) => shape.reduce((size, length) => size * length, 1);

/** @param {Data} data @param {number} size @returns {Data} */
export const like = (data, size) => new /** @type {Value} */ (data.constructor)(size);

/**
 * Room for the result of `a` and `b`: the last one's if it fits, since fresh memory is slow. As in
 * NumPy it is float32 unless one of them is float64, so a photo's loops see only one type.
 * @param {number} size @param {Data} a @param {Data} b @param {Tensor} [spare]
 */
export function room(size, a, b, spare) {
  const single = [a, b].every((x) => x instanceof Float32Array || x instanceof Uint8Array);
  const Kind = single ? Float32Array : Float64Array;
  return spare?.data instanceof Kind && spare.data.length === size ? spare.data : new Kind(size);
}

/** The entries at these positions along an axis. @param {Tensor} table @param {Numbers} positions @param {number} axis */
export function take(table, positions, axis) {
  if (table.plain) {
    const [numbers, gain, bias] = table.plain;
    const data = Float64Array.from(positions, (at) => numbers[at] * gain + bias);
    return { data, shape: [data.length] };
  }
  const { data, shape } = table;
  const inner = sizeOf(shape.slice(axis + 1));
  const outer = sizeOf(shape.slice(0, axis));
  const out = like(data, outer * positions.length * inner);
  for (let o = 0, at = 0; o < outer; o++) {
    for (let p = 0; p < positions.length; p++) {
      const from = (o * shape[axis] + positions[p]) * inner;
      for (let i = 0; i < inner; i++) out[at++] = data[from + i];
    }
  }
  return { data: out, shape: shape.with(axis, positions.length) };
}

/** @param {Tensor} table @param {number} start @param {number} stop @param {number} axis @returns {Tensor} */
export function slice(table, start, stop, axis) {
  const count = Math.min(stop, table.shape[axis]) - start;
  if (count === table.shape[axis]) return table;
  if (axis) {
    const positions = Array.from({ length: count }, (_, i) => start + i);
    return take(table, positions, axis);
  }
  const inner = sizeOf(table.shape.slice(1));
  const data = table.data.subarray(start * inner, (start + count) * inner);
  return { data, shape: table.shape.with(0, count) };
}

/** @param {Tensor} matrix @returns {Tensor} */
export function transpose({ data, shape: [rows, columns] }) {
  const out = like(data, data.length);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) out[j * rows + i] = data[i * columns + j];
  }
  return { data: out, shape: [columns, rows] };
}

/** A vector as `[numbers, gain, bias]`, each entry being number * gain + bias. @param {Value} vector @returns {[Numbers, number, number]} */
export const affine = (vector) => vector.plain ?? [flat(vector), 1, 0];

/**
 * Arithmetic of a long vector with one number, put off until someone reads `data`. A chart never
 * does: it folds the two numbers into its scale, so a million points are not copied.
 * @param {string} op @param {Tensor} vector @param {number} by @returns {Tensor}
 */
function deferred(op, vector, by) {
  const [numbers, oldGain, oldBias] = affine(vector);
  const factor = { mul: by, div: 1 / by }[op] ?? 1;
  const [gain, bias] = [oldGain * factor, oldBias * factor + ({ add: by, sub: -by }[op] ?? 0)];
  /** @type {Float64Array | undefined} */
  let made;
  return {
    shape: vector.shape,
    plain: [numbers, gain, bias],
    get data() {
      if (made) return made;
      made = new Float64Array(numbers.length);
      for (let i = 0; i < made.length; i++) made[i] = numbers[i] * gain + bias;
      return made;
    },
  };
}

/**
 * Elementwise arithmetic, where the smaller operand repeats along the larger.
 * Each loop is written out: a callback would cost ten times as much on a million numbers.
 * @param {string} op @param {Value} left @param {Value} right @param {Tensor} [spare] a result to overwrite
 * @returns {Tensor | number}
 */
export function arithmetic(op, left, right, spare) {
  // A check box counts as 0 or 1, as in Python.
  if (typeof left === "boolean") left = Number(left);
  if (typeof right === "boolean") right = Number(right);
  if (typeof left === "number" && typeof right === "number") {
    if (op === "mul" || op === "div") return op === "mul" ? left * right : left / right;
    return op === "add" ? left + right : left - right;
  }
  const neutral = op === "mul" || op === "div" ? 1 : 0;
  if (right === neutral && isTensor(left)) return left;
  const long = left.shape?.length === 1 && left.shape[0] > 5000;
  if (long && typeof right === "number") return deferred(op, left, right);
  const [a, b] = [left, right].map((x) => (isTensor(x) ? x.data : Float64Array.from(flat(x))));
  const size = a.length && b.length ? Math.max(a.length, b.length) : 0;
  const out = room(size, a, b, spare);
  if (a.length === size) out.set(a);
  else for (let i = 0; i < size; i++) out[i] = a[i % a.length];
  // One number repeats along rows of its own length, which would make the inner loop too short.
  const row = b.length === 1 && size > 1 ? new Float64Array(Math.min(size, 512)).fill(b[0]) : b;
  for (let at = 0; at < size; at += row.length) {
    const n = Math.min(row.length, size - at);
    if (op === "add") for (let j = 0; j < n; j++) out[at + j] += row[j];
    if (op === "sub") for (let j = 0; j < n; j++) out[at + j] -= row[j];
    if (op === "mul") for (let j = 0; j < n; j++) out[at + j] *= row[j];
    if (op === "div") for (let j = 0; j < n; j++) out[at + j] /= row[j];
  }
  const [p, q] = [left, right].map((x) => x.shape ?? (Array.isArray(x) ? [x.length] : []));
  const shape = p.length >= q.length ? p : q;
  return shape.length ? { data: out, shape } : out[0];
}

/** 1 where an id is chosen. Both are ascending. @param {Numbers} ids @param {Numbers} chosen */
export function among(ids, chosen) {
  const mask = new Uint8Array(ids.length);
  if (ids[ids.length - 1] === ids.length - 1) {
    // No row is missing, so each id is its own place.
    for (let c = 0; c < chosen.length; c++) mask[chosen[c]] = 1;
    return mask;
  }
  for (let i = 0, c = 0; i < ids.length && c < chosen.length; ) {
    if (ids[i] === chosen[c]) mask[i++] = 1;
    else if (ids[i] < chosen[c]) i++;
    else c++;
  }
  return mask;
}
