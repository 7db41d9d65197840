// Mouse, touch and keyboard on the geometry's points and its trial axis.
import { DEGREE, measures, undirected } from "./geometry-measures.js";

/** In pixels: how near a mouse and a finger must come, and how far an arrow key moves a point. */
const [MOUSE, FINGER, STEP] = [10, 20, 4];
/** @type {Record<string, Pair>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number>} */
const PICKS = { n: 1, N: 1, PageDown: 1, p: -1, P: -1, PageUp: -1 };

/**
 * @param {App} app @param {ReturnType<typeof import("../charts/chart.js").chart>} chart
 * @param {ReturnType<typeof import("./geometry-editor.js").editor>} edit
 * @param {() => Tensor[] | null} handles the x and the y of the trial axis's ends
 */
export function listen(app, { canvas, frame }, edit, handles) {
  const status = { dragging: false, keys: false };
  /** @type {{target: number | "axis" | null, from: number[], origin: number[]} | null} */
  let press = null;
  /** When a click last added a point, which a double click must not remove again. */
  let added = -Infinity;
  const editable = () => app.store.get("view") === "original" && Boolean(frame());
  const scales = () => {
    const { x, y } = /** @type {Frame} */ (frame());
    return [x, y];
  };

  /** @param {number[]} point */
  const toPixels = (point) => scales().map((scale, i) => scale.to(point[i]));
  /** The point at a place, or at the nearest one well inside the chart. @param {number[]} at */
  const toPoint = (at) =>
    scales().map(({ from, limits: [low, high] }, i) => {
      const room = (high - low) * 0.02;
      return Math.max(low + room, Math.min(high - room, from(at[i])));
    });
  /** @param {{clientX: number, clientY: number}} event */
  function placeOf({ clientX, clientY }) {
    const { left, top } = canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }
  /** @param {number[]} a @param {number[]} b */
  const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

  /** A handle comes first, then the nearest point, then the rest of the axis. @param {number[]} at @param {number} near */
  function targetAt(at, near) {
    if (!editable()) return null;
    const ends = handles();
    const [a, b] = ends ? [0, 1].map((i) => toPixels(ends.map(({ data }) => data[i]))) : [];
    const gaps = edit.state().points.map((point) => apart(toPixels(point), at));
    const least = Math.min(...gaps);
    if (a && Math.min(apart(a, at), apart(b, at)) < Math.min(least, near + 4)) return "axis";
    if (least <= near) return gaps.indexOf(least);
    const cross = a && (b[0] - a[0]) * (at[1] - a[1]) - (b[1] - a[1]) * (at[0] - a[0]);
    return a && Math.abs(cross) / apart(a, b) <= near ? "axis" : null;
  }

  /** Turns the trial axis to the pointer, by whole degrees or onto PC1. @param {number[]} at */
  function turnTo(at) {
    const { pivot, best } = measures(edit.state());
    const [x, y] = toPixels(pivot);
    const angle = undirected(Math.atan2(y - at[1], at[0] - x) / DEGREE);
    edit.turn(Math.abs(angle - best) < 1 ? best : Math.round(angle));
  }

  // A finger scrolls the page, unless it lands on something that it can drag.
  canvas.addEventListener(
    "touchstart",
    (event) => targetAt(placeOf(event.touches[0]), FINGER) !== null && event.preventDefault(),
    { passive: false },
  );
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button || !event.isPrimary || !editable()) return;
    const from = placeOf(event);
    const target = targetAt(from, event.pointerType === "touch" ? FINGER : MOUSE);
    const point = typeof target === "number" ? edit.state().points[target] : null;
    press = { target, from, origin: point ? toPixels(point) : from };
    edit.picked = typeof target === "number" ? target : null;
    status.keys = false;
    canvas.setPointerCapture(event.pointerId);
    app.render();
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!event.isPrimary) return;
    const at = placeOf(event);
    if (!press) {
      const grabs = targetAt(at, MOUSE) !== null;
      canvas.style.cursor = grabs ? "grab" : editable() ? "crosshair" : "";
      return;
    }
    const { target, from, origin } = press;
    status.dragging ||= apart(at, from) > 3;
    if (!status.dragging || target === null) return;
    if (target === "axis") turnTo(at);
    else edit.move(target, toPoint(origin.map((v, i) => v + at[i] - from[i])));
  });
  /** @param {PointerEvent} event */
  function release(event) {
    if (!press || !event.isPrimary) return;
    const { target, from } = press;
    const inside = scales().every(({ from: value, limits: [low, high] }, i) => {
      return low < value(from[i]) && value(from[i]) < high;
    });
    if (event.type === "pointerup" && target === null && inside && !status.dragging) {
      edit.add(toPoint(from));
      added = event.timeStamp;
    }
    [press, status.dragging] = [null, false];
    app.render();
  }
  canvas.addEventListener("pointerup", release);
  canvas.addEventListener("pointercancel", release);
  canvas.addEventListener("dblclick", (event) => {
    if (editable() && edit.picked !== null && event.timeStamp - added > 500)
      edit.remove(edit.picked);
  });

  function useKeys() {
    status.keys = true;
    edit.picked ??= 0;
    app.render();
  }
  canvas.addEventListener("focus", () => !press && canvas.matches(":focus-visible") && useKeys());
  canvas.addEventListener("keydown", (event) => {
    const { key, shiftKey } = event;
    const removes = key === "Delete" || key === "Backspace";
    const known = key in ARROWS || key in PICKS || removes || (key === "Enter" && !shiftKey);
    if (!known || !editable() || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    const [{ points }, i] = [edit.state(), edit.picked];
    if (i !== null) {
      /** @param {Pair} way @param {number} length */
      const beside = (way, length) =>
        toPoint(toPixels(points[i]).map((v, j) => v + way[j] * length));
      if (key in PICKS) edit.picked = (i + PICKS[key] + points.length) % points.length;
      else if (key === "Enter") edit.add(beside([1, -1], 3 * STEP));
      else if (removes) {
        edit.remove(i);
        edit.picked = Math.min(i, edit.state().points.length - 1);
      } else edit.move(i, beside(ARROWS[key], shiftKey ? 6 * STEP : STEP));
    }
    useKeys();
  });
  return status;
}
