// A chart's legend. Its groups are buttons that hide and show their points.
import { button, h, watcher } from "./dom.js";
import { number } from "./format.js";
import { DASHES } from "./marks.js";
import { drawSymbol } from "./points.js";
import { paint } from "./theme.js";

/** @param {number} width @param {(ctx: CanvasRenderingContext2D) => void} draw */
function swatch(width, draw) {
  const el = h("canvas", { width: width * 2, height: 24, "aria-hidden": true });
  el.style.width = `${width}px`;
  const ctx = /** @type {CanvasRenderingContext2D} */ (el.getContext("2d"));
  ctx.scale(2, 2);
  draw(ctx);
  return el;
}

/** @param {string} color @param {Value} mark @param {number} group */
function sample(color, mark, group = 0) {
  return swatch(mark.kind === "Points" || mark.kind === "Bars" ? 12 : 18, (ctx) => {
    ctx.fillStyle = ctx.strokeStyle = color;
    ctx.lineWidth = 2;
    if (mark.kind === "Bars") ctx.fillRect(1, 1, 10, 10);
    else if (mark.kind === "Points") drawSymbol(ctx, mark, color, group, 6, 6, 4);
    else {
      ctx.setLineDash(DASHES[mark.dash ?? "solid"]);
      ctx.stroke(new Path2D("M0 6h18"));
    }
  });
}

/** @param {string} text */
const words = (text) => h("span", { class: "pw-ink" }, text);

/** @param {string} title @param {string[]} stops @param {(number | string)[]} ends */
function colorBar(title, stops, ends) {
  const bar = swatch(72, (ctx) => {
    const gradient = ctx.createLinearGradient(0, 0, 72, 0);
    for (const [i, stop] of stops.entries()) gradient.addColorStop(i / (stops.length - 1), stop);
    ctx.fillStyle = gradient;
    ctx.fillRect(0, 1, 72, 10);
  });
  const [low, high] = ends.map((end) => (typeof end === "string" ? end : number(end, ".3g")));
  return h("span", {}, words(title ? `${title}: ${low}` : low), bar, words(high));
}

/** @param {App} app @returns {Part<Mark[]>} */
export function legend(app) {
  const el = h("div", { class: "pw-legend" });
  const changed = watcher();
  /** @type {Map<HTMLElement, string>} */
  const groups = new Map();
  const hidden = () => /** @type {string[]} */ (app.store.get("hidden") ?? []);

  /** @param {Points} mark @param {string} name @param {string} color @param {number} code */
  function group(mark, name, color, code) {
    const toggle = button("", () => {
      const others = hidden().filter((other) => other !== name);
      app.store.set({ hidden: others.length < hidden().length ? others : [...others, name] });
    });
    toggle.title = `Hide or show ${name}`;
    toggle.append(sample(color, mark, code), words(name));
    groups.set(toggle, name);
    return toggle;
  }

  /** @param {Value} mark @returns {HTMLElement[]} */
  function entries(mark) {
    if (mark.kind === "Cells") return [colorBar("", mark.palette, mark.ends)];
    /** @param {string | null} name @param {string} color */
    const named = (name, color) =>
      name ? [h("span", {}, sample(paint(app.theme, color), mark), words(name))] : [];
    if (mark.kind !== "Points" || !mark.coloring) {
      return [...named(mark.name, mark.color), ...named(mark.rest_name, "faint")];
    }
    if (mark.name) return named(mark.name, "muted");
    const { title, names, palette, ends } = /** @type {Coloring} */ (mark.coloring);
    if (!names) return [colorBar(title, palette.slice(0, -1), ends ?? [])];
    return names.map((name, code) => group(mark, name, palette[code], code));
  }

  return {
    el,
    update(marks) {
      const looks = marks.flatMap((/** @type {Value} */ m) => [
        m.name,
        m.color,
        m.coloring,
        m.ends,
      ]);
      if (changed(app.theme, ...looks)) {
        groups.clear();
        el.replaceChildren(...marks.flatMap(entries));
      }
      for (const [toggle, name] of groups) toggle.ariaPressed = String(!hidden().includes(name));
    },
  };
}
