// Text on top of a chart.

/** Half the height of a label, in pixels. */
const HALF = 6.5;
/** The places to try for a label, as [pixels from the tip, turn from the arrow's way], best first. */
const PLACES = [3, 12, 22, 32, 44, 58, 74, 92]
  .flatMap((far) =>
    [0, 0.4, -0.4, 0.8, -0.8, 1.2, -1.2, 1.6, -1.6, 2, -2].map((turn) => [far, turn]),
  )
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

/**
 * Makes a function that finds a place for the label of an arrow's tip, or null if there is no room.
 * A label covers no other label or leader, and keeps clear of the other tips and of the origin,
 * where all arrows meet. Unless it touches its own tip, it has a leader: points on a line to that tip.
 * @param {Frame} frame @param {Tip[]} tips @param {number} ox @param {number} oy the origin
 */
export function placer({ left, top, width, height }, tips, ox, oy) {
  /** @type {Rect[]} */
  const boxes = [];
  /** @type {number[][]} */
  const leaders = [];
  /** @param {Tip} tip @param {number} size the label's width @param {number} hub its least distance from the origin */
  return (tip, size, hub) => {
    const half = size / 2 + 1;
    for (const [far, turn] of PLACES) {
      const [dx, dy] = [Math.cos(tip.angle + turn), Math.sin(tip.angle + turn)];
      const ideal = tip.px + dx * far + Math.max(-1, Math.min(1, 2 * dx)) * half;
      const x = Math.max(left + half, Math.min(left + width - half, ideal));
      const box = { x, y: tip.py + dy * (far + HALF), half };
      // The bottom line is reserved for the note about arrows that are left out.
      if (box.y < top + 2 || box.y > top + height - 21) continue;
      const gap = distance(box, tip.px, tip.py);
      const [ex, ey] = nearest(box, tip.px, tip.py);
      const steps = gap < 5 ? 0 : Math.ceil(gap / 4);
      // A label with no leader must be far from other tips, or it could be taken for theirs.
      const berth = gap < 10 ? 16 : 5;
      const leader = Array.from({ length: steps && steps + 1 }, (_, i) => [
        tip.px + ((ex - tip.px) * i) / steps,
        tip.py + ((ey - tip.py) * i) / steps,
      ]);
      const clear =
        gap > 1 &&
        distance(box, ox, oy) > hub &&
        tips.every((other) => other === tip || distance(box, other.px, other.py) > berth) &&
        boxes.every(
          (b) => Math.abs(b.x - x) > b.half + half + 3 || Math.abs(b.y - box.y) >= 2 * HALF,
        ) &&
        leaders.every(([px, py]) => distance(box, px, py) > 1) &&
        leader.every(([px, py]) => boxes.every((b) => distance(b, px, py) > 1));
      if (!clear) continue;
      boxes.push(box);
      leaders.push(...leader);
      return { box, leader };
    }
    return null;
  };
}
