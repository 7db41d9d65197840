// A matrix as a table. Only the cells in view exist, so its size costs nothing.
import { button, h, setText, watcher } from "./dom.js";
import { thousands } from "./format.js";
import { operate } from "./grid-input.js";
import { measure, ROW, textOf } from "./grid-size.js";
import { selected } from "./points.js";
import { saveTable } from "./save.js";

/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** @param {App} app @returns {Part<Grid>} */
export function grid(app) {
  const title = h("span", { class: "pw-title" });
  const shape = h("span", { class: "pw-shape" });
  const table = h("table", { role: "grid" });
  const scroller = h("div", { class: "pw-scroll" }, table);
  const save = button("CSV", () => saveTable(spec), "Save this table as CSV");
  const caption = h("figcaption", {}, title, shape, h("span", { class: "pw-actions" }, save));
  const el = h("figure", { class: "pw-grid" }, caption, scroller);
  /** @type {Grid} */
  let spec;
  let sizes = { side: 0, column: 1, top: 0 };
  let [narrowest, placed] = [1, false];
  /** The cell that takes the focus; -1 is a header. */
  const cursor = { i: 0, j: 0 };
  const [newSpec, newWindow, newRow, newSource] = [watcher(), watcher(), watcher(), watcher()];
  const [newColumns, newTraced] = [watcher(), watcher()];

  /** Scrolls as little as will show a cell. @param {number | null} i @param {number | null} j */
  function reveal(i, j) {
    const { clientHeight, clientWidth, scrollTop, scrollLeft } = scroller;
    if (i !== null && i >= 0) {
      scroller.scrollTop = clamp(scrollTop, (i + 1) * ROW + sizes.top - clientHeight, i * ROW);
    }
    if (j !== null && j >= 0) {
      const left = j * sizes.column;
      scroller.scrollLeft = clamp(scrollLeft, left + sizes.column + sizes.side - clientWidth, left);
    }
  }

  /** @param {number} i @param {number} j */
  function cell(i, j) {
    const header = i < 0 || j < 0;
    const made = h(header ? "th" : "td", { tabindex: -1, "aria-colindex": j + 2 });
    Object.assign(made.dataset, { i, j });
    if (header) {
      const name = i < 0 ? spec.columns[j] : spec.rows[i];
      const flips = spec.flips === (i < 0 ? "columns" : "rows");
      made.scope = i < 0 ? "col" : "row";
      made.title = flips ? `Flip the sign of ${name}` : name;
      made.classList.toggle("pw-flips", flips);
      made.append(h("span", {}, name.replaceAll("_", "_\u200b")));
      if (j < 0 && spec.tags) made.firstElementChild?.append(h("small", {}, ` · ${spec.tags[i]}`));
      return made;
    }
    made.textContent = textOf(spec, i, j);
    if (spec.heat) {
      const value = spec.values.data[i * spec.columns.length + j] / spec.heat;
      const rgb = value < 0 ? "40 120 200" : "225 85 45";
      made.style.setProperty("--pw-heat", `rgb(${rgb} / ${Math.min(1, Math.abs(value)) * 0.55})`);
    }
    return made;
  }

  /** The rows or columns from `start` to `stop`. @param {number[]} range */
  const run = ([start, stop]) => Array.from({ length: stop - start }, (_, i) => start + i);

  /** @param {number[]} rows @param {number[]} columns */
  function build(rows, columns) {
    const gap = () => (columns[0] ? [h("td", { "aria-hidden": true })] : []);
    /** @param {number} i @param {HTMLElement} first */
    const line = (i, first) =>
      h("tr", { "aria-rowindex": i + 2 }, first, ...gap(), ...run(columns).map((j) => cell(i, j)));
    /** @param {number} count */
    const spacer = (count) =>
      count ? [h("tr", { "aria-hidden": true, style: `height:${count * ROW}px` }, h("td"))] : [];
    const rest = (spec.columns.length - columns[1]) * sizes.column;
    const widths = [
      sizes.side,
      columns[0] * sizes.column,
      ...run(columns).map(() => sizes.column),
      rest,
    ];
    const focused = table.matches(":focus-within");
    table.replaceChildren(
      h("colgroup", {}, ...widths.filter(Boolean).map((w) => h("col", { style: `width:${w}px` }))),
      h("thead", { style: `height:${sizes.top}px` }, line(-1, h("td"))),
      h(
        "tbody",
        {},
        ...spacer(rows[0]),
        ...run(rows).map((i) => line(i, cell(i, -1))),
        ...spacer(spec.rows.length - rows[1]),
      ),
    );
    return focused;
  }

  /** Marks what is kept, picked, selected and traced. */
  function decorate() {
    const [row, mask] = [app.store.get("row"), selected(spec.ids, app)];
    const flipped = app.store.get("flipped") ?? [];
    const sources = app.sources.filter((source) => source.grid.key === spec.key);
    const traced = app.traced?.key === spec.key ? app.traced : null;
    /** @type {HTMLElement | undefined} */
    let stop;
    for (const made of /** @type {NodeListOf<HTMLElement>} */ (
      table.querySelectorAll("[data-i]")
    )) {
      const [i, j] = [Number(made.dataset.i), Number(made.dataset.j)];
      const lit = sources.some(
        ({ row: r, column: c, first }) =>
          (r === null ? i >= 0 && i < (first ?? Infinity) : i === r) &&
          (c === null ? j >= 0 && j < (first ?? Infinity) : j === c),
      );
      const limited = (spec.kept_rows ?? spec.kept_columns ?? null) !== null;
      const dropped = i >= (spec.kept_rows ?? Infinity) || j >= (spec.kept_columns ?? Infinity);
      const flips = made.classList.contains("pw-flips");
      const marks = {
        "pw-lit": lit,
        "pw-traced": traced?.i === i && traced.j === j,
        "pw-dropped": dropped,
        "pw-kept": limited && !dropped && i >= 0 && j >= 0,
        "pw-picked": row !== null && spec.ids?.data[i] === row,
        "pw-chosen": Boolean(mask?.[i]),
        "pw-flipped": flips && flipped.includes(Math.max(i, j) + 1),
      };
      for (const [name, on] of Object.entries(marks)) made.classList.toggle(name, on);
      made.tabIndex = -1;
      if ((i === cursor.i && j === cursor.j) || (!stop && i >= 0 && j >= 0)) stop = made;
    }
    if (stop) stop.tabIndex = 0;
    return stop;
  }

  function fill(focus = false) {
    /** @param {number} start @param {number} room @param {number} size @param {number} count */
    const inView = (start, room, size, count) =>
      count <= 16
        ? [0, count]
        : [
            clamp(Math.floor(start / size) - 2, 0, count - 1),
            Math.min(count, Math.ceil((start + room) / size) + 1),
          ];
    const rows = inView(scroller.scrollTop, scroller.clientHeight, ROW, spec.rows.length);
    const columns = inView(
      scroller.scrollLeft,
      scroller.clientWidth,
      sizes.column,
      spec.columns.length,
    );
    const fresh = newWindow(
      spec.values,
      spec.rows,
      spec.columns,
      spec.heat,
      sizes.column,
      ...rows,
      ...columns,
    );
    const lostFocus = fresh && build(rows, columns);
    const stop = decorate();
    if (focus || lostFocus) input.quietly(() => stop?.focus({ preventScroll: true }));
  }

  const input = operate(
    app,
    table,
    cursor,
    () => spec,
    () => {
      reveal(cursor.i, cursor.j);
      fill(true);
    },
  );
  scroller.addEventListener("scroll", () => fill());

  return {
    el,
    update(next) {
      spec = next;
      if (!newSpec(spec)) return;
      const [rows, columns] = [spec.rows.length, spec.columns.length];
      const wanted = measure(spec, app.theme);
      // Columns may widen under a slider but never narrow, so that they do not jitter.
      const least = newColumns(spec.columns[0], spec.rows[0]) ? 0 : narrowest;
      narrowest = Math.max(wanted.column, least);
      sizes = { ...wanted, column: narrowest };
      setText(title, spec.title);
      title.title = spec.title;
      setText(shape, spec.shape ?? `${thousands(rows)} × ${thousands(columns)}`);
      Object.assign(table, {
        ariaLabel: spec.title,
        ariaRowCount: rows + 1,
        ariaColCount: columns + 1,
      });
      table.classList.toggle("pw-traces", Boolean(spec.trace));
      table.classList.toggle("pw-rows", Boolean(spec.ids));
      table.style.height = `${sizes.top + rows * ROW}px`;
      el.dataset.key = spec.key;
      el.style.setProperty("--pw-wide", `${sizes.side + columns * sizes.column + 4}px`);
      el.style.setProperty("--pw-tall", `${sizes.top + rows * ROW + 26}px`);
    },
    draw() {
      // Columns share any spare width. In a row of snug tables there is none to share.
      const spare = (el.clientWidth - sizes.side - 12) / spec.columns.length;
      sizes.column = Math.max(narrowest, Math.min(Math.floor(spare), narrowest + 26, 92));
      table.style.width = `${sizes.side + spec.columns.length * sizes.column}px`;
      if (spec.corner && !placed && scroller.clientWidth) {
        scroller.scrollTo(spec.corner[1] * sizes.column, spec.corner[0] * ROW);
        placed = true;
      }
      const row = app.store.get("row");
      if (newRow(row, spec.ids) && spec.ids) reveal(spec.ids.data.indexOf(row), null);
      const source = app.sources.find((one) => one.grid.key === spec.key);
      if (newSource(source?.row, source?.column) && source && app.traced?.key !== spec.key) {
        reveal(source.row ?? 0, source.column ?? 0);
      }
      const traced = app.traced?.key === spec.key ? app.traced : null;
      if (newTraced(traced) && traced) reveal(traced.i, traced.j);
      fill();
    },
  };
}
