// Text on top of a chart.

/** Half the height of a label, in pixels. */
const HALF = 6.5;
/** The places to try for a label, as [pixels from the tip, turn from the arrow's way], best first. */
const PLACES = [5, 12, 20, 28, 38, 50, 64, 80]
  .flatMap((far) => Array.from({ length: 17 }, (_, i) => [far, (i - 8) * 0.3]))
  .sort((a, b) => a[0] + 14 * Math.abs(a[1]) - b[0] - 14 * Math.abs(b[1]));

/** @param {CanvasRenderingContext2D} ctx @param {number[][]} points */
export function path(ctx, points) {
  ctx.beginPath();
  for (const [x, y] of points) ctx.lineTo(x, y);
}

/** Text with an outline in the paper's colour. @param {CanvasRenderingContext2D} ctx @param {Theme} theme @param {string} text @param {number} x @param {number} y @param {string} color */
export function halo(ctx, theme, text, x, y, color) {
  ctx.lineWidth = 3.5;
  ctx.lineJoin = "round";
  ctx.strokeStyle = theme.colors.paper;
  ctx.strokeText(text, x, y);
  ctx.fillStyle = color;
  ctx.fillText(text, x, y);
}

/**
 * Writes a label at the frame's upper or lower edge, which the data never reaches, with a line to
 * the point that it names.
 * @param {Pen} pen @param {string} text @param {number[]} point @param {boolean} upper @param {string} color
 */
export function nameAtEdge(
  { ctx, frame, theme, opacity = 1, taken = [] },
  text,
  point,
  upper,
  color,
) {
  [ctx.globalAlpha, ctx.textAlign, ctx.font] = [opacity, "center", `600 ${theme.font}`];
  const half = ctx.measureText(text).width / 2;
  const x = Math.max(frame.left + half + 3, Math.min(frame.left + frame.width - half, point[0]));
  const box = { x, y: upper ? frame.top + 2 : frame.top + frame.height - HALF, half };
  // The name of a solid's upright axis may be there.
  if (taken.some((b) => Math.abs(b.x - x) < b.half + half && Math.abs(b.y - box.y) < 2 * HALF))
    box.x = frame.left + half + 3;
  taken.push(box);
  [ctx.lineWidth, ctx.strokeStyle] = [1, color];
  ctx.setLineDash([2, 3]);
  path(ctx, [point, nearest(box, point[0], point[1])]);
  ctx.stroke();
  ctx.setLineDash([]);
  halo(ctx, theme, text, box.x, box.y, color);
}

/** The point of a box that is nearest to (px, py). @param {Rect} box @param {number} px @param {number} py */
const nearest = ({ x, y, half }, px, py) => [
  Math.max(x - half, Math.min(x + half, px)),
  Math.max(y - HALF, Math.min(y + HALF, py)),
];

/** How far a point is from a box; 0 inside it. @param {Rect} box @param {number} px @param {number} py */
export function distance(box, px, py) {
  const [x, y] = nearest(box, px, py);
  return Math.hypot(x - px, y - py);
}

/** How far a point is to one side of a line, times the line's length. @param {number[][]} line @param {number[]} point */
const side = ([[ax, ay], [bx, by]], [x, y]) => (bx - ax) * (y - ay) - (by - ay) * (x - ax);

/** Whether two lines cross; to share an end is not to cross. @param {number[][]} a @param {number[][]} b */
const cross = (a, b) => side(a, b[0]) * side(a, b[1]) < 0 && side(b, a[0]) * side(b, a[1]) < 0;

/** Whether a line comes near a box: it then ends there, or crosses a diagonal. @param {number[][]} line @param {Rect} box */
function touches(line, box) {
  const corner = (sx = 1, sy = 1) => [box.x + sx * (box.half + 3), box.y + sy * (HALF + 2)];
  return (
    line.some(([x, y]) => distance(box, x, y) < 3) ||
    [1, -1].some((sx) => cross(line, [corner(sx, 1), corner(-sx, -1)]))
  );
}

/** Whether a leader passes so near another tip that it could be taken for that one's. @param {number[][]} leader @param {Tip} other */
function grazes(leader, { px, py }) {
  const [[ax, ay], [bx, by]] = leader;
  const ahead = (bx - ax) * (px - ax) + (by - ay) * (py - ay) > 0;
  const length = Math.hypot(bx - ax, by - ay);
  const beside = Math.abs(side(leader, [px, py])) < 4 * length;
  return ahead && beside && Math.hypot(px - ax, py - ay) < length;
}

/**
 * Makes a function that finds a place for the label of an arrow's tip, or null if there is no room.
 * A label covers no arrow, label or leader. Unless its own tip is plainly the nearest, it has a
 * leader: a line from that tip, which crosses no other leader, and no arrow if that can be helped.
 * @param {Frame} frame @param {Tip[]} tips @param {number[][][]} shafts
 */
export function placer({ left, top, width, height }, tips, shafts) {
  /** @type {Label[]} */
  const placed = [];
  /** @param {Tip} tip @param {number} size the label's width @param {number} reach the longest leader that may cross an arrow @returns {Label | null} */
  return (tip, size, reach) => {
    const half = size / 2 + 1;
    let best = null;
    for (const [far, turn] of PLACES) {
      const [dx, dy] = [Math.cos(tip.angle + turn), Math.sin(tip.angle + turn)];
      const ideal = tip.px + dx * far + Math.max(-1, Math.min(1, 2 * dx)) * half;
      const x = Math.max(left + half, Math.min(left + width + 12 - half, ideal));
      const box = { x, y: tip.py + dy * (far + HALF), half };
      // The bottom line is reserved for the note about arrows that are left out.
      if (box.y < top + 2 || box.y > top + height - 21) continue;
      const leader = [[tip.px, tip.py], nearest(box, tip.px, tip.py)];
      const berth = distance(box, tip.px, tip.py) < 10 ? 16 : 8;
      const clear =
        placed.every(
          ({ box: b, leader: line }) =>
            (Math.abs(b.x - x) > b.half + half + 5 || Math.abs(b.y - box.y) >= 2 * HALF) &&
            !(cross(line, leader) || touches(line, box) || touches(leader, b)),
        ) &&
        tips.every((t) => t === tip || (distance(box, t.px, t.py) > berth && !grazes(leader, t))) &&
        !shafts.some((shaft) => touches(shaft, box));
      if (!clear) continue;
      const crosses = shafts.some((shaft) => cross(shaft, leader));
      if (!crosses || (!best && far <= reach)) best = { box, leader };
      if (!crosses) break;
    }
    if (best) placed.push(best);
    return best;
  };
}
