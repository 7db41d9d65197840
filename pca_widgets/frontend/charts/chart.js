// A chart panel: a title, a legend and a canvas.

import { button, h, reducedMotion, watcher } from "../runtime/dom.js";
import { picture } from "../runtime/save.js";
import { drawKey } from "./arrows.js";
import { drawAxes, ordered, scale } from "./axes.js";
import { listen } from "./gestures.js";
import { legend } from "./legend.js";
import { drawable, drawMarks } from "./marks.js";

/** @typedef {[width: number, height: number, ratio: number]} Size in CSS pixels, and the canvas's pixels to each */

/** An animation's length in milliseconds. It waits, shifts, then rescales. */
const DURATION = 2000;

/** How far `t` is from `start` to `stop`, eased. @param {number} t @param {number} start @param {number} stop */
export function phase(t, start, stop) {
  const x = Math.max(0, Math.min(1, (t - start) / (stop - start)));
  return x * x * (3 - 2 * x);
}

/** @param {number} a @param {number} b @param {number} t */
const mix = (a, b, t) => a + (b - a) * t;

/** Blanks a canvas of this size, and sets its pen. @param {HTMLCanvasElement} canvas @param {Theme} theme @param {Size} size */
function blank(canvas, theme, [width, height, ratio]) {
  const size = [Math.round(width * ratio), Math.round(height * ratio)];
  if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
  const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  ctx.setTransform(ratio, 0, 0, ratio, 0, 0);
  ctx.clearRect(0, 0, width, height);
  [ctx.font, ctx.textBaseline] = [theme.font, "middle"];
  return ctx;
}

/**
 * Makes the function that begins a chart with its axes and lowest lines. These are slow to draw and
 * seldom follow a slider, so their picture is kept.
 * @param {App} app
 */
function backdrop(app) {
  const [kept, changed] = [h("canvas"), watcher()];
  /** @type {Frame} */
  let frame;
  /** @param {HTMLCanvasElement} canvas @param {Chart} spec @param {Mark[]} lines @param {Pair[]} limits @param {Size} size @param {number} foot the pixels kept free below @returns {Pen} */
  return (canvas, spec, lines, limits, size, foot) => {
    const [{ theme }, ratio] = [app, size[2]];
    if (changed(theme, ...size, foot, spec.x, spec.y, spec.equal, ...limits.flat(), ...lines)) {
      const ctx = blank(kept, theme, size);
      frame = drawAxes(ctx, theme, spec, limits, [size[0], size[1] - foot]);
      drawMarks({ ctx, frame, theme, app }, lines);
    }
    const ctx = blank(canvas, theme, size);
    ctx.drawImage(kept, 0, 0, kept.width / ratio, kept.height / ratio);
    return { ctx, frame, theme, app, key: [] };
  };
}

/**
 * With `interactive` false the caller handles the pointer, using `frame()`.
 * @param {App} app
 * @returns {Part<Chart> & {canvas: HTMLCanvasElement, frame(): Frame | undefined}}
 */
export function chart(app, interactive = true) {
  const canvas = h("canvas", { role: "img" });
  const begin = backdrop(app);
  const area = h("div", { class: "pw-area" }, canvas);
  const key = legend(app);
  /** @type {Chart} */
  let spec;
  /** @type {{chart: Chart, marks: Mark[], frame: Frame} | null} */
  let drawn = null;
  /** @type {Pair[] | null} */
  let zoomed = null;
  let [width, height, began] = [0, 0, -DURATION];
  let stale = watcher();
  const [newAxes, newStart] = [watcher(), watcher()];

  const redraw = () => {
    stale = watcher();
    app.render();
  };
  const play = () => {
    began = performance.now();
    redraw();
  };
  /** @param {Pair[] | null} limits */
  const look = (limits) => {
    zoomed = limits;
    redraw();
  };
  const zoom = interactive ? listen(app, { canvas, area, drawn: () => drawn, look }) : h("span");
  canvas.addEventListener("smudged", redraw);
  const replay = button("↻", play, "Play again");
  const { el, actions, name } = picture(app, "pw-chart", key.el, area);
  actions.prepend(zoom, replay);

  function measure() {
    [width, height] = [area.clientWidth, area.clientHeight];
  }
  // A saved picture has more pixels than the screen may.
  canvas.addEventListener("repaint", (event) => {
    measure();
    draw(/** @type {CustomEvent} */ (event).detail);
  });

  /** @param {number} ratio @param {number} foot the height kept for the key to numbered arrows */
  function draw(ratio = devicePixelRatio, foot = 0) {
    const marked = ["row", "selection", "hidden"].map(app.store.get);
    if (!width || !height || !(foot || stale(spec, app.theme, width, height, ratio, ...marked)))
      return;

    const t = (performance.now() - began) / DURATION;
    const start = t < 1 ? spec.start : null;
    const [moved, scaled] = [phase(t, 0.15, 0.55), phase(t, 0.6, 1)];
    let limits = zoomed ?? [ordered(spec.x.limits), ordered(spec.y.limits)];
    if (start) {
      const first = [ordered(start.x_limits), ordered(start.y_limits)];
      limits = limits.map(([a, b], i) => [
        mix(first[i][0], a, scaled),
        mix(first[i][1], b, scaled),
      ]);
      requestAnimationFrame(redraw);
    }
    const marks = drawable(spec);
    const lines = start ? 0 : [...marks, null].findIndex((mark) => mark?.kind !== "Line");
    const pen = begin(canvas, spec, marks.slice(0, lines), limits, [width, height, ratio], foot);
    const { frame } = pen;
    drawn = { chart: spec, marks, frame };
    if (!start) {
      drawMarks(pen, marks.slice(lines));
      // Only drawing tells whether there is a key; if so, draw again with room for it.
      const needed = drawKey(pen, height - foot, width);
      if (needed > foot) draw(ratio, needed);
      return;
    }
    // To animate the points, move the scales the opposite way: that costs nothing per point.
    const [x, y] = [frame.x, frame.y].map(({ limits: [low, high], to }, i) => {
      const [shift, factor] = [mix(start.shift[i], 0, moved), mix(start.scale[i], 1, scaled)];
      return scale([(low - shift) / factor, (high - shift) / factor], to(low), to(high));
    });
    drawMarks(
      pen,
      marks.filter((mark) => mark.kind === "Rule"),
    );
    drawMarks(
      { ...pen, frame: { ...frame, x, y } },
      marks.filter((mark) => mark.kind !== "Rule"),
    );
  }

  return {
    el,
    canvas,
    draw,
    measure,
    frame: () => drawn?.frame,
    update(next) {
      spec = next;
      const { x, y } = spec;
      if (newAxes(x.label, y.label, ...ordered(x.limits), ...ordered(y.limits))) zoomed = null;
      if (newStart(spec.start?.scale.join()) && spec.start && !reducedMotion()) {
        began = performance.now();
      }
      name(spec.title);
      canvas.ariaLabel = [spec.title, [y.label, x.label].filter(Boolean).join(" against ")].join(
        ": ",
      );
      if (spec.zoom) canvas.tabIndex = 0;
      else if (interactive) canvas.removeAttribute("tabindex");
      canvas.classList.toggle("pw-slides", Boolean(spec.sets));
      zoom.hidden = !spec.zoom;
      replay.hidden = !spec.start;
      el.classList.toggle("pw-bare", !spec.title);
      el.classList.toggle(
        "pw-arrows",
        drawable(spec).some((mark) => mark.kind === "Arrows"),
      );
      key.update(spec.legend === false ? [] : drawable(spec));
    },
  };
}
