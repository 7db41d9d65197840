// Mounts widgets from a page's saved state, where there is no kernel and no widget manager.
// It is a classic script, because a module cannot be loaded over file://.
(() => {
  /** @param {Value} saved @returns {Model} */
  function modelOf({ state, buffers = [] }) {
    for (const { path, data } of buffers) {
      const text = atob(data);
      const bytes = new Uint8Array(text.length);
      for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
      let holder = state;
      for (const key of path.slice(0, -1)) holder = holder[key];
      holder[path.at(-1)] = new DataView(bytes.buffer);
    }
    const events = new EventTarget();
    return {
      get: (name) => state[name],
      set(name, value) {
        state[name] = value;
        events.dispatchEvent(new Event(`change:${name}`));
      },
      on: (event, listener) => events.addEventListener(event, listener),
      off: (event, listener) => events.removeEventListener(event, listener),
      save_changes() {},
      send() {},
    };
  }

  /** @param {Model} model */
  async function load(model) {
    const style = document.createElement("style");
    style.textContent = model.get("_css");
    document.head.append(style);
    const url = URL.createObjectURL(new Blob([model.get("_esm")], { type: "text/javascript" }));
    const module = await import(url);
    URL.revokeObjectURL(url);
    return { model, widget: await module.default() };
  }

  /** @param {string} part */
  const scripts = (part) =>
    document.querySelectorAll(`script[type="application/vnd.jupyter.widget-${part}+json"]`);

  async function mountAll() {
    const { state } = JSON.parse(scripts("state")[0]?.textContent ?? "{}");
    const loaded = new Map();
    for (const script of scripts("view")) {
      const id = JSON.parse(script.textContent ?? "").model_id;
      if (!loaded.has(id)) loaded.set(id, await load(modelOf(state[id])));
      const { model, widget } = loaded.get(id);
      const el = document.createElement("div");
      script.before(el);
      widget.render({ model, el });
    }
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", mountAll);
  else mountAll();
})();
