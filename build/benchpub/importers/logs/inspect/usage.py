"""Tells what the evaluated model used from what its graders did, and names those graders."""

import math
import re
from collections.abc import Iterable, Mapping
from functools import cached_property

from benchpub.importers.logs.inspect.schema import InspectSample, Log, Stats, Usage
from benchpub.importers.logs.logged import tag
from benchpub.importers.logs.sums import count_sum, exact_sum

GRADING_ROLE = re.compile(r"(?i)grader|judge|scorer")
_COUNTS = [name for name in Usage.model_fields if name != "total_cost"]


class Spending:
    """Reads the usage that a log keeps by model and by role, for itself and for each sample."""

    def __init__(self, log: Log) -> None:
        self._log, self._model = log, log.eval.model
        self._roles = {role: _names(given) for role, given in (log.eval.model_roles or {}).items()}
        self._judges = [
            scorer.options
            for scorer in log.eval.scorers or ()
            if "model_graded" in scorer.name or any(map(_names_grader, scorer.options.items()))
        ]

    @cached_property
    def graders(self) -> list[str]:
        """The models that judged. Without one of its own, a scorer asks the evaluated model."""
        found = {name for role, names in self._roles.items() if GRADING_ROLE.search(role) for name in names}
        for options in self._judges:
            own = [name for option in filter(_names_grader, options.items()) for name in _names(option[1])]
            found.update(own or self._roles.get(options.get("model_role", "grader")) or [self._model])
        return sorted(found)

    @property
    def grader(self) -> tuple[str, ...]:
        """The graders, and a name for their instructions and options if those are not the defaults."""
        options = [{k: v for k, v in own.items() if not _names_grader((k, v))} for own in self._judges]
        given = [own for own in options if own]
        return (*self.graders, tag(given, prefix="instructions ", withheld=True) if given else "")

    def own(self, spent: InspectSample | Stats) -> list[Usage]:
        """Return what the evaluated model used. Under another name, that is all but the graders'."""
        if (usage := spent.model_usage.get(self._model)) is None:
            return [usage for model, usage in spent.model_usage.items() if model not in self.graders]
        for role, part in spent.role_usage.items():
            if self._graded_itself_as(role):
                usage = _minus(usage, part)
        return [usage]

    def cost(self, spent: InspectSample | Stats) -> float | None:
        return _rounded(exact_sum(usage.total_cost for usage in self.own(spent)))

    def tokens(self, sample: InspectSample) -> int | None:
        return count_sum(u.total_tokens or u.input_tokens + u.output_tokens for u in self.own(sample)) or None

    def columns(self, by_sample: float | None) -> dict[str, object]:
        """Return the run's tokens and costs. `by_sample` is what its samples cost together."""
        stats, samples = self._log.stats, self._log.samples or ()
        usages = self.own(stats) or [usage for sample in samples for usage in self.own(sample)]
        graded = (sample for sample in samples if self.graders or sample.role_usage)
        grading = exact_sum(map(self._grading_cost, graded)) or self._grading_cost(stats)
        columns = _token_columns(usages) | {"grader_cost": grading}
        if by_sample is None:
            return columns | {"cost": self.cost(stats)}
        reported = exact_sum(usage.total_cost for usage in stats.model_usage.values())
        agrees = math.isclose(reported or 0, exact_sum([by_sample, grading]) or 0, rel_tol=1e-6)
        return columns | {"reported_cost": None if agrees else reported}

    def _graded_itself_as(self, role: str) -> bool:
        """Tell whether the evaluated model also had this grading role."""
        return bool(GRADING_ROLE.search(role)) and self._roles.get(role, [self._model]) == [self._model]

    def _grading_cost(self, spent: InspectSample | Stats) -> float | None:
        others = [spent.model_usage.get(model) for model in self.graders if model != self._model]
        own = [usage for role, usage in spent.role_usage.items() if self._graded_itself_as(role)]
        return _rounded(exact_sum(usage.total_cost for usage in (*others, *own) if usage))


def _names_grader(option: tuple[str, object]) -> bool:
    return bool(option[1]) and bool(re.fullmatch(r"((grader|judge|scorer)_)?models?", option[0]))


def _names(given: object) -> list[str]:
    """Read a model as a log writes it: a name, a mapping that has one, or a list of those."""
    if isinstance(given, list):
        return [name for each in given for name in _names(each)]
    name = given.get("model") if isinstance(given, Mapping) else given
    return [name] if isinstance(name, str) and name else []


def _minus(whole: Usage, part: Usage) -> Usage:
    left = {name: max(0, (getattr(whole, name) or 0) - (getattr(part, name) or 0)) for name in _COUNTS}
    cost = None if whole.total_cost is None else max(0, whole.total_cost - (part.total_cost or 0))
    return whole.model_copy(update={**left, "total_cost": cost})


def _rounded(cost: float | None) -> float | None:
    """Drop the binary noise that Inspect's own sums have."""
    return cost and round(cost, 12)


def _token_columns(usages: Iterable[Usage]) -> dict[str, object]:
    usages = list(usages)
    return {
        "input_tokens": count_sum(map(_uncached_input, usages)),
        "output_tokens": count_sum(map(_output_with_reasoning, usages)),
        "cache_read_tokens": count_sum(usage.input_tokens_cache_read for usage in usages) or None,
        "cache_write_tokens": count_sum(usage.input_tokens_cache_write for usage in usages) or None,
    }


def _uncached_input(usage: Usage) -> int:
    # Older logs count cached tokens within the input for some providers. The total shows which.
    cached = usage.input_tokens_cache_read or 0
    is_within = (
        usage.total_tokens == usage.input_tokens + usage.output_tokens and cached <= usage.input_tokens
    )
    return usage.input_tokens - cached if is_within else usage.input_tokens


def _output_with_reasoning(usage: Usage) -> int:
    cached = (usage.input_tokens_cache_read or 0) + (usage.input_tokens_cache_write or 0)
    uncounted = usage.total_tokens - usage.input_tokens - usage.output_tokens - cached
    return usage.output_tokens + (uncounted if uncounted == usage.reasoning_tokens else 0)
