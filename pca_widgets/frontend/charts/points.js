// Points: shapes for a few thousand, single pixels for a million.
import { rowName } from "../runtime/format.js";
import { shorten } from "../runtime/names.js";
import { affine, among } from "../runtime/tensor.js";
import { channels, paint, pixel } from "../runtime/theme.js";
import { halo } from "./labels.js";
import { sheet } from "./sheet.js";
import { drawCount, drawStack, ROOM, spots, stacksOf } from "./stacks.js";
import { drawStamps, stamp } from "./stamps.js";

const MOST_PATHS = 400;
const MOST_SHAPES = 5000;
const LEVELS = 9;
/** More points than that are shuffled as this many runs of rows, since reading memory at random is slow. */
const RUNS = 610;
/** Corners, turn and size of each group's shape, all of like area; no corners is a circle. */
const SHAPES = [
  [0, 0, 1],
  [3, -Math.PI / 2, 1.5],
  [4, Math.PI / 4, 1.25],
  [4, 0, 1.25],
  [3, Math.PI / 2, 1.5],
  [10, -Math.PI / 2, 1.6],
  [3, 0, 1.5],
  [3, Math.PI, 1.5],
];

/** Adds group `group`'s shape to the path. @param {Canvas2D} ctx @param {number} group @param {number} x @param {number} y @param {number} radius */
function shape(ctx, group, x, y, radius) {
  const [corners, turn, size] = SHAPES[group % SHAPES.length];
  if (!corners) {
    ctx.moveTo(x + radius, y);
    ctx.arc(x, y, radius, 0, 2 * Math.PI);
  }
  for (let i = 0; i < corners; i++) {
    const angle = turn + (2 * Math.PI * i) / corners;
    const step = i ? "lineTo" : "moveTo";
    const reach = radius * size * (corners === 10 && i % 2 ? 0.42 : 1); // A star.
    ctx[step](x + reach * Math.cos(angle), y + reach * Math.sin(angle));
  }
  ctx.closePath();
}

/** @type {Map<number, number[]>} */
const orders = new Map();

/**
 * 0 to `count` in the order of painting, as in `render/dots.py`. Steps of the golden ratio spread any
 * stretch of rows evenly from bottom to top, so no group lies over another.
 * @param {number} count
 */
function mixed(count) {
  const depth = (/** @type {number} */ i) => (i * 0.6180339887498949) % 1;
  const order = orders.get(count) ?? [...Array(count).keys()].sort((a, b) => depth(a) - depth(b));
  orders.set(count, order);
  return order;
}

/** 1 for each colour that is not hidden. @param {Coloring | null | undefined} coloring @param {App} app */
export function visible(coloring, app) {
  const hidden = app.store.get("hidden") ?? [];
  const count = coloring?.palette.length ?? 1;
  return Uint8Array.from({ length: count }, (_, i) => +!hidden.includes(coloring?.names?.[i]));
}

/** Makes the test of whether the row with an id is in a hidden group. @param {App} app @returns {(id: number) => boolean} */
export function hiddenRow(app) {
  if (!app.rows?.coloring || !app.store.get("hidden")?.length) return () => false;
  /** @type {Coloring | null} */
  const coloring = app.resolve(app.rows.coloring);
  const [ids, shown] = [app.rows.ids.data, visible(coloring, app)];
  return (id) => {
    let [low, high] = [0, ids.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (ids[middle] < id) low = middle + 1;
      else high = middle;
    }
    return ids[low] === id && !shown[coloring?.codes.data[low] ?? 0];
  };
}

/** @type {WeakMap<object, {selection: Numbers, mask: Uint8Array}>} */
const masks = new WeakMap();

/** 1 for each id that is selected; null if nothing is. @param {Tensor | null | undefined} ids @param {App} app */
export function selected(ids, app) {
  const selection = app.store.get("selection");
  if (!ids || !selection?.length) return null;
  let known = masks.get(ids);
  if (!known || known.selection !== selection) {
    known = { selection, mask: among(ids.data, selection) };
    masks.set(ids, known);
  }
  return known.mask;
}

/** Where a mark's points are, in pixels: `x[i] * kx + bx` and `y[i] * ky + by`. @param {Frame} frame @param {{x: Vector, y: Vector}} mark */
export function located(frame, mark) {
  const [[x, gx, cx], [y, gy, cy]] = [affine(mark.x), affine(mark.y)];
  const [kx, ky] = [frame.x.slope * gx, frame.y.slope * gy];
  return { x, y, kx, ky, bx: frame.x.to(cx), by: frame.y.to(cy) };
}

