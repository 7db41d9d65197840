// try.html: takes a file, a drop or a paste, and puts its widget in the example's place.
{
  const MODULE = "pca_widgets.web.own_data";
  /** In bytes. A table's is that of `data/limits.py`, held here too so that it is never read. */
  const LARGEST = { table: 10e6, photo: 30e6 };
  /** In pixels. The browser's NumPy takes seconds for the SVD of this many. */
  const LONGEST_SIDE = 640;

  /** @param {string} name */
  const part = (name) => /** @type {HTMLInputElement} */ (document.getElementById(`try-${name}`));
  const [problem, status, picker] = [part("problem"), part("status"), part("file")];
  const place = document.createElement("div");
  document.querySelector(".cell_output")?.append(place);

  /** The widget on show, with the file that it came from. */
  let shown = /** @type {{widget: Hosted, el: HTMLElement, file?: File, about: string}} */ ({});
  /** The latest table, which the dialog can read in other ways. @type {File | undefined} */
  let lastTable;
  let [turn, queue] = [0, Promise.resolve()];

  /** @param {() => Promise<unknown>} work */
  async function attempt(work) {
    problem.textContent = "";
    try {
      await work();
    } catch (error) {
      problem.textContent = /** @type {Error} */ (error).message;
    }
  }

  /** The photo's pixels, shrunk to what Python can take. @param {File} file */
  async function decoded(file) {
    const image = await createImageBitmap(file).catch(() => {
      throw new Error(`${file.name}: It cannot be read as a photo. Save it again as PNG or JPEG.`);
    });
    const scale = Math.min(1, LONGEST_SIDE / Math.max(image.width, image.height));
    const [width, height] = [image.width, image.height].map((n) => Math.ceil(n * scale - 0.5) || 1);
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(width, height).getContext("2d")
    );
    context.imageSmoothingQuality = "high";
    context.drawImage(image, 0, 0, width, height);
    const shrunk = scale < 1 ? `, shrunk from ${image.width} × ${image.height} pixels` : "";
    image.close();
    const pixels = context.getImageData(0, 0, width, height).data.buffer;
    return { args: [pixels, height, width], about: `${file.name}${shrunk}` };
  }

  /** @param {string} maker @param {Value[]} args @param {string} about @param {File} [file] */
  async function show(maker, args, about, file) {
    const el = document.createElement("div");
    const widget = await pw.python.show(el, `${MODULE}:${maker}`, args);
    shown.widget?.close();
    shown.el?.remove();
    document.querySelector(".pw-still")?.remove();
    place.append(el);
    adopt({ widget, el, file, about });
  }

  /** @param {typeof shown} next */
  function adopt(next) {
    shown = next;
    // The widget's own button can open another file.
    next.el.addEventListener("pw-opened", (event) => {
      lastTable = shown.file = /** @type {CustomEvent} */ (event).detail;
      shown.about = shown.file?.name ?? "";
      problem.textContent = "";
      describe();
    });
  }

  function describe() {
    status.textContent = shown.about ?? "";
    part("options").hidden = !lastTable;
    const refused = lastTable && lastTable !== shown.file ? ` for ${lastTable.name}` : "";
    part("options").textContent = `Reading options${refused}…`;
    part("cells").hidden = !(shown.file && pastes.has(shown.file));
  }

  /** @param {File} file */
  async function open(file) {
    // Some systems give a phone's photo no type.
    const isPhoto = file.type.startsWith("image/") || /\.hei[cf]$/i.test(file.name);
    const kind = isPhoto ? "photo" : "table";
    lastTable = undefined;
    if (file.size > LARGEST[kind]) {
      throw new Error(
        `${file.name} is larger than this page's limit of ${LARGEST[kind] / 1e6} MB for a ${kind}. ` +
          "Use a part of it here, or the whole in Jupyter.",
      );
    }
    status.textContent = `Working on ${file.name}…`;
    if (kind === "photo") {
      const { args, about } = await decoded(file);
      return show(kind, [file.name, ...args], about, file);
    }
    const content = await file.arrayBuffer().catch(() => {
      throw new Error(`${file.name} cannot be read. Choose a file, and not a folder.`);
    });
    await pw.python.start();
    lastTable = file;
    return show(kind, [file.name, content], file.name, file);
  }

  /** @param {boolean} working */
  function showWorking(working) {
    place.parentElement?.classList.toggle("try-working", working);
    part("progress").hidden = !working;
  }

  /** One at a time, and of those that wait only the last. @param {FileList | File[]} files */
  function take([file, ...others]) {
    if (!file) return;
    const mine = ++turn;
    queue = queue.then(async () => {
      if (mine !== turn) return;
      showWorking(true);
      await attempt(() => open(file));
      showWorking(false);
      describe();
      if (others.length)
        problem.append(` This page takes one file at a time: it took ${file.name}.`);
    });
  }

  /** Hands the table to the dialog of the widget's own button, which is in the stage Data. */
  async function readingOptions() {
    // A photo and a matrix have no such stage.
    if (![...shown.el.querySelectorAll("[role=tab]")].some((tab) => /Data/.test(tab.textContent))) {
      await show("example", [], example);
      describe();
    }
    shown.widget.model.set("stage", "data");
    shown.widget.model.set("view", null);
    await shown.widget.wake();
    // The button appears once the widget has heard that Python is there.
    const { el } = shown;
    do await new Promise(requestAnimationFrame);
    while (el.isConnected && !el.querySelector("input[type=file]"));
    if (!el.isConnected) return;
    const input = /** @type {HTMLInputElement} */ (el.querySelector("input[type=file]"));
    const transfer = new DataTransfer();
    transfer.items.add(/** @type {File} */ (lastTable));
    input.files = transfer.files;
    input.dispatchEvent(new Event("change"));
  }

  /** @param {string} maker @param {string} extension @param {string} type */
  async function save(maker, extension, type) {
    const stem = shown.file?.name.replace(/\.[^.]*$/, "") || "iris";
    const text = await shown.widget.call(`${MODULE}:${maker}`);
    pw.download(`${stem}-analysis.${extension}`, text, type);
  }

  /** @type {WeakSet<File>} */
  const pastes = new WeakSet();
  const example = status.textContent ?? "";
  part("pick").onclick = () => picker.click();
  part("options").onclick = () => attempt(readingOptions);
  part("page").onclick = () => attempt(() => save("saved_page", "html", "text/html"));
  part("script").onclick = () => attempt(() => save("script", "py", "text/x-python"));
  part("cells").onclick = () => shown.file && pw.download(shown.file.name, shown.file);
  picker.onchange = () => {
    take([...(picker.files ?? [])]);
    picker.value = "";
  };

  document.addEventListener("paste", (event) => {
    const { clipboardData, target } = event;
    const isOtherField = target instanceof HTMLInputElement && /text|search/.test(target.type);
    if (!clipboardData || (isOtherField && target !== part("paste"))) return;
    event.preventDefault();
    // A spreadsheet offers a picture of its cells too.
    const text = clipboardData.getData("text/plain");
    if (clipboardData.files.length && !/[\t\n]/.test(text)) return take(clipboardData.files);
    const file = new File([text], "pasted.txt");
    pastes.add(file);
    take([file]);
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      const transfer = /** @type {DragEvent} */ (event).dataTransfer;
      if (!transfer?.types.includes("Files")) return;
      event.preventDefault();
      part("drop").classList.toggle("try-over", type === "dragover");
      if (type === "drop") take(transfer.files);
    });
  }

  document.addEventListener("pw-asleep", (event) => {
    const { detail: widget, target } = /** @type {CustomEvent<Hosted>} */ (event);
    adopt({ widget, el: /** @type {HTMLElement} */ (target), about: example });
  });
  attempt(async () => {
    await pw.python.start();
    if (!turn) await pw.python.call(`${MODULE}:warm_up`);
  });
}
