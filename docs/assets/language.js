// The language switch keeps the reader's place. Both editions have the same anchors and structure.
(() => {
  const link = document.querySelector("a.language");
  if (!link) return;
  const all = (selector) => [...document.querySelectorAll(`article :is(${selector}):not([data-app] *)`)];
  const blocks = () => all("h1, h2, h3, h4, p, li, dt, figure, tr, pre, summary, div.maths");
  const isHeading = (block) => block.id && block.matches("h1, h2, h3, h4");

  function leave() {
    const edge = document.querySelector(".md-header").offsetHeight;
    const list = blocks();
    const first = list.findIndex((block) => block.checkVisibility() && block.getBoundingClientRect().top >= edge);
    const block = first < 0 ? list.length - 1 : first;
    const heading = list.findLastIndex((other, i) => i <= block && isHeading(other));
    const hasMoved = scrollY > 0 && heading >= 0;
    // A practice page keeps the reader's table or seed in its address.
    link.search = location.search;
    link.hash = location.hash.includes("=") ? location.hash : hasMoved ? list[heading].id : "";
    const place = hasMoved && { id: list[heading].id, after: block - heading, top: list[block].getBoundingClientRect().top };
    const folds = all("details").map(({ open }) => open);
    const sliders = all("input[type=range]").map(({ value }) => value);
    const tabs = all(".tabbed-set > input").map(({ checked }) => checked);
    return { to: link.pathname, place, folds, sliders, tabs, entry: history.state };
  }

  function arrive({ place, folds, sliders, tabs }) {
    all("details").forEach((fold, i) => (fold.open = folds[i]));
    all(".tabbed-set > input").forEach((tab, i) => {
      // Where a table comes in both languages, each edition opens its own.
      if (tabs[i] && !/^(English|中文)$/.test(tab.labels[0].textContent)) tab.checked = true;
    });
    all("input[type=range]").forEach((slider, i) => {
      slider.value = sliders[i];
      slider.dispatchEvent(new Event("input"));
    });
    const list = blocks();
    const block = place && list[list.findIndex(({ id }) => id === place.id) + place.after];
    if (block) scrollBy(0, block.getBoundingClientRect().top - place.top);
  }

  link.addEventListener("pointerdown", leave); // for "Open in a new tab", which sends no click
  link.addEventListener("click", () => {
    const state = JSON.stringify(leave());
    sessionStorage.setItem("place", state); // if storage is refused, the anchor still holds
  });

  const state = JSON.parse(sessionStorage.getItem("place"));
  sessionStorage.removeItem("place");
  if (state?.to !== location.pathname) return;
  addEventListener("load", () => requestAnimationFrame(() => arrive(state)));
  // The workbench's address lags behind its history entry, and cannot hold a large table.
  if (state.entry) {
    history.replaceState(state.entry, "");
    dispatchEvent(new PopStateEvent("popstate"));
  }
})();
