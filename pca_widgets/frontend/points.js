// Points: shapes for a few thousand, single pixels for a million.
import { rowName } from "./format.js";
import { halo } from "./labels.js";
import { among, flat } from "./tensor.js";
import { channels, paint, pixel } from "./theme.js";

const MOST_SHAPES = 5000;
/** Corners, turn and relative size of each group's shape; no corners is a circle. */
const SHAPES = [
  [0, 0, 1],
  [3, -Math.PI / 2, 1.35],
  [4, Math.PI / 4, 1.22],
  [4, 0, 1.3],
  [3, Math.PI / 2, 1.35],
];

/** Adds group `group`'s shape to the path. @param {CanvasRenderingContext2D} ctx @param {number} group @param {number} x @param {number} y @param {number} radius */
export function shape(ctx, group, x, y, radius) {
  const [corners, turn, size] = SHAPES[group % SHAPES.length];
  if (!corners) {
    ctx.moveTo(x + radius, y);
    ctx.arc(x, y, radius, 0, 2 * Math.PI);
  }
  for (let i = 0; i < corners; i++) {
    const angle = turn + (2 * Math.PI * i) / corners;
    const step = i ? "lineTo" : "moveTo";
    ctx[step](x + radius * size * Math.cos(angle), y + radius * size * Math.sin(angle));
  }
}

/** 1 for each colour that is not hidden. @param {Coloring | null | undefined} coloring @param {App} app */
export function visible(coloring, app) {
  const hidden = app.store.get("hidden") ?? [];
  const count = coloring?.palette.length ?? 1;
  return Uint8Array.from({ length: count }, (_, i) => +!hidden.includes(coloring?.names?.[i]));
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

/** @param {Pen} pen @param {Points} mark @param {string[]} colors @param {Uint8Array | null} mask */
function drawShapes({ ctx, frame, app }, mark, colors, mask) {
  const [x, y, codes] = [flat(mark.x), flat(mark.y), mark.coloring?.codes.data];
  const room = Math.min(1, Math.max(0.55, frame.height / 220));
  const radius = mark.size ?? room * Math.max(1.9, Math.min(4.8, 7 - 1.55 * Math.log10(x.length)));
  const shown = visible(mark.coloring, app);
  ctx.lineWidth = mark.symbol === "cross" ? 2 : 1.2;
  for (const chosen of mask ? [0, 1] : [1]) {
    ctx.globalAlpha = !chosen ? 0.16 : mask || x.length < 30 ? 1 : 0.78;
    for (let i = 0; i < x.length; i++) {
      const code = codes ? codes[i] : 0;
      if (!shown[code] || (mask && mask[i] !== chosen)) continue;
      const [px, py] = [frame.x.to(x[i]), frame.y.to(y[i])];
      ctx.beginPath();
      if (mark.symbol === "cross") {
        for (const side of [-radius, radius]) {
          ctx.moveTo(px - radius, py - side);
          ctx.lineTo(px + radius, py + side);
        }
      } else shape(ctx, mark.coloring?.names ? code : 0, px, py, radius);
      if (mark.symbol === "ring" || mark.symbol === "cross") {
        ctx.strokeStyle = colors[code];
        ctx.closePath();
        ctx.stroke();
      } else {
        ctx.fillStyle = colors[code];
        ctx.fill();
      }
    }
  }
}

const layer = new OffscreenCanvas(1, 1);

/** @param {Pen} pen @param {Points} mark @param {string[]} colors @param {Uint8Array | null} mask */
function drawPixels({ ctx, frame, app }, mark, colors, mask) {
  const [x, y, codes] = [flat(mark.x), flat(mark.y), mark.coloring?.codes.data];
  const [width, height] = [Math.ceil(frame.width), Math.ceil(frame.height)];
  const image = new ImageData(width, height);
  const pixels = new Int32Array(image.data.buffer);
  const shown = visible(mark.coloring, app);
  /** @param {number} alpha */
  const inks = (alpha) => Int32Array.from(colors, (c, i) => shown[i] && pixel(channels(c), alpha));
  const [strong, weak] = [inks(215), inks(36)];
  const [kx, bx] = [frame.x.slope, frame.x.offset - frame.left];
  const [ky, by] = [frame.y.slope, frame.y.offset - frame.top];
  const wide = x.length <= 150_000;
  for (let i = 0; i < x.length; i++) {
    const px = kx * x[i] + bx;
    const py = ky * y[i] + by;
    if (!(px >= 0 && px < width - 1 && py >= 0 && py < height - 1)) continue;
    const at = (py | 0) * width + (px | 0);
    const faded = mask !== null && mask[i] === 0;
    const ink = (faded ? weak : strong)[codes ? codes[i] : 0];
    if (ink === 0 || (faded && pixels[at] !== 0)) continue;
    pixels[at] = ink;
    if (wide && !faded) pixels[at + 1] = pixels[at + width] = pixels[at + width + 1] = ink;
  }
  [layer.width, layer.height] = [width, height];
  layer.getContext("2d")?.putImageData(image, 0, 0);
  ctx.drawImage(layer, Math.round(frame.left), Math.round(frame.top));
}

/** @param {Pen} pen @param {Points} mark */
export function drawPoints(pen, mark) {
  const colors = mark.coloring?.palette ?? [paint(pen.theme, mark.color)];
  const draw = flat(mark.x).length > MOST_SHAPES ? drawPixels : drawShapes;
  draw(pen, mark, colors, selected(mark.ids, pen.app));
}

/** Rings and names the picked row. @param {Pen} pen @param {Points} mark */
export function drawPicked({ ctx, frame, theme, app }, mark) {
  const id = app.store.get("row");
  const place = id === null ? -1 : (mark.ids?.data.indexOf(id) ?? -1);
  if (place < 0) return;
  const [x, y] = [frame.x.to(flat(mark.x)[place]), frame.y.to(flat(mark.y)[place])];
  ctx.beginPath();
  ctx.arc(x, y, 8, 0, 2 * Math.PI);
  ctx.lineWidth = 2;
  ctx.strokeStyle = theme.colors.ink;
  ctx.stroke();
  if (mark.symbol === "ring" || frame.width < 150) return;
  const onRight = x > frame.left + frame.width * 0.7;
  ctx.textAlign = onRight ? "right" : "left";
  const height = Math.max(y - 11, frame.top + 8);
  halo(ctx, theme, rowName(app.rows, id), x + (onRight ? -11 : 11), height, theme.colors.ink);
}