/** A point's shape: that of its group, unless another column gives it one. @param {Points} mark @param {number} i */
function shapeOf({ looks, coloring }, i) {
  return looks?.shapes?.codes.data[i] ?? (coloring?.names ? coloring.codes.data[i] : 0);
}

/** How much larger a column makes a point. @param {Points} mark @param {number} i */
export const sizeOf = ({ looks }, i) => looks?.sizes?.values[looks.sizes.codes.data[i]] ?? 1;

/** The radius of each of so many points. @param {number} count */
export const plainRadius = (count) => Math.max(1.9, Math.min(4.8, 7 - 1.55 * Math.log10(count)));

/** @param {Points} mark @param {Frame} frame */
export function radiusOf({ size, x }, { height }) {
  const room = Math.min(1, Math.max(0.55, height / 220));
  return size ?? room * plainRadius(affine(x)[0].length);
}

/** @param {Canvas2D} ctx @param {Points} mark @param {string} color @param {number} code @param {number} x @param {number} y @param {number} radius */
export function drawSymbol(ctx, mark, color, code, x, y, radius) {
  ctx.beginPath();
  ctx.fillStyle = ctx.strokeStyle = color;
  const lines = mark.symbol === "cross" || mark.symbol === "plus";
  ctx.lineWidth = lines ? 2 : 1.2;
  if (mark.symbol === "plus") {
    ctx.rect(x - radius, y, 2 * radius, 0);
    ctx.rect(x, y - radius, 0, 2 * radius);
  } else if (mark.symbol === "cross") {
    for (const side of [-radius, radius]) {
      ctx.moveTo(x - radius, y - side);
      ctx.lineTo(x + radius, y + side);
    }
  } else shape(ctx, code, x, y, radius);
  if (mark.symbol === "ring" || lines) ctx.stroke();
  else ctx.fill();
}

/** Each point's depth as one of `LEVELS`, from the farthest; null in a flat chart. @param {Points} mark */
function levelsOf({ depth }) {
  if (!depth) return null;
  const [near, gain, bias] = affine(depth);
  const levels = new Uint8ClampedArray(near.length);
  for (let i = 0; i < near.length; i++) {
    levels[i] = Math.min(LEVELS - 1, ((near[i] * gain + bias + 1) * (LEVELS - 1)) / 2);
  }
  return levels;
}

/** How much larger and stronger a point is at a level of depth. @param {number} level */
const nearness = (level) => 1 + 0.35 * ((2 * level) / (LEVELS - 1) - 1);

/** All that a sheet of points depends on. @param {Pen} pen @param {Points} mark @param {Uint8Array | null} mask */
function inputsOf({ frame: { left, top, x, y }, theme, app }, mark, mask) {
  const place = [left, top, x.slope, x.offset, y.slope, y.offset];
  return [mark, mask, theme, visible(mark.coloring, app).join(), ...place];
}

/**
 * The points that are drawn, in layers from the lowest: for each level of depth the unselected, and
 * then for each the selected.
 * @param {Points} mark @param {Uint8Array} shown @param {Uint8Array | null} mask
 * @param {Map<number, unknown>} stacks whose points are left out
 */
function layersOf(mark, shown, mask, stacks) {
  const [count, codes] = [affine(mark.x)[0].length, mark.coloring?.codes.data];
  const [levels, firsts] = [levelsOf(mark), stacks.size ? spots(mark)?.firsts : null];
  const [order, depth] = [codes && mixed(count), levels ? LEVELS : 1];
  const layers = Array.from({ length: 2 * depth }, (_, place) => {
    const alpha = place < depth ? 0.16 : mask || count < 30 ? 1 : 0.78;
    const near = levels ? nearness(place % depth) : 1;
    return { near, alpha: Math.min(1, alpha * near), points: /** @type {number[]} */ ([]) };
  });
  for (let turn = 0; turn < count; turn++) {
    const i = order ? order[turn] : turn;
    if (!shown[codes ? codes[i] : 0] || (firsts && stacks.has(firsts[i]))) continue;
    layers[(mask ? mask[i] : 1) * depth + (levels ? levels[i] : 0)].points.push(i);
  }
  return layers;
}

