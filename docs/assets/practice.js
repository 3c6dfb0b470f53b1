// What the answer checker and the worksheets share.
import { element, scrollers } from "./workbench/step.js";

/** Show HTML that Python wrote, in which the reader's text is already escaped. */
export function fill(place, html) {
  place.innerHTML = html;
  for (const table of place.querySelectorAll("table")) {
    const box = element("div", { className: "scroll" });
    table.className = "data";
    table.replaceWith(box);
    box.append(table);
  }
  watchScrollers(place);
}

export function watchScrollers(place) {
  place.querySelectorAll(".scroll, .formula, pre").forEach((box) => scrollers.observe(box));
}
