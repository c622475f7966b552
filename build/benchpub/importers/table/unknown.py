"""Asks about the columns whose cells look like results, though no name says what they are."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from benchpub.importers.table import header_meaning as meaning
from benchpub.importers.table.columns import are_whole, differs_within
from benchpub.importers.table.directions import DIRECTED, Directions
from benchpub.importers.table.reshaped import NAMES
from benchpub.importers.table.roles import ColumnRoles
from benchpub.importers.table.shapes import holds_verdicts
from benchpub.reading.wording import quoted
from benchpub.study.config import is_condition
from benchpub.study.question import Answer, QuestionError, ask, each_with

_LISTED = 3
"""More columns than this are named by a wildcard, where that publishes no others."""


class UnknownColumns:
    """Finds the numeric columns that nothing explains, and asks whether they are results."""

    def __init__(
        self, plan: ColumnRoles, directions: Directions, found: Sequence[str], errors: set[str]
    ) -> None:
        """Take the results that are already `found`, and the columns of their `errors`."""
        self._plan, self._directions, self._numbers = plan, directions, plan.columns.numbers
        self._found, self._errors = found, errors

    @cached_property
    def headers(self) -> list[str]:
        """The headers whose cells look like results, though nothing says what they are."""
        plan = self._plan
        kinds = ("about", "error", "count", "tally", "seed", "remark", "id", "limit", "period")
        known = {*self._found, *self._errors}
        rankings = plan.columns.groups(plan.ranking_keys)
        # What is the same for all who are ranked together describes their task.
        may_be_constant = len(rankings[1]) == plan.columns.count or not self._found
        return [
            header
            for header in plan.numeric()
            if header not in known
            and not meaning.is_chosen(header)
            and (
                meaning.is_statistic(header) or not meaning.says(header, *kinds) or self._is_sort_key(header)
            )
            and not (meaning.names_rank(header) or meaning.is_known(header))
            and not (is_condition(header) or meaning.says(header, "setting") or header.startswith("(column"))
            and (may_be_constant or differs_within(plan.cells[header], rankings))
        ]

    def _is_sort_key(self, header: str) -> bool:
        """Tell whether the table is sorted by a bare `Ratio` or `Gain`, with no known result to be about."""
        is_bare = meaning.words_of(header) <= meaning.vocabulary("about") and not meaning.names_rank(header)
        return is_bare and not self._found and bool(self._directions.by_order(header))

    def ask(self, headline: str | None) -> None:
        """Ask, unless the columns are unlike the table's known scores."""
        scores = [header for header in self._found if not meaning.names_resource(header)]
        if not (unknown := [header for header in self.headers if header not in self._found]):
            return
        scales = {self._scale(header) for header in ([headline] if headline else scores)}
        alike = [header for header in unknown if not scores or self._scale(header) in scales]
        measured = [header for header in unknown if not are_whole(self._numbers(header))]
        if headline:
            # The headline stands whatever they are, so only several columns like it are worth a question.
            is_open = sum(header in alike for header in measured) > 1
        else:
            # On any scale, they cast doubt on a lone score if they are many, or the table is sorted by one.
            is_open = bool(alike) or (
                len(scores) == 1 and (len(measured) > 2 or any(map(self._directions.by_order, measured)))
            )
        if not is_open:
            return
        unknown = [h for h in unknown if h in measured or (h in alike and not headline)]
        known = next(
            (h for h in (headline, *scores) if h and h in scores and self._directions.of(h) in DIRECTED), None
        )
        ways = {header: self._directions.suggested(header, known) for header in unknown}
        every = [] if headline else [h for h in self._plan.cells if h in (*scores, *unknown)]
        leads = {header: self._leading_answer(header, every, ways.get(header)) for header in every}
        # Where the models were columns, their order says nothing about a headline.
        is_sorted = self._plan.roles.get("model") != NAMES
        in_order = [h for h in every if is_sorted and self._directions.by_order(h) and ways.get(h)]
        in_order[:0] = [
            h
            for h in scores
            if h in leads and self._directions.of(h) in DIRECTED
            if self._directions.is_mostly_in_order(h)
        ]
        answers = [
            *(leads[header] for header in in_order[:1] if not self._plan.given),
            _equals_answer(ways),
            *(_equals_answer(dict.fromkeys(unknown, way)) for way in (None, *DIRECTED)),
            *leads.values(),
        ]
        if all(holds_verdicts(self._plan.cells[header]) for header in unknown) and unknown[1:]:
            answers.insert(0, each_with("--check-columns", unknown))
        question = (
            f"The cells under {', '.join(map(quoted, unknown))} look like results. Are they? "
            "--measure shows a column unranked, a direction ranks it, and --score makes it the headline."
        )
        raise QuestionError(ask(question, [*answers, each_with("--withhold", unknown)]))

    def _scale(self, header: str) -> int:
        """Tell shares from percentages, and both from larger numbers."""
        return int(np.searchsorted([1, 100], np.nan_to_num(np.abs(self._numbers(header))).max()))

    def _leading_answer(self, header: str, every: Sequence[str], way: str | None) -> Answer:
        others = [other for other in every if other != header and other not in self._plan.given]
        is_all = others[_LISTED:] and set(self._plan.numeric()) <= {*every, *self._found}
        lower = ("--lower-is-better", header) if way == "lower" else ()
        return ("--score", header, *lower, *each_with("--measure", ["*"] if is_all else others))


def _equals_answer(ways: Mapping[str, str | None]) -> Answer:
    """Publish columns side by side. Without --measure, --lower-is-better would choose the headline."""
    options = {
        None: ["--measure"],
        "higher": ["--higher-is-better"],
        "lower": ["--measure", "--lower-is-better"],
    }
    return tuple(word for header, way in ways.items() for option in options[way] for word in (option, header))
