// Every change that the user makes to the geometry's traits.
import { direction, measures } from "./geometry-measures.js";

/** Rounds to about a pixel, so that a point reads well in Python. @param {number} value @param {number} half */
function tidy(value, half) {
  const decimals = -Math.floor(Math.log10(half / 200));
  return decimals > 100 ? value : Number(value.toFixed(Math.max(0, decimals)));
}

/** @param {App} app @param {() => void} interrupt called before each change */
export function editor(app, interrupt) {
  const { store } = app;
  /** @returns {Parameters<typeof measures>[0]} */
  const state = () =>
    /** @type {Value} */ (
      Object.fromEntries(
        ["points", "angle", "centered", "_heading", "_frame"].map((n) => [n, store.get(n)]),
      )
    );
  /** Each point's row at the start. A link to another widget sets the points without them. */
  const rows = () => state().points.map((_, i) => store.get("_rows")[i] ?? 0);

  /** Sets traits, and remembers where PC1 then points. @param {Record<string, Value>} changes */
  function set(changes) {
    interrupt();
    store.set({ _heading: measures({ ...state(), ...changes }).heading, ...changes });
  }

  /** Whether the edit could be made. @param {Pair[]} points @param {number[]} [_rows] */
  function setPoints(points, _rows) {
    const { refusals, most } = store.scene();
    const differ = points.some(([x, y]) => x !== points[0][0] || y !== points[0][1]);
    const allowed = differ && points.length <= most;
    if (allowed) set({ points, view: "original", ...(_rows && { _rows }) });
    else app.say(refusals[Number(differ)]);
    return allowed;
  }
  /** @param {number[]} point @returns {Pair} */
  const rounded = ([x, y]) => [tidy(x, state()._frame[2]), tidy(y, state()._frame[2])];

  const edit = {
    /** The point that the keys move. @type {number | null} */
    picked: /** @type {number | null} */ (null),
    state,
    rows,
    set,
    /** @param {number} angle */
    turn: (angle) => set({ angle, trial: true, view: "original" }),
    /** @param {number} i @param {number[]} point */
    move(i, point) {
      const { points, _frame } = state();
      // A coordinate that hardly moves keeps all its digits.
      const [x, y] = rounded(point).map((v, j) =>
        Math.abs(point[j] - points[i][j]) < _frame[2] * 1e-4 ? points[i][j] : v,
      );
      setPoints(points.with(i, [x, y]));
    },
    /** @param {number[]} point */
    add(point) {
      const { points } = state();
      if (setPoints([...points, rounded(point)], [...rows(), 0])) edit.picked = points.length;
    },
    /** @param {number} i */
    remove(i) {
      if (setPoints(state().points.toSpliced(i, 1), rows().toSpliced(i, 1))) edit.picked = null;
    },
    reset() {
      edit.picked = null;
      set({ ...Object.fromEntries(app.resolve(store.scene().start)), view: "original" });
    },
    /** Adds a point at the free place on the chart's edge from which it turns PC1 the most. */
    addOutlier() {
      const { points, _frame } = state();
      const centered = { ...state(), centered: true };
      const { heading } = measures(centered);
      const places = Array.from({ length: 24 }, (_, i) => {
        const way = direction(15 * i);
        const length = (0.93 * _frame[2]) / Math.max(...way.map(Math.abs));
        const [x, y] = rounded(way.map((part, j) => _frame[j] + part * length));
        const taken = points.some((p) => Math.hypot(p[0] - x, p[1] - y) < _frame[2] / 20);
        const pulled = measures({ ...centered, points: [...points, [x, y]], _heading: heading });
        return { point: [x, y], pull: taken ? -1 : Math.abs(pulled.heading - heading) };
      });
      edit.add(places.reduce((best, one) => (one.pull > best.pull ? one : best)).point);
    },
  };
  return edit;
}
