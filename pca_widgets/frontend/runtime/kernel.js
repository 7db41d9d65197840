// A view's line to the kernel: what was asked of it, and whether it is still there.

/** In milliseconds. A host tells of a kernel that has died only by refusing the next message. */
const PROBE_EVERY = 2000;

/**
 * @param {Model} model
 * @param {{changed(): void, lost(dropped: boolean): void, heard(content: Value): void}} on
 */
export function kernelLine(model, on) {
  /** @type {number | undefined} */
  let probing;
  const line = {
    live: false,
    gone: false,
    /** @type {KernelRequest[]} */
    waiting: [],

    /** Sends a message that no control waits for. @param {object} content @param {ArrayBuffer[]} [buffers] */
    tell(content, buffers) {
      try {
        if (!line.gone) model.send(content, undefined, buffers);
      } catch {
        line.lose();
      }
    },

    /** @type {Store["ask"]} */
    ask(action, content = {}, buffers = []) {
      if (line.gone) return Promise.resolve(false);
      // A long list of rows would pass the host's limit if it went as text.
      const entries = Object.entries(content);
      const arrays = entries.filter(([, value]) => value instanceof Int32Array);
      const plain = Object.fromEntries(entries.filter((entry) => !arrays.includes(entry)));
      const id = Math.random().toString(36).slice(2);
      return new Promise((settle) => {
        line.waiting = [...line.waiting, { id, action, content, settle }];
        probing ??= setInterval(() => line.tell({ action: "ping" }), PROBE_EVERY);
        on.changed();
        line.tell({ ...plain, action, request: id, arrays: arrays.map(([name]) => name) }, [
          ...buffers,
          ...arrays.map(([, value]) => value.slice().buffer),
        ]);
      });
    },

    /** Gives up all that waits, because the kernel has stopped. */
    lose() {
      const [wasLive, dropped] = [line.live, line.waiting.length > 0];
      [line.live, line.gone] = [false, true];
      settle(line.waiting, false);
      if (wasLive) on.lost(dropped);
    },

    close() {
      clearInterval(probing);
      model.off("msg:custom", hear);
      line.live = false;
      line.tell({ action: "bye" });
    },
  };

  /** @param {KernelRequest[]} requests @param {boolean} done */
  function settle(requests, done) {
    line.waiting = line.waiting.filter((request) => !requests.includes(request));
    for (const request of requests) request.settle(done);
    if (line.waiting.length) return;
    clearInterval(probing);
    probing = undefined;
  }

  /** The kernel answers every message, and every view of the widget hears it. @param {Value} content */
  function hear(content) {
    const news = !line.live || line.waiting.some(({ id }) => id === content.request);
    line.live = true;
    settle(
      line.waiting.filter(({ id }) => id === content.request),
      content.done,
    );
    // Another view has closed, and the kernel should know that this one has not.
    if (content.action === "bye") line.tell({ action: "hello" });
    on.heard(content);
    if (news) on.changed();
  }

  model.on("msg:custom", hear);
  return line;
}

/** The newest change of this trait that waits. @param {Store} store @param {string} name */
const waitingChange = ({ waiting }, name) =>
  waiting.findLast(({ content }) => content.changes && name in content.changes)?.content.changes;

/** What a control shows: the value that waits for the kernel, or else the trait's. @param {Store} store @param {string} name */
export function wanted(store, name) {
  const changes = waitingChange(store, name);
  return changes ? changes[name] : store.get(name);
}

/** Whether a control waits for the kernel. @param {Store} store @param {Value} spec */
export const waits = (store, { name, action, sets }) =>
  store.waiting.some((request) => request.action === action) ||
  Boolean(waitingChange(store, name ?? sets?.[0]?.[0]));

/**
 * Sets traits. Those that need a kernel are set by it, so that the page, and what is saved of it,
 * never holds a choice that was not fitted.
 * @param {Store} store @param {Record<string, Value>} changes @param {boolean} needsKernel
 */
export function change(store, changes, needsKernel) {
  const queued = Object.keys(changes).some((name) => waitingChange(store, name));
  if (needsKernel || queued) store.ask("set", { changes });
  else store.set(changes);
}
