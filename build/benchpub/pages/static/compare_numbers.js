// Does the compare page's exact arithmetic, and writes numbers as method/display.py does.
// A fraction is [numerator, denominator], both BigInt.
window.benchpubNumbers = (() => {
  "use strict";
  const { withCommas } = window.benchpub;

  const fraction = (text) => `${text}/1`.split("/", 2).map(BigInt);
  const minus = ([a, b], [c, d]) => [a * d - c * b, b * d];
  const over = ([a, b], [c, d]) => [a * d, b * c];
  const counted = (count, noun) => `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;

  function fixed([top, bottom], decimals) {
    const scale = 10n ** BigInt(decimals);
    const scaled = (2n * top * scale + bottom) / (2n * bottom);
    return [withCommas(scaled / scale), String(scaled % scale).padStart(decimals, "0")];
  }

  function cost([top, bottom], { sign, unit, oneUnit }) {
    const least = sign ? 2 : 0;
    let decimals = top >= 100n * bottom ? 1 : 2;
    while (top > 0n && top * 10n ** BigInt(decimals) < 100n * bottom) decimals += 1;
    const [whole, digits] = fixed([top, bottom], Math.max(decimals, least));
    const part = digits.replace(/0+$/, "").padEnd(least, "0");
    const amount = part ? `${whole}.${part}` : whole;
    if (amount === "1") return oneUnit;
    return sign ? sign + amount : `${amount} ${unit}`;
  }

  function percent([top, bottom]) {
    if (top === 0n || top === bottom) return top ? "100%" : "0%";
    const text = fixed([top * 100n, bottom], 1).join(".");
    if (text === "0.0") return "<0.1%";
    return text === "100.0" && top < bottom ? ">99.9%" : `${text}%`;
  }

  return { fraction, minus, over, counted, cost, percent };
})();
