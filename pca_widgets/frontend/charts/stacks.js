// Rows that lie on one spot, as in a survey: one larger dot, with their number.
import { watcher } from "../runtime/dom.js";
import { thousands } from "../runtime/format.js";
import { affine } from "../runtime/tensor.js";
import { channels } from "../runtime/theme.js";

/** Of many points, so many are tried first: most data has no stacks, and then costs nothing. */
const TRIAL = 2000;
/** In pixels: the largest stack's radius. */
const LARGEST = 21;
/** The least radius that holds a number. */
export const ROOM = 5.8;
const [FEW_STACKS, MOST_STACKS] = [130, 400];

/** @typedef {{firsts: Int32Array, counts: Int32Array}} Spots each point's first on its spot, and how many share each first */

const pair = new Float64Array(2);
const bits = new Int32Array(pair.buffer);

/** Null if fewer than `least` of the first `count` points lie on another. @param {Numbers} x @param {Numbers} y @param {number} count @param {number} least @returns {Spots | null} */
function gather(x, y, count, least) {
  const shift = Math.clz32(count) - 1;
  const table = new Int32Array(2 ** (32 - shift)).fill(-1);
  const [firsts, counts] = [new Int32Array(count), new Int32Array(count)];
  let covered = 0;
  for (let i = 0; i < count; i++) {
    pair[0] = x[i] + 0;
    pair[1] = y[i] + 0;
    const mixed =
      Math.imul(bits[0] ^ bits[1], 0x85ebca6b) + Math.imul(bits[2] ^ bits[3], 0x27d4eb2f);
    let slot = Math.imul(mixed ^ (mixed >>> 15), 0x9e3779b1) >>> shift;
    while (table[slot] >= 0 && (x[table[slot]] !== x[i] || y[table[slot]] !== y[i])) {
      slot = (slot + 1) & (table.length - 1);
    }
    if (table[slot] < 0) table[slot] = i;
    else covered++;
    firsts[i] = table[slot];
    counts[firsts[i]]++;
  }
  return covered < least ? null : { firsts, counts };
}

/** @type {WeakMap<Points, Spots | null>} */
const known = new WeakMap();

/** Which of a mark's rows share a spot; null if none do. @param {Points} mark */
export function spots(mark) {
  if (!mark.ids) return null;
  if (!known.has(mark)) {
    const [[x], [y]] = [affine(mark.x), affine(mark.y)];
    const worthwhile = x.length <= 3 * TRIAL || gather(x, y, TRIAL, TRIAL / 50);
    known.set(mark, worthwhile ? gather(x, y, x.length, 1) : null);
  }
  return known.get(mark) ?? null;
}

/** @typedef {{first: number, count: number, radius: number, slices: Int32Array}} Stack `slices` counts each colour's unselected rows, then its selected ones */

/** @type {WeakMap<Points, {changed: ReturnType<typeof watcher>, stacks?: Map<number, Stack>}>} */
const counted = new WeakMap();

/** `pile`, remembered: a slider often changes a chart and leaves its points alone. @type {typeof pile} */
export function stacksOf(mark, shown, mask, radius, height) {
  const last = counted.get(mark) ?? { changed: watcher() };
  counted.set(mark, last);
  if (last.changed(shown.join(), mask, radius, height) || !last.stacks) {
    last.stacks = pile(mark, shown, mask, radius, height);
  }
  return last.stacks;
}

/**
 * The stacks that are larger than a lone point, with areas in proportion to their visible rows.
 * @param {Points} mark @param {Uint8Array} shown each colour @param {Uint8Array | null} mask the selected rows
 * @param {number} radius of a lone point @param {number} height of the chart
 * @returns {Map<number, Stack>} by their first rows, the largest first
 */
