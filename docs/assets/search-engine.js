// Ranks the site's sections for a query. docs/_hooks/site/search_index.py describes the index.
// A section scores for the glossary terms that it teaches, and for the words that it contains.
window.createSearch = (() => {
  // Points for being the place that the query names. Words alone earn about ten at most.
  const WHOLE_TERM = 100;
  const WHOLE_NAME = 50; // of a page, class or function
  const TERM_WITHIN = 14; // shared out among the terms in a longer query
  const TERM_BEGUN = 8;
  const WHOLE_HEADING = 4; // for each term, if a heading has every word of the query
  const EXCERPT = 240; // characters

  // Words

  const WORD = /\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{M}\p{N}]|(?<=\d)\.(?=\d)|['’](?=s\b))+/gu;
  const HAN = /\p{sc=Han}/u;
  const FILLER = new Set(
    `a an the of in on for to and or with by from is are be do does did it its i my we you can
    should what whats why how when which where vs versus between using use explained
    meaning define definition formula formulas calculate compute work works tutorial introduction
    intro algorithm algorithms method methods 的 与 和 及 吗 呢`.split(/\s+/),
  );
  const CHINESE_FILLER = /什么是|是什么|有什么|为什么|什么|如何|怎么[算办]|怎么|怎样|公式|算法|方法|定义|原理|计算|推导/g;
  const SAME = new Map(
    Object.entries({
      leaves: "leaf", matrices: "matrix", minima: "minimum", criteria: "criterion",
      indices: "index", hypotheses: "hypothesis", biases: "bias",
      square: "2", squared: "2", squares: "2", χ2: "chi2", α: "alpha", η: "eta", λ: "lambda",
      advantages: "strength", pros: "strength", disadvantages: "weakness", cons: "weakness",
      weaknesses: "weakness",
    }),
  );

  // One form for a word's spellings and endings: "regularized" and "Regularisation" are the same.
  const stems = new Map();
  function stem(word) {
    if (!stems.has(word)) {
      const plain = word.normalize("NFKD").toLowerCase().replace(/\p{M}|['’]s$/gu, "");
      const cut = (SAME.get(plain) ?? plain)
        .replace(/节/g, "结") // a node is 节点 or 结点
        .replace(/(?<=..[iy])z/, "s")
        .replace(/(?<=...)our/, "or")
        .replace(/(?<=..)ies$/, "y")
        .replace(/(?<=..[^siu])(?<!bia)s$/, "")
        .replace(/(?<=...)tre$/, "ter")
        .replace(/(?<=....)at(ion|ing|ed|e)$|(?<=...)(ing|ed|e)$/, "")
        .replace(/([^s\d])\1$/, "$1");
      stems.set(word, FILLER.has(plain) ? "" : cut);
    }
    return stems.get(word);
  }
  const split = (text) => (text.replace(CHINESE_FILLER, " ").match(WORD) ?? []).filter(stem);
  // Chinese has no spaces, so each pair of neighbouring characters also counts as a word.
  const pairs = (text) => [...text.matchAll(/(?=(\p{sc=Han}{2}))/gu)].map(([, pair]) => pair);
  const wordsOf = (text) => [...split(text), ...pairs(text)].map(stem);
  const keyOf = (text) => split(text).map(stem).join(""); // so that spaces and hyphens do not matter
  const pageOf = (location) => location.split("#")[0];
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  const append = (map, key, value) => map.get(key)?.push(value) ?? map.set(key, [value]);

  function oneEditApart(a, b) {
    let i = 0;
    while (i < a.length && a[i] === b[i]) i++;
    const swapped = a[i] === b[i + 1] && a[i + 1] === b[i];
    const skips = [[0, 1], [1, 0], [1, 1], ...(swapped ? [[2, 2]] : [])];
    return skips.some(([inA, inB]) => a.slice(i + inA) === b.slice(i + inB));
  }

  // Excerpts

  const escape = (text) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

  const SENTENCE_END =
    /\n|(?<=[.?!])(?<!\b(?:[A-Z]|vs|al|e\.g|i\.e)\.) (?=[\p{Lu}"“])|(?<=[。？！])(?![”）\n])/u;

  function marked(text, wanted) {
    const pieces = text.split(new RegExp(`(${WORD.source})`, "u")); // the odd ones are words
    const isPair = (first, gap, second) => gap === "" && second && wanted.has(stem(first + second));
    const isWanted = (piece, place) =>
      place % 2 &&
      (wanted.has(stem(piece)) ||
        isPair(...pieces.slice(place, place + 3)) ||
        (place > 1 && isPair(...pieces.slice(place - 2, place + 1))));
    return pieces
      .map((piece, place) => (isWanted(piece, place) ? `<mark>${escape(piece)}</mark>` : escape(piece)))
      .join("")
      .replace(/<\/mark>([ -]?)<mark>/g, "$1");
  }

  // The first sentence with the most of the wanted words, and the next in its paragraph if it fits.
  function excerpt(text, wanted) {
    const sentences = text.split(SENTENCE_END);
    const merit = sentences.map((sentence) => {
      const words = new Set(wordsOf(sentence));
      return [...wanted].filter((word) => words.has(word)).length - 0.5 * /[:：…]$/.test(sentence);
    });
    const best = merit.indexOf(Math.max(...merit));
    const isChinese = /[。？！]$/.test(sentences[best]);
    const room = isChinese ? EXCERPT / 2 : EXCERPT; // its characters are twice as wide
    const both = sentences.slice(best, best + 2).join(isChinese ? "" : " ");
    const fits = both.length <= room && text.includes(both) && !/[:：…]$/.test(both);
    const chosen = fits ? both : sentences[best];
    if (chosen.length <= 1.25 * room) return chosen.replace(/:$/, ".").replace(/：$/, "。");
    return chosen.slice(0, room).replace(/ \S{0,20}$/, "") + " …";
  }

  // Ranking

  // Lessons come first, unless the query is about code. Any new folder counts as lessons.
  function standing(location, isCode) {
    if (location.startsWith("toolbox/")) return isCode ? 1.5 : 0.6;
    if (location.startsWith("reference/")) return isCode ? 1 : 0.4;
    if (/^(contributing\/|practice\/|textbooks\/|index\.)/.test(location)) return 0.4;
    return /#(exercises|references)$/.test(location) ? 0.7 : 1;
  }

  return function createSearch(sections, terms) {
    const inChinese = document.documentElement.lang.startsWith("zh");
    const byLocation = new Map(sections.map((section) => [section.location, section]));
    const termsByKey = new Map();
    for (const term of terms) {
      for (const key of new Set(term.names.map(keyOf))) append(termsByKey, key, term);
    }
    const taught = new Map();
    for (const term of terms) append(taught, term.locations[0], `${term.names} ${term.chinese}`);

    // For each word, its weight in each section. Repeats in the text never add up to a heading.
    const weights = new Map();
    const headings = new Map(sections.map((section) => [section, wordsOf(section.title)]));
    for (const section of sections) {
      const page = byLocation.get(pageOf(section.location));
      const text = `${section.text} ${section.keywords} ${taught.get(section.location) ?? ""}`;
      const counts = new Map();
      for (const word of wordsOf(text)) counts.set(word, (counts.get(word) ?? 0) + 1);
      const [own, inherited] = [headings.get(section), headings.get(page)];
      for (const word of new Set([...counts.keys(), ...own, ...inherited])) {
        const count = counts.get(word) ?? 0;
        const heading = own.includes(word) ? 3 + 2 / own.length : 0;
        const weight = (3 * count) / (count + 1.5) + heading + 2 * inherited.includes(word);
        if (!weights.has(word)) weights.set(word, new Map());
        weights.get(word).set(section, weight);
      }
    }
    const rarity = (word) => Math.log(1 + sections.length / (weights.get(word)?.size ?? 1));
    const termWords = [...new Set(terms.flatMap((term) => split(`${term.names}`).map(stem)))];

    // A word that the site never uses may be unfinished, or a glossary word with a typing mistake.
    function recognise(word) {
      if (weights.has(word) || termsByKey.has(word) || word.length < 2) return word;
      const begun = [...weights.keys()].filter((known) => known.startsWith(word));
      const close = word.length > 4 ? termWords.filter((known) => oneEditApart(known, word)) : [];
      return [...begun, ...close].sort((a, b) => rarity(a) - rarity(b))[0] ?? word;
    }

    // The runs of words that are glossary terms. Where two overlap, the longer wins.
    function termsIn(words) {
      const found = [];
      for (let length = words.length; length > 0; length--) {
        for (let start = 0, end = length; end <= words.length; start++, end++) {
          if (found.some((match) => match.start < end && start < match.end)) continue;
          const named = termsByKey.get(words.slice(start, end).join("")) ?? [];
          found.push(...named.map((term) => ({ term, start, end })));
        }
      }
      return found;
    }

    // The pairs of characters that the site uses, less any that straddle the edge of a term.
    // A character stays only if it is in no such pair.
    function paired(words, found) {
      const pairAt = (i) => {
        const pair = words[i] + words[i + 1];
        const isEdge = found.some(({ start, end }) => start === i + 1 || end === i + 1);
        return pairs(pair)[0] === pair && weights.has(pair) && !isEdge ? pair : undefined;
      };
      return words.flatMap((word, i) => pairAt(i) ?? (pairAt(i - 1) ? [] : word));
    }

    return function search(query) {
      const typed = split(query).slice(0, 32);
      const isTerm = termsByKey.has(keyOf(query));
      const words = typed.map(stem).map((word) => (isTerm ? word : recognise(word)));
      if (!words.length) return [];
      const key = words.join("");
      const found = termsIn(words);
      const isLibrary = ({ term }) => /^toolbox\/[^#]*$/.test(term.locations[0]);
      const isCode = /[a-z][._][a-z]|[a-z][A-Z]/.test(query) || found.some(isLibrary);

      // Where the lessons are in English, a Chinese term stands for its English name.
      const inEnglish = ({ term }) => split(term.names[0]).map(stem);
      const isForeign = ({ start, end }) => !inChinese && HAN.test(words.slice(start, end).join(""));
      const translated = found.filter(isForeign);
      const rest = words.filter((_, i) => !translated.some(({ start, end }) => start <= i && i < end));
      const own = inChinese ? paired(words, found) : rest;
      const sought = [...new Set([...own, ...translated.flatMap(inEnglish)])];
      // One Chinese character says little, however rare it is among English words.
      const importance = (some) =>
        sum(some.map((word) => (!inChinese && HAN.test(word) ? 0.5 : rarity(word))));
      const share = (some) => Math.min(1, importance(some) / importance(sought));

      const scores = new Map();
      const award = (section, points) =>
        section && scores.set(section, (scores.get(section) ?? 0) + points);
      for (const section of sections) {
        const present = sought.filter((word) => weights.get(word)?.has(section));
        if (share(present) < 0.4) continue;
        const points = sum(present.map((word) => share([word]) * weights.get(word).get(section)));
        const isHeading = sought.every((word) => headings.get(section).includes(word));
        const bonus = isHeading ? WHOLE_HEADING * Math.max(1, found.length) : 0;
        award(section, (points * share(present) + bonus) * standing(section.location, isCode));
      }

      // A plain word, such as "entropy" or "trees", is not taken for a name in the API.
      const name = query.trim().toLowerCase().replace(/^mlnotes\.(\w+\.)*|\(\)$/g, "");
      for (const section of sections) {
        const { location, title } = section;
        const isNamed = location.startsWith("reference/api/")
          ? /[A-Z_.]/.test(query) && location.split("#")[1]?.toLowerCase().endsWith(`.${name}`)
          : !location.includes("#") && keyOf(title) === key;
        if (isNamed) award(section, WHOLE_NAME * standing(location, isCode));
      }

      const definitions = new Map();
      function credit(term, points) {
        term.locations.forEach((place, i) => award(byLocation.get(place), i ? points / 3 : points));
        if (!definitions.has(term.locations[0])) definitions.set(term.locations[0], term);
      }
      for (const match of found) {
        const { term, start, end } = match;
        const part = isForeign(match) ? inEnglish(match) : paired(words.slice(start, end), []);
        // "Entropy in decision trees" is about entropy, and "pandas missing values" about pandas.
        const isSetting = term.opensChapter || (isCode && !isLibrary(match));
        const portion = isLibrary(match) ? 0.6 : 0.25 + 0.75 * share(part);
        const within = TERM_WITHIN * portion * (isSetting ? 0.3 : 1);
        credit(term, end - start === words.length ? WHOLE_TERM : within);
      }
      if (!termsByKey.has(key) && (key.length > 2 || HAN.test(key))) {
        const begun = [...termsByKey.keys()].filter((known) => known.startsWith(key));
        const [shortest] = begun.sort((a, b) => a.length - b.length);
        if (shortest) credit(termsByKey.get(shortest)[0], TERM_BEGUN);
      }

      // A result in the theme's form. It strikes out the words that `terms` says are missing.
      const wanted = new Set(inChinese ? sought : [...words, ...sought]);
      function result(section) {
        const { location, title, folder = "" } = section;
        const term = definitions.get(location);
        let text = excerpt(section.text, wanted);
        const chineseName = term?.names.find((one) => HAN.test(one));
        const isSection = location.includes("#");
        if (chineseName && (inChinese ? isSection : HAN.test(query))) text = `${chineseName}：${term.chinese}`;
        else if (term && isSection) text = `${term.names[0]}: ${term.english}`;
        else if (term) text = excerpt(section.text, new Set());
        const isPresent = (word, i) =>
          weights.get(word)?.has(section) ||
          found.some((m) => m.start <= i && i < m.end && m.term.locations.includes(location));
        const shown = typed.map((word, i) => [word, Boolean(isPresent(words[i], i))]);
        // The theme highlights these on the page, and Chinese is highlighted a phrase at a time.
        const spelt = found.map(({ start, end }) => typed.slice(start, end).join(""));
        const phrases = `${query} ${spelt}`.match(/\p{sc=Han}{2,}/gu) ?? [];
        shown.push(...phrases.filter((one) => section.text.includes(one)).map((one) => [one, true]));
        return {
          location: folder + location,
          title: marked(title, wanted),
          text: text && `<p>${marked(text, wanted)}</p>`,
          score: scores.get(section) ?? 0,
          // The theme would highlight a lone letter inside every word of the page.
          terms: Object.fromEntries(shown.filter(([word]) => word.length > 1)),
        };
      }

      // One group to a page: its best few sections, and the page's own entry to head them.
      const pages = new Map();
      for (const [section] of [...scores].sort((a, b) => b[1] - a[1])) {
        append(pages, pageOf(section.location), section);
      }
      return [...pages].map(([page, best]) =>
        [...new Set([...best.slice(0, 4), byLocation.get(page)])].map(result),
      );
    };
  };
})();
