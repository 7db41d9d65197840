// Long names made short, and whole again on hover and focus.
import { h } from "./dom.js";

const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d")
);

const LONG_STEM = 16;

let rulersFont = "";

/** @param {string} font @param {string} text */
export function widthOf(font, text) {
  if (rulersFont !== font) ruler.font = rulersFont = font;
  return ruler.measureText(text).width;
}

/** The font of tables and legends. @param {Theme} theme */
export const textFont = (theme) => theme.font.replace(/[\d.]+px/, "12px");

/** Text cut in the middle, since long names often differ only at the end. @param {string} text @param {number} most */
function cut(text, most) {
  const letters = text.length > most ? [...text] : [];
  if (letters.length <= most) return text;
  const tail = Math.floor((most - 1) / 2);
  return [...letters.slice(0, most - 1 - tail), "…", ...letters.slice(letters.length - tail)].join(
    "",
  );
}

/** An excerpt without the dots at its ends. @param {string} text */
export const bare = (text) => text.replace(/^…+|…+$/g, "");

/** How many letters all begin with. A word that has only just begun is not counted. @param {string[][]} names */
function sharedStart(names) {
  const [first] = names;
  let count = 0;
  while (names.every((name) => count < name.length - 1 && name[count] === first[count])) count++;
  for (let at = count; at > Math.max(0, count - 4); at--) {
    if (" _".includes(first[at - 1])) return at;
  }
  return count;
}

/** Names less the start and the end that they share. @param {string[]} names */
function cores(names) {
  let letters = names.map((name) => [...name]);
  for (const _ of ["start", "end"]) {
    const count = sharedStart(letters);
    letters = letters.map((name) => (count > 1 ? ["…", ...name.slice(count)] : name).toReversed());
  }
  return letters.map((name) => name.join(""));
}

/**
 * Names of at most so many letters, which differ wherever the whole ones do; as `abridged` in
 * `text/names.py`.
 * @param {string[]} names @param {number} most
 */
export function abridged(names, most) {
  if (names.every((name) => name.length <= most)) return names;
  const short = new Map(names.map((name) => [name, cut(name, most)]));
  const alike = (length = most) => {
    const groups = Map.groupBy(short, ([name, text]) => (text === name ? text : cut(text, length)));
    return [...groups.values()].filter((all) => all[1]).map((all) => all.map(([name]) => name));
  };
  /** @param {string[]} group */
  function tellApart(group) {
    for (const [i, core] of cores(group).entries()) {
      short.set(group[i], cut([...core].length > most ? bare(core) : core, most));
    }
  }
  // A stem that all share, as a survey's questions do, would fill half of each and say nothing.
  const distinct = [...short.keys()];
  const stem = distinct.length > 2 ? sharedStart(distinct.map((name) => [...name])) : 0;
  if (stem >= LONG_STEM) tellApart(distinct);
  // At first names count as alike if their ends are, since a letter far in is easy to miss.
  for (const length of [Math.min(most, 14), most, most]) alike(length).forEach(tellApart);
  // Where no excerpt tells them apart, a number does.
  for (const [i, name] of alike().flat().entries()) {
    const tag = `#${i + 1}`;
    short.set(name, cut(short.get(name) ?? "", Math.max(1, most - tag.length)) + tag);
  }
  return names.map((name) => short.get(name) ?? name);
}

/** @type {WeakMap<string[], Map<string, string[]>>} */
const known = new WeakMap();

/** The names, abridged to a width in pixels. @param {string[]} names @param {string} font @param {number} width */
export function fitted(names, font, width) {
  const [own, key] = [known.get(names) ?? new Map(), `${Math.round(width)} ${font}`];
  if (own.has(key)) return /** @type {string[]} */ (own.get(key));
  const some = names.length > 400 ? [...names.slice(0, 200), ...names.slice(-200)] : names;
  let most = Infinity;
  while (most > 4) {
    const wide = abridged(some, most).filter((name) => widthOf(font, name) > width);
    if (!wide.length) break;
    const fitting = wide.map((name) => ([...name].length * width) / widthOf(font, name));
    most = Math.max(4, Math.min(most - 1, Math.floor(Math.min(...fitting))));
  }
  // A name of narrow letters may fit though it is long.
  const short = abridged(names, most).map((text, i) =>
    some === names && text !== names[i] && widthOf(font, names[i]) <= width ? names[i] : text,
  );
  if (own.size > 8) own.clear(); // A window that is being resized asks for every width.
  known.set(names, own.set(key, short));
  return short;
}

/** One text, cut to a width in the pen's font. @param {Canvas2D} ctx @param {string} text @param {number} width */
export const shorten = (ctx, text, width) =>
  ctx.measureText(text).width <= width ? text : fitted([text], ctx.font, width)[0];

/** Shows `data-whole` under any element in `root` that has it and takes the focus. A `title` shows only on hover. @param {HTMLElement} root */
export function wholeOnFocus(root) {
  const tip = h("div", { class: "pw-tip", "aria-hidden": true });
  root.addEventListener("focusout", () => tip.remove());
  root.addEventListener("focusin", ({ target }) => {
    if (!(target instanceof HTMLElement) || !target.dataset.whole) return;
    tip.textContent = target.dataset.whole;
    tip.style.left = "0";
    root.append(tip);
    const [own, outer] = [target, tip.offsetParent ?? root].map((el) => el.getBoundingClientRect());
    const left = Math.min(own.left - outer.left, outer.width - tip.offsetWidth);
    tip.style.left = `${Math.max(0, left)}px`;
    tip.style.top = `${own.bottom - outer.top + 2}px`;
  });
}
