// The Worksheets page: make a sheet, keep its topic and seed in the address, and print either half.
import { fill, watchScrollers } from "./practice.js";
import { complaint, Step } from "./workbench/step.js";

const byId = (name) => document.getElementById(`ws-${name}`);

/** Take out the key, the controls that lead to it, and the manual, whose examples print answers. */
function removeAnswers(root) {
  root.querySelectorAll("[data-key]").forEach((part) => part.remove());
  while (root.nextSibling) root.nextSibling.remove();
  for (const entry of document.querySelectorAll(".md-nav--secondary a")) {
    if (!document.getElementById(entry.hash.slice(1))) entry.closest("li").remove();
  }
}

export function start(root) {
  const [form, topic, seed] = ["form", "topic", "seed"].map(byId);
  const step = new Step(form);
  const linked = new URLSearchParams(location.search);
  const sample = new URLSearchParams(byId("link").search);
  const withKey = !linked.has("only");
  if (!withKey) removeAnswers(root);

  async function make() {
    step.showError("");
    const asked = { topic: topic.value, seed: seed.value };
    const sheet = await step.runner
      .run("mlnotes.practice.sheets.page:sheet", { ...asked, with_key: withKey })
      .catch((error) => step.showError(complaint(error), seed));
    if (!sheet) return;
    fill(byId("questions"), sheet.questions);
    const named = { ...asked, seed: sheet.seed };
    byId("questions-link").search = new URLSearchParams({ ...named, only: "questions" });
    if (withKey) {
      fill(byId("key"), sheet.key);
      byId("fold").open = false;
      byId("link").search = new URLSearchParams(named);
    }
    byId("sheet").hidden = false;
    history.replaceState(null, "", byId(withKey ? "link" : "questions-link").href);
    const title = byId("questions").querySelector("h3").textContent;
    step.runner.clear(say("Made: {title}.", { title }));
  }

  /** Show the sheet that the address names. Until it comes, the sample must not pass for it. */
  function followLink() {
    if (!linked.has("topic") && !linked.has("seed")) return;
    seed.value = linked.get("seed") ?? seed.defaultValue;
    const named = linked.get("topic") ?? topic.value;
    const isKnown = [...topic.options].some(({ value }) => value === named);
    if (isKnown) topic.value = named;
    if (named === sample.get("topic") && seed.value === sample.get("seed")) return;
    byId("sheet").hidden = true;
    const fault = say("The link asks for “{named}”, which is not a topic. Choose one.", { named });
    if (isKnown) make();
    else step.showError(fault, topic);
  }

  form.addEventListener("submit", make);
  byId("random").addEventListener("click", () => {
    seed.value = 1 + Math.floor(Math.random() * 999_999);
    make();
  });
  for (const button of byId("sheet").querySelectorAll("button")) {
    button.addEventListener("click", () => {
      root.dataset.print = button.value;
      print();
    });
  }
  addEventListener("afterprint", () => delete root.dataset.print);
  watchScrollers(root);
  followLink();
}
