// A chart panel: a title, a legend and a canvas.

import { h, watcher } from "../runtime/dom.js";
import { picture } from "../runtime/save.js";
import { drawKey } from "./arrows.js";
import { drawAxes, ordered } from "./axes.js";
import { listen } from "./gestures.js";
import { legend } from "./legend.js";
import { drawable, drawMarks } from "./marks.js";
import { meter } from "./meter.js";

/** @typedef {[width: number, height: number, ratio: number]} Size in CSS pixels, and the canvas's pixels to each */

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
 * seldom follow a slider, so their picture is kept once it is wanted a second time.
 * @param {App} app
 */
function backdrop(app) {
  const [kept, changed] = [h("canvas"), watcher()];
  /** The frame in `kept`, while that is up to date. @type {Frame | null} */
  let frame = null;
  /** @param {HTMLCanvasElement} canvas @param {Chart} spec @param {Mark[]} lines @param {Pair[]} limits @param {Size} size @param {number} foot the pixels kept free below @returns {Pen} */
  return (canvas, spec, lines, limits, size, foot) => {
    const [{ theme }, ratio] = [app, size[2]];
    const looks = [spec.x, spec.y].flatMap(({ label, scale, names }) => [label, scale, names]);
    /** @param {HTMLCanvasElement} onto */
    function draw(onto) {
      const ctx = blank(onto, theme, size);
      ctx.save();
      const frame = drawAxes(ctx, theme, spec, limits, [size[0], size[1] - foot]);
      ctx.restore();
      drawMarks({ ctx, frame, theme, app }, lines);
      return { ctx, frame, theme, app, key: [], taken: [] };
    }
    if (changed(theme, ...size, foot, ...looks, spec.equal, ...limits.flat(), ...lines)) {
      frame = null;
      return draw(canvas);
    }
    frame ??= draw(kept).frame;
    const ctx = blank(canvas, theme, size);
    ctx.drawImage(kept, 0, 0, kept.width / ratio, kept.height / ratio);
    return { ctx, frame, theme, app, key: [], taken: [] };
  };
}

/** The places of the bars that have these names. Bars with no names are components. @param {Chart} chart @param {string[]} names */
function litBars({ x, y }, names = []) {
  const all = x.names ?? y.names;
  return names.map((name) => (all ? all.indexOf(name) : Number(/^PC(\d+)$/.exec(name)?.[1]) - 1));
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
  const [key, gauge] = [legend(app), meter()];
  /** @type {Chart} */
  let spec;
  /** @type {{chart: Chart, marks: Mark[], frame: Frame} | null} */
  let drawn = null;
  /** @type {Pair[] | null} */
  let zoomed = null;
  let [width, height] = [0, 0];
  let stale = watcher();
  const newAxes = watcher();

  const redraw = () => {
    stale = watcher();
    app.render();
  };
  /** @param {Pair[] | null} limits */
  const look = (limits) => {
    zoomed = limits;
    redraw();
  };
  const zoom = interactive ? listen(app, { canvas, area, drawn: () => drawn, look }) : h("span");
  canvas.addEventListener("smudged", redraw);
  const { el, actions, name } = picture(app, "pw-chart", gauge.el, key.el, area);
  actions.prepend(zoom);

  function measure() {
    [width, height] = [area.clientWidth, area.clientHeight];
  }
  // A saved picture has more pixels than the screen may.
  canvas.addEventListener("repaint", (event) => {
    measure();
    draw(/** @type {CustomEvent} */ (event).detail);
  });

  /** @param {number} ratio @param {number} foot the height kept for the key to numbered arrows */
  function draw(ratio = devicePixelRatio * (app.zoom ?? 1), foot = 0) {
    const marked = ["row", "selection", "hidden"].map(app.store.get).concat(app.lit);
    if (!width || !height || !(foot || stale(spec, app.theme, width, height, ratio, ...marked)))
      return;

    // On whole pixels, or the browser would have to stretch the picture, and blur it.
    Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
    const limits = zoomed ?? [ordered(spec.x.limits), ordered(spec.y.limits)];
    const marks = drawable(spec);
    const lines = [...marks, null].findIndex((mark) => mark?.kind !== "Line");
    const pen = begin(canvas, spec, marks.slice(0, lines), limits, [width, height, ratio], foot);
    drawn = { chart: spec, marks, frame: pen.frame };
    drawMarks({ ...pen, lit: litBars(spec, app.lit?.names) }, marks.slice(lines));
    // Only drawing tells whether there is a key; if so, draw again with room for it.
    const needed = drawKey(pen, height - foot, width);
    if (needed > foot) draw(ratio, needed);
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
      gauge.update(spec.meter);
      el.classList.toggle("pw-metered", Boolean(spec.meter));
      name(spec.title);
      const axes = [y.label, x.label].filter(Boolean).join(" against ");
      canvas.ariaLabel = `${spec.title}: ${spec.turns ? "drag or use the arrow keys to turn it" : axes}`;
      if (spec.zoom) canvas.tabIndex = 0;
      else if (interactive) canvas.removeAttribute("tabindex");
      canvas.classList.toggle("pw-slides", Boolean(spec.sets));
      zoom.hidden = !spec.zoom;
      canvas.classList.toggle("pw-turns", Boolean(spec.turns));
      el.classList.toggle("pw-bare", !spec.title);
      el.classList.toggle(
        "pw-arrows",
        drawable(spec).some((mark) => mark.kind === "Arrows"),
      );
      key.update(spec.legend === false ? [] : drawable(spec));
    },
  };
}
