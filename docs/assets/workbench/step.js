// What the workbench's forms share: asking Python, and showing its objection beside the input.
import { PythonError, Runner } from "../run/runner.js";

export const byId = (name) => document.getElementById(`wb-${name}`);

/** An element. Its properties are set as such, so that a reader's text can never become HTML. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The words for an exception from Python. A ValueError is already worded for the reader. */
export function complaint({ kind, message }) {
  return kind === "ValueError" ? message : say("That did not work ({kind}: {message}).", { kind, message });
}

export class Step {
  constructor(root) {
    this.root = root;
    this.runner = new Runner(root.querySelector(".run-status"));
    this.error = root.querySelector(".error");
  }

  /** Python's answer, or undefined. A complaint about one of the fields marks that field. */
  async ask(name, args, fields = [], runner = this.runner) {
    this.showError("");
    try {
      return await runner.run(`mlnotes.practice.workbench.${name}`, args);
    } catch (error) {
      if (!(error instanceof PythonError)) throw error;
      const { message, subject } = error;
      const field = fields.find(({ name }) => name && name === subject);
      if (field) {
        const [label, fault] = [field.labels[0].textContent, message.slice(field.name.length).trimStart()];
        this.showError(say("“{label}” {fault}", { label, fault }), field);
      } else this.showError(complaint(error));
    }
  }

  showError(message, ...fields) {
    for (const marked of this.root.querySelectorAll("[aria-invalid]")) marked.ariaInvalid = null;
    for (const field of fields) field.ariaInvalid = "true";
    if (this.error) this.error.textContent = message;
    else if (message) this.runner.clear(message);
  }
}

/** Let the keyboard reach whatever scrolls sideways. */
export const scrollers = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
  }
});
