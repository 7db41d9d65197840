// Draws each kind of mark in `scene/marks.py` on a canvas.

import { number } from "../runtime/format.js";
import { flat } from "../runtime/tensor.js";
import { paint } from "../runtime/theme.js";
import { drawArrows } from "./arrows.js";
import { drawCurves } from "./curves.js";
import { halo, nameAtEdge, path } from "./labels.js";
import { drawPicked, drawPoints, visible } from "./points.js";
import { raster } from "./raster.js";
import { drawNames } from "./row-names.js";

/** @type {Record<string, number[]>} */
export const DASHES = { solid: [], dashed: [6, 4], dotted: [2, 3] };

/** @param {Pen} pen @param {Line} mark */
function drawLine({ ctx, frame }, mark) {
  const x = flat(mark.x);
  /** @param {Vector} y */
  const along = (y) => Array.from(flat(y), (v, i) => [frame.x.to(x[i]), frame.y.to(v)]);
  if (mark.low && mark.high) {
    path(ctx, [...along(mark.low), ...along(mark.high).reverse()]);
    ctx.globalAlpha = 0.18;
    ctx.fill();
    ctx.globalAlpha = 1;
  }
  const points = along(mark.y);
  path(ctx, points);
  ctx.stroke();
  if (!mark.dots || x.length > frame.width / 7) return;
  for (const [px, py] of points) {
    ctx.beginPath();
    ctx.arc(px, py, 3, 0, 2 * Math.PI);
    ctx.fill();
  }
}

/** @param {Pen} pen @param {Rule} mark */
function drawRule({ ctx, frame: { left, top, width, height, x, y } }, mark) {
  ctx.lineWidth = 1.25;
  if (typeof mark.x === "number") {
    ctx.moveTo(x.to(mark.x), top);
    ctx.lineTo(x.to(mark.x), top + height);
  } else if (typeof mark.y === "number") {
    ctx.moveTo(left, y.to(mark.y));
    ctx.lineTo(left + width, y.to(mark.y));
  }
  ctx.stroke();
}

/** @param {Pen} pen @param {Segments} mark */
function drawSegments({ ctx, frame, app }, mark) {
  const [codes, shown] = [mark.coloring?.codes.data, visible(mark.coloring, app)];
  const [x0, y0, x1, y1] = [mark.x0, mark.y0, mark.x1, mark.y1].map(flat);
  // A hairline is drawn far quicker than anything wider.
  ctx.lineWidth = x0.length > 200 ? 1 / ctx.getTransform().a : 1.2;
  for (let i = 0; i < x0.length; i++) {
    if (!shown[codes?.[i] ?? 0]) continue;
    ctx.moveTo(frame.x.to(x0[i]), frame.y.to(y0[i]));
    ctx.lineTo(frame.x.to(x1[i]), frame.y.to(y1[i]));
  }
  ctx.stroke();
}

/** @param {Pen} pen @param {Bars} mark */
function drawBars({ ctx, frame, theme, lit }, mark) {
  const [along, across] = mark.horizontal ? [frame.y, frame.x] : [frame.x, frame.y];
  const slot = Math.abs(along.slope);
  const size = slot < 3 ? slot + 0.3 : Math.min(slot * 0.74, 56);
  const base = across.to(across.log ? across.limits[0] : 0);
  const values = Array.from(flat(mark.values));
  for (const [i, value] of values.entries()) {
    const [at, end] = [along.to(i + 1), across.to(value)];
    ctx.fillStyle = paint(theme, i < (mark.kept ?? values.length) ? mark.color : "faint");
    if (lit?.includes(i)) ctx.fillStyle = theme.colors.second;
    if (mark.horizontal) ctx.fillRect(base, at - size / 2, end - base, size);
    else ctx.fillRect(at - size / 2, base, size, end - base);
  }
  if (!mark.format || slot < (mark.horizontal ? 11 : 34)) return;
  const texts = values.map((value) => number(value, mark.format ?? ""));
  const widths = texts.map((text) => ctx.measureText(text).width);
  if (!mark.horizontal && Math.max(...widths) > slot) return;
  ctx.textAlign = mark.horizontal ? "left" : "center";
  for (const [i, value] of values.entries()) {
    const [at, end] = [along.to(i + 1), across.to(Math.max(value, 0))];
    if (mark.horizontal && end + widths[i] > frame.left + frame.width + 6) {
      // There is no room beside the bar, so its value is written inside it.
      ctx.fillStyle = theme.colors.paper;
      ctx.fillText(texts[i], end - 4 - widths[i], at);
    } else {
      const [x, y] = mark.horizontal ? [end + 4, at] : [at, end - 8];
      halo(ctx, theme, texts[i], x, y, theme.colors.ink);
    }
  }
}

