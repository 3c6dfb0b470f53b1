// The scripts' words, in the page's language. A Chinese page loads zh/words.js, which sets WORDS.
globalThis.say = (message, values = {}) =>
  (globalThis.WORDS?.[message] ?? message).replace(/\{(\w+)\}/g, (slot, name) => values[name] ?? slot);
