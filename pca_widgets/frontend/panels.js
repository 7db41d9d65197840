// Lays out a page's panels.
import { chart } from "./charts/chart.js";
import { gallery } from "./charts/gallery.js";
import { legend } from "./charts/legend.js";
import { drawable } from "./charts/marks.js";
import { children, h, setText, watcher } from "./runtime/dom.js";
import { picture } from "./runtime/save.js";
import { grid } from "./tables/grid.js";

/** @returns {Part<Notes>} */
function notes() {
  const [title, list] = [h("span", { class: "pw-title" }), h("ul", { tabindex: 0 })];
  const changed = watcher();
  return {
    el: h("figure", { class: "pw-notes" }, h("figcaption", {}, title), list),
    update(spec) {
      if (!changed(spec)) return;
      setText(title, spec.title);
      list.replaceChildren(...spec.lines.map((line) => h("li", {}, line)));
    },
  };
}

/** Stands in for a panel whose data was not sent. @param {App} app @returns {Part} */
function absent(app) {
  const el = h("p", { class: "pw-absent" });
  const offline = "This part of the data is too large to keep in the page. It needs a kernel.";
  return { el, update: () => setText(el, app.store.live ? "Fetching from the kernel…" : offline) };
}

/** @param {App} app @returns {Part<Multiples>} */
function multiples(app) {
  const [key, charts] = [legend(app), box(app)];
  const { el, name } = picture(app, "pw-multiples", key.el, charts.el);
  return {
    el,
    measure: charts.measure,
    draw: charts.draw,
    update({ title, rows }) {
      name(title);
      key.update(drawable(rows[0][0]));
      /** @type {Box[]} */
      const panels = rows.map((row) => ({ kind: "Box", direction: "row", panels: row }));
      charts.update({ kind: "Box", direction: "column", panels });
    },
  };
}

/** @param {App} app @returns {Required<Part<Box>> & {redrawFirst(spec: Value): void}} */
export function box(app) {
  /** @type {Record<string, (app: App) => Part>} */
  const kinds = {
    Box: box,
    Chart: chart,
    Multiples: multiples,
    Grid: grid,
    Gallery: gallery,
    Notes: notes,
    Absent: absent,
  };
  const el = h("div", { class: "pw-box" });
  const place = children(
    el,
    (spec) => kinds[spec.kind](app),
    (spec, i) => spec.key ?? spec.kind + i,
  );
  /** @type {Part[]} */
  let parts = [];
  let linked = false;
  /** @param {Event} event */
  const follow = ({ target }) => {
    // Only the table that the user is on leads, or they would push one another.
    if (!linked || !(target instanceof Element) || !target.matches(":hover, :focus-within")) return;
    for (const other of el.querySelectorAll(".pw-scroll")) {
      other.scrollTo(target.scrollLeft, target.scrollTop);
    }
  };
  el.addEventListener("scroll", follow, { capture: true });
  return {
    el,
    update({ direction, panels, weights, together }) {
      linked = Boolean(together);
      const shares = panels.flatMap((panel, i) => (panel ? [weights?.[i] ?? 1] : []));
      el.dataset.direction = direction;
      parts = place(panels.filter(Boolean));
      for (const [i, part] of parts.entries()) {
        part.el.style.setProperty("--pw-share", String(shares[i]));
        part.el.classList.toggle("pw-snug", shares[i] === 0);
      }
    },
    measure() {
      for (const part of parts) part.measure?.();
    },
    draw() {
      for (const part of parts) part.draw?.();
    },
    redrawFirst(spec) {
      parts[0].update(spec);
      parts[0].measure?.();
      parts[0].draw?.();
    },
  };
}

/** The tables in a panel, by key. @param {Panel | null} panel @returns {Map<string, Grid>} */
export function gridsIn(panel) {
  if (panel?.kind === "Grid") return new Map([[panel.key, panel]]);
  return new Map(panel?.kind === "Box" ? panel.panels.flatMap((one) => [...gridsIn(one)]) : []);
}
