// How a page calls Python. A page holds <div data-app="name">, and assets/name.js has:
//
//   import { PythonError, Runner } from "./run/runner.js";
//
//   export function start(root) {
//     const runner = new Runner(root.querySelector(".run-status"));
//     root.querySelector("form").addEventListener("submit", async () => {
//       try {
//         const result = await runner.run("mlnotes.practice.module:function", { keyword: 1 });
//         if (result !== undefined) show(result);
//       } catch (error) {
//         if (!(error instanceof PythonError)) throw error;
//         showBesideTheInput(error.message);
//       }
//     });
//   }
//
// The build links start.js, forms.css and any assets/name.css to the page; start.js calls start().
import { call, PythonError, RuntimeFailure, stop, Stopped } from "./python.js";

export { PythonError };

/** Calls Python, and shows progress, Stop, failure and "Try again" in an empty element. */
export class Runner {
  #element;
  #latest = 0;
  #cancelRetry = () => {};

  constructor(element) {
    this.#element = element;
    element.innerHTML = `<span role="status"></span><progress hidden></progress>
      <button type="button" hidden></button><button type="button" hidden></button>`;
    [this.words, this.bar, this.stopButton, this.retryButton] = element.children;
    this.bar.setAttribute("aria-label", say("Progress"));
    this.stopButton.textContent = say("Stop");
    this.retryButton.textContent = say("Try again");
    this.stopButton.onclick = () => stop();
  }

  /**
   * The function's result, or undefined if the reader stopped it or a later run replaced it.
   * Throws PythonError if the function raised. Arguments and result must fit in JSON.
   */
  async run(name, args = {}) {
    const turn = ++this.#latest;
    const isLatest = () => turn === this.#latest;
    const opener = document.activeElement;
    const show = (state, words, share) => isLatest() && this.#show(state, words, share, opener);
    this.#cancelRetry();
    while (isLatest()) {
      show("busy", say("Running…"));
      try {
        const result = await call(name, args, ({ words, share }) => show("busy", words, share));
        show("idle", "");
        return isLatest() ? result : undefined;
      } catch (error) {
        if (error instanceof RuntimeFailure && isLatest()) {
          show("failed", error.message);
          await new Promise((resolve) => (this.retryButton.onclick = this.#cancelRetry = resolve));
          continue;
        }
        show("idle", error instanceof Stopped ? say("Stopped.") : "");
        if (isLatest() && !(error instanceof Stopped)) throw error;
        return undefined;
      }
    }
  }

  get isBusy() {
    return this.#element.dataset.state === "busy";
  }

  /** Forget the run in hand, so that its result is never shown, and show these words. */
  clear(words = "") {
    if (this.isBusy) stop();
    this.release(words);
  }

  /** The same, but Python is left to finish: it may be starting, and another run will need it. */
  release(words = "") {
    this.#latest++;
    this.#cancelRetry();
    this.#show("idle", words);
  }

  reveal() {
    this.#element.scrollIntoView({ block: "nearest" });
  }

  #show(state, words, share, opener) {
    const focused = document.activeElement;
    this.#element.dataset.state = state;
    if (this.words.textContent !== words) this.words.textContent = words;
    this.bar.hidden = this.stopButton.hidden = state !== "busy";
    this.retryButton.hidden = state !== "failed";
    if (share === undefined) this.bar.removeAttribute("value");
    else this.bar.value = share;
    // A button that vanishes must not take the keyboard's place with it.
    if (focused?.hidden && this.#element.contains(focused)) {
      ({ busy: this.stopButton, failed: this.retryButton, idle: opener })[state]?.focus();
    }
  }
}
