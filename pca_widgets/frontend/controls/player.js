// Plays a scene's `Timeline`: the way from each tab to the next, with Play and a scrubber.
import { button, h, reducedMotion, setText } from "../runtime/dom.js";
import { ramp } from "../runtime/motion.js";

/** In seconds: the rest at each tab during Play, a trait's glide, and the longest way back. */
const [REST, GLIDE, REWIND] = [1.6, 0.7, 1.5];
/** Tabs a second, to catch up with someone who has pressed Next again. */
const HURRY = 3;
/** The scrubber snaps to a tab from this near. */
const SNAP = 0.025;
/** The arrow keys take so many steps from one tab to the next. */
const STEPS = 20;
/** @type {Record<string, number>[]} */
const [PAGES, NUDGES] = [
  { PageDown: 1, PageUp: -1 },
  { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 },
];
const now = () => performance.now() / 1000;

/** Makes the function that moves some traits' shown values a frame nearer to their own. @param {App} app */
function glider({ store, moving, animate }) {
  /** @type {Record<string, {from: number, to: number, began: number}>} */
  const ways = {};
  /** @param {string[]} names */
  return (names) => {
    for (const name of names) {
      const to = Number(store.get(name));
      if (ways[name]?.to !== to) ways[name] = { from: moving[name] ?? to, to, began: now() };
      const { from, began } = ways[name];
      const part = from === to || reducedMotion() ? 1 : ramp(now(), began, began + GLIDE);
      moving[name] = part === 1 ? to : from + (to - from) * part;
      if (part < 1) animate();
    }
  };
}

/** @param {App} app @param {AbortSignal} signal */
export function player(app, signal) {
  const { root, store, moving, render } = app;
  const glide = glider(app);
  /** @type {Timeline} */
  let spec;
  /** @type {{name: string, values: string[], labels: string[]}} */
  let tabs;
  /** The moment that is drawn, and when it last moved. @type {[number, number | null]} */
  let [at, last] = [Number.NaN, null];
  let [playing, resting] = [false, 0];

  const end = () => tabs.values.length - 1;
  /** @returns {number} */
  const goal = () => store.get(spec.name) ?? tabs.values.indexOf(store.get(tabs.name));
  /** Sets the traits for a moment, and for a page that shows it. @param {number} moment */
  function aim(moment) {
    const held = Number.isInteger(moment) ? null : moment;
    store.set({ [tabs.name]: tabs.values[Math.ceil(moment)], [spec.name]: held });
    for (const [name, value] of spec.sets) store.set({ [name]: app.resolve(value) });
    render();
  }
  function stop() {
    clearTimeout(resting);
    [playing, resting] = [false, 0];
    render();
  }
  /** @param {number} moment */
  function hold(moment) {
    stop();
    at = Math.round(moment * 1000) / 1000;
    aim(at);
  }
  function onward() {
    resting = 0;
    aim(Math.floor(at) + 1);
  }
  function toggle() {
    if (playing) return hold(at);
    playing = true;
    if (at < end()) return onward();
    at = 0;
    aim(0);
  }
  function again() {
    const moment = Math.max(1, Math.ceil(goal()));
    stop();
    at = moment - 1;
    aim(moment);
  }

  const [play, replay] = [button("", toggle), button("↻", again, "Play this stage again")];
  const scrubber = h("input", { type: "range", min: 0, step: 0.01, "aria-label": "Story" });
  const ticks = h("div", { "aria-hidden": true });
  const el = h("div", { class: "pw-player" }, play, replay, h("div", {}, scrubber, ticks));
  play.classList.add("pw-play");
  let dragged = false;
  scrubber.addEventListener("pointerdown", () => {
    dragged = true;
    if (playing || at !== goal()) hold(at);
  });
  scrubber.addEventListener("keydown", (event) => {
    dragged = false;
    const [stage, nudge] = [PAGES[event.key], NUDGES[event.key]];
    if (!(stage || nudge) || event.defaultPrevented) return;
    event.preventDefault();
    const to = stage
      ? (stage > 0 ? Math.floor : Math.ceil)(at) + stage
      : Math.round(at * STEPS + nudge) / STEPS;
    hold(Math.max(0, Math.min(end(), to)));
  });
  scrubber.addEventListener("input", () => {
    const [moment, nearest] = [scrubber.valueAsNumber, Math.round(scrubber.valueAsNumber)];
    hold(dragged && Math.abs(moment - nearest) < SNAP ? nearest : moment);
  });

  /** Nobody waits for the picture. Touching it holds Play's frame; other input ends the way at once. @param {Event} event */
  function interrupt(event) {
    const target = /** @type {Element} */ (event.target);
    const key = event instanceof KeyboardEvent ? event.key : "";
    if (!spec || /^(Tab|Shift|Control|Alt|Meta)$/.test(key)) return;
    const steps = /^Page/.test(key) || target.closest(".pw-tabs");
    // The player's own controls answer for themselves.
    if (
      el.contains(target) &&
      (["", " ", "Enter"].includes(key) || (target === scrubber && NUDGES[key]))
    )
      return;
    if (playing && !steps && (target.matches("canvas") || el.contains(target))) hold(at);
    else if (!steps && at !== goal()) {
      at = goal();
      render();
    }
    if (playing) stop();
  }
  for (const type of ["pointerdown", "keydown"]) root.addEventListener(type, interrupt, true);
  signal.addEventListener("abort", stop);

  /** Moves `at` by the time that has passed. */
  function advance() {
    const [to, time] = [goal(), now()];
    if (Number.isNaN(at) || reducedMotion()) at = to;
    // Of a long way, only the last act is shown.
    if (Math.abs(to - at) >= 2) at = to - Math.sign(to - at);
    const seconds = spec.seconds[Math.ceil(Math.max(at, Math.min(to, at + 1e-9))) - 1] ?? 1;
    const pace = to > at ? 1 / seconds : 1 / Math.min(REWIND, seconds);
    const step = (time - (last ?? time - 1 / 60)) * (Math.abs(to - at) > 1 ? HURRY : pace);
    at = step >= Math.abs(to - at) ? to : at + Math.sign(to - at) * step;
    last = at === to ? null : time;
    if (last !== null) app.animate();
    else if (playing && at === end()) playing = false;
    else if (playing) resting ||= setTimeout(onward, 1000 * REST * (reducedMotion() ? 2.5 : 1));
  }

  return {
    el,
    /** Call this before the page is resolved. @param {Timeline} timeline @param {typeof tabs} stages */
    update(timeline, stages) {
      [spec, tabs] = [timeline, stages];
      advance();
      glide(spec.glides);
      moving[spec.name] = at;
      setText(play, playing ? "Pause" : "Play");
      play.classList.toggle("pw-playing", playing);
      if (ticks.childElementCount !== tabs.labels.length) {
        scrubber.max = String(end());
        ticks.replaceChildren(...tabs.labels.map((label) => h("span", {}, h("small", {}, label))));
      }
      scrubber.valueAsNumber = at;
      // Not on every frame of a movement, or a screen reader would never stop talking.
      const [label, part] = [tabs.labels[Math.ceil(goal())], Math.round((goal() % 1) * 100)];
      scrubber.ariaValueText = part ? `${part}% of the way to ${label}` : label;
    },
    /** Ends the way at once, for a page that has nothing to move. */
    skip() {
      at = goal();
    },
  };
}
