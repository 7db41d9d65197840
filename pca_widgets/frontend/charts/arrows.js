// Arrows, their labels, and a note about those that are left out.
import { thousands } from "../runtime/format.js";
import { fitted } from "../runtime/names.js";
import { flat } from "../runtime/tensor.js";
import { paint } from "../runtime/theme.js";
import { distance, halo, path, placer } from "./labels.js";

/** Where each arrow's label was last drawn, by the arrow's place. @type {WeakMap<Arrows, Map<number, Rect>>} */
export const labelled = new WeakMap();

/** @param {Arrows} mark @param {number} i */
function opacityOf({ strength, steady }, i) {
  const own = typeof strength === "object" && strength ? flat(strength)[i] : (strength ?? 1);
  return steady ? own : 0.3 + 0.7 * own;
}

/**
 * Arrows by their better rank along the two axes. The longest may all lie along one axis, and then
 * nothing would explain the other.
 * @param {Arrows} mark @param {number[]} places
 */
function byReach(mark, places) {
  const [across, up] = [mark.x, mark.y].map(flat).map((reach) => {
    const order = places.toSorted((a, b) => Math.abs(reach[b]) - Math.abs(reach[a]));
    return new Map(order.map((i, rank) => [i, rank]));
  });
  /** @param {number} i */
  const rank = (i) => Math.min(across.get(i) ?? 0, up.get(i) ?? 0);
  return places.toSorted((a, b) => rank(a) - rank(b));
}

/** Whether a label has an arrow, and does not just name a point. @param {Arrows} mark @param {number} i */
export const hasShaft = (mark, i) => i < flat(mark.x).length - (mark.bare ?? 0);

/** The places of the arrows that are drawn, longest first. @param {Arrows} mark @param {(i: number) => unknown} lit those that are drawn in any case */
export function longest(mark, lit = () => false) {
  const y = flat(mark.y);
  const lengths = Array.from(flat(mark.x), (x, i) => Math.hypot(x, y[i]));
  const places = [...lengths.keys()].filter(
    (i) => lengths[i] > 0 && (opacityOf(mark, i) > 0 || lit(i)),
  );
  const solid = lengths.length - (mark.dashed ?? 0);
  const ranked = places.filter((i) => i < solid).sort((a, b) => lengths[b] - lengths[a]);
  const drawn = new Set((mark.steady ? ranked : byReach(mark, ranked)).slice(0, mark.most));
  return [...ranked.filter((i) => drawn.has(i) || lit(i)), ...places.filter((i) => i >= solid)];
}

/**
 * Places the labels. One that finds no room goes first in the next round, and if it fails again
 * it becomes a number, where a key is allowed.
 * @param {Pen} pen @param {Tip[]} tips @param {number[][][]} shafts @param {string[]} names @param {boolean} keyed
 */
function arrange({ ctx, frame }, tips, shafts, names, keyed) {
  const [half, middle] = [frame.width / 2, frame.height / 2];
  const labels = tips
    .filter(({ px }) => Math.abs(px - frame.left - half) <= half)
    .filter(({ py }) => Math.abs(py - frame.top - middle) <= middle)
    .map((tip) => ({ tip, text: "", failures: 0, found: /** @type {Label | null} */ (null) }));
  for (let round = 0; round < 8 && labels.some(({ found }) => !found); round++) {
    const place = placer(frame, tips, shafts);
    let count = 0;
    for (const label of labels.toSorted((a, b) => a.tip.angle - b.tip.angle))
      label.text = keyed && label.failures > 1 ? String(++count) : names[label.tip.i];
    for (const label of labels.sort((a, b) => b.failures - a.failures)) {
      const reach = label.failures > 2 ? Infinity : 20;
      label.found = place(label.tip, ctx.measureText(label.text).width, reach);
      if (!label.found) label.failures++;
    }
  }
  return labels.toSorted((a, b) => a.tip.angle - b.tip.angle);
}

/**
 * Writes each label just past its tip, so that it moves with it. One that would cover another is
 * left out.
 * @param {Pen} pen @param {Arrows} mark @param {Tip[]} tips @param {(i: number) => string} ink @param {(i: number) => number} opacity
 */
function nameSteadily({ ctx, frame, theme, taken = [] }, mark, tips, ink, opacity) {
  const [x0, y0] = flat(mark.origin);
  const [ox, oy] = [frame.x.to(x0), frame.y.to(y0)];
  // Among arrows that are all alike, the names of the short ones would only hide the cloud.
  const most = Math.max(...tips.map(({ px, py }) => Math.hypot(px - ox, py - oy)));
  const least = Math.max(14, typeof mark.strength === "number" ? most / 3 : 0);
  const names = tips.map(({ i }) => mark.labels[i]);
  const texts = fitted(names, ctx.font, Math.min(170, frame.width / 2.4));
  for (const [place, { i, px, py, angle }] of tips.entries()) {
    if (!texts[place] || Math.hypot(px - ox, py - oy) < (opacity(i) < 0.3 ? 3 * least : least))
      continue;
    const half = ctx.measureText(texts[place]).width / 2;
    const ideal = px + Math.cos(angle) * (half + 5);
    const x = Math.max(frame.left + half, Math.min(frame.left + frame.width + 10 - half, ideal));
    // A name that the edge pushes back over its arrow steps aside.
    const aside = Math.min(11, Math.abs(ideal - x));
    const past = py + Math.sin(angle) * 11 + (Math.sin(angle) > 0.01 ? aside : -aside);
    const y = py < frame.top ? past : Math.max(frame.top + 1, past);
    if (taken.some((b) => Math.abs(b.x - x) < b.half + half + 3 && Math.abs(b.y - y) < 12))
      continue;
    taken.push({ x, y, half });
    ctx.globalAlpha = Math.min(1, 2 * opacity(i));
    halo(ctx, theme, texts[place], x, y, ink(i));
  }
}

