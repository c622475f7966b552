// Draws a leaderboard's plot for the rows that a reader kept. Positions, ticks and labels come with the data.
(() => {
  const MARGIN = { top: 22, right: 18, bottom: 28, left: 54 }, LETTER_WIDTH = 7, LINE_HEIGHT = 15;
  const MOST_NAMED = 40, ALL_NAMED_UP_TO = 16, LARGE_MARKS_UP_TO = 300;
  const { make } = window.benchpub, redraw = new Map();
  const resizing = new ResizeObserver((entries) => entries.forEach(({ target }) => redraw.get(target)()));

  function shape(name, attributes, text) {
    const made = document.createElementNS("http://www.w3.org/2000/svg", name);
    for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
    if (text) made.textContent = text;
    return made;
  }

  function axes(plot, x, y) {
    let taken = -Infinity;
    const across = plot.across.ticks.flatMap(([at, label]) => {
      const half = (label.length * LETTER_WIDTH) / 2 + 4, line = shape("line", { x1: x(at), x2: x(at), y1: y(0), y2: y(100) });
      if (x(at) - half < taken) return [line];
      taken = x(at) + half;
      return [line, shape("text", { x: x(at), y: y(0) + 18, "text-anchor": "middle" }, label)];
    });
    const upward = plot.upward.ticks.flatMap(([at, label]) => [
      shape("line", { x1: x(0), x2: x(100), y1: y(at), y2: y(at) }),
      shape("text", { x: x(0) - 8, y: y(at) + 4, "text-anchor": "end" }, label),
    ]);
    return [...across, ...upward];
  }

  /** Labels the frontier's marks, or every mark if there are few, wherever a label covers no other mark. */
  function names(marks, left, right) {
    const boxes = marks.map(({ x, y }) => [x - 8, y - 7, x + 8, y + 7]);
    const free = ([l, t, r, b]) => l >= left && r <= right && !boxes.some((box) => l < box[2] && r > box[0] && t < box[3] && b > box[1]);
    const first = [...marks.filter((mark) => mark.kind === "frontier"), ...marks.filter((mark) => mark.kind !== "frontier" && marks.length <= ALL_NAMED_UP_TO)];
    return first.slice(0, MOST_NAMED).flatMap(({ x, y, label, kind }) => {
      const width = label.length * LETTER_WIDTH;
      const spots = [[x + 9, y], [x - 9 - width, y], [x - width / 2, y - LINE_HEIGHT], [x - width - 4, y - LINE_HEIGHT], [x - 8, y - LINE_HEIGHT], [x - 8, y + LINE_HEIGHT]];
      const box = spots.map(([l, middle]) => [l, middle - LINE_HEIGHT / 2, l + width, middle + LINE_HEIGHT / 2]).find(free);
      if (!box) return [];
      boxes.push(box);
      const [at, anchor] = box[2] < x ? [box[2], "end"] : box[0] > x ? [box[0], "start"] : [x, "middle"];
      return [shape("text", { class: `bp-name bp-is-${kind}`, x: at, y: box[3] - 3.5, "text-anchor": anchor }, label)];
    });
  }

  function draw(frame, plot, kept) {
    const width = frame.clientWidth, height = Math.min(380, Math.max(280, width * 0.45));
    const x = (at) => MARGIN.left + (at / 100) * (width - MARGIN.left - MARGIN.right);
    const y = (at) => height - MARGIN.bottom - (at / 100) * (height - MARGIN.top - MARGIN.bottom);
    const marks = plot.points.filter(([row]) => kept.has(row)).map(([, across, up, kind, label, described]) => ({ x: x(across), y: y(up), kind, label, described }));
    const radius = marks.length > LARGE_MARKS_UP_TO ? 2.5 : 5;
    // One path for each kind keeps thousands of marks quick.
    const dots = ["known", "partial", "frontier"].map((kind) => {
      const dot = (mark) => `M${mark.x - radius} ${mark.y}a${radius} ${radius} 0 1 0 0-.01z`;
      return shape("path", { class: `bp-is-${kind}`, d: marks.filter((mark) => mark.kind === kind).map(dot).join("") });
    });
    const svg = shape("svg", { width, height, role: "img", "aria-label": `${plot.title}. The table below holds the same rows.` });
    const ring = shape("circle", { r: 0 }), reading = make("p", { className: "bp-plot-reading", textContent: "Point at a mark to read it." });
    svg.append(...axes(plot, x, y), ...dots, ...names(marks, MARGIN.left, width), ring);
    svg.onpointermove = svg.onpointerdown = (event) => {
      const { left, top } = svg.getBoundingClientRect(), distance = (mark) => Math.hypot(mark.x + left - event.clientX, mark.y + top - event.clientY);
      const near = marks.reduce((best, mark) => (best && distance(best) <= distance(mark) ? best : mark), null);
      if (!near) return;
      for (const [name, value] of Object.entries({ cx: near.x, cy: near.y, r: radius + 4 })) ring.setAttribute(name, value);
      reading.textContent = near.described;
    };
    const line = (className, textContent) => make("p", { className, textContent });
    frame.replaceChildren(line("bp-plot-upward", plot.upward.title), svg, line("bp-plot-across", plot.across.title), reading, line("bp-small-print", plot.note));
  }

  window.benchpubPlot = (frame, plot, rows) => {
    frame.hidden = !plot;
    let width;
    redraw.set(frame, () => { if (plot && width !== (width = frame.clientWidth)) draw(frame, plot, new Set(rows)); });
    redraw.get(frame)();
    resizing.observe(frame);
  };
})();
