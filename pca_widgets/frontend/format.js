// Numbers as text; `number` matches the one in `views/words.py`.

/** Writes a number by ".2f", ".1%" or ".4g". @param {number} value */
export function number(value, spec = ".4g") {
  if (!Number.isFinite(value)) return "–";
  const [digits, kind, size] = [Number(spec.slice(1, -1)), spec.at(-1), Math.abs(value)];
  let text;
  if (kind === "f") text = size.toFixed(digits);
  else if (kind === "%") text = `${(size * 100).toFixed(digits)}%`;
  else if (size && (size < 1e-4 || size >= 10 ** Math.max(digits, 9))) {
    const [mantissa, exponent] = size.toExponential(Math.max(digits - 2, 1)).split("e");
    text = `${Number(mantissa)}e${Number(exponent)}`;
  } else if (size >= 10 ** (digits - 1)) text = size.toFixed(0);
  else text = String(Number(size.toPrecision(digits)));
  const negative = value < 0 && /[1-9]/.test(text);
  return (negative ? `-${text}` : text).replaceAll("-", "−");
}

/** A whole number with its thousands set apart. @param {number} count */
export const thousands = (count) => count.toFixed(0).replace(/\B(?=(\d{3})+$)/g, ",");

/** Text cut in the middle, since long names often differ only at the end. @param {string} text @param {number} most */
export function abridged(text, most) {
  const letters = [...text];
  if (letters.length <= most) return text;
  const tail = Math.floor((most - 1) / 2);
  return `${letters.slice(0, most - 1 - tail).join("")}…${letters.slice(-tail).join("")}`;
}

/** What a row of the data is called. @param {Rows | null} rows @param {number} id */
export function rowName(rows, id) {
  return rows?.names?.[rows.ids.data.indexOf(id)] ?? `row ${id}`;
}
