/* Sorting and filtering. Tables are whole without them, so their controls are made here. */
(() => {
  const FILTER_FROM_ROWS = 8;
  const collator = new Intl.Collator("en", { numeric: true });
  const make = (name, properties) => Object.assign(document.createElement(name), properties);
  const doubt = (cell) => (cell.matches(".bp-unknown") ? 2 : cell.matches(".bp-partial") ? 1 : 0);

  function compare(a, b) {
    if ("order" in a.dataset && "order" in b.dataset) return a.dataset.order - b.dataset.order;
    return collator.compare(a.textContent, b.textContent);
  }

  function sort(table, heading) {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const cells = Array.from(table.tBodies[0].rows, (row) => row.cells[heading.cellIndex]);
    // The direction never applies to doubt: an unknown cost is neither the cheapest nor the dearest.
    cells.sort((a, b) => doubt(a) - doubt(b) || sign * compare(a, b));
    table.tBodies[0].append(...cells.map((cell) => cell.parentNode));
  }

  function addSorting(table) {
    for (const heading of table.querySelectorAll("thead th:not(.bp-column)")) {
      const button = make("button", { type: "button", className: "bp-sort", onclick: () => sort(table, heading) });
      button.append(heading.firstChild);
      heading.prepend(button);
    }
  }

  function addFilter(table) {
    const frame = table.parentNode, rows = Array.from(table.tBodies[0].rows);
    const tools = frame.previousElementSibling ?? make("div", { className: "bp-tools" });
    const field = make("input", { type: "search", className: "bp-control", placeholder: "Filter rows" });
    const status = make("span");
    field.setAttribute("aria-label", `Filter: ${frame.getAttribute("aria-label")}`);
    status.setAttribute("role", "status");
    field.oninput = () => {
      const words = field.value.toLowerCase().split(/\s+/).filter(Boolean);
      for (const row of rows) {
        const text = Array.from(row.cells, (cell) => cell.textContent).join(" ").toLowerCase();
        row.hidden = !words.every((word) => text.includes(word));
      }
      const matches = rows.filter((row) => !row.hidden).length;
      status.textContent = words.length ? `${matches} ${matches === 1 ? "row matches" : "rows match"}` : "";
    };
    tools.prepend(field, status);
    frame.before(tools);
  }

  for (const table of document.querySelectorAll(".bp-sortable")) {
    const { length } = table.tBodies[0].rows;
    if (length > 1) addSorting(table);
    if (length >= FILTER_FROM_ROWS) addFilter(table);
  }

  // A link to a fold should show what is in it.
  const unfold = () => document.querySelector("details:target")?.setAttribute("open", "");
  addEventListener("hashchange", unfold);
  unfold();
})();
