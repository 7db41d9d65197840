// The controls of `views/controls.py`, as native inputs.
import { button, children, h, setText, watcher } from "./dom.js";
import { thousands } from "./format.js";
import { flat } from "./tensor.js";

/** @typedef {(app: App) => Part} Maker */

/** @type {Maker} */
function slider({ store, root }) {
  // JupyterLab looks for this attribute before it takes the arrow keys.
  const input = h("input", { type: "range", "data-lm-suppress-shortcuts": true });
  const [label, readout] = [h("span"), h("span", { class: "pw-readout" })];
  /** @type {Value} */
  let spec;
  /** @param {number} position */
  const move = (position) =>
    store.set({ [spec.name]: spec.values ? flat(spec.values)[position] : position });
  /** The position that is nearest to a value. @param {number} value */
  function nearest(value) {
    if (!spec.values) return Math.max(+input.min, Math.min(+input.max, Math.round(value)));
    const gaps = Array.from(flat(spec.values), (other) => Math.abs(other - value));
    return gaps.indexOf(Math.min(...gaps));
  }
  input.addEventListener("input", () => move(input.valueAsNumber));
  root.addEventListener("slide", (event) => {
    const { name, value } = /** @type {CustomEvent} */ (event).detail;
    if (input.isConnected && name === spec.name) move(nearest(value));
  });
  return {
    el: h("div", { class: "pw-slider" }, h("label", {}, label, input), readout),
    update(next) {
      spec = next;
      setText(label, spec.label);
      setText(readout, spec.readout);
      input.ariaLabel = spec.label;
      input.min = spec.low;
      input.max = store.live ? spec.high : (spec.sent ?? spec.high);
      input.value = String(nearest(store.get(spec.name)));
      input.ariaValueText = spec.readout || null;
    },
  };
}

/** @type {Maker} */
function toggle({ store }) {
  const [input, text] = [h("input", { type: "checkbox" }), h("span")];
  return {
    el: h("label", {}, input, text),
    update({ name, label }) {
      setText(text, label);
      input.checked = store.get(name);
      input.onchange = () => store.set({ [name]: input.checked });
    },
  };
}

/** @param {App} app @param {Value} spec @param {Value} value */
function choose({ store, resolve }, { name, then }, value) {
  const following = then.map((/** @type {Value[]} */ [trait, next]) => [
    trait,
    resolve(next, { [name]: value }),
  ]);
  store.set({ [name]: value, ...Object.fromEntries(following) });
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
  return [offered, shown ?? store.get(name)];
}

/** @type {Maker} */
function menu(app) {
  const [select, text, changed] = [h("select"), h("span"), watcher()];
  return {
    el: h("label", {}, text, select),
    update(spec) {
      const [offered, value] = options(app, spec);
      setText(text, spec.label);
      select.ariaLabel = spec.label;
      if (changed(...offered.flat())) {
        select.replaceChildren(...offered.map(([, label]) => h("option", {}, label)));
      }
      select.selectedIndex = offered.findIndex(([other]) => other === value);
      select.onchange = () => choose(app, spec, offered[select.selectedIndex][0]);
    },
  };
}

/** @type {Maker} */
function segments(app) {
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
function checklist({ store }) {
  const [summary, list, changed] = [h("summary"), h("div"), watcher()];
  const el = h("details", { class: "pw-checklist" }, summary, list);
  /** @type {HTMLInputElement[]} */
  let boxes = [];
  el.addEventListener("keydown", (event) => {
    if (event.key === "Escape") el.open = false;
  });
  return {
    el,
    update({ name, label, values }) {
      /** @type {string[]} */
      const all = values;
      const ticked = new Set(store.get(name));
      setText(summary, `${label} (${thousands(ticked.size)} of ${thousands(all.length)})`);
      if (changed(...all)) {
        boxes = all.map(() => h("input", { type: "checkbox" }));
        list.replaceChildren(...boxes.map((box, i) => h("label", {}, box, all[i])));
      }
      for (const [i, box] of boxes.entries()) box.checked = ticked.has(all[i]);
      list.onchange = () => store.set({ [name]: all.filter((_, i) => boxes[i].checked) });
    },
  };
}

/** @type {Maker} */
function action({ store }) {
  const el = h("button", { type: "button" });
  return {
    el,
    update(spec) {
      setText(el, spec.label);
      el.ariaPressed = spec.pressed === null ? null : String(spec.pressed);
      el.onclick = () =>
        spec.action ? store.send(spec.action) : store.set(Object.fromEntries(spec.sets));
    },
  };
}

/** @type {Maker} */
function entry({ store }) {
  const [input, text] = [h("input", { type: "text", size: 9 }), h("span")];
  return {
    el: h("label", {}, text, input),
    update(spec) {
      setText(text, spec.label);
      input.placeholder = spec.hint;
      input.onkeydown = ({ key }) =>
        key === "Enter" && store.send(spec.action, { text: input.value });
    },
  };
}

/** @type {Maker} */
function progress() {
  const [bar, text] = [h("progress"), h("span")];
  return {
    el: h("label", { class: "pw-progress" }, text, bar),
    update({ label, done, total }) {
      setText(text, label);
      [bar.max, bar.value] = [total, done];
    },
  };
}

/** @type {Maker} */
function find(app) {
  const input = h("input", { type: "search" });
  input.addEventListener("change", () => {
    const wanted = input.value.trim().toLowerCase();
    if (!app.rows || !wanted) return;
    const names = (app.rows.names ?? []).map((name) => name.toLowerCase());
    const places = [
      names.indexOf(wanted),
      names.findIndex((name) => name.includes(wanted)),
      app.rows.ids.data.indexOf(Number(wanted.replace(/^row/, ""))),
    ];
    const place = places.find((one) => one >= 0);
    if (place === undefined) app.say(`No row that is drawn has “${input.value}” in its name.`);
    else app.store.set({ row: app.rows.ids.data[place] });
  });
  return {
    el: input,
    update({ label }) {
      input.placeholder = input.ariaLabel = label;
    },
  };
}

/** @type {Maker} */
function upload(app) {
  const input = h("input", { type: "file", hidden: true });
  const open = button("", () => input.click());
  return {
    el: h("span", {}, open, input),
    update({ label, most, refusal }) {
      setText(open, label);
      input.onchange = async () => {
        const [file] = input.files ?? [];
        if (file?.size > most) app.say(`${file.name} ${refusal}`);
        else if (file) app.store.send("open", { name: file.name }, [await file.arrayBuffer()]);
        input.value = "";
      };
    },
  };
}

/** @type {Record<string, Maker>} */
const MAKERS = {
  Slider: slider,
  Toggle: toggle,
  Select: menu,
  Checklist: checklist,
  Button: action,
  Entry: entry,
  Progress: progress,
  Find: find,
  Upload: upload,
};

/** A row of controls. @param {App} app @param {string} className @returns {Part<Value[]>} */
export function controls(app, className) {
  const el = h("div", { class: className });
  const place = children(
    el,
    (spec) => (spec.buttons ? segments : MAKERS[spec.kind])(app),
    (spec, i) => `${spec.kind} ${spec.name ?? spec.action ?? i}`,
  );
  /** @param {Value} spec */
  const offered = (spec) =>
    spec && (app.store.live || !spec.kernel) && (!spec.needs || app.store.get(spec.needs)?.length);
  return { el, update: (specs) => place(specs.filter(offered)) };
}
