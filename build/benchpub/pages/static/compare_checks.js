// Lists the checks on which the compare page's two sides agree and differ. A set of checks is a BigInt.
window.benchpubChecks = (() => {
  "use strict";
  const { make, withCommas } = window.benchpub;
  const { counted } = window.benchpubNumbers;
  const LISTED = 12;
  // How each verdict starts, in the order of their marks in matrix.css.
  const MARKS = ["pass", "fail", "blocked", "untested", "waived", "some"];

  // A set of checks is written in hexadecimal, or as the positions at which its stretches start and stop.
  const checkSet = (written) =>
    Array.isArray(written) ? written.reduce((bits, at) => bits ^ ((1n << BigInt(at)) - 1n), 0n) : BigInt(`0x${written}`);
  const positions = (checks) => [...checks.toString(2)].reverse().flatMap((bit, at) => (bit === "1" ? [at] : []));

  // Names the fields of a `RubricResult` of views/compare/checks.py. A side without verdicts has none.
  function rubricResult(written) {
    if (!written) return null;
    const [always, sometimes, passedSet, others, values] = written;
    return { always, sometimes, passedSet, others, values };
  }

  function difference(rubric, from, to) {
    if (!from || !to) return { rubric, state: "unshown" };
    if (from.passedSet !== null && from.passedSet === to.passedSet) return { rubric, state: "same" };
    const [had, hadSome, has, hasSome] = [from.always, from.sometimes, to.always, to.sometimes].map(checkSet);
    const gained = has & ~(had | hadSome);
    const lost = had & ~(has | hasSome);
    return { rubric, state: gained || lost ? "changed" : "varied", gained, lost, varied: hadSome | hasSome };
  }

  // Gives a side's verdict on each check of a rubric.
  function verdicts({ checks }, { always, sometimes, others }, isRun) {
    const found = checks.map(() => []);
    for (const [word, written] of [["pass", always], [isRun ? "some trials" : "some runs or trials", sometimes], ...others]) {
      for (const at of positions(checkSet(written))) found[at].push(word);
    }
    return found.map((words) => words.join(" or ") || "fail");
  }

  function checkTable(rubric, places, columns) {
    const heading = (scope, ...content) => make("th", { scope }, ...content);
    const mark = (verdict) => `bp-v${MARKS.findIndex((word) => verdict.startsWith(word))}`;
    const cell = ({ found, values }, at) => make("td", { className: mark(found[at]) }, found[at], values.has(at) && make("small", {}, values.get(at)));
    const body = make("tbody");
    for (const at of places) {
      const [id, label, critical] = rubric.checks[at];
      const name = heading("row", make("code", {}, id), label && ` ${label}`, critical && make("em", {}, " critical"));
      body.append(make("tr", {}, name, ...columns.map((column) => cell(column, at))));
    }
    const head = make("tr", {}, heading("col", "Check"), ...columns.map(({ name }) => heading("col", name)));
    return make("table", { className: "bp-table" }, make("thead", {}, head), body);
  }

  // There may be thousands of checks, so those past the first few are drawn when a reader asks.
  function checkList(kind, heading, rubric, places, columns) {
    if (!places.length) return null;
    const rest = places.slice(LISTED);
    const more = rest.length && make("details", {}, make("summary", {}, `${withCommas(rest.length)} more`));
    if (more) more.addEventListener("toggle", () => more.append(checkTable(rubric, rest, columns)), { once: true });
    const title = make("h3", {}, `${heading}: ${counted(places.length, "check")}`);
    return make("div", { className: `bp-compare-${kind}` }, title, checkTable(rubric, places.slice(0, LISTED), columns), more);
  }

  function checkLists({ rubric, gained = 0n, lost = 0n, varied = 0n }, at, pair) {
    const columns = pair.map((one) => ({ name: one.name, found: verdicts(rubric, one.results[at], one.page), values: new Map(one.results[at].values) }));
    const rest = positions(((1n << BigInt(rubric.checks.length)) - 1n) & ~(gained | lost | varied));
    const neverPassed = (place) => !/^(pass|some)/.test(columns[0].found[place]);
    const sameValue = (place) => columns[0].values.get(place) === columns[1].values.get(place);
    return [
      ["gained", "Gained", positions(gained)],
      ["lost", "Lost", positions(lost)],
      ["varied", "Passed in only some runs or trials", positions(varied)],
      ["varied", "Earned different values", rest.filter((place) => !sameValue(place))],
      ["rest", "Passed by neither", rest.filter(sameValue).filter(neverPassed)],
      ["rest", "Passed alike by both", rest.filter(sameValue).filter((place) => !neverPassed(place))],
    ].map(([kind, heading, places]) => checkList(kind, heading, rubric, places, columns));
  }

  function rubricSection(found, at, pair, hasCosts) {
    const { rubric, state } = found;
    const lacking = pair.filter((one) => !one.results[at]).map((one) => (one.page ? one.name : `a run of ${one.name}`));
    const said = {
      same: "Both passed the same checks.",
      unshown: `Checks cannot be compared, since verdicts are missing for ${lacking.join(" and ")}.`,
    };
    const aside = rubric.decides || !hasCosts ? "" : " This rubric does not decide like for like.";
    const omitted = rubric.tooManyValues ? " Each check’s value is on the runs’ own pages." : "";
    return make(
      "section",
      {},
      make("h2", {}, `Checks${rubric.on}`),
      make("p", { className: "bp-muted" }, (said[state] ?? `Going from ${pair[0].name} to ${pair[1].name}.`) + aside + omitted),
      make("div", { className: "bp-compare-lists" }, ...(lacking.length ? [] : checkLists(found, at, pair))),
    );
  }

  return { rubricResult, difference, rubricSection };
})();
