// The one file that touches the widget's model.

/** @type {Record<string, new (buffer: ArrayBuffer) => Data>} */
const ARRAYS = {
  uint8: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};
/** A longer selection travels as bytes in base64. */
const LONGEST_LIST = 10_000;

/** @type {WeakMap<DataView, Data>} */
const copies = new WeakMap();

/**
 * Copies the view's range, because a typed array cannot start at an unaligned offset.
 * @param {DataView} view @param {string} dtype
 */
function typed(view, dtype) {
  const known = copies.get(view);
  if (known instanceof ARRAYS[dtype]) return known;
  const bytes = view.buffer.slice(view.byteOffset, view.byteOffset + view.byteLength);
  const data = new ARRAYS[dtype](/** @type {ArrayBuffer} */ (bytes));
  copies.set(view, data);
  return data;
}

/** @type {WeakMap<object, Record<string, DataView>>} */
const bundles = new WeakMap();

/** The arrays in one buffer, by their keys. @param {{ends: [string, number][], bytes: DataView}} bundle */
function unbundled(bundle) {
  const { ends, bytes } = bundle;
  const views =
    bundles.get(bundle) ??
    Object.fromEntries(
      ends.map(([key, end], i) => {
        const start = ends[i - 1]?.[1] ?? 0;
        return [key, new DataView(bytes.buffer, bytes.byteOffset + start, end - start)];
      }),
    );
  bundles.set(bundle, views);
  return views;
}

/**
 * Undoes `render/buffers.py`. Undefined while an array has yet to arrive.
 * @param {DataView} json @param {Record<string, DataView>} arrays
 */
function unpack(json, arrays) {
  const nodes = JSON.parse(new TextDecoder().decode(typed(json, "uint8")));
  for (const [place, node] of nodes.entries()) {
    if (node.array) {
      if (!arrays[node.array]) return undefined;
      nodes[place] = { data: typed(arrays[node.array], node.dtype), shape: node.shape };
      continue;
    }
    for (const key of Object.keys(node)) {
      if (node[key]?.$ !== undefined) node[key] = nodes[node[key].$];
    }
  }
  return nodes.at(-1);
}

/** @type {WeakMap<object, Int32Array>} */
const selections = new WeakMap();

/** A long selection's rows. @param {{int32: string}} sent */
function positions(sent) {
  const rows = selections.get(sent) ?? new Int32Array(Uint8Array.fromBase64(sent.int32).buffer);
  selections.set(sent, rows);
  return rows;
}

/** @param {Model} model @param {() => void} changed @returns {Store} */
export function connect(model, changed) {
  /** @type {{sent?: object, scene?: Value}} */
  let last = {};
  /** What the scene shows only while a kernel runs. @type {Record<string, Value>} */
  const fromKernel = {};
  /** @type {number | undefined} */
  let unsaved;
  function save() {
    if (unsaved === undefined) return;
    clearTimeout(unsaved);
    unsaved = undefined;
    model.save_changes();
  }
  /** @type {Store} */
  const store = {
    live: false,
    scene() {
      const sent = model.get("_scene");
      if (sent !== last.sent) {
        const arrays = { ...unbundled(model.get("_bulk")), ...unbundled(sent.arrays) };
        const scene = unpack(sent.json, arrays);
        if (scene) last = { sent, scene };
      }
      return last.scene;
    },
    get(name) {
      const value = fromKernel[name] ?? model.get(name) ?? null;
      return value?.int32 ? positions(value) : value;
    },
    set(changes) {
      for (const [name, value] of Object.entries(changes)) {
        if (!(value instanceof Int32Array)) model.set(name, value);
        else if (value.length <= LONGEST_LIST) model.set(name, Array.from(value));
        else model.set(name, { int32: new Uint8Array(value.slice().buffer).toBase64() });
      }
      // A message sets the host and the kernel to work, which should wait until this frame is drawn.
      unsaved ??= setTimeout(save, 30);
    },
    send(action, content, buffers) {
      save();
      model.send({ action, ...content }, undefined, buffers);
    },
    close() {
      save();
      for (const event of events) model.off(event, changed);
      model.off("msg:custom", answered);
    },
  };
  /** @param {Value} [message] */
  function answered(message) {
    if (message?.action === "unsaved") Object.assign(fromKernel, message.values);
    store.live = true;
    changed();
  }
  const traits = ["_scene", "_bulk", "_error", ...model.get("_names")];
  const events = traits.map((name) => `change:${name}`);
  for (const event of events) model.on(event, changed);
  model.on("msg:custom", answered);
  store.send("hello");
  return store;
}
