// Searches the site's index, which is loaded when the reader first types. Its text is only ever set as text.
(() => {
  const { make, loadScript, escapeRegExp, withCommas } = window.benchpub;
  const SHOWN = 50;
  const EXCERPT = 160;
  const siteRoot = new URL("..", document.currentScript.src);
  // Drops accents and case, and makes all apostrophes alike.
  const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[‘’ʼ]/g, "'").toLowerCase();
  // What writers put between the parts of a name, or leave out: GPT-5.5, GPT 5.5 and gpt5.5 are one name.
  const GAP = String.raw`[\s\p{Pd}_/·"“”]`;
  const PARTS = new RegExp(String.raw`${GAP}+|(?<=\p{L})(?=\d)`, "u");
  const loading = {};

  const prepared = (location, title, text, page) => (
    { location, title, text, page, foldedTitle: fold(title), foldedText: fold(text) }
  );

  function preparedPages(docs) {
    const titles = new Map(docs.toReversed().map((doc) => [doc.location, doc.title]));
    const pageOf = (location) => (location.includes("#") ? titles.get(location.split("#")[0]) : undefined);
    return docs.map(({ location, title, text }) => prepared(location, title, text, pageOf(location)));
  }

  function preparedRuns(experiments) {
    return experiments.flatMap(([location, experiment, runs]) =>
      runs.map((run) => {
        const [title, name] = Array.isArray(run) ? run : [run, run];
        return prepared(location.replace(/[^/]*$/, `runs/${name}.html`), title, "", `Run in ${experiment}`);
      }),
    );
  }

  function preparedChecks(tables, pages) {
    return tables.flatMap(([location, checks]) => {
      const experiment = pages.find((page) => page.location === location.replace(/[^/]*$/, "index.html"));
      return checks.map(([id, label]) => prepared(location, id, label, `Check in ${experiment.title}`));
    });
  }

  // Loads a part of the index once. One that fails gives nothing, and is tried again the next time.
  function load(file, read) {
    loading[file] ??= loadScript(new URL(`search/${file}.js`, siteRoot)).then(read).catch(() => void delete loading[file]);
    return loading[file];
  }

  // Gives the source of a pattern that finds some words in their order, or "" if there is nothing to find.
  function pattern(words) {
    const parts = words.split(PARTS).filter(Boolean).map(escapeRegExp);
    // Two numbers stay apart, so that "5 5" does not find 55.
    const gap = (at) => GAP + (/\d$/.test(parts[at - 1]) && /^\d/.test(parts[at]) ? "+" : "*");
    return parts.map((part, at) => (at ? gap(at) : "") + part).join("");
  }

  // Turns what was typed into patterns. A term is a word, or a phrase in quotes.
  function parsed(typed) {
    const folded = fold(typed), all = pattern(folded);
    const terms = (folded.match(/["“”][^"“”]*["“”]?|[^\s"“”]+/g) ?? []).map(pattern).filter(Boolean);
    return {
      terms: terms.map((term) => new RegExp(term, "u")),
      any: new RegExp(terms.join("|"), "gu"),
      phrase: new RegExp(all, "u"),
      whole: new RegExp(`^${all}$`, "u"),
    };
  }

  // Scores a match, or gives 0 unless every term occurs. Titles count for more than text, as do terms in order.
  function score({ foldedTitle: title, foldedText: text, page }, { terms, phrase, whole }) {
    if (!terms.length || !terms.every((term) => term.test(title) || term.test(text))) return 0;
    const inTitle = terms.filter((term) => term.test(title)).length / terms.length;
    return 1 + 4 * inTitle + 8 * whole.test(title) + 2 * phrase.test(title) + phrase.test(text) + !page / 2;
  }

  // Lists the matches, best first. Equal ones keep the order of the index.
  function matches(docs, query) {
    const scored = docs.map((doc) => [score(doc, query), doc]).filter(([points]) => points);
    return scored.sort(([a], [b]) => b - a).map(([, doc]) => doc);
  }

  // Wraps each match in <mark>. Folding can change a text's length, so `origins` maps the positions back.
  function marked(text, { any }) {
    const letters = Array.from(text), folded = letters.map(fold);
    const origins = [...folded.flatMap((part, at) => Array(part.length).fill(at)), letters.length];
    const found = [...folded.join("").matchAll(any)];
    const cuts = [0, ...found.flatMap(({ 0: { length }, index }) => [origins[index], origins[index + length]])];
    const parts = cuts.map((cut, at) => letters.slice(cut, cuts[at + 1]).join(""));
    return parts.map((part, at) => (at % 2 ? make("mark", {}, part) : part));
  }

  function excerpt({ text, foldedText }, { terms }) {
    const found = Math.max(...terms.map((term) => foldedText.search(term)));
    const start = found < EXCERPT / 2 ? 0 : text.lastIndexOf(" ", found - 40) + 1;
    return (start ? "… " : "") + text.slice(start, start + EXCERPT) + (start + EXCERPT < text.length ? "…" : "");
  }

  function result(doc, query) {
    const parts = [
      make("strong", {}, ...marked(doc.title, query)),
      make("small", {}, doc.page ?? ""),
      make("span", {}, ...marked(excerpt(doc, query), query)),
    ];
    return make("li", {}, make("a", { href: new URL(doc.location, siteRoot) }, ...parts));
  }

  function resultCount(count) {
    if (count > SHOWN) return `The first ${SHOWN} of ${withCommas(count)} results`;
    return count === 1 ? "1 result" : `${count || "No"} results`;
  }

  addEventListener("DOMContentLoaded", () => {
    const box = document.querySelector(".bp-search");
    const input = box.querySelector("input");
    const status = make("p", { role: "status" });
    const list = make("ol", { className: "md-search-result__list" });
    const panel = box.appendChild(make("div", { className: "bp-results", hidden: true }, status, list));

    let pages, runs, checks;

    function show() {
      const query = parsed(input.value);
      const found = matches([pages, runs, checks].flatMap((docs) => docs ?? []), query);
      const focused = list.querySelector("a:focus")?.href;
      status.textContent = pages ? resultCount(found.length) : "The search index could not be loaded.";
      list.replaceChildren(...found.slice(0, SHOWN).map((doc) => result(doc, query)));
      [...list.querySelectorAll("a")].find((link) => link.href === focused)?.focus();
    }

    // The lists of runs and checks can be long, so the pages are shown without waiting for them.
    async function update() {
      panel.hidden = !input.value.trim();
      if (panel.hidden) return;
      pages ??= await load("search_index", () => preparedPages(__index.docs));
      show();
      if (!pages || (runs && checks)) return;
      [runs, checks] = await Promise.all([
        load("runs", () => preparedRuns(__runs)),
        load("checks", () => preparedChecks(__checks, pages)),
      ]);
      show();
    }

    // Enter may come before the index does. It then waits, unless the reader goes on typing or leaves.
    async function openFirst() {
      const typed = input.value;
      await update();
      if (input.value === typed && !panel.hidden) list.querySelector("a")?.click();
    }

    function step(by) {
      const stops = [input, ...list.querySelectorAll("a")];
      stops.at((stops.indexOf(document.activeElement) + by) % stops.length).focus();
    }

    function clear() {
      input.value = "";
      input.focus();
      update();
    }

    input.addEventListener("input", update);
    input.addEventListener("focus", update);
    box.addEventListener("keydown", (event) => {
      const actions = { ArrowDown: () => step(1), ArrowUp: () => step(-1), Escape: clear };
      if (event.target === input && !panel.hidden) actions.Enter = openFirst;
      if (!actions[event.key] || event.isComposing) return;
      event.preventDefault();
      actions[event.key]();
    });
    // With the focus gone, search.css lets a heading on this page scroll to its place below the header.
    list.addEventListener("click", () => document.activeElement.blur());
    for (const type of ["click", "focusin"]) {
      addEventListener(type, ({ target }) => {
        if (!box.contains(target) || (type === "click" && target.closest("a"))) panel.hidden = true;
      });
    }
    addEventListener("keydown", (event) => {
      if (event.key !== "k" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      input.select();
    });
  });
})();