/** @param {Pen} pen @param {Ellipses} mark */
function drawEllipses({ ctx, frame, theme, app, opacity = 1 }, mark) {
  const [x, y, xx, xy, yy] = [mark.x, mark.y, mark.xx, mark.xy, mark.yy].map(flat);
  const shown = visible(mark.coloring, app);
  for (let g = 0; g < xx.length; g++) {
    if (!shown[g]) continue;
    // The unit circle times the covariance's Cholesky factor [[a, 0], [b, c]].
    const a = Math.sqrt(Math.max(0, xx[g]));
    const b = a ? xy[g] / a : 0;
    const c = Math.sqrt(Math.max(0, yy[g] - b * b));
    const outline = Array.from({ length: 97 }, (_, step) => {
      const u = mark.radius * Math.cos((step * Math.PI) / 48);
      const v = mark.radius * Math.sin((step * Math.PI) / 48);
      return [frame.x.to(x[g] + a * u), frame.y.to(y[g] + b * u + c * v)];
    });
    path(ctx, outline);
    ctx.strokeStyle = ctx.fillStyle = mark.coloring?.palette[g] ?? paint(theme, mark.color);
    ctx.lineWidth = 1.5;
    ctx.stroke();
    ctx.globalAlpha = mark.color === "faint" || xx.length > 4 ? 0 : 0.06 * opacity;
    ctx.fill();
    ctx.globalAlpha = opacity;
  }
}

/** @param {Pen} pen @param {Patches} mark */
function drawPatches(pen, mark) {
  const { ctx, frame, theme, opacity = 1 } = pen;
  const [x, y, ux, uy, vx, vy] = [mark.x, mark.y, mark.ux, mark.uy, mark.vx, mark.vy].map(flat);
  const signs = mark.signs === null ? null : flat(mark.signs);
  /** @param {number} i @param {number} u @param {number} v */
  const at = (i, u, v) => [
    frame.x.to(x[i] + u * ux[i] + v * vx[i]),
    frame.y.to(y[i] + u * uy[i] + v * vy[i]),
  ];
  /** @param {number} i */
  const ink = (i) => paint(theme, signs ? (signs[i] < 0 ? "below" : "above") : mark.color);
  ctx.lineWidth = x.length > 1 ? 1 / ctx.getTransform().a : 1.5;
  for (let i = 0; i < x.length; i++) {
    const corners = [at(i, 0, 0), at(i, 1, 0), at(i, 1, 1), at(i, 0, 1)];
    // A canvas without a graphics card paints an upright rectangle far faster than any other path.
    const upright = uy[i] === 0 && vx[i] === 0;
    const [[left, top], , [right, bottom]] = corners;
    if (!upright) {
      path(ctx, corners);
      ctx.closePath();
    }
    ctx.strokeStyle = ctx.fillStyle = ink(i);
    ctx.globalAlpha = opacity * mark.fill;
    if (upright) ctx.fillRect(left, top, right - left, bottom - top);
    else ctx.fill();
    ctx.globalAlpha = opacity * Math.min(1, 0.15 + 3.4 * mark.fill);
    if (upright) ctx.strokeRect(left, top, right - left, bottom - top);
    else ctx.stroke();
  }
  if (!mark.label) return;
  const [side, base] = [at(0, 0.5, 1), at(0, 0.5, 0)];
  nameAtEdge(pen, mark.label, side, side[1] <= base[1], ink(0));
}

/** @type {WeakMap<Cells, {image: OffscreenCanvas, pixels: ImageData}>} */
const heatMaps = new WeakMap();

