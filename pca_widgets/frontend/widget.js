// The entry module: shows any scene.

import { controls } from "./controls/controls.js";
import { footer } from "./controls/footer.js";
import { player } from "./controls/player.js";
import { presenter } from "./controls/present.js";
import { tabs } from "./controls/tabs.js";
import { box } from "./panels.js";
import { mount } from "./runtime/app.js";
import { button, h, setText, watcher, whenIdle } from "./runtime/dom.js";
import { rowName, thousands } from "./runtime/format.js";
import { ifSent } from "./runtime/values.js";
import { trail } from "./tables/trail.js";

/** The picked row and the selection, each with a way to clear it. @param {App} app @returns {Part<Value[]>} */
function chips(app) {
  const { store } = app;
  const row = button("", () => store.set({ row: null }));
  const selection = button("", () => store.set({ selection: [] }));
  [row.title, selection.title] = ["Stop following this row", "Clear the selection"];
  const more = controls(app, "pw-controls");
  return {
    el: h("div", { class: "pw-chips" }, row, selection, more.el),
    update(specs) {
      more.update(specs);
      const [id, count] = [store.get("row"), store.get("selection")?.length ?? 0];
      [row.hidden, selection.hidden] = [id === null, count === 0];
      if (id !== null) setText(row, `◎ ${rowName(app.rows, id)} ×`);
      setText(selection, `${thousands(count)} selected ×`);
    },
  };
}

/** @param {App} app @param {AbortSignal} signal */
function build(app, signal) {
  const { root, store, resolve } = app;
  const untrace = () => {
    app.traced = null;
    app.render();
  };
  const [top, tools] = [controls(app, "pw-controls"), controls(app, "pw-controls")];
  const [body, marked] = [box(app), chips(app)];
  const below = footer(app, untrace, marked.el);
  const [film, why] = [player(app, signal), h("p", { class: "pw-why" })];
  const toolbar = h("div", { class: "pw-tools" }, tools.el);
  const panel = h(
    "div",
    { class: "pw-page", id: `pw-${Math.random().toString(36).slice(2)}` },
    toolbar,
    body.el,
    film.el,
    why,
    below.el,
  );
  const stages = tabs(app, panel);
  const about = h("div", { class: "pw-about" });
  const hall = presenter(app, stages.step, signal);
  const header = h("div", { class: "pw-top" }, top.el);
  root.append(stages.el, about, header, panel);
  root.addEventListener("keydown", (event) => event.key === "Escape" && untrace());
  const follow = trail(app);
  const [newStage, newLit, newSetting] = [watcher(), watcher(), watcher()];

  /** Works out the next stage's numbers, which `resolve` then remembers. */
  function lookAhead() {
    const { tabs, page } = store.scene();
    const { name, values } = resolve(tabs);
    const next = values[values.indexOf(store.get(name)) + 1];
    if (next) ifSent(() => resolve(page, { [name]: next }));
  }

  /** Whether a page differs from the last in more than its picture. @param {Page} page */
  function newAroundPicture({ body, ...words }) {
    const [picture, ...beside] = body.panels;
    return newSetting(picture?.kind, ...beside, ...Object.values(words));
  }

  /** Draws the next frame of a movement, if only the picture moves. Tells whether it did. @param {Value} scene */
  function movePicture(scene) {
    if (panel.ariaBusy) return false;
    film.update(resolve(scene.timeline), resolve(scene.tabs));
    /** @type {Page | null} */
    const page = ifSent(() => resolve(scene.page));
    if (!page?.moves || newAroundPicture(page)) return false;
    body.redrawFirst(page.body.panels[0]);
    return true;
  }

  /** @param {Value} scene @param {boolean} presenting @param {boolean} details */
  function showPage(scene, presenting, details) {
    /** @type {Page} */
    let page = resolve(scene.page);
    newAroundPicture(page);
    if (presenting) app.traced = null;
    let { body: panels, trace } = follow(page.body);
    // The row that a trace lights is known only now, and the picture may draw more of it.
    if (newLit(app.lit?.row)) {
      app.moving.row = app.lit?.row;
      page = resolve(scene.page);
      panels = follow(page.body).body;
    }
    if (presenting) panels = { ...panels, panels: panels.panels.slice(0, 1) };
    if (scene.timeline && !page.moves) film.skip();
    setText(why, page.why);
    why.hidden = !page.why;
    if (presenting || !details) page = { ...page, formula: null, code: null };
    tools.update(page.tools);
    toolbar.hidden = !page.tools.length;
    below.update({ page, trace, part: resolve(scene.part) });
    body.update(panels);
    body.measure();
    body.draw();
    return page;
  }

  /** @param {boolean} onlyTime */
  return (onlyTime) => {
    const scene = store.scene();
    if (!scene || (onlyTime && movePicture(scene))) return;
    root.ariaLabel = scene.title;
    root.style.setProperty("--pw-height", `${scene.height}px`);
    setText(about, resolve(scene.about));
    [about.hidden, about.title] = [!scene.about, about.textContent];
    stages.el.hidden = !scene.tabs;
    if (scene.tabs) stages.update(resolve(scene.tabs));
    if (newStage(scene.tabs && store.get(scene.tabs.name))) {
      app.traced = null;
      if (scene.tabs) whenIdle(() => signal.aborted || lookAhead());
    }
    film.el.hidden = !scene.timeline;
    root.classList.toggle("pw-story", Boolean(scene.timeline));
    const details = Boolean(resolve(scene.recipes));
    root.classList.toggle("pw-details", details);
    if (scene.timeline) {
      film.update(resolve(scene.timeline), resolve(scene.tabs));
      if (!hall.el.isConnected) top.el.after(hall.el);
    }
    const presenting = hall.update();
    app.rows = resolve(scene.rows);
    top.update(resolve(scene.controls));
    marked.update(resolve(scene.on_selection));
    // A page that has not been sent leaves the old one, dimmed, until the kernel sends it.
    panel.ariaBusy = ifSent(() => showPage(scene, presenting, details)) ? null : "true";
  };
}

export default { render: mount(build) };
