// The Web Worker: it downloads Pyodide and the package, and hands requests to `web/host.py`.

/** In milliseconds: a download that brings nothing for so long has failed. */
const PATIENCE = 60_000;
const ARCHIVES = ["libraries.files", "pca_widgets.files"];

/** What the page is told if the step under way fails, as a key of its PROBLEMS. */
class Problem extends Error {}

/** @param {Value} error */
function report(error) {
  if (!(error instanceof Problem)) console.error(error);
  postMessage({ problem: error instanceof Problem ? error.message : "crash" });
}

const network = fetch.bind(globalThis);
let loaded = 0;
/** @type {number | undefined} */
let stalled;

/** @param {string} address */
async function download(address) {
  /** @param {number} bytes */
  function count(bytes) {
    loaded += bytes;
    postMessage({ loaded });
    clearTimeout(stalled);
    stalled = setTimeout(() => report(new Problem("download")), PATIENCE);
  }
  try {
    count(0);
    const response = await network(new URL(address, import.meta.url));
    const counter = new TransformStream({
      transform(chunk, stream) {
        count(chunk.length);
        stream.enqueue(chunk);
      },
    });
    // An error's page, a network's sign-in page and a file that is cut short all fail to inflate.
    const body = /** @type {ReadableStream} */ (response.body).pipeThrough(counter);
    return await new Response(body.pipeThrough(new DecompressionStream("deflate"))).bytes();
  } catch {
    throw new Problem("download");
  }
}

/** @param {BlobPart} code */
const imported = (code) =>
  import(URL.createObjectURL(new Blob([code], { type: "text/javascript" })));

/** Undoes `write_folder` in `_ext/pack.py`. @param {Uint8Array} archive @param {Value} disk */
function unpack(archive, disk) {
  let start = archive.indexOf("\n".charCodeAt(0)) + 1;
  for (const [name, size] of JSON.parse(new TextDecoder().decode(archive.subarray(0, start)))) {
    const path = `/site/${name}`;
    disk.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    disk.writeFile(path, archive.subarray(start, start + size), { canOwn: true });
    start += size;
  }
}

/** @param {Record<string, {address: string, size: number}>} listed */
async function start(listed) {
  /** @type {Record<string, ReturnType<typeof download>>} */
  const files = {};
  for (const [name, { address }] of Object.entries(listed)) {
    if (!ARCHIVES.includes(name)) files[name] = download(address);
  }
  // The archives are needed last, so they come while Python starts.
  const first = Promise.all(Object.values(files));
  for (const name of ARCHIVES) files[name] = first.then(() => download(listed[name].address));
  Promise.all(Object.values(files)).then(() => clearTimeout(stalled), report);

  // Pyodide would wait for ever for a module that this browser cannot compile.
  await WebAssembly.compile(await files["pyodide.asm.wasm"]).catch(() => {
    throw new Problem("browser");
  });
  // It fetches its own files, with no progress. They are here already, and it is given no others.
  globalThis.fetch = async (url) => {
    const content = await files[String(url).split("/").at(-1) ?? ""];
    if (!content) throw new TypeError("The Python in this page does not use the network.");
    return new Response(content, { headers: { "Content-Type": "application/wasm" } });
  };
  const { loadPyodide } = await imported(await files["pyodide.mjs"]);
  const pyodide = await loadPyodide({
    indexURL: new URL(".", import.meta.url).href,
    createPyodideModule: (await imported(await files["pyodide.asm.mjs"])).default,
    stderr: console.error,
  });
  for (const name of ARCHIVES) unpack(await files[name], pyodide.FS);
  const hearer = pyodide.runPython(`
import gc, sys
gc.set_threshold(100_000)  # Imports and scenes make many objects, and next to no garbage.
sys.path.append("/site")
from pyodide.ffi import to_js
from pca_widgets.web.host import Host

def hearer(post):
    host = Host(lambda text, buffers: post(text, to_js(buffers)))
    return lambda text, buffers: host.hear(text, [one.to_bytes() for one in buffers])

hearer`);
  const hear = hearer((/** @type {string} */ text, /** @type {Uint8Array[]} */ buffers) =>
    postMessage({ text, buffers }, { transfer: buffers.map((one) => one.buffer) }),
  );
  self.onmessage = ({ data }) => {
    try {
      hear(data.text, data.buffers);
    } catch (error) {
      report(error);
    }
  };
  postMessage({ ready: true });
}

self.onmessage = ({ data }) => start(data).catch(report);
