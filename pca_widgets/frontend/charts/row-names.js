// Names beside the dots of rows, which cover nothing; as in `render/row_names.py`.
import { thousands } from "../runtime/format.js";
import { abridged } from "../runtime/names.js";
import { among, flat } from "../runtime/tensor.js";
import { paint } from "../runtime/theme.js";
import { hasShaft, labelled, longest } from "./arrows.js";
import { distance, halo, path } from "./labels.js";
import { located, radiusOf, sizeOf, visible } from "./points.js";

/** The most names that are tried, from the rim of the cloud inward, and the most that are retried. */
const [MOST, FEW] = [300, 120];
/** The most names whose lines may pass behind other text. More would be a tangle. */
const LAST = 12;
/** In pixels: the gaps between a dot and its name. Past the first there is a line between them. */
const GAPS = [2, 8, 13, 20, 28, 37, 48, 61, 77, 96, 117, 141];
/** The ways to try: beside, above and below, then between. */
const WAYS = [0, 8, 4, 12, 2, 6, 14, 10, 1, 7, 15, 9, 3, 5, 13, 11].map((turn) => [
  Math.cos((turn * Math.PI) / 8),
  -Math.sin((turn * Math.PI) / 8),
]);
/** Half a name's height. */
const HALF = 6;
const [DOT, LINE, TEXT] = [1, 2, 4];

/** @typedef {{i: number, x: number, y: number, radius: number}} Dot */
/** @typedef {{box: Rect, leader: number[][] | null}} Place */

/** What covers each pixel of the plotting area. @param {Frame} frame */
function room({ left, top, width, height }) {
  const [across, down] = [Math.ceil(width), Math.ceil(height)];
  const taken = new Uint8Array(across * down);
  /** Adds `what` to a box, and gives all that was there. With nothing to add, it stops at the first. @param {number} x @param {number} y @param {number} rx @param {number} ry */
  function box(x, y, rx, ry, what = 0) {
    const [first, last] = [Math.max(0, (x - left - rx) | 0), Math.min(across - 1, x - left + rx)];
    let found = 0;
    for (let row = Math.max(0, (y - top - ry) | 0); row <= y - top + ry && row < down; row++) {
      for (let at = row * across + first; at <= row * across + last; at++) {
        found |= taken[at];
        taken[at] |= what;
      }
      if (found && !what) break;
    }
    return found;
  }
  /** The same along a line. @param {number[][]} ends */
  function line([[ax, ay], [bx, by]], what = 0) {
    const steps = Math.min(2000, Math.ceil(Math.hypot(bx - ax, by - ay)) || 1);
    let found = 0;
    for (let step = 0; step <= steps; step++) {
      const [x, y] = [ax + ((bx - ax) * step) / steps, ay + ((by - ay) * step) / steps];
      found |= box(x, y, what && 1, what && 1, what);
    }
    return found;
  }
  /** @param {Rect} one */
  const holds = ({ x, y, half }) =>
    x - half >= left && x + half <= left + width && y - HALF >= top && y + HALF <= top + height;
  return { taken, box, line, holds };
}

/** @typedef {ReturnType<typeof room>} Room */

/**
 * Takes the nearest free place for a dot's name, whose line crosses nothing in `avoid`.
 * @param {Room} free @param {Dot[]} dots @param {Dot} dot @param {number} half @param {number[]} gaps @param {number} avoid
 * @returns {Place | null}
 */
function claim(free, dots, dot, half, gaps, avoid) {
  /** @param {number} part */
  const side = (part) => Math.max(-1, Math.min(1, 2 * part));
  for (const gap of gaps) {
    for (const [dx, dy] of WAYS) {
      /** @param {number} far */
      const out = (far) => [dot.x + dx * (dot.radius + far), dot.y + dy * (dot.radius + far)];
      const [x, y] = out(gap + 1);
      const box = { x: x + side(dx) * half, y: y + side(dy) * HALF, half };
      if (!free.holds(box) || free.box(box.x, box.y, half, HALF)) continue;
      const leader = gap === GAPS[0] ? null : [out(2), [x, y]];
      /** @param {Dot} one */
      const near = (one) => distance(box, one.x, one.y) - one.radius;
      const own = near(dot) + 6;
      if (leader ? free.line(leader) & avoid : dots.some((one) => one !== dot && near(one) < own))
        continue;
      free.box(box.x, box.y, half, HALF, TEXT);
      if (leader) free.line(leader, LINE);
      return { box, leader: leader && [out(0), leader[1]] };
    }
  }
  return null;
}

