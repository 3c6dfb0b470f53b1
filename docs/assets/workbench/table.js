// The first step: the text of the table, where it came from, and how each column is to be read.
import { byId, element, Step } from "./step.js";

const TYPES = {
  numbers: say("Numbers"),
  categories: say("Categories"),
  counts: say("Counts"),
  out: say("Leave out"),
};
// The list in which Python expects each choice. "found" puts back a column that it set aside.
const MARKS = { categorical: "categories", left_out: "out", counts: "counts", as_found: "found" };
const READING = ["delimiter", "decimal", "header", "missing", "dash"];
const ENTRY_FIELDS = 'textarea, select, input:not([type="checkbox"], [type="file"])';
const PAUSE_MS = 500;

export class TableStep {
  types = new Map(); // only those that the reader has changed
  file = null; // kept until its text is edited, so that another encoding or sheet can be tried
  fileCautions = [];
  unopened = ""; // the name of a file that was chosen, but whose table is not the one in the box
  loading = Promise.resolve(true);
  previewed = null;
  turn = 0; // counts the changes of table, so that a late reply cannot bring back an earlier one

  constructor({ onEdit, onColumns, onUnopened = () => {} }) {
    Object.assign(this, { onEdit, onColumns, onUnopened, form: byId("table"), box: byId("text") });
    this.step = new Step(this.form);
    this.form.addEventListener("submit", () => (this.file ? this.open(this.file) : this.read()));
    this.box.addEventListener("input", () => this.edited());
    byId("bundled").addEventListener("change", ({ target }) => this.pick(target.value));
    byId("file").addEventListener("change", ({ target }) => this.open(target.files[0]));
    byId("reading").addEventListener("change", () => (onEdit(), this.form.requestSubmit()));
    byId("guess").addEventListener("change", ({ target }) => this.open(this.file, target.value));
    byId("keep").addEventListener("click", () => (this.edited(), this.box.focus()));
    this.form.addEventListener("dragover", (event) => {
      if (event.dataTransfer.types.includes("Files")) event.preventDefault();
    });
    this.form.addEventListener("drop", (event) => {
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      this.open(event.dataTransfer.files[0]);
    });

    // The reader may have typed or picked before this script arrived.
    const menu = byId("bundled");
    if (this.box.value !== this.box.defaultValue) menu.value = "";
    this.bundled = menu.selectedOptions[0].defaultSelected ? menu.value : "";
    if (!this.bundled) this.pick(menu.value);
    this.open(byId("file").files[0]);
    this.startOnIntent(this.form.closest("[data-app]"));
  }

  /** Python takes seconds to start, so it starts as soon as the reader touches a control. */
  startOnIntent(app) {
    const begin = ({ type, target }) => {
      if (this.hasAsked || navigator.connection?.saveData) return;
      // Progress that appeared while a button was going down could move it from under the finger.
      if (!target.closest(type === "focusin" ? ENTRY_FIELDS : "input, summary, textarea, select")) return;
      this.read();
    };
    for (const type of ["focusin", "click", "input"]) app.addEventListener(type, begin);
    if (app.contains(document.activeElement)) begin({ type: "focusin", target: document.activeElement });
  }

  source() {
    const marked = (type) => [...this.types.keys()].filter((name) => this.types.get(name) === type);
    return {
      text: this.box.value,
      reading: Object.fromEntries(READING.map((name) => [name, byId(name).value])),
      bundled: this.bundled,
      ...Object.fromEntries(Object.entries(MARKS).map(([list, type]) => [list, marked(type)])),
    };
  }

  /** The table that the page opens with. */
  firstSource() {
    return { text: this.box.defaultValue, bundled: byId("bundled").querySelector("[selected]").value };
  }

  /** The reverse of `source`. */
  write({ text, reading = {}, bundled, ...marks }) {
    this.step.runner.clear();
    this.forgetFile();
    this.form.reset();
    this.box.value = text;
    for (const name of READING) byId(name).value = reading[name] ?? "";
    byId("bundled").value = bundled;
    this.bundled = byId("bundled").value ||= "";
    const pairs = Object.entries(MARKS).flatMap(([list, type]) => (marks[list] ?? []).map((n) => [n, type]));
    this.types = new Map(pairs);
    this.hidePreview();
    this.step.showError("");
    if (this.hasAsked) this.timer = setTimeout(() => this.read(), PAUSE_MS);
  }

