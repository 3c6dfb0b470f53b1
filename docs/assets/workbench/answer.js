// The last step: the result and its working, a prediction, the code, and the files to keep.
import { byId, element, scrollers, Step } from "./step.js";

const SMALLEST_SCALE = 0.66; // a drawing scrolls sideways before its labels shrink below this
const FILE_TYPES = { html: "text/html", md: "text/markdown" };

export class Answer {
  edits = 0;
  isCurrent = false; // whether it is showing, and answers what the forms now ask
  typedRow = new Map();

  constructor() {
    this.predicting = new Step(byId("predict"));
    this.saving = new Step(byId("downloads"));
    byId("predict").addEventListener("submit", () => this.predict());
    for (const button of byId("downloads").querySelectorAll("[value]")) {
      button.addEventListener("click", () => this.download(button.value));
    }
    byId("python").querySelector(".actions button").addEventListener("click", copyCode);
  }

  markStale() {
    this.edits++;
    this.isCurrent = false;
    byId("stale").textContent ||= say("The table or the question has changed since this was worked out.");
  }

  clear() {
    this.markStale();
    this.request = null;
    this.typedRow.clear();
    for (const step of [this.predicting, this.saving]) step.runner.clear();
    byId("result").hidden = true;
  }

  /** `edits` is the count when the question was asked, since the reader may have typed meanwhile. */
  show(request, { given, cautions, summary, figures, working, code, fields }, edits) {
    [this.request, this.row] = [request, null];
    this.isCurrent = edits === this.edits;
    if (this.isCurrent) byId("stale").textContent = "";
    byId("cautions").textContent = cautions.join("\n");
    byId("figures").replaceChildren(...figures.map(drawing));
    byId("code").textContent = code;
    fill(byId("given"), given);
    fill(byId("summary"), summary);
    fill(byId("working"), working);
    byId("new-row").hidden = !fields.length;
    byId("predict").querySelector(".fields").replaceChildren(...fields.map(this.rowField, this));
    this.predicting.showError("");
    this.showPrediction({ html: "", cautions: [] });
    byId("result").hidden = false;
    byId("result-title").focus({ preventScroll: true });
    byId("result-title").scrollIntoView();
  }

  rowField({ name, unit, start, suggestions }, j) {
    const id = `wb-cell-${j}`;
    const input = element("input", { id, value: this.typedRow.get(name) ?? start });
    input.setAttribute("list", `${id}-levels`);
    input.autocapitalize = "off";
    input.oninput = () => this.typedRow.set(name, input.value);
    const levels = suggestions.map((level) => new Option(level));
    const list = element("datalist", { id: `${id}-levels` }, ...levels);
    const hint = unit ? [element("small", {}, say("In {unit}", { unit }))] : [];
    return element("div", { className: "field" }, element("label", { htmlFor: id }, name), input, list, ...hint);
  }

  async predict() {
    const { request } = this;
    const row = [...byId("predict").querySelectorAll("input")].map(({ value }) => value);
    const predicted = await this.predicting.ask("report:prediction", { request, row });
    if (request !== this.request) return;
    this.row = predicted ? row : null;
    this.showPrediction(predicted ?? { html: "", cautions: [] });
    if (predicted) byId("code").textContent = predicted.code;
  }

  showPrediction({ html, cautions }) {
    fill(byId("prediction"), html);
    byId("predict").querySelector(".caution").textContent = cautions.join("\n");
  }

  async download(form) {
    const { request, row } = this;
    const install = byId("python").querySelector(".install code").textContent;
    const text = await this.saving.ask("report:document", { request, row, form, install });
    if (text === undefined) return;
    const href = URL.createObjectURL(new Blob([text], { type: FILE_TYPES[form] }));
    element("a", { href, download: `${request.method}-working.${form}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}

/** Show HTML that Python wrote, in which the reader's text is already escaped. */
function fill(place, html) {
  place.innerHTML = html;
  place.querySelectorAll(".scroll, .formula, pre").forEach((box) => scrollers.observe(box));
}

function drawing({ svg, caption }) {
  const drawn = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  const [width, height, alt] = ["width", "height", "aria-label"].map((n) => drawn.getAttribute(n));
  const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  const image = element("img", { src, width, height, alt });
  image.style.minWidth = `${width * SMALLEST_SCALE}px`;
  const box = element("div", { className: "scroll" }, image);
  scrollers.observe(box);
  image.onload = () => (box.scrollLeft = (box.scrollWidth - box.clientWidth) / 2);
  return element("figure", {}, box, element("figcaption", {}, caption));
}

async function copyCode() {
  const said = byId("python").querySelector('[role="status"]');
  try {
    await navigator.clipboard.writeText(byId("code").textContent);
    said.textContent = say("Copied.");
  } catch {
    getSelection().selectAllChildren(byId("code"));
    said.textContent = say("The code is selected. Copy it from the menu or the keyboard.");
  }
}
