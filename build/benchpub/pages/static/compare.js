// Compares, subtracts and lists. What may be compared, and what that is called, comes from the page's data.
document.addEventListener("DOMContentLoaded", () => {
  "use strict";
  const data = window.benchpubCompare;
  const LISTED = 12;
  const byId = (name) => document.getElementById(`compare-${name}`);

  function element(tag, className, ...children) {
    const made = document.createElement(tag);
    if (className) made.className = className;
    made.append(...children.filter((child) => child));
    return made;
  }

  // Fractions are [numerator, denominator] in BigInt, and are shown as method/display.py shows them.
  const fraction = (text) => `${text}/1`.split("/", 2).map(BigInt);
  const minus = ([a, b], [c, d]) => [a * d - c * b, b * d];
  const over = ([a, b], [c, d]) => [a * d, b * c];
  const grouped = new Intl.NumberFormat("en-US").format;
  const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

  function fixed([top, bottom], decimals) {
    const scale = 10n ** BigInt(decimals);
    const scaled = (2n * top * scale + bottom) / (2n * bottom);
    return [grouped(scaled / scale), String(scaled % scale).padStart(decimals, "0")];
  }

  function cost([top, bottom]) {
    const least = data.sign ? 2 : 0;
    let decimals = top >= 100n * bottom ? 1 : 2;
    while (top > 0n && top * 10n ** BigInt(decimals) < 100n * bottom) decimals += 1;
    const [whole, digits] = fixed([top, bottom], Math.max(decimals, least));
    const part = digits.replace(/0+$/, "").padEnd(least, "0");
    const amount = part ? `${whole}.${part}` : whole;
    return data.sign ? data.sign + amount : `${amount} ${data.unit}`;
  }

  function percent([top, bottom]) {
    if (top === 0n || top === bottom) return top ? "100%" : "0%";
    const text = fixed([top * 100n, bottom], 1).join(".");
    if (text === "0.0") return "<0.1%";
    return text === "100.0" && top < bottom ? ">99.9%" : `${text}%`;
  }

  const side = ([name, mean, cost, kind, passes, corrections, about, whyNoMean, page]) => (
    { name, mean: mean && fraction(mean), cost, kind, passes: data.passes[passes], corrections, about, whyNoMean, page }
  );
  const settings = data.settings.map(side);
  const runs = data.runs.map(side);
  const sides = [...settings, ...runs];

  // Python orders equal costs by name, and names by code point.
  function inOrder(a, b) {
    if (!a.mean || !b.mean) return [a, b];
    const points = (name) => Array.from(name, (c) => c.codePointAt(0).toString(16).padStart(6, "0")).join("");
    const [gap] = minus(a.mean, b.mean);
    return gap < 0n || (gap === 0n && points(a.name) <= points(b.name)) ? [a, b] : [b, a];
  }

  function difference(rubric, from, to) {
    if (!from || !to) return { rubric, state: "unshown" };
    if (from[2] !== null && from[2] === to[2]) return { rubric, state: "same" };
    const [[had, hadSome], [has, hasSome]] = [from, to].map((sets) => sets.slice(0, 2).map((hex) => BigInt(`0x${hex}`)));
    const gained = has & ~(had | hadSome);
    const lost = had & ~(has | hasSome);
    return { rubric, state: gained || lost ? "changed" : "varied", gained, lost, varied: hadSome | hasSome };
  }

  function costSentences(lower, higher, { subtract }) {
    if (!subtract) return ["The difference in cost is unknown."];
    const gap = minus(higher.mean, lower.mean);
    if (gap[0] === 0n) return [`${lower.name} and ${higher.name} cost the same.`];
    const less = `That is ${percent(over(gap, higher.mean))} less`;
    const more = lower.mean[0] ? `; ${higher.name} cost ${percent(over(gap, lower.mean))} more` : "";
    return [`${lower.name} cost ${cost(gap)} less than ${higher.name}.`, `${less}${more}.`];
  }

  function verdict(lower, higher, differences) {
    const without = [lower, higher].filter((one) => !one.mean);
    if (without.length) {
      const reasons = without.map((one) => element("p", "", `${one.name}: ${one.whyNoMean}.`));
      return [element("p", "bp-compare-answer", "Their costs cannot be compared."), ...reasons];
    }
    const costs = data.costVerdicts[lower.kind][higher.kind];
    if (!costs) {
      const reason = "Until every repeat is finished, a single run is not set against the mean of a pair.";
      return [element("p", "bp-compare-answer", "Their costs cannot be compared."), element("p", "", reason)];
    }
    const states = new Set(differences.filter(({ rubric }) => rubric.decides).map(({ state }) => state));
    const unlike = data.unlikeReasons[[...states].sort().join(" ")];
    const [answer, shares] = costSentences(lower, higher, costs);
    const badge = element("strong", unlike ? "bp-compare-unlike" : "bp-compare-alike", unlike ? "Not like for like" : "Like for like");
    const deciding = differences.filter(({ rubric }) => rubric.decides).map(({ rubric }) => rubric.name).join(" and ");
    return [
      element("p", "bp-compare-answer", answer),
      element("p", "bp-compare-shares", [shares, costs.caveat && `${costs.caveat}.`].filter(Boolean).join(" ")),
      element("p", "bp-compare-likeness", badge, ` ${unlike ?? `Every run passed the same checks on ${deciding}`}.`),
    ];
  }

  function checkList(kind, heading, rubric, chosen) {
    if (!chosen) return null;
    const bits = [...chosen.toString(2)].reverse();
    const items = rubric.checks.filter((_, at) => bits[at] === "1").map(([id, label, critical]) => (
      element("li", "", element("code", "", id), label && ` ${label}`, critical && element("em", "", " critical"))
    ));
    const list = (some) => some.reduce((made, item) => (made.append(item), made), element("ul"));
    const rest = items.slice(LISTED);
    const more = rest.length && element("details", "", element("summary", "", `${grouped(rest.length)} more`), list(rest));
    const title = element("h3", "", `${heading}: ${counted(items.length, "check")}`);
    return element("div", `bp-compare-${kind}`, title, list(items.slice(0, LISTED)), more);
  }

  function rubricSection({ rubric, state, gained, lost, varied }, from, to) {
    const lists = [
      checkList("gained", "Gained", rubric, gained),
      checkList("lost", "Lost", rubric, lost),
      checkList("varied", "Passed in only some runs or trials", rubric, varied),
    ];
    const said = { same: "Both passed the same checks.", unshown: "Not every run has verdicts here, so checks cannot be compared." };
    const aside = rubric.decides ? "" : " This rubric does not decide like for like.";
    return element(
      "section",
      "",
      element("h2", "", `Checks on ${rubric.name}`),
      element("p", "bp-muted", (said[state] ?? `Going from ${from.name} to ${to.name}.`) + aside),
      element("div", "bp-compare-lists", ...lists),
    );
  }

  function facts(one, other) {
    const corrections = one.corrections === null ? "" : ` · ${counted(one.corrections, "correction")}${one.page ? "" : " in all"}`;
    const link = one.page && Object.assign(element("a", "", "Open this run"), { href: `runs/${one.page}.html` });
    const parts = [element("p", "bp-compare-cost", one.cost)];
    if (data.costVerdicts[one.kind]?.[other.kind]?.subtract) {
      const [, higher] = inOrder(one, other);
      const [top, bottom] = higher.mean[0] ? over(one.mean, higher.mean) : [0n, 1n];
      const bar = Object.assign(element("meter"), { max: 1000, value: Number((top * 1000n) / bottom), ariaHidden: "true" });
      parts.push(bar);
    }
    const about = one.page ? `A run of ${one.about}, n = 1` : `${one.mean ? "Mean, " : ""}${one.about}`;
    return [...parts, element("p", "bp-muted", about + corrections, link && " · ", link)];
  }

  // In the address, `a` names a setting or else a run, and `a-run` always a run.
  function chosen(key, fallback) {
    const state = new URLSearchParams(location.hash.slice(1));
    const name = state.get(`${key}-run`) ?? state.get(key);
    const found = (state.has(`${key}-run`) ? runs : sides).find((one) => one.name === name);
    return { one: found ?? fallback, missing: found ? null : name };
  }

  function show() {
    const opening = settings.length > 1 ? settings : runs;
    const picks = [chosen("a", opening[0]), chosen("b", opening[1])];
    const [a, b] = picks.map(({ one }) => one);
    for (const [key, one, other] of [["a", a, b], ["b", b, a]]) {
      byId(key).selectedIndex = sides.indexOf(one);
      byId(`${key}-facts`).replaceChildren(...facts(one, other));
    }
    const [lower, higher] = inOrder(a, b);
    const differences = data.rubrics.map((rubric, at) => difference(rubric, lower.passes[at], higher.passes[at]));
    const lost = picks.filter(({ missing }) => missing !== null).map(({ missing, one }) => (
      element("p", "bp-note", `There is no setting or run named ${missing} here. Showing ${one.name} in its place.`)
    ));
    const answer = a === b ? [element("p", "bp-compare-answer", "Choose two different ones.")] : verdict(lower, higher, differences);
    byId("verdict").replaceChildren(...lost, ...answer);
    byId("checks").replaceChildren(...(a === b ? [] : differences).map((found) => rubricSection(found, lower, higher)));
  }

  function remember() {
    const entries = ["a", "b"].map((key) => {
      const one = sides[byId(key).selectedIndex];
      const shadowed = one.page && settings.some(({ name }) => name === one.name);
      return [shadowed ? `${key}-run` : key, one.name];
    });
    location.hash = new URLSearchParams(entries);
  }

  for (const key of ["a", "b"]) {
    for (const [label, members] of [["Settings", settings], ["Runs", runs]]) {
      const options = Object.assign(element("optgroup"), { label });
      for (const one of members) options.append(new Option(one.page ? `${one.name} · ${one.about}` : one.name));
      byId(key).append(options);
    }
    byId(key).addEventListener("change", remember);
  }
  window.addEventListener("hashchange", () => {
    // Another fragment is a place in the page, and leaves the pair as it is.
    if (location.hash.includes("=") || !location.hash) show();
  });
  document.querySelector(".bp-compare-table")?.addEventListener("click", ({ target }) => {
    if (target.closest("a")) byId("a").focus();
  });
  show();
});
