// The second step: a method, a target, and that method's own options.
import { BadLink } from "./link.js";
import { byId, Step } from "./step.js";

const isFlag = (field) => field.type === "checkbox";
const isColumnMenu = (field) => field === byId("target") || field.dataset.kind === "column";

export class QuestionStep extends Step {
  constructor() {
    super(byId("question"));
    byId("method").addEventListener("change", () => this.showOptions());
    this.showOptions();
  }

  panel(method = byId("method").value) {
    return [...this.root.querySelectorAll("[data-method]")].find((p) => p.dataset.method === method);
  }

  fields(method) {
    return [...this.panel(method).querySelectorAll("[name]")];
  }

  showOptions() {
    const chosen = this.panel();
    for (const panel of this.root.querySelectorAll("[data-method]")) panel.hidden = panel !== chosen;
    this.showError("");
  }

  /** Fill each menu of columns, keeping its choice if that column is still there. */
  offerColumns(names) {
    for (const menu of [...this.root.elements].filter(isColumnMenu)) {
      const chosen = menu.value;
      menu.replaceChildren(menu.options[0], ...names.map((name) => new Option(name, name)));
      menu.value = names.includes(chosen) ? chosen : "";
    }
  }

  read() {
    const typed = this.fields().map((field) => [field.name, isFlag(field) ? field.checked : field.value]);
    const { validation = "", ...options } = Object.fromEntries(typed);
    return { method: byId("method").value, target: byId("target").value, options, validation };
  }

  /** Put a question in the form. If it does not fit, throw BadLink and change nothing. */
  write({ method, target, options, validation }) {
    const refuse = (what) => {
      throw new BadLink(say("This link asks for {what}, which this copy of the workbench does not offer.", { what }));
    };
    if (!this.panel(method)) refuse(say("the method “{method}”", { method: method.slice(0, 40) }));
    const settings = Object.entries({ ...options, ...(validation && { validation }) }).map(([name, value]) => {
      const field = this.fields(method).find((field) => field.name === name);
      const setting = `${name} = ${value}`.slice(0, 40);
      if (!field || !accepts(field, value)) refuse(say("the setting “{setting}”", { setting }));
      return [field, value];
    });
    this.root.reset();
    this.offerColumns([]);
    for (const [field, value] of [[byId("method"), method], [byId("target"), target], ...settings]) {
      if (isColumnMenu(field) && value) field.append(new Option(value, value)); // until Python has read the table
      field[isFlag(field) ? "checked" : "value"] = value;
    }
    this.showOptions();
  }
}

function accepts(field, value) {
  if (field.dataset.kind === "choice") return [...field.options].some((option) => option.value === value);
  return isFlag(field) === (typeof value === "boolean");
}
