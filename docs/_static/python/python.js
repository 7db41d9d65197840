// Starts Python in a Web Worker, shows its progress, and passes it requests.
// It is a classic script, so that it can say why Python cannot start in a page opened from disk.
{
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  /** Each file's address and size, from `_ext/site_python.py`. */
  const FILES = JSON.parse(script.dataset.files ?? "");
  const PROBLEMS = {
    disk:
      "Python cannot start in a page that was opened from disk. Visit the site on the web, or " +
      "run “python -m http.server” in its folder and open the address that it prints.",
    browser:
      "Python needs WebAssembly, which this browser lacks or has switched off. Allow it for this " +
      "site, or use a recent Chrome, Edge, Firefox or Safari.",
    download:
      "Python could not be downloaded. Check your connection and try again; if that fails, " +
      "reload the page.",
    crash:
      "Python has failed, perhaps for lack of memory. Close other tabs and reload the page, or " +
      "use another browser.",
  };

  function checkPage() {
    if (location.protocol === "file:") throw new Error(PROBLEMS.disk);
    if (!globalThis.WebAssembly) throw new Error(PROBLEMS.browser);
  }

  /** @param {string} name */
  async function fetchFile(name) {
    checkPage();
    try {
      const response = await fetch(new URL(name, script.src));
      if (response.ok) return await response.bytes();
    } catch {
      // A lost connection has the same remedy as a refusal.
    }
    throw new Error(PROBLEMS.download);
  }

  /** A bar in the window's corner, where it is seen from anywhere and moves nothing. */
  function progressBar() {
    const [el, words] = [document.createElement("div"), document.createElement("span")];
    const [amount, bar] = [document.createElement("span"), document.createElement("progress")];
    [el.className, words.role, bar.ariaLabel] = ["pw-loading", "status", "Loading Python"];
    el.append(words, amount, bar);
    document.body.append(el);
    const total = Object.values(FILES).reduce((sum, { size }) => sum + size, 0);
    /** @param {number} bytes */
    function show(bytes) {
      const text = bytes < total ? "Loading Python…" : "Starting Python…";
      if (words.textContent !== text) words.textContent = text;
      amount.textContent = `${(bytes / 1e6).toFixed(0)} of ${(total / 1e6).toFixed(0)} MB`;
      if (bytes < total) bar.value = bytes / total;
      else bar.removeAttribute("value");
    }
    show(0);
    return { show, remove: () => el.remove() };
  }

  /** As `packed` in `pca_widgets/web/host.py`. @param {object} message */
  function packed(message) {
    /** @type {Uint8Array[]} */
    const buffers = [];
    const text = JSON.stringify(message, (_, value) => {
      const bytes = value instanceof ArrayBuffer ? new Uint8Array(value) : value;
      return bytes instanceof Uint8Array ? { $bytes: buffers.push(bytes) - 1 } : value;
    });
    return { text, buffers };
  }

  /** @param {{text: string, buffers: Uint8Array[]}} message */
  const unpacked = ({ text, buffers }) =>
    JSON.parse(text, (_, value) =>
      Number.isInteger(value?.$bytes) ? buffers[value.$bytes] : value,
    );

  /** One worker's life. @param {Map<number, PageModel>} models @param {() => void} ended */
  function launch(models, ended) {
    checkPage();
    const worker = new Worker(new URL(script.dataset.worker ?? "", script.src), { type: "module" });
    const progress = progressBar();
    /** @type {PromiseWithResolvers<void>} */
    const ready = Promise.withResolvers();
    /** @type {Map<number, PromiseWithResolvers<Value> & {listen?: (news: Value) => void}>} */
    const waiting = new Map();
    let count = 0;

    /** @param {Error} reason */
    function end(reason) {
      worker.terminate();
      progress.remove();
      ended();
      for (const { reject } of [ready, ...waiting.values()]) reject(reason);
    }
    /** @param {Value} message */
    function hear({ id, value, error, widget, state, content, news }) {
      if (news !== undefined) return waiting.get(id)?.listen?.(news);
      if (state) models.get(widget)?.update(state);
      else if (content) models.get(widget)?.emit("msg:custom", content);
      else if (error === undefined) waiting.get(id)?.resolve(value);
      else waiting.get(id)?.reject(new Error(error));
      waiting.delete(id);
    }
    worker.onerror = () => end(new Error(PROBLEMS.download));
    worker.onmessage = ({ data }) => {
      if (data.text) hear(unpacked(data));
      else if (data.problem) end(new Error(/** @type {Value} */ (PROBLEMS)[data.problem]));
      else if (data.ready) ready.resolve(progress.remove());
      else progress.show(data.loaded);
    };
    worker.postMessage(FILES);

    /** @param {string} method @param {Value[]} args @param {(news: Value) => void} [listen] */
    async function request(method, args, listen) {
      const [id, answer] = [count++, Promise.withResolvers()];
      waiting.set(id, { ...answer, listen });
      ready.promise.then(
        () => worker.postMessage(packed({ id, method, args })),
        () => {}, // `end` has refused the request.
      );
      return answer.promise;
    }
    return { ready: ready.promise, request, end };
  }

  function newPython() {
    /** @type {ReturnType<typeof launch> | null} */
    let life = null;
    /** @type {Map<number, PageModel>} */
    const models = new Map();
    function running() {
      life ??= launch(models, () => {
        life = null;
        models.clear();
      });
      return life;
    }
    const python = /** @type {Python} */ ({
      models,
      start: async () => running().ready,
      stop: () => life?.end(new DOMException("Stopped.", "AbortError")),
      request: async (method, ...args) => running().request(method, args),
      follow: async (name, args, listen) => running().request("follow", [name, args], listen),
      call: (name, args = [], keywords = {}) => python.request("call", name, args, keywords),
    });
    return python;
  }

  /** @type {PageScripts["download"]} */
  function download(name, content, type) {
    const href = URL.createObjectURL(new Blob([content], { type }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 10_000);
  }

  globalThis.pw = { ...globalThis.pw, python: newPython(), newPython, fetchFile, download };
}