function pile(mark, shown, mask, radius, height) {
  const found = spots(mark);
  if (!found) return new Map();
  const [{ firsts, counts }, codes] = [found, mark.coloring?.codes.data];
  const several = [];
  let lone = 0;
  for (let i = 0; i < counts.length; i++) {
    if (counts[i] > 1) several.push(i);
    else lone += counts[i];
  }
  several.sort((a, b) => counts[b] - counts[a]).splice(MOST_STACKS);
  const slots = new Int16Array(counts.length).fill(-1);
  const slices = several.map((first, slot) => {
    slots[first] = slot;
    return new Int32Array(2 * shown.length);
  });
  for (let i = 0; i < firsts.length; i++) {
    const slot = slots[firsts[i]];
    const code = codes ? codes[i] : 0;
    if (slot >= 0) slices[slot][2 * code + (mask ? mask[i] : 1)] += shown[code];
  }
  // Where nearly every spot is a stack, as in a survey, each has room for its number.
  const roomy = several.length >= lone && several.length <= FEW_STACKS;
  const largest = Math.min(LARGEST, height / 19);
  const unit = Math.min(radius * (roomy ? 1.5 : 1), largest / Math.sqrt(counts[several[0]]));
  const stacks = several.map((first, slot) => {
    const count = slices[slot].reduce((sum, part) => sum + part);
    return {
      first,
      count,
      radius: Math.max(roomy && count > 1 ? ROOM + 1.7 : 0, unit * Math.sqrt(count)),
      slices: slices[slot],
    };
  });
  return new Map(stacks.filter((one) => one.radius > radius).map((one) => [one.first, one]));
}

/** A pie of the stack's colours, or a ring. @param {Pen} pen @param {Stack} stack @param {string[]} colors @param {boolean} ring @param {number} x @param {number} y */
export function drawStack({ ctx, opacity = 1 }, stack, colors, ring, x, y) {
  const { count, radius, slices } = stack;
  let angle = -Math.PI / 2;
  for (const [i, part] of slices.entries()) {
    if (!part) continue;
    const next = angle + (2 * Math.PI * part) / count;
    ctx.beginPath();
    if (!ring && part < count) ctx.moveTo(x, y);
    ctx.arc(x, y, radius, angle, next);
    ctx.globalAlpha = opacity * (i % 2 ? 0.9 : 0.2);
    ctx.fillStyle = ctx.strokeStyle = colors[i >> 1];
    ctx.lineWidth = 1.2;
    if (ring) ctx.stroke();
    else ctx.fill();
    angle = next;
  }
}

/** A stack's number, unless there is no room or another is in the way. @param {Pen} pen @param {Stack} stack @param {string[]} colors @param {boolean} ring @param {number} x @param {number} y @param {Rect[]} taken */
export function drawCount({ ctx, theme, opacity = 1 }, stack, colors, ring, x, y, taken) {
  const { count, radius, slices } = stack;
  const [text, half] = [thousands(count), radius * 0.8];
  if (radius < ROOM || taken.some((b) => Math.hypot(b.x - x, b.y - y) < b.half + half)) return;
  taken.push({ x, y, half });
  // No one colour of text would suit a pie, so its number stands in a hole.
  const hole = ring || Math.max(...slices) < count ? Math.max(radius * 0.7, 5.3) : 0;
  const room = hole || radius;
  const size = Math.max(8, Math.min(11, 1.55 * room, (3.3 * room) / text.length));
  ctx.beginPath();
  ctx.arc(x, y, hole, 0, 2 * Math.PI);
  [ctx.globalAlpha, ctx.fillStyle] = [opacity, theme.colors.paper];
  ctx.fill();
  ctx.font = `600 ${theme.font.replace(/[\d.]+px/, `${Math.round(size)}px`)}`;
  const [red, green, blue] = channels(colors[slices.indexOf(Math.max(...slices)) >> 1]);
  const pale = 0.3 * red + 0.6 * green + 0.1 * blue > 140;
  [ctx.globalAlpha, ctx.textAlign] = [opacity, "center"];
  ctx.fillStyle = hole ? theme.colors.ink : pale ? "#000" : "#fff";
  ctx.fillText(text, x, y + 0.5);
}
