// Run, Edit and Reset on an example.
import { stop } from "./python.js";
import { Runner } from "./runner.js";

const snippets = new WeakMap();

/** Do what a button under an example says. */
export function press(button) {
  const example = button.closest(".example");
  if (!snippets.has(example)) snippets.set(example, new Snippet(example));
  snippets.get(example)[button.dataset.action]();
}

class Snippet {
  constructor(example) {
    this.example = example;
    this.listing = example.querySelector(".highlight");
    this.original = this.listing.querySelector("code").textContent.trimEnd();
    this.bar = example.querySelector(".run-bar");
    this.builtOutput = example.querySelector(".output");
    this.runner = new Runner(this.bar.appendChild(element("div", "run-status")));
  }

  async run() {
    const code = this.editor?.value ?? this.original;
    const edited = code !== this.original;
    this.hasRunEdits ||= edited;
    this.button("reset").hidden = false;
    const printed = await this.runner
      .run("mlnotes.practice.snippet:run", { code, edited })
      .catch((error) => `${error.kind}: ${error.message}`);
    if (printed === undefined) return;
    const output = element("div", "output");
    output.dataset.live = "";
    const text = output.appendChild(element("pre")).appendChild(element("code"));
    text.textContent = printed.trimEnd() || say("(nothing was printed)");
    text.tabIndex = 0; // so that wide output can be scrolled by keyboard
    this.showOutput(output);
    this.runner.clear(say("Ran in your browser."));
  }

  edit() {
    const editor = (this.editor ??= element("textarea", "run-editor"));
    Object.assign(editor, { value: this.original, spellcheck: false, wrap: "off" });
    Object.assign(editor, { ariaLabel: say("Python code. Ctrl+Enter runs it."), autocapitalize: "off" });
    editor.setAttribute("autocorrect", "off");
    editor.oninput = () => (editor.rows = editor.value.split("\n").length + 1);
    editor.onkeydown = (event) => this.onEnter(event);
    editor.oninput();
    this.listing.hidden = this.button("edit").hidden = true;
    this.button("reset").hidden = false;
    this.listing.after(editor);
    editor.focus();
    // Whoever edits will want to run, so Python starts while they type.
    if (!this.runner.isBusy && !navigator.connection?.saveData) {
      this.runner.run("mlnotes.practice.snippet:run", { code: "" }).catch(() => {});
    }
  }

  reset() {
    this.runner.clear();
    if (this.hasRunEdits) stop(); // they may have changed a module, which only a new Python undoes
    this.hasRunEdits = false;
    this.editor?.remove();
    this.editor = null;
    this.showOutput(this.builtOutput);
    this.listing.hidden = this.button("edit").hidden = false;
    this.button("edit").focus();
    this.button("reset").hidden = true;
  }

  /** Enter keeps the indentation. Tab is left alone, so that the keyboard can leave the editor. */
  onEnter(event) {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) return this.run();
    const line = this.editor.value.slice(0, this.editor.selectionStart).split("\n").pop();
    const indent = line.match(/^ */)[0] + (line.trimEnd().endsWith(":") ? "    " : "");
    document.execCommand("insertText", false, `\n${indent}`); // unlike setRangeText, it can be undone
  }

  showOutput(output) {
    this.example.querySelector(".output")?.remove();
    if (output) this.bar.after(output);
  }

  button(action) {
    return this.bar.querySelector(`[data-action="${action}"]`);
  }
}

function element(tag, className = "") {
  return Object.assign(document.createElement(tag), className && { className });
}
