// One view of a widget: its root element, its theme, and when it is drawn.
import { callButton } from "../controls/call.js";
import { h, setText } from "./dom.js";
import { connect } from "./store.js";
import { readTheme, watchTheme } from "./theme.js";
import { resolver } from "./values.js";

/**
 * Makes anywidget's `render` from a function that fills `app.root` and returns how to update it.
 * The update is told whether nothing has happened since the last but that time has passed.
 * @param {(app: App, signal: AbortSignal) => (onlyTime: boolean) => void} build
 */
export function mount(build) {
  /** @param {{model: Model, el: HTMLElement}} context */
  return ({ model, el }) => {
    const life = new AbortController();
    const root = h("div", { class: "pw", role: "group", "data-lm-suppress-shortcuts": true });
    const alert = h("p", { class: "pw-alert", role: "alert", hidden: true });
    const waiting = h("p", { class: "pw-waiting", role: "status", hidden: true });
    /** @type {Messages} */
    const words = model.get("_messages");
    let [wanted, changed, drawnThisFrame, said] = [false, false, false, ""];

    // The first change in a frame is drawn at once. Any more wait for the next frame, and only
    // the newest is drawn then, so a drag never builds up a queue.
    function animate() {
      if (!wanted && !drawnThisFrame) queueMicrotask(flush);
      wanted = true;
    }
    function render() {
      changed = true;
      animate();
    }
    function flush() {
      if (!wanted || life.signal.aborted) return;
      [wanted, drawnThisFrame] = [false, true];
      requestAnimationFrame(() => {
        drawnThisFrame = false;
        flush();
      });
      if (!changed) return update(true);
      changed = false;
      const message = said || store.get("_error") || "";
      if (alert.textContent !== message) alert.textContent = message;
      alert.hidden = !message;
      waiting.hidden = !store.waiting.length;
      setText(waiting, waiting.hidden ? "" : words.waiting);
      update(false);
    }

    const store = connect(model, {
      changed: () => app.say(""),
      // A new request outdates what was said of the last.
      redraw: () => (store.waiting.length ? app.say("") : render()),
      lost: (dropped) => app.say(dropped ? `${words.not_made} ${words.gone}` : words.gone),
    });
    el.append(h("div", { class: "pw-host" }, root));
    /** @type {App["moving"]} */
    const moving = {};
    /** @type {App} */
    const app = {
      root,
      store,
      theme: readTheme(root),
      rows: null,
      traced: null,
      sources: [],
      moving,
      resolve: resolver(store.get, life.signal, moving),
      render,
      animate,
      say(message) {
        said = message;
        render();
      },
    };
    const update = build(app, life.signal);
    root.querySelector(".pw-top")?.append(callButton(app));
    root.append(waiting, alert);
    // JupyterLab takes Enter and the arrows for its own, unless the focused element itself says no.
    root.addEventListener("focusin", ({ target }) => {
      if (target instanceof HTMLElement) target.dataset.lmSuppressShortcuts = "true";
    });
    alert.title = "Click to dismiss";
    alert.addEventListener("click", () => {
      app.say("");
      if (store.get("_error")) store.set({ _error: "" });
    });

    // A host may call `render` before the element is in the page; it has no size or theme until then.
    const refresh = () => {
      app.theme = readTheme(root, app.theme);
      render();
    };
    const sizes = new ResizeObserver(refresh);
    sizes.observe(root);
    watchTheme(refresh, life.signal);
    render();
    return () => {
      life.abort();
      sizes.disconnect();
      store.close();
      root.parentElement?.remove();
    };
  };
}
