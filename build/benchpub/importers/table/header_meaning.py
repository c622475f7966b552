"""Tells what a table's headers say about their columns. The words themselves are in reading/names.yml."""

import re
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from functools import cache, lru_cache

from benchpub.reading.cells.units import currency_of, time_unit_of_header, without_basis
from benchpub.reading.directions import direction_of, names_file
from benchpub.reading.formats.header_keys import header_key, header_words
from benchpub.reading.limits import MAX_COLUMNS
from benchpub.reading.wording import quoted
from benchpub.study.config import NO_UNIT
from benchpub.study.measures import Direction
from benchpub.study.problems import did_you_mean
from benchpub.study.question import QuestionError
from benchpub.study.tables import INPUT_TABLES

LONGEST_HEADER_WORDS = 6
# Free text is likeliest to be private, so it is published only on request.
_ON_REQUEST = ("note",)
_RATE = re.compile(
    r"\b(accuracy|acc|(pass|success|resolve|resolution|solve|win) ?rate|pass (at )?\d+"
    r"|(percent|pct) (passed|resolved|solved|correct)|(passed|resolved|solved|correct) (percent|pct))\b"
)
_FROM_A_COST = re.compile(
    r"(/|\bper\b) ?([$€£]|dollar|usd|eur|gbp|cost|credit)|sav(ing|ed)|efficien|effective|reduction|relative"
    r"|score|\bpoint|%|\bco[2₂]|\bkg\b"
)
"""Value for money, and other figures in which more is not dearer."""
_PER_SECOND = re.compile(r"(/ ?|\bper )s(ec|econd)?\b")
_PATH_OF_RESULTS = re.compile(r"(?i)^(?:\w+[./])*(?:\w+_)?(?:metrics?|results?|scores?|eval)[./](?=[^\W\d])")


@cache
def vocabulary(kind: str) -> frozenset[str]:
    """Return the words that mark one kind of column."""
    return frozenset(names_file()["words"][kind].split())


@cache
def _role_names() -> dict[str, frozenset[str]]:
    synonyms = names_file()["roles"]
    roles = (role for role in (*INPUT_TABLES["runs"].columns, *synonyms) if role not in _ON_REQUEST)
    return {role: frozenset([header_key(role), *synonyms.get(role, "").split()]) for role in roles}


@lru_cache(maxsize=MAX_COLUMNS)
def words_of(header: str) -> frozenset[str]:
    return frozenset(header_words(header.replace("#", " num ")))


def says(header: str, *kinds: str) -> bool:
    """Tell whether a header has a word of one of these kinds."""
    return any(not words_of(header).isdisjoint(vocabulary(kind)) for kind in kinds)


def names_role(header: str, role: str) -> bool:
    """Tell whether a header names a role. Of `result.model.name`, the last parts count."""
    return not _keys(header).isdisjoint(_role_names().get(role, ()))


@lru_cache(maxsize=MAX_COLUMNS)
def _keys(header: str) -> frozenset[str]:
    parts = header.split(".")
    return frozenset(header_key(".".join(parts[start:])) for start in (0, -2, -1))


def is_chosen(header: str) -> bool:
    """Tell whether a header is nested under the options of a run, as `config.iou` is."""
    groups = re.split(r"\.(?=[^\W\d])", header)[:-1]
    return any(says("".join(header_words(group)[-1:]), "chosen") for group in groups[-1:])


def names_rank(header: str) -> bool:
    return header == "#" or (
        says(header, "rank") and not says(header, "overall") and not direction_of(header)
    )


def names_cost(header: str) -> bool:
    own_key = re.split(r"\.(?=[^\W\d])", header.casefold())[-1]
    is_derived = says(header, "about", "error") or _FROM_A_COST.search(own_key.replace("_", " "))
    return (says(header, "cost") or not set(header).isdisjoint("$€£")) and not is_derived


def names_whole_cost(header: str) -> bool:
    """Tell whether a header names the whole cost, as `Cost per page` does and `Judge cost` does not."""
    return words_of(without_basis(header)) <= {*vocabulary("cost"), *vocabulary("overall"), "total", "in"}


def names_rate(header: str) -> bool:
    return bool(_RATE.search(" ".join(header_words(header.replace("%", " percent ")))))


def names_score(header: str) -> bool:
    """Tell whether a header calls its column a score, whatever is scored."""
    is_score = says(header, "score") or names_rate(header) or is_overall(header)
    return is_score and not says(header, "about", "error", "cost")


def is_overall(header: str) -> bool:
    """Tell whether a header says no more than `Score` or `Average over 38 datasets`."""
    own = {word for word in words_of(header) - vocabulary("filler") if not word.isdigit()}
    return bool(own) and own <= {*vocabulary("overall"), "score", "points"}


