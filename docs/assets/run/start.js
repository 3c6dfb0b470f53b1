// The only script of the runtime that a page loads unasked. It is not a module, because browsers
// refuse modules from file:// and it has to say so there.
(() => {
  const here = document.currentScript.src;

  // This runs before the page's other deferred scripts, which define `say` and its words.
  const wordsArrived = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));

  async function load(path, near, use) {
    await wordsArrived;
    near.parentNode.querySelector(":scope > .run-notice")?.remove();
    const tell = (words) => {
      const notice = Object.assign(document.createElement("p"), { className: "run-notice" });
      notice.role = "alert";
      notice.textContent = words;
      near.before(notice);
    };
    if (location.protocol === "file:") {
      tell(
        say(
          "Running Python needs a local server. In the site's folder, run " +
            "“python -m http.server”, then open http://localhost:8000.",
        ),
      );
    } else {
      import(new URL(path, here)).then(use, () =>
        tell(say("This page's script could not be downloaded. Check your connection and reload.")),
      );
    }
  }

  document.addEventListener("click", ({ target }) => {
    const button = target.closest(".run-bar [data-action]");
    if (button) load("snippet.js", button.parentNode, (snippet) => snippet.press(button));
  });

  // <div data-app="name"> is handed to start(), exported by assets/name.js.
  for (const root of document.querySelectorAll("[data-app]")) {
    let sentEarly; // on a slow line, a button can be pressed before its script has arrived
    root.addEventListener("submit", (event) => {
      event.preventDefault();
      sentEarly = event.target;
    });
    load(`../${root.dataset.app}.js`, root, (app) => {
      app.start(root);
      sentEarly?.requestSubmit();
    });
  }
})();
