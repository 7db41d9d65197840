// What JupyterLab and Notebook 7 save of a widget. This is the one file that reaches past
// anywidget's model into its host; in any other host it does nothing.

const VIEW = "application/vnd.jupyter.widget-view+json";

/** How long, in milliseconds, the controls rest before the saved picture is drawn again. */
const REST = 1000;

/** The models that outlived their kernel. @type {WeakSet<object>} */
const orphans = new WeakSet();

/** @param {Model} model @param {ReturnType<typeof import("./kernel.js").kernelLine>} line */
export function savedNotebook(model, line) {
  const notebook = /** @type {Value} */ (model).widget_manager?.context?.model?.sharedModel;
  if (!notebook?.cells) return null;
  // anywidget hands out a stand-in for the host's model, whose `set` returns the real one.
  /** @type {Value} */
  const own = model.set("_error", model.get("_error"));
  if (!own?.model_id) return null;
  const parts = [own, own.get("layout")];

  // The host saves only the models that have a kernel, so the first save after a restart would
  // lose this one. While a view shows it, it passes for live, and sends nothing.
  function keep() {
    if (!own.comm_live) orphans.add(own);
    if (!orphans.has(own)) return;
    for (const part of parts.filter((one) => !one.comm_live)) {
      part.sync = () => {};
      part.comm_live = true;
    }
    line.lose();
  }
  for (const part of parts) part.on("comm_live_update", keep);
  keep();

  /** An update from the kernel would build the view anew, even in the middle of a drag. @param {Record<string, string>} still */
  function replace(still) {
    for (const cell of notebook.cells) {
      for (const output of cell.youtputs?.toArray() ?? []) {
        const old = output.get("data");
        if (old?.[VIEW]?.model_id !== own.model_id) continue;
        if (Object.keys(still).some((kind) => old[kind] !== still[kind])) {
          output.set("data", { ...old, ...still });
        }
      }
    }
  }

  /** @type {number | undefined} */
  let resting;
  /** @type {number | undefined} */
  let awaited;
  return {
    /** Has the output's picture and text made again, once the controls are at rest. */
    changed() {
      clearTimeout(resting);
      awaited = undefined;
      resting = setTimeout(() => {
        // The host holds changes back from a busy kernel. By its answer, they have all been sent.
        awaited = Math.random();
        line.tell({ action: "ping", request: awaited });
      }, REST);
    },
    /** @param {Value} answer */
    heard({ request, still }) {
      if (request === awaited) line.tell({ action: "still" });
      if (still) replace(still);
    },
    close() {
      clearTimeout(resting);
      for (const part of parts) part.off("comm_live_update", keep);
      // Any view that is left hears this, and keeps the model.
      if (orphans.has(own)) for (const part of parts) part.comm_live = false;
    },
  };
}
