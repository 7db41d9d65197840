// Making and updating elements. Text always goes in as text, never as markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string | number | boolean>} attributes
 * @param {(Node | string)[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const el = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) el.setAttribute(name, String(value));
  el.append(...children);
  return el;
}

/** @param {string} text @param {() => void} click @param {string} [label] for a symbol */
export function button(text, click, label) {
  const el = h("button", { type: "button", ...(label && { "aria-label": label, title: label }) });
  el.textContent = text;
  el.addEventListener("click", click);
  return el;
}

/** @param {Element} el @param {string | null | undefined} text */
export function setText(el, text) {
  if (el.textContent === (text ?? "")) return;
  // A new node would make the host match its `:has()` rules again.
  if (text && el.firstChild instanceof Text && !el.firstChild.nextSibling)
    el.firstChild.data = text;
  else el.textContent = text ?? "";
}

/** Makes a test of whether its arguments differ from those of the call before. */
export function watcher() {
  /** @type {unknown[] | undefined} */
  let last;
  /** @param {unknown[]} values */
  return (...values) => {
    const same = last?.length === values.length && last.every((v, i) => Object.is(v, values[i]));
    last = values;
    return !same;
  };
}

/**
 * Keeps one part in `el` for each spec. A part that stays is never moved, so it keeps the focus,
 * its scroll position and any drag.
 * @param {HTMLElement} el @param {(spec: Value) => Part} make @param {(spec: Value, i: number) => string} keyOf
 */
export function children(el, make, keyOf) {
  /** @type {Map<string, Part>} */
  let parts = new Map();
  /** @param {Value[]} specs */
  return (specs) => {
    const old = parts;
    const keys = specs.map(keyOf);
    parts = new Map(keys.map((key, i) => [key, old.get(key) ?? make(specs[i])]));
    for (const [key, part] of old) if (!parts.has(key)) part.el.remove();
    return [...parts.values()].map((part, i) => {
      if (el.children[i] !== part.el) el.insertBefore(part.el, el.children[i] ?? null);
      part.update(specs[i]);
      return part;
    });
  };
}

/** Safari has no idle callbacks. */
export const whenIdle = globalThis.requestIdleCallback ?? setTimeout;

export const reducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