/** @param {Pen} pen @param {Points} mark @param {string[]} colors @param {Uint8Array | null} mask @param {number} radius @param {Map<number, unknown>} stacks whose points are left out */
function drawShapes(pen, mark, colors, mask, radius, stacks) {
  const { ctx, frame, app, opacity = 1 } = pen;
  const { x, y, kx, bx, ky, by } = located(frame, mark);
  const [codes, sizes] = [mark.coloring?.codes.data, mark.looks?.sizes?.codes.data];
  const layers = () => layersOf(mark, visible(mark.coloring, app), mask, stacks);
  if (x.length > MOST_PATHS) {
    return drawStamps(ctx, frame, inputsOf(pen, mark, mask), (put, ratio) => {
      for (const { near, alpha, points } of layers()) {
        const inks = colors.map((color) => pixel(channels(color), 255 * alpha * opacity));
        /** @type {import("./stamps.js").Stamp[]} */
        const stamps = [];
        for (const i of points) {
          const form = shapeOf(mark, i);
          const kind = form + 16 * (sizes ? sizes[i] : 0);
          stamps[kind] ??= stampOf(mark, form, radius * near * sizeOf(mark, i), ratio);
          put(stamps[kind], inks[codes ? codes[i] : 0], kx * x[i] + bx, ky * y[i] + by);
        }
      }
    });
  }
  for (const { near, alpha, points } of layers()) {
    ctx.globalAlpha = alpha * opacity;
    for (const i of points) {
      const [color, size] = [colors[codes ? codes[i] : 0], radius * near * sizeOf(mark, i)];
      drawSymbol(ctx, mark, color, shapeOf(mark, i), kx * x[i] + bx, ky * y[i] + by, size);
    }
  }
}

/** @param {Points} mark @param {number} code @param {number} size @param {number} ratio */
function stampOf(mark, code, size, ratio) {
  const [radius, group] = [Math.round(size * 8) / 8, code % SHAPES.length];
  return stamp(`${mark.symbol} ${group} ${radius}`, radius * 1.5 + 1, ratio, (ctx) =>
    drawSymbol(ctx, mark, "#000", group, 0, 0, radius),
  );
}

/** Plots every point on a sheet that is `width` wide. @param {Int32Array} pixels @param {number} width @param {Pen} pen @param {Points} mark @param {string[]} colors @param {Uint8Array | null} mask @param {boolean} wide */
function plotAll(pixels, width, { frame, app }, mark, colors, mask, wide) {
  const shown = visible(mark.coloring, app);
  // In depth, each level has inks of its own.
  const levels = levelsOf(mark);
  const nears = levels
    ? Array.from({ length: LEVELS }, (_, level) => nearness(level) ** 2 * 0.8)
    : [1];
  /** @param {number} alpha */
  const inks = (alpha) =>
    Int32Array.from(
      nears.flatMap((near) =>
        colors.map((c, i) => shown[i] && pixel(channels(c), Math.min(255, alpha * near))),
      ),
    );
  const at = located(frame, mark);
  const shifted = { ...at, bx: at.bx - frame.left, by: at.by - frame.top };
  const codes = /** @type {Uint8Array | undefined} */ (mark.coloring?.codes.data);
  const shades = levels ? new Uint16Array(levels) : codes;
  if (levels && shades) {
    for (let i = 0; i < levels.length; i++)
      shades[i] = levels[i] * colors.length + (codes ? codes[i] : 0);
  }
  const [strong, weak] = [inks(215), inks(36)];
  const run = Math.ceil(at.x.length / RUNS);
  for (const turn of mixed(RUNS)) {
    const stop = Math.min(at.x.length, (turn + 1) * run);
    plot(pixels, width, shifted, turn * run, stop, shades, strong, weak, mask, wide);
  }
}

const plotted = sheet();

/** @param {Pen} pen @param {Points} mark @param {string[]} colors @param {Uint8Array | null} mask */
function drawPixels(pen, mark, colors, mask) {
  const { ctx, frame, app } = pen;
  const [width, height] = [Math.ceil(frame.width), Math.ceil(frame.height)];
  const [at, codes] = [located(frame, mark), mark.coloring?.codes.data];
  const count = mask ? app.store.get("selection").length : at.x.length;
  const layer = plotted(width, height, inputsOf(pen, mark, mask), (pixels) =>
    plotAll(pixels, width, pen, mark, colors, mask, count <= 150_000),
  );
  ctx.imageSmoothingEnabled = false;
  ctx.drawImage(layer, Math.round(frame.left), Math.round(frame.top));
  if (!mask || count > MOST_PATHS) return;
  const shown = visible(mark.coloring, app);
  // A few selected pixels would be lost among the rest.
  for (let i = mask.indexOf(1); i >= 0; i = mask.indexOf(1, i + 1)) {
    const code = codes?.[i] ?? 0;
    const [x, y] = [at.kx * at.x[i] + at.bx, at.ky * at.y[i] + at.by];
    if (!shown[code]) continue;
    drawSymbol(ctx, mark, colors[code], shapeOf(mark, i), x, y, 4);
    ctx.strokeStyle = app.theme.colors.ink;
    ctx.stroke();
  }
}

