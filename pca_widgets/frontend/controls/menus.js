// The controls that pick from a list.
import { button, h, setText, watcher } from "../runtime/dom.js";
import { change, wanted } from "../runtime/kernel.js";
import { fitted, wholeOnFocus } from "../runtime/names.js";

/** @typedef {(app: App) => Part} Maker */

/** The room for a name in a menu, in pixels. */
const ROOM = 230;
/** A longer menu is filled only when someone reaches for it, as its options take long to lay out. */
const LONGEST = 200;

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
  /** @type {Value} */
  let spec;
  let reached = false;

  function fill() {
    const [all, value] = options(app, spec);
    // Until then the longest name stands by the chosen one, to give the menu its width.
    const longest = all.reduce(
      (best, one) => (one[1].length > best[1].length ? one : best),
      all[0],
    );
    const whole = reached || all.length <= LONGEST;
    const offered = whole ? all : all.filter((one) => one === longest || one[0] === value);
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
  }
  function reach() {
    reached = true;
    fill();
  }
  for (const type of ["pointerenter", "focus"])
    select.addEventListener(type, reach, { once: true });

  return {
    el,
    update(next) {
      spec = next;
      setText(text, spec.label);
      select.ariaLabel = spec.label;
      fill();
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