/**
 * Names go beside their dots first, and the rest at the ends of lines. Those that found no room go
 * before all others in the next round, and the best round is kept.
 * @param {Room} free @param {Dot[]} dots @param {Map<Dot, number>} halves of the names' widths
 */
function arranged(free, dots, halves) {
  const [before, all] = [free.taken.slice(), [...halves.keys()]];
  /** @type {[Dot[], Map<Dot, Place>, Uint8Array]} */
  let [urgent, best, after] = [[], new Map(), before];
  // Among few names a long line misleads more than a short one that passes behind a word.
  const far = all.length <= 2 * LAST ? GAPS.slice(0, 7) : GAPS;
  for (let round = 0; round < (all.length <= FEW ? 4 : 1) && best.size < all.length; round++) {
    free.taken.set(before);
    const places = new Map();
    /** @type {[Dot[], number[], number][]} */
    const passes = [
      [urgent, far, TEXT | LINE],
      [all, GAPS.slice(0, 1), 0],
      [all, GAPS.slice(1, 6), TEXT | LINE | DOT],
      [all, far.slice(1), TEXT | LINE],
      [all, far.slice(1), TEXT],
    ];
    for (const [some, gaps, avoid] of passes) {
      for (const dot of some.filter((one) => !places.has(one))) {
        const found = claim(free, dots, dot, halves.get(dot) ?? 0, gaps, avoid);
        if (found) places.set(dot, found);
      }
    }
    if (places.size > best.size) [best, after] = [places, free.taken.slice()];
    urgent = [...new Set([...all.filter((dot) => !places.has(dot)), ...urgent])];
  }
  free.taken.set(after);
  const left = all.filter((dot) => !best.has(dot));
  for (const dot of left.length <= LAST ? left : []) {
    const found = claim(free, dots, dot, halves.get(dot) ?? 0, GAPS.slice(1), 0);
    if (found) best.set(dot, found);
  }
  return best;
}

/** The dots that can be seen. @param {Pen} pen @param {Points} mark @returns {Dot[]} */
function dotsOf({ frame, app }, mark) {
  const { x, y, kx, bx, ky, by } = located(frame, mark);
  const [shown, radius] = [visible(mark.coloring, app), radiusOf(mark, frame)];
  const dots = [];
  for (let i = 0; i < x.length; i++) {
    const [px, py] = [kx * x[i] + bx - frame.left, ky * y[i] + by - frame.top];
    if (px < 0 || px > frame.width || py < 0 || py > frame.height) continue;
    if (!shown[mark.coloring?.codes.data[i] ?? 0]) continue;
    dots.push({ i, x: px + frame.left, y: py + frame.top, radius: 1.1 * radius * sizeOf(mark, i) });
  }
  return dots;
}

/** The room that the chart's dots, arrows and labels leave. @param {Pen} pen @param {Mark[]} marks */
function roomAmong(pen, marks) {
  const { frame, taken = [] } = pen;
  const free = room(frame);
  const dots = marks.flatMap((one) =>
    one.kind === "Points" && (one.ids || one.tips) ? dotsOf(pen, one) : [],
  );
  for (const { x, y, radius } of dots) free.box(x, y, 0.8 * radius, 0.8 * radius, DOT);
  const labels = [...taken];
  for (const mark of marks.filter((one) => one.kind === "Arrows")) {
    const [x, y, [ox, oy]] = [flat(mark.x), flat(mark.y), Array.from(flat(mark.origin))];
    /** @param {number} dx @param {number} dy */
    const at = (dx, dy) => [frame.x.to(ox + dx), frame.y.to(oy + dy)];
    for (const i of longest(mark).filter((one) => hasShaft(mark, one)))
      free.line([at(0, 0), at(x[i], y[i])], LINE);
    labels.push(...(labelled.get(mark)?.values() ?? []));
  }
  for (const { x, y, half } of labels) free.box(x, y, half + 1, HALF + 1, TEXT);
  return free;
}

