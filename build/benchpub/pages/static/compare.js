// Shows the two chosen sides of the compare page. What may be compared, and in which words, comes with its data.
document.addEventListener("DOMContentLoaded", () => {
  "use strict";
  const data = window.benchpubCompare;
  const { make } = window.benchpub;
  const { fraction, minus, over, counted, cost, percent } = window.benchpubNumbers;
  const { rubricResult, difference, rubricSection } = window.benchpubChecks;
  const byId = (name) => document.getElementById(`compare-${name}`);
  const paragraph = (className, ...children) => make("p", { className }, ...children);
  let shownAddress;

  // The fields are those of `ComparedSide` in views/compare/data.py. Only a run has a page.
  const results = data.passes.map((rubrics) => rubrics.map(rubricResult));
  const side = ([name, mean, cost, kind, passes, corrections, about, whyNoMean, score, rank, note, page], place) => (
    { name, mean: mean && fraction(mean), cost, kind, results: results[passes], corrections, about, whyNoMean, score, rank, note, page, place }
  );
  const settings = data.settings.map(side);
  const runs = data.runs.map(side);
  const sides = [...settings, ...runs];
  const byRank = settings.toSorted((a, b) => (a.rank ?? settings.length + 1) - (b.rank ?? settings.length + 1));
  const isFromElsewhere = (one) => Boolean(one.page) && one.place >= data.ownRuns;
  const repeatsOf = (one) => (one.page ? data.repeats.filter((pair) => pair.includes(one.name)) : []);
  const pairOf = (one, other) => other.page && repeatsOf(one).find((pair) => pair.includes(other.name));
  const partnerOf = (one) => runs.find((other) => other !== one && pairOf(one, other));
  const answer = (text) => paragraph("bp-compare-answer", text);

  // Puts the cheaper side first. Equal costs are ordered as Python does: by name, and names by code point.
  function inOrder(a, b) {
    if (!a.mean || !b.mean) return [a, b];
    const points = (name) => Array.from(name, (c) => c.codePointAt(0).toString(16).padStart(6, "0")).join("");
    const [gap] = minus(a.mean, b.mean);
    return gap < 0n || (gap === 0n && points(a.name) <= points(b.name)) ? [a, b] : [b, a];
  }

  function costSentences(lower, higher, { subtract }) {
    if (!subtract) return ["The difference in cost is unknown."];
    const gap = minus(higher.mean, lower.mean);
    if (gap[0] === 0n) return [`${lower.name} and ${higher.name} cost the same.`];
    const less = `That is ${percent(over(gap, higher.mean))} less`;
    const more = lower.mean[0] ? `; ${higher.name} cost ${percent(over(gap, lower.mean))} more` : "";
    return [`${lower.name} cost ${cost(gap, data)} less than ${higher.name}.`, `${less}${more}.`];
  }

  // Only settings are ranked and tested. One is called better only where the method separates the two.
  function scoreVerdict(a, b) {
    if (!a.rank || !b.rank) return [];
    const { noun, ahead, tests, allTested } = data.score;
    const [first, second] = a.rank <= b.rank ? [a, b] : [b, a];
    if (a.rank === b.rank) return [answer(`${first.name} and ${second.name} tie on ${noun}, at ${first.score}.`)];
    const test = tests.find(([one, other]) => one === first.place && other === second.place);
    const untested = allTested ? "The data allow no test of this gap." : "Only neighbours in rank have a published test, so this gap may be chance.";
    const evidence = !test ? untested : test[2] ? "The data separate the two." : "The data do not separate the two, so the gap may be chance.";
    return [
      answer(`${first.name} had a ${test?.[2] ? "better" : ahead} ${noun} than ${second.name}.`),
      paragraph("bp-compare-shares", `That is ${first.score} against ${second.score}. ${evidence}`),
    ];
  }

  function costVerdict(lower, higher, differences) {
    if (!data.hasCosts) return [];
    const refused = (...reasons) => [answer("Their costs cannot be compared."), ...reasons.map((reason) => make("p", {}, reason))];
    const without = [lower, higher].filter((one) => !one.mean);
    if (without.length) return refused(...without.map((one) => `${one.name}: ${one.whyNoMean}.`));
    if ([lower, higher].some(isFromElsewhere) && !pairOf(lower, higher)[2]) {
      return refused("They were measured under different conditions, or a cost is only partly known.");
    }
    const costs = data.costVerdicts[lower.kind][higher.kind];
    if (!costs) return refused("Until every repeat is finished, a single run is not set against the mean of a pair.");
    const states = new Set(differences.filter(({ rubric }) => rubric.decides).map(({ state }) => state));
    const unlike = data.unlikeReasons[[...states].sort().join(" ")];
    const [said, shares] = costSentences(lower, higher, costs);
    const badge = make("strong", { className: unlike ? "bp-compare-unlike" : "bp-compare-alike" }, unlike ? "Not like for like" : "Like for like");
    const deciding = differences.filter(({ rubric }) => rubric.decides).map(({ rubric }) => rubric.on).join(" and");
    return [
      answer(said),
      paragraph("bp-compare-shares", [shares, costs.caveat && `${costs.caveat}.`].filter(Boolean).join(" ")),
      paragraph("bp-compare-likeness", badge, ` ${unlike ?? `Every run passed the same checks${deciding}`}.`),
    ];
  }

  function facts(one, other) {
    const corrections = one.corrections === null ? "" : ` · ${counted(one.corrections, "correction")}${one.page ? "" : " in all"}`;
    const link = one.page && make("a", { href: `runs/${one.page}.html` }, "Open this run");
    const figure = (value, label) => paragraph("bp-compare-figure", value, " ", make("small", {}, label));
    const parts = [one.score && figure(one.score, data.score.label), data.hasCosts && figure(one.cost, one.page ? "Cost" : "Mean cost")];
    const mayCompare = ![one, other].some(isFromElsewhere) || pairOf(one, other)?.[2];
    if (mayCompare && data.costVerdicts[one.kind]?.[other.kind]?.subtract) {
      const [, higher] = inOrder(one, other);
      const [top, bottom] = higher.mean[0] ? over(one.mean, higher.mean) : [0n, 1n];
      parts.push(make("meter", { max: 1000, value: Number((top * 1000n) / bottom), ariaHidden: "true" }));
    }
    const about = one.page ? `A run of ${one.about}, n = 1` : one.about;
    const note = one.note && paragraph("bp-muted", `${one.note}.`);
    return [...parts, paragraph("bp-muted", about + corrections, link && " · ", link), note].filter(Boolean);
  }

  // In the address, `a` names a setting or else a run, and `a-run` always a run.
  function chosen(key, fallback) {
    const state = new URLSearchParams(location.hash.slice(1));
    const name = state.get(`${key}-run`) ?? state.get(key);
    const found = (state.has(`${key}-run`) ? runs : sides).find((one) => one.name === name);
    return { one: found ?? fallback, missing: found ? null : name };
  }

  // Gives the reason why two sides may not be compared at all, if there is one.
  function refusal(a, b) {
    if (a === b) return "Choose two different ones.";
    const apart = pairOf(a, b) ? null : [a, b].find(isFromElsewhere);
    return apart && `${apart.name} is of another cohort, so it can be set only beside ${partnerOf(apart).name}.`;
  }

  function show() {
    shownAddress = location.hash;
    const first = chosen("a", settings.length > 1 ? byRank[0] : runs[0]);
    const others = [partnerOf(first.one), ...(first.one.page ? runs : [...byRank, ...runs])];
    const picks = [first, chosen("b", others.find((one) => one && one !== first.one) ?? first.one)];
    const [a, b] = picks.map(({ one }) => one);
    for (const [key, one, other] of [["a", a, b], ["b", b, a]]) {
      byId(key).selectedIndex = sides.indexOf(one);
      byId(`${key}-facts`).replaceChildren(...facts(one, other));
    }
    const [lower, higher] = inOrder(a, b);
    const differences = data.rubrics.map((rubric, at) => difference(rubric, lower.results[at], higher.results[at]));
    const notFound = picks.filter(({ missing }) => missing !== null).map(({ missing, one }) => (
      paragraph("bp-note", `There is no ${data.noun} or run named ${missing} here. Showing ${one.name} in its place.`)
    ));
    const refused = refusal(a, b);
    byId("verdict").replaceChildren(...notFound, ...(refused ? [answer(refused)] : costVerdict(lower, higher, differences)));
    byId("score").replaceChildren(...(refused ? [] : scoreVerdict(a, b)));
    byId("checks").replaceChildren(...(refused ? [] : differences).map((found, at) => rubricSection(found, at, [lower, higher], data.hasCosts)));
  }

  function saveChoice() {
    const entries = ["a", "b"].map((key) => {
      const one = sides[byId(key).selectedIndex];
      const shadowed = one.page && settings.some(({ name }) => name === one.name);
      return [shadowed ? `${key}-run` : key, one.name];
    });
    location.hash = new URLSearchParams(entries);
  }

  const lists = [[`${data.noun[0].toUpperCase()}${data.noun.slice(1)}s`, settings], ["Runs", runs.slice(0, data.ownRuns)], ["Their repeats and originals", runs.slice(data.ownRuns)]];
  for (const key of ["a", "b"]) {
    for (const [label, members] of lists.filter(([, members]) => members.length)) {
      const options = make("optgroup", { label });
      for (const one of members) options.append(new Option(one.page ? `${one.name} · ${one.about}` : one.name));
      byId(key).append(options);
    }
    byId(key).addEventListener("change", saveChoice);
  }
  window.addEventListener("hashchange", () => {
    // A fragment without "=" is a place in the page. The browser has gone there, so the pair goes back in the address.
    if (location.hash.includes("=") || !location.hash) show();
    else if (shownAddress) history.replaceState(null, "", shownAddress);
  });
  document.querySelector(".bp-compare-table")?.addEventListener("click", ({ target }) => {
    if (target.closest("a")) byId("a").focus();
  });
  show();
});
