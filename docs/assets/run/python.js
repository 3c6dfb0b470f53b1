// Calls to Python, which lives in a Web Worker. Nothing is downloaded before the first call.
// Pages use this through Runner (runner.js), which adds the progress bar and the buttons.

/** Python raised an exception. `kind` is its class; a ValueError is worded for the reader. */
export class PythonError extends Error {
  constructor({ kind, message, subject }) {
    super(message);
    this.kind = kind;
    this.subject = subject; // the argument that the message opens with, if any
  }
}

/** Python could not be started, or it crashed. Another try may work. */
export class RuntimeFailure extends Error {}

/** The reader pressed Stop. */
export class Stopped extends Error {}

const LANGUAGE = document.documentElement.lang.startsWith("zh") ? "zh" : "en";

let worker = null;
let lastId = 0;
let progress = null; // the latest, for a call that comes while Python is still starting
const waiting = new Map();

/** The result of the Python function `name`, called with keyword arguments. Both travel as JSON. */
export function call(name, args, onProgress = () => {}) {
  worker ??= startWorker();
  const id = ++lastId;
  return new Promise((resolve, reject) => {
    waiting.set(id, { resolve, reject, onProgress });
    if (progress) onProgress(progress);
    worker.postMessage({ id, name, args: JSON.stringify(args), language: LANGUAGE });
  });
}

/** End every call. Only killing the worker stops an endless loop, so the next call starts anew. */
export function stop(reason = new Stopped()) {
  worker?.terminate();
  worker = progress = null;
  for (const { reject } of waiting.values()) reject(reason);
  waiting.clear();
}

function startWorker() {
  const started = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  started.onerror = () =>
    started === worker && stop(new RuntimeFailure(say("Python could not be downloaded. Check your connection.")));
  started.onmessage = ({ data }) => {
    if (started !== worker) return; // it was stopped with this message already on its way
    if (data.failure) return stop(new RuntimeFailure(say(data.failure, data.values)));
    progress = data.progress && { ...data.progress, words: say(data.progress.words) };
    if (progress) return waiting.forEach(({ onProgress }) => onProgress(progress));
    const { result, error } = JSON.parse(data.reply);
    const caller = waiting.get(data.id);
    waiting.delete(data.id);
    if (error) caller?.reject(new PythonError(error));
    else caller?.resolve(result);
  };
  return started;
}
