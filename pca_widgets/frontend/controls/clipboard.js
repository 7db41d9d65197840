// A button that copies code.
import { button, h, setText } from "../runtime/dom.js";

/** @param {App} app @param {string} label @param {() => string} code */
export function copyButton(app, label, code) {
  /** @type {Messages} */
  const words = app.store.get("_messages");
  const el = button(label, async () => {
    try {
      await navigator.clipboard.writeText(code());
      el.style.minWidth = `${el.offsetWidth}px`; // The shorter word must not move its neighbours.
      setText(el, words.copied);
      setTimeout(() => setText(el, label), 1200);
    } catch {
      // Such as a page that is served by plain HTTP.
      const field = h("textarea", { class: "pw-to-copy", readonly: true, "aria-label": label });
      field.value = code();
      const holder = h("label", { class: "pw-alert" }, words.no_clipboard, field);
      field.addEventListener("blur", () => setTimeout(() => holder.remove()));
      field.addEventListener("keydown", ({ key }) => key === "Escape" && el.focus());
      app.root.append(holder);
      field.focus();
      field.select();
    }
  });
  return el;
}