/** Paints a pixel for each cell, and keeps the picture. @param {Cells} mark */
function heatMap(mark) {
  const [rows, columns] = mark.values.shape;
  const image = new OffscreenCanvas(columns, rows);
  const pixels = raster(mark.values.data, [1, rows, columns], mark.palette, mark.ends);
  image.getContext("2d")?.putImageData(pixels, 0, 0);
  heatMaps.set(mark, { image, pixels });
  return { image, pixels };
}

/** @param {Pen} pen @param {Cells} mark */
function drawCells({ ctx, frame: { x, y } }, mark) {
  const { values, format } = mark;
  const [rows, columns] = values.shape;
  const { image, pixels } = heatMaps.get(mark) ?? heatMap(mark);
  ctx.imageSmoothingEnabled = x.slope < 1;
  ctx.drawImage(image, x.to(0.5), y.to(0.5), x.slope * columns, y.slope * rows);
  if (y.slope < 12 || x.slope < 20) return;
  const texts = Array.from(values.data, (value) => number(value, format));
  const widest = Math.max(...texts.map((text) => ctx.measureText(text).width));
  const shrink = Math.min(1, (x.slope - 3) / widest);
  if (shrink < 0.75) return;
  ctx.font = ctx.font.replace(/[\d.]+px/, (size) => `${Number.parseFloat(size) * shrink}px`);
  ctx.textAlign = "center";
  for (const [i, text] of texts.entries()) {
    ctx.fillStyle = pixels.data[4 * i + 1] < 125 ? "#fff" : "#111";
    ctx.fillText(text, x.to((i % columns) + 1), y.to(Math.floor(i / columns) + 1));
  }
}

/** Each kind's function, and the fields without which it has nothing to draw. @type {Record<string, [(pen: Pen, mark: Value) => void, ...string[]]>} */
const KINDS = {
  Points: [drawPoints, "x", "y"],
  Line: [drawLine, "x", "y"],
  Curves: [drawCurves, "x", "values"],
  Rule: [drawRule],
  Segments: [drawSegments, "x0", "y0", "x1", "y1"],
  Arrows: [drawArrows, "x", "y"],
  Patches: [drawPatches, "x", "y", "ux", "uy", "vx", "vy"],
  Bars: [drawBars, "values"],
  Ellipses: [drawEllipses, "x", "y", "xx", "xy", "yy"],
  Cells: [drawCells, "values"],
};

/** The marks that have something to draw. @param {Chart} chart @returns {Mark[]} */
export function drawable(chart) {
  /** @param {Value} mark */
  const whole = (mark) =>
    mark?.kind === "Rule"
      ? (mark.x ?? mark.y ?? null) !== null
      : mark && KINDS[mark.kind].slice(1).every((field) => mark[String(field)] !== null);
  return /** @type {Mark[]} */ (chart.marks.filter(whole)).filter(
    (/** @type {Value} */ mark) => mark.opacity !== 0,
  );
}

/** @param {Pen} pen @param {Mark[]} marks */
export function drawMarks(pen, marks) {
  const { ctx, frame, theme } = pen;
  /** @param {(pen: Pen, mark: Value) => void} draw @param {Value} mark */
  const clipped = (draw, mark) => {
    ctx.save();
    ctx.beginPath();
    ctx.rect(frame.left, frame.top - 6, frame.width + 12, frame.height + 7);
    ctx.clip();
    ctx.beginPath();
    ctx.strokeStyle = ctx.fillStyle = paint(theme, mark.color ?? "ink");
    ctx.lineWidth = 2;
    ctx.lineJoin = "round";
    ctx.setLineDash(DASHES[mark.dash ?? "solid"]);
    ctx.globalAlpha = mark.opacity ?? 1;
    draw({ ...pen, opacity: mark.opacity }, mark);
    ctx.restore();
  };
  for (const mark of marks) clipped(KINDS[mark.kind][0], mark);
  for (const mark of marks.filter((one) => one.kind === "Points")) {
    clipped((own) => drawNames(own, mark, marks), mark);
    clipped(drawPicked, mark);
  }
}