/**
 * Sets a pixel, or with `wide` four, for each point. Those outside the mask are weak, and lie below.
 * @param {Int32Array} pixels @param {number} width @param {ReturnType<typeof located>} where
 * @param {number} start @param {number} stop the points to draw
 * @param {Uint8Array | Uint16Array | undefined} codes @param {Int32Array} strong @param {Int32Array} weak
 * @param {Uint8Array | null} mask @param {boolean} wide
 */
function plot(
  pixels,
  width,
  { x, y, kx, bx, ky, by },
  start,
  stop,
  codes,
  strong,
  weak,
  mask,
  wide,
) {
  const right = width - 1;
  const bottom = pixels.length / width - 1;
  for (let i = start; i < stop; i++) {
    const px = kx * x[i] + bx;
    const py = ky * y[i] + by;
    const code = codes === undefined ? 0 : codes[i];
    const ink = strong[code];
    if (ink === 0 || !(px >= 0 && px < right && py >= 0 && py < bottom)) continue;
    const at = (py | 0) * width + (px | 0);
    // No `if` on the mask: the processor could not predict it, and the loop would be slow.
    const faded = mask === null ? 0 : mask[i] - 1;
    const below = pixels[at] || weak[code];
    pixels[at] = (ink & ~faded) | (below & faded);
    if (wide && faded === 0) pixels[at + 1] = pixels[at + width] = pixels[at + width + 1] = ink;
  }
}

/** @param {Pen} pen @param {Points} mark */
export function drawPoints(pen, mark) {
  const colors = (mark.coloring?.palette ?? [mark.color]).map((color) => paint(pen.theme, color));
  const [mask, { x, y, kx, bx, ky, by }] = [selected(mark.ids, pen.app), located(pen.frame, mark)];
  const [radius, alike] = [radiusOf(mark, pen.frame), !(mark.looks?.shapes || mark.looks?.sizes)];
  const shown = visible(mark.coloring, pen.app);
  const stacks = alike ? stacksOf(mark, shown, mask, radius, pen.frame.height) : new Map();
  if (x.length > MOST_SHAPES && alike && !mark.size) drawPixels(pen, mark, colors, mask);
  else drawShapes(pen, mark, colors, mask, radius, stacks);
  for (const [i, stack] of stacks) {
    const [px, py, code] = [kx * x[i] + bx, ky * y[i] + by, mark.coloring?.codes.data[i] ?? 0];
    // A few rows of one group keep its shape.
    if (stack.radius < ROOM && stack.slices[2 * code + 1] === stack.count) {
      pen.ctx.globalAlpha = 0.9 * (pen.opacity ?? 1);
      drawSymbol(pen.ctx, mark, colors[code], shapeOf(mark, i), px, py, stack.radius);
    } else drawStack(pen, stack, colors, mark.symbol === "ring", px, py);
  }
  /** @type {Rect[]} */
  const taken = [];
  for (const [i, stack] of stacks) {
    drawCount(pen, stack, colors, mark.symbol === "ring", kx * x[i] + bx, ky * y[i] + by, taken);
  }
}

/** Rings and names the picked row, and the one that a trace lights. @param {Pen} pen @param {Points} mark */
export function drawPicked(pen, mark) {
  ring(pen, mark, pen.app.store.get("row"), pen.theme.colors.ink);
  ring(pen, mark, pen.app.lit?.row ?? null, pen.theme.colors.second);
}

/** @param {Pen} pen @param {Points} mark @param {number | null} id @param {string} color */
function ring({ ctx, frame, theme, app }, mark, id, color) {
  const place = id === null ? -1 : (mark.ids?.data.indexOf(id) ?? -1);
  if (
    id === null ||
    place < 0 ||
    !visible(mark.coloring, app)[mark.coloring?.codes.data[place] ?? 0]
  )
    return;
  const at = located(frame, mark);
  const [x, y] = [at.kx * at.x[place] + at.bx, at.ky * at.y[place] + at.by];
  ctx.beginPath();
  ctx.arc(x, y, 8, 0, 2 * Math.PI);
  ctx.lineWidth = 2;
  ctx.strokeStyle = color;
  ctx.stroke();
  if (mark.symbol === "ring" || frame.width < 150) return;
  const name = shorten(ctx, rowName(app.rows, id), frame.width / 2 - 12);
  const onRight = x + 12 + ctx.measureText(name).width > frame.left + frame.width;
  ctx.textAlign = onRight ? "right" : "left";
  const height = Math.max(y - 11, frame.top + 8);
  halo(ctx, theme, name, x + (onRight ? -11 : 11), height, color);
}
