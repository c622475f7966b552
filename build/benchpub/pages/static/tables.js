// Sorts and filters tables, and keeps the view in the address. Without this script a table shows all its rows.
(() => {
  const { make, escapeRegExp, withCommas } = window.benchpub;
  const FILTER_FROM_ROWS = 8;
  const collator = new Intl.Collator("en", { numeric: true });

  /** Keeps named values in the address, and calls `draw` with them at the start and whenever they change. */
  function keepInAddress(prefix, controls, draw) {
    let drawn, typedIn;
    function read() {
      const own = [...new URLSearchParams(location.search)].filter(([name]) => name.startsWith(prefix));
      return Object.fromEntries(own.map(([name, value]) => [name.slice(prefix.length), value]));
    }
    function show() {
      const view = read(), key = JSON.stringify(view);
      for (const control of controls) {
        if (control !== typedIn) control.value = view[control.name] ?? "";
        // An old link may name an option that is gone, and then it filters nothing.
        if (control.selectedIndex < 0) control.selectedIndex = 0;
        view[control.name] = control.value;
      }
      if (key !== drawn) draw(view);
      drawn = key;
    }
    function change(values, field) {
      const url = new URL(location);
      for (const [name, value] of Object.entries(values)) {
        if (value) url.searchParams.set(prefix + name, value);
        else url.searchParams.delete(prefix + name);
      }
      // A typed word is one step back, and not one for each letter.
      history[field && field === typedIn ? "replaceState" : "pushState"](null, "", url);
      typedIn = field;
      show();
    }
    for (const control of controls) {
      const field = control.matches("input") ? control : undefined;
      control.addEventListener("input", () => change({ [control.name]: control.value }, field));
    }
    addEventListener("popstate", () => { typedIn = undefined; show(); });
    return { show, change };
  }

  /** Drops what a reader would not type: case, accents, the commas in a number, and spare spaces. */
  const normalised = (text) =>
    text.normalize("NFKD").replace(/\p{M}|(?<=\d),(?=\d{3})/gu, "").replace(/[‘’]/g, "'").replace(/\s+/g, " ").toLowerCase().trim();

  /** Finds the items that hold the query: with its numbers whole, else as any substring, else word by word. */
  function matching(items, query, textOf) {
    const phrase = normalised(query);
    if (!phrase) return items;
    const whole = (words) => new RegExp(escapeRegExp(words).replace(/^\d/, "(?<!\\d)$&").replace(/\d$/, "$&(?!\\d)"));
    const exact = whole(phrase), words = phrase.split(" ").map(whole);
    const tests = [(text) => exact.test(text), (text) => text.includes(phrase), (text) => words.every((word) => word.test(text))];
    for (const test of tests) {
      const found = items.filter((item) => test(textOf(item)));
      if (found.length) return found;
    }
    return [];
  }

  /** Sorts a copy. Partly known (1) and then unknown (2) values come last in both directions. */
  function sorted(items, valueOf, uncertaintyOf, descending) {
    const compare = (a, b) => (typeof a === "number" && typeof b === "number" ? a - b : collator.compare(a, b));
    const keyed = items.map((item) => ({ item, value: valueOf(item), uncertainty: uncertaintyOf(item) }));
    keyed.sort((a, b) => a.uncertainty - b.uncertainty || (descending ? -1 : 1) * compare(a.value, b.value));
    return keyed.map(({ item }) => item);
  }

  function addSortButton(heading, onclick) {
    heading.prepend(make("button", { type: "button", className: "bp-sort", onclick }, heading.firstChild));
  }

  // leaderboard.js uses these too.
  window.benchpubTables = { keepInAddress, normalised, matching, sorted, addSortButton };

  // The rest is for ordinary tables, whose rows are in the page.
  const LABEL_SELECTORS = { verdict: "td[class^='bp-v']", status: "td > .bp-badge" };
  const SEND_ROWS = "#send-rows", PAGES_AT_ONCE = 6, ROWS_AT_ONCE = 200, REPLY_TIMEOUT_MS = 3000;
  const labelsOf = (row, selector) => Array.from(row.querySelectorAll(selector), (found) => found.firstChild?.textContent.trim());

  /** Gives the words that a row shows, with a line for each cell. Verdicts and statuses have their own controls. */
  function wordsOf(row) {
    const copy = row.cloneNode(true);
    for (const apart of copy.querySelectorAll(`${LABEL_SELECTORS.verdict}, ${LABEL_SELECTORS.status}, .bp-visually-hidden`)) apart.remove();
    for (const lineBreak of copy.querySelectorAll("br")) lineBreak.replaceWith(" ");
    return Array.from(copy.cells, (cell) => normalised(cell.textContent)).join("\n");
  }

  function filterControls(title) {
    const field = make("input", { type: "search", name: "find", placeholder: "Filter rows", ariaLabel: `Filter: ${title}` });
    const lists = Object.keys(LABEL_SELECTORS).map((name) => make("select", { name, ariaLabel: `Rows with a ${name}: ${title}` }));
    return [field, ...lists].map((control) => Object.assign(control, { className: "bp-control", autocomplete: "off" }));
  }

  /** Fills a list with the verdicts or statuses that the rows have, and hides it if they all agree. */
  function fillList(list, rows) {
    const labels = [...new Set(rows.flatMap((row) => labelsOf(row, LABEL_SELECTORS[list.name])))].filter(Boolean).sort();
    list.replaceChildren(new Option(`Any ${list.name}`, ""), ...labels.map((label) => new Option(label)));
    list.hidden = labels.length < 2;
  }

  /** Gets the rows of another page of a table. A page opened from disk may fetch nothing, so a frame sends them. */
  function rowsOfPage(src) {
    return new Promise((resolve, reject) => {
      const frame = make("iframe", { src: src + SEND_ROWS, hidden: true });
      addEventListener("message", ({ source, data }) => {
        if (source !== frame.contentWindow) return;
        frame.remove();
        resolve(Array.from(make("tbody", { innerHTML: data }).rows));
      });
      frame.onload = () => setTimeout(reject, REPLY_TIMEOUT_MS);
      document.body.append(frame);
    });
  }

  function chosenRows(rows, view, column, wordsFor) {
    const query = view.find ?? "", typed = normalised(query);
    // A status that is typed in full means that status, so "accepted" does not keep "Not accepted".
    const named = typed ? rows.filter((row) => labelsOf(row, LABEL_SELECTORS.status).some((label) => normalised(label) === typed)) : [];
    let kept = named.length ? named : matching(rows, query, wordsFor);
    for (const [name, selector] of Object.entries(LABEL_SELECTORS)) {
      if (view[name]) kept = kept.filter((row) => labelsOf(row, selector).includes(view[name]));
    }
    if (column === undefined) return kept;
    const valueOf = ({ cells: { [column]: cell } }) => ("order" in cell.dataset ? Number(cell.dataset.order) : cell.textContent);
    const uncertaintyOf = ({ cells: { [column]: cell } }) => (cell.matches(".bp-unknown") ? 2 : Number(cell.matches(".bp-partial")));
    return sorted(kept, valueOf, uncertaintyOf, view.order === "descending");
  }

  async function enhance(table, number) {
    const frame = table.parentNode, body = table.tBodies[0], own = Array.from(body.rows), paged = table.closest(".bp-paged");
    const prefix = `table${number + 1}.`, headings = [...table.querySelectorAll("thead th:not(.bp-column)")];
    const controls = own.length < FILTER_FROM_ROWS && !paged ? [] : filterControls(frame.getAttribute("aria-label"));
    const status = make("span", { role: "status" }), more = make("button", { type: "button", className: "bp-button", textContent: "Show more", hidden: true });
    const words = new Map(), wordsFor = (row) => words.get(row) ?? words.set(row, wordsOf(row)).get(row);
    let rows = own, loading, latest, wasChanged, caveat = "";

    async function loadOtherPages() {
      status.textContent = "Reading the other pages…";
      const pages = Array.from({ length: paged.dataset.pages }, (_, at) => `${paged.dataset.stem}-${at + 1}.html`);
      try {
        const found = [];
        while (pages.length) found.push(...(await Promise.all(pages.splice(0, PAGES_AT_ONCE).map(rowsOfPage))));
        rows = found.flat();
      } catch {
        caveat = " Only this page is covered, since the others could not be read.";
      }
    }

    async function draw(view) {
      latest = view;
      const heading = headings.find(({ cellIndex }) => String(cellIndex) === view.sort);
      const filtered = controls.some((control) => control.value), isChanged = filtered || Boolean(heading);
      if (isChanged && paged) await (loading ??= loadOtherPages().then(fillLists));
      if (view !== latest) return;
      for (const other of headings) other.ariaSort = other !== heading ? null : view.order === "descending" ? "descending" : "ascending";
      const kept = isChanged ? chosenRows(rows, view, heading?.cellIndex, wordsFor) : own;
      const count = paged && isChanged ? Math.max(Number(view.rows) || 0, ROWS_AT_ONCE) : kept.length;
      if (isChanged || wasChanged) body.replaceChildren(...kept.slice(0, count));
      wasChanged = isChanged;
      more.hidden = count >= kept.length;
      more.onclick = () => change({ rows: String(count * 2) });
      paged?.classList.toggle("bp-all-pages", isChanged);
      const matches = `${withCommas(kept.length)} ${kept.length === 1 ? "row matches" : "rows match"}`;
      status.textContent = filtered || (isChanged && paged) ? `${matches}.${caveat}` : "";
      if (isChanged) table.closest("details")?.setAttribute("open", "");
    }

    function fillLists() {
      for (const list of controls.slice(1)) {
        const { value } = list;
        fillList(list, rows);
        list.value = value;
      }
    }

    const { show, change } = keepInAddress(prefix, controls, draw);
    for (const heading of headings) {
      const reverse = () => (heading.ariaSort === "ascending" ? "descending" : "");
      addSortButton(heading, () => change({ sort: String(heading.cellIndex), order: reverse(), rows: "" }));
    }
    fillLists();
    if (controls.length) {
      const tools = frame.previousElementSibling ?? make("div", { className: "bp-tools" });
      tools.prepend(...controls, status);
      frame.before(tools);
    }
    if (paged) frame.after(more);
    // The address may name a status that only another page has.
    if (paged && location.search.includes(prefix)) await (loading = loadOtherPages().then(fillLists));
    show();
  }

  const tables = document.querySelectorAll(".bp-sortable");
  // Only this site may have the rows, since it may be private. Pages on disk have no origin to name.
  const recipient = location.protocol === "file:" ? "*" : "/";
  if (location.hash === SEND_ROWS && parent !== window) parent.postMessage(tables[0].tBodies[0].innerHTML, recipient);
  else tables.forEach((table, number) => (table.tBodies[0].rows.length > 1 || table.closest(".bp-paged")) && enhance(table, number));

  // A link to a fold should show what is in it.
  const unfold = () => document.querySelector("details:target")?.setAttribute("open", "");
  addEventListener("hashchange", unfold);
  unfold();
})();
