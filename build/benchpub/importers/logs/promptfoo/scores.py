"""Turns the results of one provider and prompt into its pass rate, its mean score and its named scores."""

from collections.abc import Iterator, Mapping, Sequence

from benchpub.importers.logs.judgements import trial_numbers
from benchpub.importers.logs.logged import LoggedScores, LoggedVerdict
from benchpub.importers.logs.promptfoo.schema import PromptfooResult, Response, Tokens

PASS_RATE, MEAN_SCORE = "Assertions", "Mean score"
ERROR_NOTE = "The provider gave an error."


def pass_judgements(
    results: Sequence[PromptfooResult], checks: Mapping[str, str], *, with_outputs: bool
) -> Iterator[LoggedVerdict]:
    """Yield whether each test passed, with what it took."""
    names = [checks[result.test] for result in results]
    tags = {result.test: result.case.metadata or {} for result in results}
    for name, trial, result in zip(names, trial_numbers(names), results, strict=True):
        response = result.response or Response()
        yield LoggedVerdict(
            name,
            None if result.is_error else float(result.success),
            trial,
            # A result's 0 is also its default: it is a real 0 only where the response says so too.
            result.cost or response.cost,
            ERROR_NOTE if result.is_error else None,
            is_blocked=result.is_error,
            is_cached=bool(response.cached),
            seconds=None if result.milliseconds is None else result.milliseconds / 1000,
            tokens=(response.tokens or Tokens()).total or None,
            tags=tags[result.test],
            output=response.text if with_outputs else None,
        )


def named_tests(results: Sequence[PromptfooResult]) -> dict[str, dict[str, float]]:
    """Return the tests that count towards each named score in a whole file, with their weights."""
    found: dict[str, dict[str, float]] = {}
    for result in results:
        for name in result.named_scores or ():
            if weighted := result.weighted(name):
                found.setdefault(name, {})[result.test] = weighted[1]
    for result in results:
        for name in result.case.metrics & found.keys():
            found[name].setdefault(result.test, 1)
    return found


def promptfoo_scores(
    results: Sequence[PromptfooResult],
    passes: Sequence[LoggedVerdict],
    named: Mapping[str, Mapping[str, float]],
    totals: Mapping[str, float | None],
) -> list[LoggedScores]:
    """Return the pass rate, which promptfoo leads with, and then the other scores."""
    pairs = list(zip(results, passes, strict=True))
    graded = [each if r.is_error or r.score is None else each._replace(score=r.score) for r, each in pairs]
    return [
        LoggedScores(PASS_RATE, passes, was_graded=True),
        LoggedScores(MEAN_SCORE, graded, is_secondary=True, may_repeat=PASS_RATE),
        *(each for name, weights in named.items() for each in _named(name, weights, pairs)),
        # What only the totals have is a derived metric, whose formula may mean anything.
        *(
            LoggedScores(name, value=value, better=None, tasks=len({each.check for each in passes}))
            for name, value in totals.items()
            if name not in named and value is not None
        ),
    ]


def _named(
    name: str, weights: Mapping[str, float], pairs: Sequence[tuple[PromptfooResult, LoggedVerdict]]
) -> Iterator[LoggedScores]:
    own = [(result, each) for result, each in pairs if result.test in weights]
    values = [weighted[0] if (weighted := result.weighted(name)) else None for result, _ in own]
    # An assertion scores higher the better it is met, whatever it is called. Other names are a script's.
    is_asserted = any(name in result.case.metrics for result, _ in own)
    if len(set(weights.values())) == 1 and own:
        scored = [each._replace(score=value) for (_, each), value in zip(own, values, strict=True)]
        yield LoggedScores(name, scored, better="higher" if is_asserted else None, is_secondary=True)
    elif total := sum(weights[result.test] for result, _ in own):
        earned = sum(weights[r.test] * (value or 0) for (r, _), value in zip(own, values, strict=True))
        yield LoggedScores(
            name,
            value=earned / total,
            better="higher" if is_asserted else None,
            scale=(0, 1) if all(0 <= (value or 0) <= 1 for value in values) else None,
            tasks=len({result.test for result, _ in own}),
        )
