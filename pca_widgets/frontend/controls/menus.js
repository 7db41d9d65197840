// The controls that pick from a list.
import { button, h, setText, watcher } from "../runtime/dom.js";
import { thousands } from "../runtime/format.js";
import { change, wanted } from "../runtime/kernel.js";
import { fitted, wholeOnFocus } from "../runtime/names.js";

/** @typedef {(app: App) => Part} Maker */

/** The room for a name in a menu, in pixels. */
const ROOM = 118;

/** @param {App} app @param {Value} spec @param {Value} value */
function choose({ store, resolve }, { name, then, kernel, sent }, value) {
  const following = then.map((/** @type {Value[]} */ [trait, next]) => [
    trait,
    resolve(next, { [name]: value }),
  ]);
  const needsKernel = kernel || (sent && !sent.includes(value));
  change(store, { [name]: value, ...Object.fromEntries(following) }, needsKernel);
}

/** A select's [value, label] pairs, and its present value. @param {App} app @param {Value} spec @returns {[[Value, string][], Value]} */
function options({ store }, { name, values, labels, sent, shown }) {
  const all = values.map((/** @type {Value} */ value, /** @type {number} */ i) => [
    value,
    labels?.[i] ?? String(value),
  ]);
  const offered =
    store.live || !sent
      ? all
      : all.filter((/** @type {Value[]} */ [value]) => sent.includes(value));
  return [offered, shown ?? wanted(store, name)];
}

/** @type {Maker} */
export function menu(app) {
  const [select, text, changed] = [h("select"), h("span"), watcher()];
  const el = h("label", {}, text, select);
  wholeOnFocus(el);
  return {
    el,
    update(spec) {
      const [offered, value] = options(app, spec);
      setText(text, spec.label);
      select.ariaLabel = spec.label;
      if (changed(app.theme, ...offered.flat())) {
        const names = offered.map(([, label]) => label);
        const short = fitted(names, app.theme.font.replace(/[\d.]+px/, "13px"), ROOM);
        select.replaceChildren(
          ...offered.map(([one, name], i) => {
            // A user's name is its own value. Other labels are the widget's words, and stay whole.
            const shown = one === name ? short[i] : name;
            return h("option", { value: name, title: name, "aria-label": name }, shown);
          }),
        );
      }
      select.selectedIndex = offered.findIndex(([other]) => other === value);
      const [chosen] = select.selectedOptions;
      select.title = chosen?.value ?? "";
      select.dataset.whole = chosen?.text === chosen?.value ? "" : chosen.value;
      select.onchange = () => choose(app, spec, offered[select.selectedIndex][0]);
    },
  };
}

/** @type {Maker} */
export function segments(app) {
  const [el, changed] = [h("div", { class: "pw-segments", role: "group" }), watcher()];
  return {
    el,
    update(spec) {
      const [offered, value] = options(app, spec);
      el.ariaLabel = spec.label;
      if (changed(...offered.flat())) {
        el.replaceChildren(
          ...offered.map(([one, label]) => button(label, () => choose(app, spec, one))),
        );
      }
      for (const [i, [one]] of offered.entries())
        el.children[i].ariaPressed = String(one === value);
    },
  };
}

/** @type {Maker} */
export function checklist({ store }) {
  const [summary, list, changed] = [h("summary"), h("div"), watcher()];
  const el = h("details", { class: "pw-checklist" }, summary, list);
  /** @type {HTMLInputElement[]} */
  let boxes = [];
  let whileOpen = new AbortController();
  el.addEventListener("toggle", () => {
    whileOpen.abort();
    if (!el.open) return;
    whileOpen = new AbortController();
    // Captured, since the host keeps some events to itself.
    const options = { capture: true, signal: whileOpen.signal };
    /** @param {Event} event */
    const closeIfOutside = (event) => {
      if (!event.composedPath().includes(el)) el.open = false;
    };
    /** @param {KeyboardEvent} event */
    const closeOnEscape = ({ key }) => {
      if (key !== "Escape") return;
      if (el.matches(":focus-within")) summary.focus();
      el.open = false;
    };
    addEventListener("pointerdown", closeIfOutside, options);
    addEventListener("keydown", closeOnEscape, options);
  });
  return {
    el,
    update({ name, label, values, kernel }) {
      /** @type {string[]} */
      const all = values;
      const [ticked, fitted] = [new Set(wanted(store, name)), store.get(name).length];
      setText(summary, `${label} (${thousands(fitted)} of ${thousands(all.length)})`);
      if (changed(...all)) {
        boxes = all.map(() => h("input", { type: "checkbox" }));
        list.replaceChildren(...boxes.map((box, i) => h("label", {}, box, all[i])));
      }
      for (const [i, box] of boxes.entries()) box.checked = ticked.has(all[i]);
      list.onchange = () =>
        change(store, { [name]: all.filter((_, i) => boxes[i].checked) }, kernel);
    },
  };
}
