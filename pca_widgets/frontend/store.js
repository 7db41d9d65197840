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
/** A longer selection travels as bytes. */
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

/** @param {Model} model @param {() => void} changed @returns {Store} */
export function connect(model, changed) {
  /** @type {{sent?: object, scene?: Value}} */
  let last = {};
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
        const scene = unpack(sent.json, { ...model.get("_bulk"), ...sent.arrays });
        if (scene) last = { sent, scene };
      }
      return last.scene;
    },
    get(name) {
      const value = model.get(name) ?? null;
      return value instanceof DataView ? typed(value, "int32") : value;
    },
    set(changes) {
      for (const [name, value] of Object.entries(changes)) {
        if (!(value instanceof Int32Array)) model.set(name, value);
        else if (value.length <= LONGEST_LIST) model.set(name, Array.from(value));
        else model.set(name, new DataView(value.slice().buffer));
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
  function answered() {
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
