// The workbench page: a table, a question about it, and the answer. Python does all the work.
import { Answer } from "./workbench/answer.js";
import { Memory } from "./workbench/memory.js";
import { QuestionStep } from "./workbench/question.js";
import { byId } from "./workbench/step.js";
import { TableStep } from "./workbench/table.js";

export function start() {
  const [question, answer] = [new QuestionStep(), new Answer()];
  const read = () => ({ source: table.source(), ...question.read() });
  const memory = new Memory({ read: () => ({ work: read(), answered: answer.isCurrent }), write });
  const table = new TableStep({
    onEdit: edited,
    onColumns: (names) => question.offerColumns(names),
    onUnopened: () => answer.clear(),
  });
  const fresh = { source: table.firstSource(), method: byId("method").options[0].value };
  let turn = 0;

  function edited() {
    answer.markStale();
    memory.changed();
  }

  function write({ work, answered }) {
    if (JSON.stringify(work) === JSON.stringify(read()) && answered === answer.isCurrent) return;
    question.write({ target: "", options: {}, ...work });
    turn++;
    question.runner.clear();
    answer.clear();
    table.write(work.source);
    if (answered) ask();
  }

  async function ask() {
    const mine = ++turn;
    const { target } = question.read();
    question.showError("");
    if (!(await table.ready(question)) || mine !== turn) return;
    const [request, edits] = [read(), answer.edits];
    if (target && !request.target) {
      const lost = say("“{target}” is not among the columns in use, so it cannot be the target.", { target });
      return question.showError(lost, byId("target"));
    }
    const result = await question.ask("report:result", { request }, question.fields());
    if (!result) return;
    answer.show(request, result, edits);
    memory.changed();
  }

  question.root.addEventListener("submit", ask);
  question.root.addEventListener("input", edited);
  byId("reset").addEventListener("click", () => {
    memory.branch();
    write({ work: fresh, answered: false });
    memory.changed();
    byId("shared").textContent = say("Reset. The browser's Back button returns to your work.");
  });
  if (history.state?.work || location.hash) memory.recall(true);
  else if (byId("text").value !== fresh.source.text) memory.changed(); // typed before this script came
}
