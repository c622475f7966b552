// Picks and orders a leaderboard's rows and columns. Every cell, rank and value comes ready-made in its data.
addEventListener("DOMContentLoaded", () => {
  const { make, saveFile, withCommas } = window.benchpub;
  const { keepInAddress, normalised, matching, sorted, addSortButton } = window.benchpubTables;

  /** Lists the columns that a view shows. A category's columns stand in for those that cover all tasks. */
  function columnsOf(data, view) {
    const toggled = new Set(toggledKeys(view));
    const chosen = data.columns.filter((column, at) => !at || column.shown !== toggled.has(column.key));
    if (!view.category) return chosen;
    const parts = data.columns.filter((column) => column.category === view.category);
    return chosen.filter((column) => !column.category).map((column) => parts.find((part) => part.partOf === column.key) ?? column);
  }

  const toggledKeys = (view) => (view.columns ? view.columns.split(",").map((key) => key.replaceAll("%2C", ",")) : []);

  /** Sorts every row by a column, and keeps the result, so that typing a filter sorts nothing. */
  function inOrder(data, column, descending) {
    const partial = new Set(column.partial), uncertaintyOf = (row) => (column.values[row] === null ? 2 : Number(partial.has(row)));
    return ((column.orders ??= {})[descending] ??= sorted(data.everyRow, (row) => column.values[row] ?? 0, uncertaintyOf, descending));
  }

  /** Works out a view: its rows in order, its columns, and the ranks beside them, which no filter changes. */
  function select(data, view) {
    const byKey = (key) => data.columns.find((column) => column.key === key), chosen = columnsOf(data, view);
    const defaultColumn = byKey(data.order), inCategory = view.category && chosen.find((column) => column.category);
    const key = byKey(view.sort) ?? (inCategory || defaultColumn) ?? data.columns[0];
    const descending = key.descending !== (view.order === "reverse");
    let rows = matching(inOrder(data, key, descending), view.find, (row) => (data.words[row] ??= data.texts[row].map(normalised).join("\n")));
    for (const [name, { values }] of Object.entries(data.choices)) {
      if (view[name]) rows = rows.filter((row) => values[row] === view[name]);
    }
    for (const [name, values] of Object.entries(data.limits)) {
      if (view[name]) rows = rows.filter((row) => values[row] !== null && values[row] <= Number(view[name]));
    }
    const ranks = (byKey(key.partOf) ?? key).ranks ?? defaultColumn?.ranks;
    return { rows, columns: ranks ? [ranks, ...chosen] : chosen, ranks, key, descending };
  }

  function csv({ rows, columns }) {
    const field = (value) => (typeof value === "string" ? `"${value.replaceAll('"', '""')}"` : (value ?? ""));
    const series = columns.flatMap((column) => [column.values, ...column.details]);
    const lines = [columns.flatMap((column) => column.savedAs), ...rows.map((row) => series.map((values) => values[row]))];
    // Excel needs the byte order mark to read UTF-8.
    return `\ufeff${lines.map((line) => line.map(field).join(",")).join("\r\n")}\r\n`;
  }

  function enhance(board, data) {
    const find = (selector) => board.querySelector(selector), table = find("table"), head = table.tHead.rows[0];
    const boxes = [...board.querySelectorAll(".bp-board-columns input")], controls = [...board.querySelectorAll(".bp-board-tools [name]")];
    const [more, reset, save] = ["more", "reset", "save"].map((action) => find(`[data-action=${action}]`));
    const keys = ["sort", "order", "columns", "rows", ...controls.map((control) => control.name)];
    let view, selection, count;
    Object.assign(data, { everyRow: data.texts.map((_, row) => row), words: [] });

    function drawHead() {
      const { columns, ranks, key, descending } = selection, focused = document.activeElement.closest("th")?.dataset.key;
      head.innerHTML = columns.map((column) => column.heading).join("");
      columns.forEach((column, at) => {
        const heading = head.cells[at];
        if (view.category && !column.category && column !== data.columns[0] && !column.key.startsWith("about:")) {
          heading.append(make("small", { textContent: "all tasks" }));
        }
        if (column === ranks) return;
        heading.dataset.key = column.key;
        if (column === key) heading.ariaSort = descending ? "descending" : "ascending";
        addSortButton(heading, () => change({ sort: column.key, order: column === key && !view.order ? "reverse" : "", rows: "" }));
        if (column.key === focused) heading.firstChild.focus({ preventScroll: true });
      });
    }

    function draw(wanted) {
      view = wanted;
      const { rows, columns, ranks } = (selection = select(data, view)), total = data.everyRow.length;
      count = Math.min(Math.max(Number(view.rows) || 0, data.step), rows.length);
      drawHead();
      const rowHtml = (row) => `<tr>${columns.map((column) => data.html[column.cells[row]]).join("")}</tr>`;
      table.tBodies[0].innerHTML = rows.slice(0, count).map(rowHtml).join("");
      const toggled = new Set(toggledKeys(view));
      for (const box of boxes) box.checked = box.defaultChecked !== toggled.has(box.value);
      const matches = `${withCommas(rows.length)} of ${withCommas(total)} ${data.noun}s ${rows.length === 1 ? "matches" : "match"}.`;
      find("[role=status]").textContent = rows.length < total ? matches + (ranks ? " Ranks are among them all." : "") : "";
      more.hidden = count === rows.length;
      more.textContent = `Show more (${withCommas(count)} of ${withCommas(rows.length)} shown)`;
      reset.hidden = !keys.some((key) => view[key]);
      window.benchpubPlot(find(".bp-board-plot"), data.plots.find((plot) => plot.key === view.plot), rows);
    }

    for (const [name, { options }] of Object.entries(data.choices)) {
      find(`[name=${name}]`).append(...options.map((option) => new Option(option, option)));
    }
    const { show, change } = keepInAddress(data.prefix, controls, draw);
    for (const box of boxes) {
      const toggled = () => boxes.filter((other) => other.checked !== other.defaultChecked);
      box.onchange = () => change({ columns: toggled().map((other) => other.value.replaceAll(",", "%2C")).join(",") });
    }
    more.onclick = () => change({ rows: String(count * 2) });
    reset.onclick = () => { change(Object.fromEntries(keys.map((key) => [key, ""]))); controls[0].focus(); };
    save.onclick = () => saveFile(new Blob([csv(selection)], { type: "text/csv" }), data.file);
    const menu = find(".bp-board-columns");
    addEventListener("pointerdown", (event) => { if (!menu.contains(event.target)) menu.open = false; });
    menu.onkeydown = (event) => { if (event.key === "Escape") { menu.open = false; menu.firstChild.focus(); } };
    menu.addEventListener("focusout", ({ relatedTarget }) => { if (relatedTarget?.matches("button, input, select") && !menu.contains(relatedTarget)) menu.open = false; });
    find(".bp-board-whole")?.remove();
    show();
  }

  for (const board of document.querySelectorAll(".bp-board")) enhance(board, board.querySelector("script").benchpubData);
});
