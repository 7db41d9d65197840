// `render/script.py` puts SOURCES before this: each module's text, imports first, the entry last.
/** @type {Record<string, string>} */
const urls = {};
let entry = "";
// @ts-expect-error: SOURCES is not in this file
for (const [name, text] of Object.entries(/** @type {Record<string, string>} */ (SOURCES))) {
  const linked = text.replace(/from "\.\/([\w-]+\.js)"/g, (_, file) => `from "${urls[file]}"`);
  entry = URL.createObjectURL(new Blob([linked], { type: "text/javascript" }));
  urls[name] = entry;
}
const loaded = import(entry).finally(() => {
  for (const url of Object.values(urls)) URL.revokeObjectURL(url);
});

// anywidget gives up on a widget that takes two seconds to start, but waits for one to be drawn.
export default () => ({
  loaded,
  render: async (/** @type {object} */ view) => (await loaded).default.render(view),
});
