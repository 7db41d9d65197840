// Text on top of a chart.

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
 * Makes a function that finds a free place for a label just past an arrow's tip, or else as
 * little above or below it as can be. It returns the label's center, or null if there is no room.
 * @param {Frame} frame
 */
export function placer({ left, top, width, height }) {
  const line = 14;
  /** @type {number[][]} */
  const taken = [];
  /** @param {number} x @param {number} y the tip @param {number} angle @param {number} size the label's width */
  return (x, y, angle, size) => {
    const ideal = x + Math.max(-1, Math.min(1, 2 * Math.cos(angle))) * (size / 2 + 4);
    const cx = Math.max(left + size / 2 + 2, Math.min(left + width - size / 2, ideal));
    const away = Math.sin(angle) < 0 ? -1 : 1;
    for (let step = 0; step < 40; step++) {
      const shift = Math.ceil(step / 2) * (step % 2 ? away : -away) * (line / 2);
      const cy = y + Math.sin(angle) * 9 + (Math.abs(cx - ideal) > 6 ? away * 9 : 0) + shift;
      const clear = taken.every(
        ([tx, ty, ts]) => Math.abs(tx - cx) > (ts + size) / 2 + 3 || Math.abs(ty - cy) > line - 1,
      );
      if (clear && cy > top + 6 && cy < top + height - 6) {
        taken.push([cx, cy, size]);
        return [cx, cy];
      }
    }
    return null;
  };
}