  /** Whether the table can be used. Progress, and any objection, are shown in the asking step. */
  async ready(asking) {
    this.hasAsked = true;
    clearTimeout(this.timer);
    const wasFetching = this.isFetching;
    if (wasFetching) this.step.runner.reveal(); // it has the progress, and the Stop button
    const arrived = await this.loading;
    if (this.unopened) {
      asking.showError(say("“{file}” was not opened, so nothing was worked out. See step 1.", { file: this.unopened }));
      byId("keep").scrollIntoView({ block: "center" });
      return false;
    }
    if (wasFetching && !arrived && !this.step.error.textContent) return false; // it was stopped
    while (this.step.error.textContent || this.previewed !== JSON.stringify(this.source())) {
      const wasRead = await this.read(asking.runner);
      if (this.step.error.textContent) {
        asking.showError(say("Correct the table first. See the message under it."));
        this.step.error.scrollIntoView({ block: "center" });
        return false;
      }
      if (!wasRead) return false;
    }
    return true;
  }

  edited() {
    this.forgetFile();
    this.bundled = byId("bundled").value = "";
    this.onEdit();
    if (this.hasAsked) this.timer = setTimeout(() => this.read(), PAUSE_MS);
  }

  /** The box is now the only source of the table. Whatever was on its way there is dropped. */
  forgetFile() {
    this.turn++;
    clearTimeout(this.timer);
    [this.file, this.fileCautions, this.unopened, byId("file").value] = [null, [], "", ""];
    [this.loading, this.isFetching] = [Promise.resolve(true), false];
    byId("keep").hidden = byId("guessed").hidden = true;
  }

  /** Run a job that brings a new table, and note in `loading` whether one came. */
  fetch(job) {
    const turn = ++this.turn;
    clearTimeout(this.timer);
    this.hasAsked = this.isFetching = true;
    this.loading = job(() => turn === this.turn).finally(() => {
      if (turn === this.turn) this.isFetching = false;
    });
  }

  pick(name) {
    if (!name) return;
    this.fetch(async (isWanted) => {
      const text = await this.step.ask("table:bundled_text", { name });
      if (!isWanted()) return false;
      if (text === undefined) return void (byId("bundled").value = this.bundled);
      for (const field of byId("reading").querySelectorAll("input, select")) field.value = "";
      [this.file, this.fileCautions, this.unopened, byId("file").value] = [null, [], "", ""];
      byId("keep").hidden = byId("guessed").hidden = true;
      return this.replaceText(text, name);
    });
  }

  /** `guess` is an encoding from the menu of guesses. */
  open(file, guess = "") {
    if (!file) return;
    const isNew = file !== this.file;
    if (isNew && this.file) byId("sheet").value = byId("encoding").value = "";
    if (isNew) byId("guessed").hidden = true;
    if (!byId("guessed").hidden) guess ||= byId("guess").value;
    [this.file, this.fileCautions, this.unopened] = [file, [], file.name];
    this.fetch(async (isWanted) => {
      const opened = await this.contents(file, byId("encoding").value || guess);
      if (!isWanted()) return false;
      byId("keep").hidden = Boolean(opened);
      if (!opened) return void (this.hidePreview(), this.onEdit(), this.onUnopened());
      [this.fileCautions, this.unopened] = [opened.cautions, ""];
      if (!guess || byId("encoding").value) offerEncodings(opened.encodings);
      return this.replaceText(opened.text, "", isNew);
    });
  }

  async contents(file, encoding) {
    const limit = Number(byId("file").dataset.maxBytes);
    const refuse = (words) => this.step.showError(words, byId("file"));
    this.step.runner.release();
    if (file.size > limit) return refuse(say("The file is larger than the limit, {size} MB.", { size: limit / 1e6 }));
    const data = await base64(file).catch(() => null);
    if (data === null) return refuse(say("The file could not be opened. Choose it again."));
    return this.step.ask("files:open_file", { data, encoding, sheet: byId("sheet").value });
  }

