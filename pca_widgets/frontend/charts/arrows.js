// Arrows, their labels, and a note about those that are left out.
import { thousands } from "../runtime/format.js";
import { fitted } from "../runtime/names.js";
import { flat } from "../runtime/tensor.js";
import { paint } from "../runtime/theme.js";
import { halo, path, placer } from "./labels.js";

/** How far a label stays from the origin, in pixels. */
const HUB = 24;

/** Where each arrow's label was last drawn, by the arrow's place. @type {WeakMap<Arrows, Map<number, Rect>>} */
export const labelled = new WeakMap();

/** The places of the arrows that are drawn, longest first. @param {Arrows} mark */
export function longest(mark) {
  const y = flat(mark.y);
  const lengths = Array.from(flat(mark.x), (x, i) => Math.hypot(x, y[i]));
  const places = [...lengths.keys()].filter((i) => lengths[i] > 0);
  return places.sort((a, b) => lengths[b] - lengths[a]).slice(0, mark.most);
}

/** @param {Pen} pen @param {Arrows} mark */
export function drawArrows({ ctx, frame, theme }, mark) {
  const [x, y, origin] = [mark.x, mark.y, mark.origin].map(flat);
  const [ox, oy] = [frame.x.to(origin[0]), frame.y.to(origin[1])];
  const tips = longest(mark).map((i) => {
    const [px, py] = [frame.x.to(origin[0] + x[i]), frame.y.to(origin[1] + y[i])];
    return { i, px, py, angle: Math.atan2(py - oy, px - ox) };
  });
  for (const { i, px, py, angle } of tips) {
    const size = Math.min(10, Math.hypot(px - ox, py - oy));
    /** @param {number} turn @param {number} length */
    const back = (turn, length) => [
      px - length * Math.cos(angle + turn),
      py - length * Math.sin(angle + turn),
    ];
    ctx.globalAlpha = mark.strength ? 0.3 + 0.7 * flat(mark.strength)[i] : 1;
    path(ctx, [[ox, oy], back(0, size * 0.8)]);
    ctx.stroke();
    path(ctx, [[px, py], back(0.4, size), back(-0.4, size)]);
    ctx.fill();
  }

  const narrow = frame.width < 340;
  const font = `600 ${narrow ? theme.font.replace(/[\d.]+px/, "10px") : theme.font}`;
  const texts = fitted(mark.labels, font, Math.min(170, frame.width / (narrow ? 2.8 : 2.2)));
  const place = placer(frame, tips, ox, oy);
  /** @type {Map<number, Rect>} */
  const boxes = new Map();
  [ctx.globalAlpha, ctx.textAlign, ctx.font] = [1, "center", font];
  for (const tip of tips) {
    const size = ctx.measureText(texts[tip.i]).width;
    // A label at the origin is hard to read, but better than none.
    const found = place(tip, size, HUB) ?? place(tip, size, -1);
    if (!found) continue;
    boxes.set(tip.i, found.box);
    [ctx.lineWidth, ctx.strokeStyle] = [1, paint(theme, "second")];
    path(ctx, found.leader);
    ctx.stroke();
    halo(ctx, theme, texts[tip.i], found.box.x, found.box.y, paint(theme, mark.color));
  }
  labelled.set(mark, boxes);

  const unnamed = tips.length - boxes.size;
  const notes = [
    x.length > mark.most && `The ${tips.length} longest of ${thousands(x.length)} arrows`,
    unnamed && `${unnamed} not named here`,
  ];
  [ctx.textAlign, ctx.font] = ["right", theme.font];
  const [right, bottom] = [frame.left + frame.width, frame.top + frame.height];
  halo(ctx, theme, notes.filter(Boolean).join("; "), right - 2, bottom - 8, theme.colors.muted);
}