/** @param {Pen} pen @param {Arrows} mark */
export function drawArrows(pen, mark) {
  const { ctx, frame, theme, app } = pen;
  /** @param {number} i */
  const lit = (i) =>
    app.lit?.names.some((name) => name === mark.labels[i] || mark.lit_by?.includes(name));
  /** @param {number} i */
  const ink = (i) => paint(theme, lit(i) ? "second" : i < solid ? mark.color : "above");
  /** @param {number} i */
  const opacity = (i) => (lit(i) ? 1 : opacityOf(mark, i));
  const solid = flat(mark.x).length - (mark.dashed ?? 0);
  const [x, y, origin] = [mark.x, mark.y, mark.origin].map(flat);
  const [ox, oy] = [frame.x.to(origin[0]), frame.y.to(origin[1])];
  const tips = longest(mark, lit).map((i) => {
    const [px, py] = [frame.x.to(origin[0] + x[i]), frame.y.to(origin[1] + y[i])];
    return { i, px, py, angle: Math.atan2(py - oy, px - ox) };
  });
  if (!tips.length) return;
  for (const { i, px, py, angle } of tips) {
    if (!hasShaft(mark, i)) continue;
    ctx.setLineDash(i < solid ? [] : [5, 4]);
    const size = Math.min(10, Math.hypot(px - ox, py - oy));
    /** @param {number} turn @param {number} length */
    const back = (turn, length) => [
      px - length * Math.cos(angle + turn),
      py - length * Math.sin(angle + turn),
    ];
    ctx.globalAlpha = opacity(i);
    ctx.lineWidth = lit(i) ? 3.5 : mark.color === "muted" ? 1.25 : 2;
    ctx.strokeStyle = ctx.fillStyle = ink(i);
    path(ctx, [[ox, oy], back(0, size * 0.8)]);
    ctx.stroke();
    path(ctx, [[px, py], back(0.4, size), back(-0.4, size)]);
    ctx.fill();
  }

  ctx.setLineDash([]);
  const narrow = frame.width < 340;
  const font = `600 ${narrow ? theme.font.replace(/[\d.]+px/, "10px") : theme.font}`;
  [ctx.globalAlpha, ctx.textAlign, ctx.font] = [1, "center", font];
  if (mark.steady) return nameSteadily(pen, mark, tips, ink, opacity);
  const texts = fitted(mark.labels, font, Math.min(170, frame.width / (narrow ? 2.8 : 2.2)));
  /** @type {Map<number, Rect>} */
  const boxes = new Map();
  const second = paint(theme, "second");
  const shafts = tips
    .filter(({ i }) => hasShaft(mark, i))
    .map(({ px, py }) => [
      [ox, oy],
      [px, py],
    ]);
  for (const { tip, text, found } of arrange(pen, tips, shafts, texts, Boolean(mark.strength))) {
    if (!found) continue;
    boxes.set(tip.i, found.box);
    if (distance(found.box, tip.px, tip.py) >= 7) {
      [ctx.lineWidth, ctx.strokeStyle, ctx.fillStyle] = [1, second, second];
      path(ctx, found.leader);
      ctx.stroke();
      ctx.fillRect(tip.px - 1.5, tip.py - 1.5, 3, 3);
    }
    const numbered = text !== texts[tip.i];
    if (numbered) pen.key?.push([text, texts[tip.i]]);
    halo(ctx, theme, text, found.box.x, found.box.y, numbered ? second : ink(tip.i));
  }
  labelled.set(mark, boxes);

  const unnamed = tips.length - boxes.size;
  const notes = [
    solid > mark.most && `The ${mark.most} leading of ${thousands(solid)} arrows`,
    unnamed && `${unnamed} not named here`,
  ];
  [ctx.textAlign, ctx.font] = ["right", theme.font];
  const [right, bottom] = [frame.left + frame.width, frame.top + frame.height];
  const note = notes.filter(Boolean).join("; ");
  halo(ctx, theme, note, right - 2, bottom - 8, theme.colors.muted);
  const half = ctx.measureText(note).width / 2;
  if (note) pen.taken?.push({ x: right - 2 - half, y: bottom - 8, half });
}

/** Writes the key to the numbered arrows from `top` down, and returns its height. @param {Pen} pen @param {number} top @param {number} width */
export function drawKey({ ctx, theme, key = [] }, top, width) {
  let [x, height] = [Infinity, 0];
  for (const [number, name] of key) {
    const [indent, size] = [`${number} `, name].map((text) => ctx.measureText(text).width);
    if (x + indent + size > width) [x, height] = [0, height + 15];
    halo(ctx, theme, number, x, top + height - 7, paint(theme, "second"));
    halo(ctx, theme, name, x + indent, top + height - 7, theme.colors.ink);
    x += indent + size + 14;
  }
  return height;
}
