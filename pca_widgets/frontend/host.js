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

  /** @param {string} what */
  const forbidden = (what) => new Error(`The server's Content-Security-Policy forbids ${what}.`);

  let blobsForbidden = false;
  document.addEventListener("securitypolicyviolation", (event) => {
    blobsForbidden ||= event.blockedURI.startsWith("blob");
  });

  /** @param {Model} model */
  async function load(model) {
    const style = document.createElement("style");
    style.textContent = model.get("_css");
    document.head.append(style);
    if (!style.sheet) throw forbidden("inline styles");
    const url = URL.createObjectURL(new Blob([model.get("_esm")], { type: "text/javascript" }));
    try {
      return { model, widget: (await (await import(url)).default().loaded).default };
    } catch (error) {
      await new Promise((done) => setTimeout(done)); // The policy's report comes after the error.
      throw blobsForbidden ? forbidden("scripts from blob: URLs") : error;
    } finally {
      URL.revokeObjectURL(url);
    }
  }

  /** @param {string} part */
  const scripts = (part) =>
    document.querySelectorAll(`script[type="application/vnd.jupyter.widget-${part}+json"]`);

  /** Each view's picture gives way to its widget, or stays and says why. */
  async function mountAll() {
    const { state } = JSON.parse(scripts("state")[0]?.textContent ?? "{}");
    const loaded = new Map();
    for (const script of scripts("view")) {
      const still = script.parentElement?.querySelector(":scope > .pw-still");
      const el = document.createElement("div");
      try {
        const id = JSON.parse(script.textContent ?? "").model_id;
        if (!loaded.has(id)) loaded.set(id, load(modelOf(state[id])));
        const { model, widget } = await loaded.get(id);
        script.before(el);
        widget.render({ model, el });
        still?.remove();
      } catch (error) {
        el.remove();
        still?.classList.add("pw-failed");
        const cause = error instanceof Error ? error.message : error;
        const words = `This is a picture, because the widget cannot run here. ${cause}`;
        still?.querySelector(".pw-reason")?.replaceChildren(words);
      }
    }
    document.dispatchEvent(new Event("pw-mounted"));
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", mountAll);
  else mountAll();
})();
