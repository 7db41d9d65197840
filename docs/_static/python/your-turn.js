// Makes each cell that is tagged "your-turn" an editor, whose code runs in the browser's Python.
{
  // Only ending a worker stops an endless loop, so the widgets keep a Python of their own.
  const python = pw.newPython();

  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag @param {{}} properties
   */
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  /** @param {string} textContent @param {() => void} onclick */
  const button = (textContent, onclick) =>
    make("button", { type: "button", className: "pw-button", textContent, onclick });

  /** @param {Element} cell @param {number} number */
  function edit(cell, number) {
    const starter = cell.querySelector("pre")?.textContent?.trimEnd() ?? "";
    const key = `your turn ${location.pathname} ${number}`;
    const editor = make("textarea", { ariaLabel: "Your code", spellcheck: false, wrap: "off" });
    editor.autocapitalize = "off";
    const output = make("div", { className: "pw-output", role: "status" });
    const problem = make("pre", { className: "pw-problem", role: "alert" });
    let running = false;

    /** @param {string} code */
    function write(code) {
      if (editor.value !== code) editor.value = code;
      editor.rows = code.split("\n").length + 1;
      sessionStorage.setItem(key, code);
    }

    async function runOrStop() {
      if (running) return python.stop();
      [running, go.textContent, problem.textContent] = [true, "Stop", ""];
      const [printed, state] = [new Text(), new Text("Running…")];
      const lines = make("pre", { tabIndex: 0, hidden: true });
      lines.append(printed);
      output.replaceChildren(lines, state);
      try {
        const ran = await python.follow("pca_widgets.web.cells:run", [editor.value], (piece) => {
          printed.appendData(piece);
          lines.hidden = false;
        });
        state.data = ran.html || ran.printed || ran.error ? "" : "It ran, and printed nothing.";
        // The one markup is a report of `check_work`, which escapes whatever it quotes.
        output.insertAdjacentHTML("beforeend", ran.html);
        problem.textContent = ran.error;
      } catch (error) {
        const { name, message } = /** @type {Error} */ (error);
        state.data = name === "AbortError" ? message : "";
        if (name !== "AbortError") problem.textContent = message;
      }
      [running, go.textContent] = [false, "Run"];
    }

    const go = button("Run", runOrStop);
    go.classList.add("pw-main");
    const reset = button("Start again", () => write(starter));
    const hint = make("small", { textContent: "Shift+Enter runs it, in your browser." });
    editor.oninput = () => write(editor.value);
    editor.onkeydown = (event) => {
      if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      if (!running) runOrStop();
    };
    const bar = make("div", { className: "pw-run" });
    bar.append(go, reset, hint);
    write(sessionStorage.getItem(key) ?? starter);
    cell.replaceChildren(editor, bar, output, problem);
  }

  document.querySelectorAll(".cell.tag_your-turn").forEach(edit);
}
