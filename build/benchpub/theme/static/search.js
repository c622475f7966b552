// Search over the site's index, which is loaded when the reader first types. Its text is only ever set as text.
(() => {
  const SHOWN = 50;
  const EXCERPT = 160;
  const siteRoot = new URL("..", document.currentScript.src);
  const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const loading = {};

  function element(name, properties, ...children) {
    const made = Object.assign(document.createElement(name), properties);
    made.append(...children);
    return made;
  }

  function prepared(docs) {
    const pages = new Map(docs.map((doc) => [doc.location, doc.title]));
    return docs.map((doc) => ({
      ...doc,
      page: doc.location.includes("#") ? pages.get(doc.location.split("#")[0]) : undefined,
      foldedTitle: fold(doc.title),
      foldedText: fold(doc.text),
    }));
  }

  function preparedRuns(experiments) {
    return experiments.flatMap(([location, experiment, runs]) =>
      runs.map((run) => {
        const [title, name] = Array.isArray(run) ? run : [run, run];
        const path = location.replace(/[^/]*$/, `runs/${name}.html`);
        return { location: path, title, text: "", page: `Run in ${experiment}`, foldedTitle: fold(title), foldedText: "" };
      }),
    );
  }

  // Gives nothing if the file does not load, and tries again the next time.
  function load(file, read) {
    loading[file] ??= new Promise((resolve, onerror) => {
      const src = new URL(`search/${file}.js`, siteRoot);
      document.head.append(element("script", { src, onerror, onload: () => resolve(read()) }));
    }).catch(() => void delete loading[file]);
    return loading[file];
  }

  // Every word must occur. Titles count for more than text, and the words in their order for more again.
  function score({ foldedTitle: title, foldedText: text, page }, words) {
    if (!words.every((word) => title.includes(word) || text.includes(word))) return 0;
    const phrase = words.join(" ");
    const inTitle = words.filter((word) => title.includes(word)).length / words.length;
    return 1 + 4 * inTitle + 8 * (title === phrase) + 2 * title.includes(phrase) + text.includes(phrase) + !page / 2;
  }

  function matches(docs, words) {
    const scored = docs.map((doc) => [score(doc, words), doc]).filter(([points]) => points);
    return scored.sort(([a], [b]) => b - a).map(([, doc]) => doc);
  }

  function marked(text, words) {
    const pattern = new RegExp(`(${words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|")})`, "i");
    return text.split(pattern).map((part, position) => (position % 2 ? element("mark", {}, part) : part));
  }

  function excerpt({ text, foldedText }, words) {
    const found = Math.max(...words.map((word) => foldedText.indexOf(word)));
    const start = found < EXCERPT / 2 ? 0 : text.lastIndexOf(" ", found - 40) + 1;
    return (start ? "… " : "") + text.slice(start, start + EXCERPT) + (start + EXCERPT < text.length ? "…" : "");
  }

  function result(doc, words) {
    const parts = [
      element("strong", {}, ...marked(doc.title, words)),
      element("small", {}, doc.page ?? ""),
      element("span", {}, ...marked(excerpt(doc, words), words)),
    ];
    return element("li", {}, element("a", { href: new URL(doc.location, siteRoot) }, ...parts));
  }

  function tally(count) {
    if (count > SHOWN) return `The first ${SHOWN} of ${count.toLocaleString("en")} results`;
    return count === 1 ? "1 result" : `${count || "No"} results`;
  }

  addEventListener("DOMContentLoaded", () => {
    const box = document.querySelector(".bp-search");
    const input = box.querySelector("input");
    const status = element("p", { role: "status" });
    const list = element("ol", { className: "md-search-result__list" });
    const panel = box.appendChild(element("div", { className: "bp-results", hidden: true }, status, list));

    let docs, runs;

    // Runs follow the pages, unless one has the very id that was typed.
    function show() {
      const words = fold(input.value).split(/\s+/).filter(Boolean);
      const [pages, ids] = [docs, runs].map((some) => (some && words.length ? matches(some, words) : []));
      const exact = ids[0]?.foldedTitle === words.join(" ") ? ids.splice(0, 1) : [];
      const found = exact.concat(pages, ids);
      status.textContent = docs ? tally(found.length) : "The search index could not be loaded.";
      list.replaceChildren(...found.slice(0, SHOWN).map((doc) => result(doc, words)));
    }

    // The list of runs can be long, so the pages are shown without waiting for it.
    async function update() {
      panel.hidden = !input.value.trim();
      if (panel.hidden) return;
      docs ??= await load("search_index", () => prepared(__index.docs));
      show();
      if (runs || !(runs = await load("runs", () => preparedRuns(__runs)))) return;
      const focused = [...list.querySelectorAll("a")].find((link) => link === document.activeElement)?.href;
      show();
      [...list.querySelectorAll("a")].find((link) => link.href === focused)?.focus();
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
      if (event.target === input && !panel.hidden) actions.Enter = () => list.querySelector("a")?.click();
      if (!actions[event.key] || event.isComposing) return;
      event.preventDefault();
      actions[event.key]();
    });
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