def names_benchmark(header: str) -> bool:
    """Tell whether a header is a well-known benchmark's name, and no more."""
    return header_key(header) in _benchmarks()


@cache
def _benchmarks() -> frozenset[str]:
    return frozenset(title.replace(" ", "") for title in names_file()["higher"]["titles"])


def is_statistic(header: str) -> bool:
    """Tell whether a header says no more than `min` or `median`, and not of what."""
    return header_key(header) in vocabulary("statistic")


def names_resource(header: str) -> bool:
    """Tell whether a column holds what a system took, such as time or money, and not how well it did."""
    is_spent = says(header, "resource") or time_unit_of_header(header) or _PER_SECOND.search(_spaced(header))
    return names_cost(header) or (bool(is_spent) and not (says(header, "score") or names_rate(header)))


def names_measure(header: str) -> bool:
    """Tell whether a header says that its column holds results."""
    if says(header, "error", "limit"):
        return False
    is_about_another = says(header, "about", "rank", "setting") and not names_score(header)
    if is_about_another and direction_of(header) not in ("higher", "lower"):
        return False
    return bool(
        names_score(header)
        or names_resource(header)
        or named_direction(header) in ("higher", "lower")
        or says(header, "measure")
        or "%" in header
        or _PATH_OF_RESULTS.match(header)
    )


@lru_cache(maxsize=MAX_COLUMNS)
def named_direction(header: str) -> Direction | None:
    """Give the direction that a header states or is known for: "unknown" for doubt, None for no hint."""
    direction = direction_of(_PATH_OF_RESULTS.sub("", header))
    if direction or names_cost(header):
        return "lower" if direction != "higher" and names_cost(header) else direction
    if _PER_SECOND.search(_spaced(header)) and says(header, "resource"):
        return "higher"
    is_plain = not re.search(r"/|\bper\b", _spaced(header)) or says(header, "time")
    is_spent = says(header, "spent", "time") or time_unit_of_header(header) in ("ns", "µs", "ms")
    return "lower" if names_resource(header) and is_plain and is_spent else None


def is_two_sided(header: str) -> bool:
    """Tell whether a name gives reason to think that lower may be better, without settling it."""
    doubtful = names_file()["doubtful"]["two sided"]
    is_bad = any(word in doubtful or direction_of(word) == "lower" for word in words_of(header))
    return named_direction(header) == "unknown" and is_bad


def _spaced(header: str) -> str:
    return header.casefold().replace("_", " ")


def is_known(header: str) -> bool:
    """Tell whether a cell reads like a header, which helps to find the top of a table."""
    is_measure = len(header_words(header)) <= LONGEST_HEADER_WORDS and (
        names_cost(header)
        or names_score(header)
        or direction_of(header) in ("higher", "lower")
        or header_key(header) in vocabulary("resource")
    )
    return is_measure or any(not _keys(header).isdisjoint(names) for names in _role_names().values())


def unit_of(header: str, beside: str | None) -> str | None:
    """Return a cost column's unit, such as `USD per task`, from its header or its cells."""
    words = header_words(header)
    unit = currency_of(" ".join([header, *words])) or beside
    unit = unit or next((word for word in words if word in ("credits", "tokens")), None)
    per = re.split(r"\bper\b", " ".join(header_words(header.replace("/", " per "))), maxsplit=1)[1:]
    basis = " ".join(word for word in header_words("".join(per)) if not currency_of(word) and word != unit)
    return f"{unit or NO_UNIT} per {basis}" if basis else unit


def scale_of(header: str) -> int | None:
    """Return the top of the scale in `Score (0-100)`, `Score /10` or `Score out of 20`."""
    match = re.search(r"(?:\(0 ?[-–] ?|/ ?|out of )([1-9]\d{0,5})\)?$", header, re.IGNORECASE)
    return int(match[1]) if match else None


def find_header(given: str, headers: Collection[str]) -> str:
    """Return the header that the author means by `given`, whatever its case and the path before it."""
    if given in headers:
        return given
    alike = [header for header in headers if header_key(header) == header_key(given)]
    found = alike or [header for header in headers if header.endswith(f".{given}")]
    found = found or [header for header in headers if given.endswith(f".{header}")]
    if len(found) == 1:
        return found[0]
    hint = did_you_mean(given, found or headers) or ""
    raise QuestionError(f"No single column is headed {quoted(given)}. {hint}".strip())


def find_headers(
    patterns: Sequence[str], headers: Collection[str], open_to_wildcards: Sequence[str]
) -> list[str]:
    """Return the headers that the author means by some names and patterns."""
    found = []
    for pattern in patterns:
        matches = (
            header for header in open_to_wildcards if fnmatchcase(header.casefold(), pattern.casefold())
        )
        found += [pattern] if pattern in headers else list(matches) or [find_header(pattern, headers)]
    return list(dict.fromkeys(found))