  replaceText(text, bundled, isNew = true) {
    this.box.value = text;
    this.bundled = byId("bundled").value = bundled;
    if (isNew) this.types.clear();
    if (isNew) byId("target").value = "";
    this.onEdit();
    return this.read();
  }

  /** Preview the table, and say whether that was done. */
  async read(runner = this.step.runner) {
    this.hasAsked = true;
    this.step.runner.release(); // this reading replaces any in hand
    const source = this.source();
    const preview = await this.step.ask("table:preview", source, [], runner);
    if (preview) {
      const known = (name) => preview.columns.some((column) => column.name === name);
      if (source.text === this.box.value) this.types = new Map([...this.types].filter(([n]) => known(n)));
      for (const list of Object.keys(MARKS)) source[list] = source[list].filter(known);
      this.previewed = JSON.stringify(source);
      this.show(preview);
      const used = preview.columns.filter(({ type }) => type !== "out" && type !== "counts");
      this.onColumns(used.map(({ name }) => name));
    } else if (this.step.error.textContent && !this.unopened) {
      this.step.showError(this.step.error.textContent, this.box);
      this.hidePreview();
    }
    return Boolean(preview);
  }

  hidePreview() {
    this.form.querySelector(".caution").textContent = this.fileCautions.join("\n");
    byId("preview").hidden = true;
    this.previewed = null;
  }

  show({ columns, rows, cautions }) {
    const { tHead, tBodies } = byId("preview").querySelector("table");
    const focused = [...tHead.querySelectorAll("select")].indexOf(document.activeElement);
    const menus = columns.map((column) => this.typeMenu(column));
    const row = (cell) => element("tr", {}, ...columns.map(cell));
    tHead.replaceChildren(
      row(({ name }) => element("th", { scope: "col" }, name)),
      row((_, j) => element("td", {}, menus[j])),
    );
    const cellsOf = (i) => row(({ cells, type }) => element("td", { className: type }, cells[i]));
    tBodies[0].replaceChildren(...columns[0].cells.map((_, i) => cellsOf(i)));
    byId("size").textContent = size(rows, columns.length, tBodies[0].rows.length);
    const errors = columns.map(({ error }) => error);
    this.step.showError(errors.filter(Boolean).join("\n"), ...menus.filter((_, j) => errors[j]));
    this.form.querySelector(".caution").textContent = [...this.fileCautions, ...cautions].join("\n");
    byId("preview").hidden = false;
    menus[focused]?.focus({ preventScroll: true });
  }

  typeMenu({ name, found, usual, type }) {
    const menu = element("select", { ariaLabel: say("Type of {name}", { name }) });
    if (found === "unclear") menu.append(new Option(say("Unclear"), found));
    for (const [value, words] of Object.entries(TYPES)) {
      const needsNumbers = value === "numbers" || value === "counts";
      if (!needsNumbers || found === "numbers" || value === type) menu.append(new Option(words, value));
    }
    menu.value = type;
    menu.onchange = () => {
      if (menu.value === usual) this.types.delete(name);
      else this.types.set(name, menu.value === found ? "found" : menu.value);
      this.onEdit();
      this.read();
    };
    return menu;
  }
}

function size(height, width, shown) {
  const [m, n] = [height, width].map((count) => count.toLocaleString("en"));
  const rows = height === 1 ? say("1 row") : say("{m} rows", { m });
  const columns = width === 1 ? say("1 column") : say("{n} columns", { n });
  if (shown === height) return say("{rows} and {columns}.", { rows, columns });
  return say("{rows} and {columns}. The first {shown} rows are shown.", { rows, columns, shown });
}

/** The first is the guess. Each comes with some words of the file, as it reads them. */
function offerEncodings(encodings) {
  byId("guess").replaceChildren(...encodings.map(({ name, words }) => new Option(words, name)));
  byId("guessed").hidden = !encodings.length;
}

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onerror: reject });
    reader.onload = () => resolve(reader.result.split("base64,").at(1) ?? "");
    reader.readAsDataURL(file);
  });
}
