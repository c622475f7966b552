"""Knows the units that stand beside numbers and in headers: currencies, times and multiples."""

import re
from decimal import Decimal
from functools import lru_cache

from benchpub.reading.cells.spelling import folded

_DOLLARS = {"us": "USD", "a": "AUD", "au": "AUD", "c": "CAD", "ca": "CAD", "can": "CAD", "nz": "NZD"} | {
    "hk": "HKD",
    "s": "SGD",
    "sg": "SGD",
    "nt": "TWD",
    "mx": "MXN",
    "r": "BRL",
}
_SIGNS = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "₩": "KRW", "¢": "cents"}
CURRENCIES = (
    _SIGNS
    | {f"{country}$": code for country, code in _DOLLARS.items()}
    | {code.lower(): code for code in (*_SIGNS.values(), *_DOLLARS.values(), "CNY", "CHF")}
)
SHARED_SIGNS = {"$": set(_DOLLARS.values()), "¥": {"JPY", "CNY"}}
SIGN = rf"(?:{'|'.join(_DOLLARS)})\$|[{''.join(_SIGNS)}]"

SECONDS = {"ns": Decimal("1e-9"), "µs": Decimal("1e-6"), "ms": Decimal("1e-3")} | {
    "s": Decimal(1),
    "min": Decimal(60),
    "h": Decimal(3600),
    "d": Decimal(86400),
}
_TIME_WORDS = {
    "ns": "ns|nsecs?|nanoseconds?",
    "µs": "[μu]s|[μu]secs?|microseconds?",
    "ms": "ms|msecs?|millis|milliseconds?",
    "s": "s|secs?|seconds?",
    "min": "mins?|minutes?",
    "h": "h|hrs?|hours?",
    "d": "d|days?",
}

POWERS = {"k": 3, "K": 3, "M": 6, "B": 9, "bn": 9, "T": 12, "thousand": 3, "million": 6, "billion": 9}
_POWER_IN_WORDS = re.compile(
    r"\b(thousand|million|billion)s?\b|(?<![\d,.])000s?\b|\b1,?000s\b|[x×] ?1,?000\b(?!,)"
)
_POWER_AS_LETTER = re.compile(r"(?:^|[(\[$€£]|\bin |\b[A-Z]{3},? )([kKmMB]|bn)(?=$|[)\]$€£]|[A-Z]{3}\b| \w)")


def currency_of(unit: str) -> str | None:
    """Return the currency that a unit such as `USD per task` names. A code says more than a sign."""
    words = [word for word in re.findall(rf"{SIGN}|[a-z]+", folded(unit)) if word in CURRENCIES]
    named = [CURRENCIES[word] for word in sorted(words, key=SHARED_SIGNS.__contains__)]
    return "cents" if "cents" in named else next(iter(named), None)


def same_currency(written: str, declared: str) -> bool:
    """Tell whether a currency fits the declared one. `$` and `¥` each stand for several."""
    return currency_of(written) == declared or declared in SHARED_SIGNS.get(written, ())


@lru_cache(maxsize=1024)
def time_unit(unit: str | None) -> str | None:
    """Return the key in `SECONDS` of a unit of time. `m` is none, since it may be metres."""
    word = folded(unit or "").strip()
    return next((name for name, words in _TIME_WORDS.items() if re.fullmatch(words, word)), None)


def time_unit_of_header(header: str) -> str | None:
    """Return the unit of `Latency (ms)` or `time_s`. A rate such as `tokens/s` has none."""
    match = re.search(r"(?:[(\[_ ]|^)(?<!per[_ ])(?<!/ )([^\W\d_]+)[)\]]?[ ↑↓]*$", header)
    # A capital letter alone is more often a size or a variant, as in AP (S), and min alone is the least.
    is_unit = match and match[1] not in ("S", "H", "D", "d") and folded(header) != "min"
    # MS or US alone is an abbreviated name.
    return time_unit(match[1]) if match and is_unit and not re.fullmatch("[A-Z]{2}", header) else None


def without_basis(header: str) -> str:
    """Return the part of a header that says what is counted: `Cost ($` of `Cost ($/M tokens)`."""
    return re.split(r"(?i)\b(?:per|for)\b|/", header.replace("_", " "))[0].strip()


def power_of(header: str, *, letters: bool) -> int:
    """Return 3 for `Cost in thousands`, and with `letters` for `Cost ($k)`."""
    counted = without_basis(header)
    # A price is often for a million tokens, without saying per.
    if re.search(r"(?i)cost|price|[$€£]", counted) and re.search(r"(?i)\btok", counted):
        return 0
    if match := _POWER_IN_WORDS.search(folded(counted)):
        return POWERS[match[1] or "thousand"]
    match = _POWER_AS_LETTER.search(counted) if letters else None
    if match and match[1] == "m":
        return POWERS["M"] if re.search(r"(?i)cost|token", counted) or currency_of(counted) else 0
    return POWERS[match[1]] if match else 0


def same_unit(written: str, declared: str | None) -> bool:
    """Tell whether a unit that stands in a table is the declared one, or a time that converts to it."""
    written, declared = folded(written).strip(), folded(declared or "")
    if currency := currency_of(declared):
        return same_currency(written, currency)
    return written == declared or bool(time_unit(written) and time_unit(declared))
