// Keeps the reader's work in this entry of the browser's history, and in the address as a link.
// The entry is written at once and holds any table. The link follows a moment later, if it fits.
import { BadLink, isLink, pack, unpack } from "./link.js";
import { byId } from "./step.js";

const PAUSE_MS = 400;
const bare = () => location.pathname + location.search;

export class Memory {
  #turn = 0;
  #timer = null;

  /** `read` gives the work on the page. `write` puts work there, or throws BadLink. */
  constructor({ read, write }) {
    Object.assign(this, { read, write });
    addEventListener("popstate", () => this.recall());
    byId("share").addEventListener("click", () => this.share());
  }

  changed() {
    byId("shared").textContent = "";
    byId("link").parentNode.hidden = true;
    byId("link-error").textContent = "";
    this.#interrupt();
    remember(this.read(), bare());
    this.#timer = setTimeout(() => this.save(), PAUSE_MS);
  }

  /** Gives the link's fragment, or "" if the work is too large for one. */
  async save() {
    const [turn, state] = [this.#interrupt(), this.read()];
    const fragment = await pack(state.work);
    if (turn === this.#turn && !remember(state, bare() + fragment)) {
      byId("shared").textContent = say("The browser could not keep this table, so a reload would lose it.");
    }
    return fragment;
  }

  /** Give up any link that is being made or read, since it is out of date. */
  #interrupt() {
    clearTimeout(this.#timer);
    return ++this.#turn;
  }

  /** Show what this entry of the history holds, or else what its link does. */
  async recall(isArriving = false) {
    const turn = this.#interrupt();
    byId("link-error").textContent = "";
    try {
      if (history.state?.work) return this.write(history.state);
      if (isLink(location.hash)) {
        const work = await unpack(location.hash);
        return turn === this.#turn && this.write({ work, answered: true });
      }
    } catch (error) {
      if (!(error instanceof BadLink)) throw error;
      byId("link-error").textContent = say("{fault} The table below is not the link's.", { fault: error.message });
      byId("link-error").scrollIntoView({ block: "center" });
    }
    // The reader followed a bad link or an anchor from this page. Their work comes along.
    if (!isArriving) remember(this.read(), location.href);
  }

  /** Go on in a new entry, so that Back returns to the work as it is now. */
  branch() {
    this.#interrupt();
    remember(this.read(), location.href);
    history.pushState(null, "", bare());
  }

  async share() {
    const [said, box, fragment] = [byId("shared"), byId("link"), await this.save()];
    if (!fragment) {
      said.textContent = say("This table is too large for a link. Send it as a file instead.");
      return;
    }
    box.value = location.origin + location.pathname + fragment;
    box.parentNode.hidden = false;
    try {
      await navigator.clipboard.writeText(box.value);
      said.textContent = say("Copied.");
    } catch {
      box.select();
      said.textContent = say("The link is selected. Copy it from the menu or the keyboard.");
    }
  }
}

/** Whether the browser agreed. It may refuse a very large state, or very many in a short time. */
function remember(state, address) {
  try {
    history.replaceState(state, "", address);
    return true;
  } catch {
    return false;
  }
}
