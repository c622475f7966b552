"""Reads numbers with separators, signs and units, such as 1.234,5 and $0.45 and 85% and 1.2k and 3m 20s."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache

from benchpub.reading.cells.marks import bare_number
from benchpub.reading.cells.spelling import CELLS_REMEMBERED, SpellingError, folded
from benchpub.reading.cells.units import CURRENCIES, POWERS, SECONDS, SHARED_SIGNS, SIGN, time_unit

PLAIN = r"^-?[0-9]+(\.[0-9]+)?$"
PLAIN_AMBIGUOUS = r"^-?[1-9][0-9]{0,2}\.[0-9]{3}$"
_NUMBER = re.compile(
    rf"(?P<minus>[-+]?) ?(?P<before>{SIGN}|[a-z]{{3}}(?=[ \d]))? ?(?P<inner_minus>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)\.?(?P<exponent>e[-+]?\d{1,3})? ?"
    rf"(?P<after>{SIGN}|[%×]|[a-zμ]+(?:/[a-z]+)?)?(?P<last_minus>-?)",
    re.ASCII,
)
_MULTIPLE = re.compile(rf"(?<=\d) ?({'|'.join(POWERS)})(?![A-Za-z/])")
_CLOCK = re.compile(r"(?:(\d{1,6}):(?=\d\d:))?(\d{1,6}):([0-5]\d(?:\.\d{1,9})?)", re.ASCII)
_TIME_PART = re.compile(r"(\d{1,9}(?:\.\d{1,9})?) ?([a-zμ]+),? ?", re.ASCII)
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
# By decimal mark. The second kind of group is India's: 12,34,567.
_FORMS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}(?P<by>[{other}' ])(\d{{3}}(?P=by))*\d{{3}}"
        rf"|[1-9]\d?({other}\d\d)+{other}\d{{3}})([{mark}]\d+)?"
    )
    for mark, other in ((".", ","), (",", r"\."))
}
_TO_PLAIN_DIGITS = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}


@dataclass(frozen=True)
class NumberParts:
    """Holds a number's parts, before it is known which mark is the decimal one."""

    negative: bool
    digits: str
    exponent: str
    unit: str | None
    sign: str | None = None
    """The `$` or `¥` that alone gave the unit, and which other currencies share."""
    multiple: str | None = None
    bracketed: bool = False
    is_short_clock: bool = False
    """It was written as 2:03, and read as minutes and seconds."""

    @cached_property
    def is_ambiguous(self) -> bool:
        return bool(_AMBIGUOUS.fullmatch(self.digits)) and not self.exponent

    @cached_property
    def mark(self) -> str | None:
        """Return the decimal mark that this number proves its writer to use."""
        fitting = [mark for mark, form in _FORMS.items() if form.fullmatch(self.digits)]
        if self.exponent and _AMBIGUOUS.fullmatch(self.digits):
            return self.digits[-4]
        return fitting[0] if len(fitting) == 1 else None

    def value(self, mark: str) -> Decimal:
        digits = self.digits.translate(_TO_PLAIN_DIGITS[mark])
        number = Decimal(f"{'-' if self.negative else ''}{digits}{self.exponent}")
        return number.scaleb(self.power) if self.power else number

    @cached_property
    def power(self) -> int:
        return POWERS.get(self.multiple or "", 0)


@lru_cache(maxsize=CELLS_REMEMBERED)
def take_apart(text: str) -> NumberParts | None:
    """Return the parts of a number that stands alone, with or without marks around it."""
    # Raised digits must go before folding, which would make 61.2¹ into 61.21.
    text = text if _NUMBER.fullmatch(text) else bare_number(text)
    if re.search("[⁰¹²³⁴-⁹]", text):
        return None
    multiple = _MULTIPLE.search(text)
    text = folded(_MULTIPLE.sub(" ", text, 1)).replace("−", "-").replace("’", "'").strip()
    if bracketed := text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1].strip()}"
    match = _NUMBER.fullmatch(text)
    if not match or not any(form.fullmatch(match["digits"]) for form in _FORMS.values()):
        return None if multiple else _duration(text)
    written = [unit for unit in (match["before"], match["after"]) if unit]
    sign = next((unit for unit in written if unit in SHARED_SIGNS), None)
    units = {CURRENCIES.get(unit) or time_unit(unit) or unit for unit in written if unit != sign}
    minuses = (match["minus"] + match["inner_minus"] + match["last_minus"]).count("-")
    if len(units) > 1 or minuses > 1 or (sign and not units <= SHARED_SIGNS[sign]):
        return None
    return NumberParts(
        negative=minuses == 1,
        digits=match["digits"],
        exponent=match["exponent"] or "",
        unit=next(iter(units), CURRENCIES.get(sign or "")),
        sign=None if units else sign,
        multiple=multiple[1] if multiple else None,
        bracketed=bracketed,
    )


def _duration(text: str) -> NumberParts | None:
    """Read 3m 20s or 1:02:03 as seconds."""
    if clock := _CLOCK.fullmatch(text):
        parts = list(zip(clock.groups("0"), ("h", "min", "s"), strict=True))
    elif not _TIME_PART.sub("", text):
        parts = [(n, "min" if word == "m" else time_unit(word) or "") for n, word in _TIME_PART.findall(text)]
    else:
        return None
    sizes = [SECONDS.get(unit, Decimal(0)) for _, unit in parts]
    if len(parts) < 2 or not all(sizes) or sizes != sorted(set(sizes), reverse=True):
        return None
    seconds = sum(Decimal(count) * SECONDS[unit] for count, unit in parts)
    is_short = bool(clock and not clock[1] and "." not in text)
    # The exponent says that the point is the decimal mark.
    return NumberParts(False, f"{seconds:f}", "e0", "s", is_short_clock=is_short)


def decimal_mark(number: NumberParts, proven: frozenset[str], separator: str | None, *, whole: bool) -> str:
    """Return the decimal mark to read `number` by, given those that other numbers in its file prove."""
    if not number.is_ambiguous:
        return number.mark or "."
    written = number.digits[-4]
    other = "," if written == "." else "."
    # Spreadsheets separate fields with semicolons where, and only where, the comma is the decimal mark.
    may_be_continental = separator in (";", "\t")
    if proven == {"."} or (proven == {","} and (written == "," or may_be_continental)):
        return next(iter(proven))
    if not proven:
        if whole and not number.digits.endswith("000") and (written == "," or may_be_continental):
            return other
        if separator == "," or number.unit in ("USD", "GBP") or (written == "." and separator != ";"):
            return "."
    raise SpellingError(
        "is ambiguous: its mark could separate thousands or decimals, and the file does not show which.",
        "Write it without a thousands separator, or with a fourth decimal.",
    )
