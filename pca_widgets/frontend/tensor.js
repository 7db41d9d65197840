// Arrays with a shape, and the few things that a scene does to them.

/** @param {Value} value @returns {value is Tensor} */
export const isTensor = (value) => ArrayBuffer.isView(value?.data);

/** The numbers in a tensor, a list or a lone number. @param {Value} value @returns {Numbers} */
export const flat = (value) => (typeof value === "number" ? [value] : (value.data ?? value));

/** @param {number[]} shape */
export const sizeOf = (shape) => shape.reduce((size, length) => size * length, 1);

/** @param {Data} data @param {number} size @returns {Data} */
export const like = (data, size) => new /** @type {Value} */ (data.constructor)(size);

/** The entries at these positions along an axis. @param {Tensor} table @param {Numbers} positions @param {number} axis */
export function take({ data, shape }, positions, axis) {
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

/**
 * Elementwise arithmetic, where the smaller operand repeats along the larger.
 * Each loop is written out: a callback would cost ten times as much on a million numbers.
 * @param {string} op @param {Value} left @param {Value} right @param {Tensor} [spare] a result to overwrite
 * @returns {Tensor | number}
 */
export function arithmetic(op, left, right, spare) {
  const neutral = op === "mul" || op === "div" ? 1 : 0;
  if (right === neutral && isTensor(left)) return left;
  const [a, b] = [left, right].map((x) => (isTensor(x) ? x.data : Float64Array.from(flat(x))));
  const size = a.length && b.length ? Math.max(a.length, b.length) : 0;
  const reusable = spare?.data instanceof Float64Array && spare.data.length === size;
  const out = reusable ? spare.data : new Float64Array(size);
  const inPlace = a.length === size;
  if (inPlace) out.set(a);
  else for (let i = 0; i < size; i++) out[i] = a[i % a.length];
  const n = b.length;
  if (op === "add") for (let i = 0, j = 0; i < size; i++, j = ++j < n ? j : 0) out[i] += b[j];
  if (op === "sub") for (let i = 0, j = 0; i < size; i++, j = ++j < n ? j : 0) out[i] -= b[j];
  if (op === "mul") for (let i = 0, j = 0; i < size; i++, j = ++j < n ? j : 0) out[i] *= b[j];
  if (op === "div") for (let i = 0, j = 0; i < size; i++, j = ++j < n ? j : 0) out[i] /= b[j];
  const [p, q] = [left, right].map((x) => x.shape ?? (Array.isArray(x) ? [x.length] : []));
  const shape = p.length >= q.length ? p : q;
  return shape.length ? { data: out, shape } : out[0];
}

/** 1 where an id is chosen. Both are ascending. @param {Numbers} ids @param {Numbers} chosen */
export function among(ids, chosen) {
  const mask = new Uint8Array(ids.length);
  for (let i = 0, c = 0; i < ids.length && c < chosen.length; ) {
    if (ids[i] === chosen[c]) mask[i++] = 1;
    else if (ids[i] < chosen[c]) i++;
    else c++;
  }
  return mask;
}
