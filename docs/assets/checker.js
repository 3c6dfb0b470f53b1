// "Why is my answer different?": the workbench's table, a question, and Python's diagnosis.
import { fill } from "./practice.js";
import { byId, complaint, Step } from "./workbench/step.js";
import { TableStep } from "./workbench/table.js";

// Each is a bundled table and the fields to fill in.
const ENGLISH_EXAMPLES = [
  ["play", { quantity: "conditional entropy", column: "hot", answer: "1.9709" }],
  [
    "tv_constructed",
    { quantity: "split variance", column: "occupation", group: "office_worker", answer: "66" },
  ],
  ["study", { quantity: "descent step", learning_rate: "0.1", answer: "6.9" }],
];
const CHINESE_EXAMPLES = [
  ["play.zh", { quantity: "conditional entropy", column: "是否热", answer: "1.9709" }],
  ["tv_constructed.zh", { quantity: "split variance", column: "职业", group: "上班族", answer: "66" }],
  ["study", { quantity: "descent step", learning_rate: "0.1", answer: "6.9" }],
];
const EXAMPLES = document.documentElement.lang.startsWith("zh") ? CHINESE_EXAMPLES : ENGLISH_EXAMPLES;

export function start() {
  const form = byId("question");
  const step = new Step(form);
  const table = new TableStep({
    onEdit: markStale,
    onColumns: offerColumns,
    onUnopened: () => (byId("result").hidden = true),
  });
  let [edits, examplesShown] = [0, 0];

  function markStale() {
    edits++;
    byId("stale").textContent ||= say("The table or the answer has changed since this was checked.");
  }

  function showFields() {
    const lists = (words) => words.split(",").includes(byId("quantity").value);
    for (const field of form.querySelectorAll("[data-for]")) field.hidden = !lists(field.dataset.for);
    const isNeeded = lists(byId("column").parentNode.dataset.needed);
    byId("column").options[0].text = isNeeded ? say("The first") : say("None: all the examples");
  }

  /** Fill each menu of columns, keeping its choice if that is still there. */
  function offerColumns(names) {
    for (const [name, fixed] of [["target", 1], ["column", 1], ["coefficient", 2]]) {
      const menu = byId(name);
      const [place, chosen] = [menu.selectedIndex, menu.value];
      menu.replaceChildren(...[...menu.options].slice(0, fixed), ...names.map((n) => new Option(n, n)));
      const kept = names.includes(chosen) ? fixed + names.indexOf(chosen) : 0;
      menu.selectedIndex = place < fixed ? place : kept;
    }
  }

  async function check() {
    step.showError("");
    if (!(await table.ready(step))) return;
    const typed = Object.fromEntries(new FormData(form));
    typed.fit_intercept = typed.fit_intercept === "yes";
    if (byId("coefficient").selectedIndex === 1) typed.coefficient = 0; // a column may be "intercept"
    const [request, before] = [{ source: table.source(), quantity: typed.quantity, typed }, edits];
    const reply = await step.runner
      .run("mlnotes.practice.checker.page:check", request)
      .catch((error) => ({ error: complaint(error) }));
    if (!reply) return;
    byId("result").hidden = "error" in reply;
    if (reply.error) return step.showError(reply.error, ...(reply.field ? [byId(reply.field)] : []));
    if (before === edits) byId("stale").textContent = "";
    byId("cautions").textContent = reply.cautions.join("\n");
    byId("diagnosis").dataset.right = reply.right;
    fill(byId("diagnosis"), reply.html);
    byId("result-title").focus({ preventScroll: true });
    byId("result-title").scrollIntoView();
  }

  async function tryExample() {
    const isOwn = !table.source().bundled && byId("text").value.trim();
    if (isOwn && !confirm(say("Replace your table with an example?"))) return;
    const [name, fields] = EXAMPLES[examplesShown % EXAMPLES.length];
    table.pick(name);
    await table.loading;
    if (table.source().bundled !== name) return; // it was stopped
    examplesShown++;
    form.reset();
    for (const [field, value] of Object.entries(fields)) byId(field).value = value;
    showFields();
    await check();
  }

  form.addEventListener("submit", check);
  form.addEventListener("input", markStale);
  byId("example").addEventListener("click", tryExample);
  byId("quantity").addEventListener("change", () => (showFields(), step.showError("")));
  showFields(); // a browser may restore the choice of quantity on going back
}
