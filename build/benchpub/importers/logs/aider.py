"""Reads Aider's leaderboard files, which list runs with totals only."""

import re
from collections.abc import Mapping, Sequence
from statistics import mode
from typing import Annotated, NamedTuple

from pydantic import Field, RootModel

from benchpub.importers.logs.fields import Cost, LogRecord, Timestamp, without
from benchpub.importers.logs.logged import LoggedRun, LoggedScores
from benchpub.importers.logs.source import LogFile, OtherFormat, with_keys
from benchpub.importers.merge.batch import Row
from benchpub.reading.documents import YAML_SUFFIXES, read_text
from benchpub.reading.yaml_text import parse_yaml
from benchpub.study.measures import ModelFacts
from benchpub.study.problems import Place, StudyError
from benchpub.study.values import Amount, Count

Percent = Annotated[float, Field(ge=0, le=100)]
# Aider counts these events to debug its own prompts.
COUNTERS = (
    *("error_outputs", "num_malformed_responses", "num_with_malformed_responses", "user_asks"),
    *("lazy_comments", "syntax_errors", "indentation_errors", "exhausted_context_windows", "test_timeouts"),
)


class AiderEntry(LogRecord):
    dirname: str
    model: str | None = None
    test_cases: Count
    total_tests: Count | None = None
    edit_format: str | None = None
    editor_model: str | None = None
    editor_edit_format: str | None = None
    reasoning_effort: str | None = None
    thinking_tokens: str | None = None
    percent_cases_well_formed: Percent | None = None
    seconds_per_case: Amount | None = None
    released: Timestamp = None
    total_cost: Cost = None
    prompt_tokens: Count | None = None
    completion_tokens: Count | None = None
    date: Timestamp = None
    versions: str | None = None


NO_CONFIGURATION = (*AiderEntry.model_fields, *COUNTERS, "commit_hash", "_released")


class Try(NamedTuple):
    """Holds the share and the number of exercises that were solved by the end of a try."""

    rate: float
    passed: int | None


def read(source: LogFile) -> list[LoggedRun]:
    raw = _document(source)
    if not isinstance(raw, list) or not raw:
        raise OtherFormat
    with_keys(raw[0], "dirname")
    source.learn(raw)
    entries = source.parse(RootModel[list[AiderEntry]], raw).root
    if counters := [name for name in COUNTERS if any(name in entry for entry in raw)]:
        message = f"Aider's counts of events are not imported: {', '.join(counters)}."
        source.problems.note("import-passed-over", Place(source.file), message)
    rates = source.parse(
        RootModel[list[dict[str, Percent | None]]], [_keys(e, "pass_rate_") for e in raw]
    ).root
    counts = source.parse(RootModel[list[dict[str, Count | None]]], [_keys(e, "pass_num_") for e in raw]).root
    benchmark = "aider-" + source.path.stem.removesuffix("_leaderboard").removeprefix("aider-")
    task_set = f"{mode(entry.total_tests or entry.test_cases for entry in entries)}-tasks"
    return [
        LoggedRun(
            source.file,
            benchmark,
            task_set,
            entry.model,
            (),
            _columns(entry),
            _scorings(entry, tries := _tries(own_rates, own_counts)),
            own_id=entry.dirname,
            configuration=without(written, *NO_CONFIGURATION, *own_rates, *own_counts)
            | {"tries": len(tries)},
            model_facts=ModelFacts(released=entry.released.date()) if entry.released else None,
        )
        for entry, written, own_rates, own_counts in zip(entries, raw, rates, counts, strict=True)
    ]


def _document(source: LogFile) -> object:
    """Read the file as Aider's own site does, where the last of a repeated key counts."""
    try:
        return source.document()
    except StudyError as error:
        if source.path.suffix.lower() not in YAML_SUFFIXES or any(
            p.kind != "duplicate-key" for p in error.problems
        ):
            raise
        raw = parse_yaml(read_text(source.path, source.file), source.file, strict=False)
        for each in error.problems:
            message = f"{each.message} The last one counts, as on Aider's site."
            source.problems.warn(each.kind, each.place, message)
        return raw


def _keys(entry: Mapping[str, object], prefix: str) -> dict[str, object]:
    """Return the entry's values whose key is the prefix and a try's number, in the order of the tries."""
    names = [name for name in entry if re.fullmatch(rf"{prefix}\d+", name)]
    return {name: entry[name] for name in sorted(names, key=lambda name: (len(name), name))}


def _tries(rates: Mapping[str, float | None], counts: Mapping[str, int | None]) -> list[Try]:
    return [
        Try(rate, counts.get(key.replace("rate", "num"))) for key, rate in rates.items() if rate is not None
    ]


def _columns(entry: AiderEntry) -> Row:
    thinking = entry.thinking_tokens if "think" not in (entry.model or "").lower() else None
    tokens = (entry.prompt_tokens, entry.completion_tokens)
    return {
        "effort": entry.reasoning_effort or (thinking and f"{thinking} thinking tokens"),
        "edit_format": ", ".join(filter(None, (entry.edit_format, entry.editor_edit_format))),
        "editor_model": entry.editor_model,
        # Aider writes 0 where it knows no price, and its own page leaves that blank.
        "cost": entry.total_cost or None,
        "missing_reason": None if entry.total_cost else "Aider recorded no cost.",
        # Aider's prompt_tokens includes an unstated number of cached ones, which must not be priced as input.
        "input_tokens": None,
        "total_tokens": sum(filter(None, tokens)) if all(tokens) else None,
        "output_tokens": entry.completion_tokens or None,
        "date": entry.date,
        "harness_version": entry.versions,
    }


def _scorings(entry: AiderEntry, tries: Sequence[Try]) -> list[LoggedScores]:
    """Return an entry's figures. The last try, made after seeing the failing tests, is the result."""
    if not tries:
        return []
    tasks = _tasks(entry, tries[-1])
    assessed = {"final": tries[-1]} | ({"first": tries[0]} if len(tries) > 1 else {})
    totals: list[Row] = [
        {"assessment": name, "points": each.rate, "max_points": 100, "passed": each.passed, "tasks": tasks}
        for name, each in assessed.items()
    ]
    further = (
        LoggedScores("Correct edit format", value=entry.percent_cases_well_formed, unit="%", scale=(0, 100)),
        LoggedScores("Seconds per case", value=entry.seconds_per_case or None, unit="s", better="lower"),
    )
    return [LoggedScores("Percent correct", totals=totals), *(e for e in further if e.value is not None)]


def _tasks(entry: AiderEntry, last: Try) -> int:
    """Return a rate's denominator: some divide by the exercises that ran, and some by all of them."""
    total, passed = entry.total_tests, last.passed
    if total and passed is not None and round(100 * passed / total, 1) == last.rate:
        fits_too = entry.test_cases and round(100 * passed / entry.test_cases, 1) == last.rate
        return entry.test_cases if fits_too else total
    return entry.test_cases