/** Keeps the lowest free line at the left for a note, and gives its height. @param {Frame} frame @param {Room} free @param {number} half of the note's width */
function noteLine({ left, top, height }, free, half) {
  const lines = Array.from({ length: height / 14 }, (_, n) => top + height - 8 - 14 * n);
  const x = left + 4 + half;
  const y = lines.find((one) => !(free.box(x, one, half, HALF - 1, DOT) & TEXT)) ?? lines[0];
  free.box(x, y, half, HALF, TEXT);
  return y;
}

/** @param {number} count */
const noRoom = (count) => `No room for ${thousands(count)} name${count > 1 ? "s" : ""}`;

/** @param {Pen} pen @param {Points} mark @param {Mark[]} marks all of the chart's */
export function drawNames(pen, mark, marks) {
  const [{ ctx, frame, theme, app }, { looks, ids }] = [pen, mark];
  // Names would leap about a moving cloud.
  if (!(looks?.every || looks?.named) || (app.moving.moment ?? 0) % 1) return;
  const rows = ids?.data ?? Int32Array.from(flat(mark.x), (_, i) => i);
  const [dots, asked] = [dotsOf(pen, mark), looks.named && among(rows, flat(looks.named))];
  const wanted = asked ? dots.filter(({ i }) => asked[i]) : dots;
  if (!wanted.length) return;
  const [cx, cy] = dots.reduce(([x, y], dot) => [x + dot.x, y + dot.y], [0, 0]);
  /** @param {Dot} dot */
  const far = ({ x, y }) => (x - cx / dots.length) ** 2 + (y - cy / dots.length) ** 2;
  const tried = wanted.toSorted((a, b) => far(b) - far(a)).slice(0, MOST);
  const all = looks.texts ?? app.rows?.names;
  const texts = abridged(
    tried.map(({ i }) => all?.[i] ?? `row ${rows[i]}`),
    28,
  );
  const free = roomAmong(pen, marks);
  ctx.font = theme.font;
  const noteHalf = ctx.measureText(noRoom(wanted.length)).width / 2;
  const noteY = noteLine(frame, free, noteHalf);
  ctx.font = theme.font.replace(/[\d.]+px/, tried.length > 25 ? "10px" : "11px");
  const halves = new Map(tried.map((dot, n) => [dot, ctx.measureText(texts[n]).width / 2 + 1.5]));
  const places = arranged(free, dots, halves);
  ctx.textAlign = "center";
  const textOf = new Map(tried.map((dot, n) => [dot, texts[n]]));
  // The last to be placed come first, so that their lines lie behind the other names.
  for (const [dot, place] of [...places].toReversed()) {
    const text = textOf.get(dot) ?? "";
    const { coloring } = mark;
    const own = coloring?.ends
      ? "ink"
      : (coloring?.palette[coloring.codes.data[dot.i]] ?? mark.color);
    // A pale colour that suits a dot is hard to read as text.
    const ink = `color-mix(in srgb, ${paint(theme, own)} 62%, ${theme.colors.ink})`;
    [ctx.lineWidth, ctx.strokeStyle, ctx.fillStyle] = [0.9, ink, ink];
    path(ctx, place.leader ?? []);
    ctx.stroke();
    if (asked && ids) {
      // A ring shows where a line into a crowd ends.
      ctx.beginPath();
      ctx.arc(dot.x, dot.y, dot.radius + 1.5, 0, 2 * Math.PI);
      [ctx.lineWidth, ctx.strokeStyle] = [1.2, theme.colors.ink];
      ctx.stroke();
    }
    pen.taken?.push(place.box);
    ctx.strokeStyle = theme.colors.paper;
    [ctx.lineWidth, ctx.lineJoin] = [3, "round"];
    ctx.strokeText(text, place.box.x, place.box.y);
    ctx.fillText(text, place.box.x, place.box.y);
  }
  const left = wanted.length - places.size;
  if (!left) return;
  [ctx.textAlign, ctx.font] = ["left", theme.font];
  halo(ctx, theme, noRoom(left), frame.left + 4, noteY, theme.colors.muted);
  pen.taken?.push({ x: frame.left + 4 + noteHalf, y: noteY, half: noteHalf });
}
