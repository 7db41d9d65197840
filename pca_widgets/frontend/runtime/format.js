// Numbers as text; `number` matches the one in `text/numbers.py`.

/** `toFixed`, which would itself turn to an exponent at 1e21. @param {number} size @param {number} decimals */
const fixed = (size, decimals) =>
  size < 1e21 ? size.toFixed(decimals) : BigInt(size) + (0).toFixed(decimals).slice(1);

/** Writes a number by ".2f", ".1%" or ".4g". @param {number} value */
export function number(value, spec = ".4g") {
  const [digits, kind] = [Number(spec.slice(1, -1)), spec.at(-1)];
  const size = Math.abs(value) * (kind === "%" ? 100 : 1);
  if (!Number.isFinite(value) || !Number.isFinite(size)) return "–";
  let text;
  if (kind !== "g") text = fixed(size, digits) + (kind === "%" ? "%" : "");
  else if (size && (size < 1e-4 || size >= 10 ** Math.max(digits, 9))) {
    text = size.toExponential(Math.max(digits - 2, 1)).replace(/\.?0*e\+?/, "e");
  } else if (size >= 10 ** (digits - 1)) text = size.toFixed(0);
  else text = size.toPrecision(digits).replace(/\.0*$|(\.\d*?)0+$/, "$1");
  const negative = value < 0 && /[1-9]/.test(text);
  return (negative ? `-${text}` : text).replaceAll("-", "−");
}

/** The digits that are sure after rounding to float32. */
export const SINGLE = 6;

/** The power of ten of the last of so many digits, in a number as large as `reach`. @param {number | null | undefined} digits @param {number} reach */
export const lastPlace = (digits, reach) =>
  digits ? Math.floor(Math.log10(Math.abs(reach))) + 1 - digits : -Infinity;

/** A number with no digit below the power of ten `place`, as a spreadsheet reads it. @param {number} value @param {number} place */
export function toPlace(value, place) {
  const units = Math.round(Math.abs(value) / 10 ** place);
  if (!(units < 1e15)) return String(value);
  if (!units) return "0";
  const rounded = Math.sign(value) * Number(`${units}e${place}`);
  // Zeros before the point would pass for digits.
  if (place > 0 || place < -12) return rounded.toExponential(String(units).length - 1);
  return rounded.toFixed(-place);
}

/** `number`, cut short if it would write a digit below the power of ten `place`. @param {number} value @param {string} spec @param {number} place */
export function held(value, spec, place) {
  const text = number(value, spec);
  if (place === -Infinity || !Number.isFinite(value)) return text;
  const [mantissa, power = 0] = text.replaceAll("−", "-").replace("%", "e-2").split("e");
  if (Number(power) - (mantissa.split(".")[1]?.length ?? 0) >= place) return text;
  const short = text.endsWith("%") ? `${toPlace(value * 100, place + 2)}%` : toPlace(value, place);
  return short.replace("+", "").replaceAll("-", "−");
}

/** A whole number with its thousands set apart. @param {number} count */
export const thousands = (count) => count.toFixed(0).replace(/\B(?=(\d{3})+$)/g, ",");

/** What a row of the data is called. @param {Rows | null} rows @param {number} id */
export function rowName(rows, id) {
  return rows?.names?.[rows.ids.data.indexOf(id)] ?? `row ${id}`;
}
