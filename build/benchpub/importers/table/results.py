"""Decides which columns of a table are results, and which of them leads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from benchpub.importers.table import header_meaning as meaning
from benchpub.importers.table.directions import DIRECTED, Directions
from benchpub.importers.table.reshaped import ReshapedTable
from benchpub.importers.table.roles import ColumnRoles
from benchpub.importers.table.shapes import holds_verdicts
from benchpub.importers.table.uncertainty import ErrorKind, find_errors
from benchpub.importers.table.unknown import UnknownColumns
from benchpub.reading.wording import quoted
from benchpub.study.measures import Direction
from benchpub.study.question import Answer, QuestionError, ask, each_with

_ROUGHLY = 0.8
"""A column named as the overall result leads if the ranks follow it this well."""


@dataclass(frozen=True)
class ResultColumn:
    better: Direction
    is_score: bool
    """A score becomes a rubric, and any other result a declared measure."""
    parts: Sequence[str]
    errors: Mapping[ErrorKind, str]


@dataclass(frozen=True)
class ResultColumns:
    columns: Mapping[str, ResultColumn]
    headline: str | None
    """None where there are no results, or several equals."""

    @property
    def headers(self) -> list[str]:
        """The results, and the columns of their errors."""
        return [*self.columns, *(h for column in self.columns.values() for h in column.errors.values())]


class ResultFinder:
    """Picks the results among the columns that have no other role."""

    def __init__(self, plan: ColumnRoles, reshaped: ReshapedTable) -> None:
        self._plan, self._reshaped, self._directions = plan, reshaped, Directions(plan, reshaped)
        self._averages = plan.averages
        self._chose_scores = bool(plan.scores) or "score" in plan.settled or "check" in plan.roles
        # A later file may lack a column that its saved mapping lists.
        patterns = [each for each in plan.mapping.measures if not plan.is_saved or "*" in each]
        matched = meaning.find_headers(patterns, plan.cells, [*plan.given, *plan.numeric()])
        wanted = {*plan.given, *matched, *plan.free(self._is_recognised)} - plan.withheld
        found = list(dict.fromkeys([*plan.scores, *(header for header in plan.cells if header in wanted)]))
        self._errors = {h for columns in find_errors(plan, found).values() for h in columns.values()}
        self.found = [header for header in found if header not in self._errors]
        """The headers of the results, the author's scores first."""
        self._unknown = UnknownColumns(plan, self._directions, self.found, self._errors)

    @property
    def headers(self) -> set[str]:
        """The results, and the columns of their errors."""
        return {*self.found, *self._errors}

    def _is_recognised(self, header: str) -> bool:
        plan = self._plan
        if plan.columns.has_no_number(header) or meaning.is_chosen(header):
            return False
        if plan.is_saved:
            return not (self._chose_scores or plan.given) and meaning.names_score(header)
        if self._chose_scores and not meaning.names_resource(header):
            return False
        is_part = any(header in (name, *average.parts) for name, average in self._averages.items())
        is_metric = header in self._reshaped.metrics and (
            self._reshaped.metrics[header] or self._reshaped.holds_scores
        )
        if is_part or is_metric or meaning.names_score(header) or self._directions.grows_with_tries(header):
            return is_part or not meaning.says(header, "about", "error")
        # Beside a rate, a count of passes or errors only explains it.
        if meaning.names_role(header, "passed") or meaning.says(header, "tally"):
            return (
                not plan.free(meaning.names_score)
                and "passed" not in plan.roles
                and plan.columns.is_numeric(header)
            )
        return meaning.names_measure(header) and plan.columns.is_numeric(header)

    def decide(self, *, has_cost: bool, lists: Sequence[str]) -> ResultColumns:
        """Find the headline and the directions, or ask. `lists` are where else records could be."""
        plan = self._plan
        headline = next(iter([*plan.scores, *plan.headers_of("passed")]), None) or self._stated_headline()
        if headline and headline not in (*self.found, *plan.headers_of("passed")):
            self.found.append(headline)
        if not (self._chose_scores or plan.is_saved):
            self._unknown.ask(headline)
        if not (self.found or has_cost or plan.headers_of("check", "passed")):
            self._ask_for_any(lists)
        if "check" not in plan.roles:
            headline = headline or self._only_result()
        if headline in self.found:
            self._check_direction(str(headline))
        errors = find_errors(plan, self.found)
        return ResultColumns({h: self._column(h, errors.get(h, {})) for h in self.found}, headline)

    def _column(self, header: str, errors: Mapping[ErrorKind, str]) -> ResultColumn:
        better, average = self._directions.of(header), self._averages.get(header)
        is_score = header in self._plan.scores or (self._is_score(header) and "check" not in self._plan.roles)
        parts = average.parts if average and is_score and not average.counts_gaps else ()
        return ResultColumn(
            better, is_score, [part for part in parts if part in self.found and self._is_score(part)], errors
        )

    def _is_score(self, header: str) -> bool:
        is_spent = meaning.names_resource(header) and not self._directions.average_over(header)
        return self._directions.of(header) in DIRECTED and not is_spent

    def _stated_headline(self) -> str | None:
        """Return the column that a rank column follows, or the one that is named as the overall result."""
        if self._chose_scores:
            return None
        open_to_it = [header for header in self.found if header not in self._plan.measures]
        named = self._named_overall(open_to_it)
        unknown = self._unknown.headers if self._directions.has_many_rows and not self._plan.is_saved else []
        scores = [header for header in open_to_it if not meaning.names_resource(header)]
        ranked = [h for h in (*(scores or open_to_it), *unknown) if self._directions.is_ranked_by(h)]
        if not ranked or (named and abs(self._directions.agreement(named)) >= _ROUGHLY):
            return named
        # In a short table many columns follow the ranks by chance.
        is_clear = not ranked[1:] or self._directions.has_many_rows
        return max(ranked, key=lambda header: abs(self._directions.agreement(header))) if is_clear else named

    def _named_overall(self, headers: Sequence[str]) -> str | None:
        if (metric := self._reshaped.measured) and metric in headers:
            return metric
        scores = [header for header in headers if not meaning.names_resource(header)]
        no_parts = [header for header in scores if not self._directions.average_over(header)]
        bare = list(filter(meaning.is_overall, no_parts))
        overall = [header for header in scores if "overall" in meaning.words_of(header)]
        averages = [header for header in bare if meaning.says(header, "overall")]
        # One average among others, as Coding average is beside Maths average, is no overall figure.
        leads = [h for h in no_parts if h in self._averages and (h in bare or self._covers_most(h))]
        choices = (leads, averages, bare, overall, list(filter(self._averages_others, scores)))
        return next((found[0] for found in choices if len(found) == 1), None)

    def _covers_most(self, header: str) -> bool:
        others = [other for other in self.found if other != header and not meaning.names_resource(other)]
        return 2 * len(self._averages[header].parts) > len(others)

    def _averages_others(self, header: str) -> bool:
        """Tell whether a header is like `Avg. WER` beside `AMI WER` and `Tedlium WER`."""
        if not meaning.says(header, "overall"):
            return False
        subject = meaning.words_of(header) - meaning.vocabulary("overall")
        others = [other for other in self.found if not meaning.says(other, "overall")]
        return sum(subject <= meaning.words_of(other) for other in others) > 1

    def _only_result(self) -> str | None:
        results = [header for header in self.found if not meaning.names_resource(header)] or self.found
        directed_by_author = (*self._plan.lower, *self._plan.higher)
        leading = [
            h
            for h in results
            if h not in self._plan.measures or (h in directed_by_author and not results[1:])
        ]
        directed = [header for header in leading if self._directions.of(header) in DIRECTED] or leading
        return directed[0] if len(directed) == 1 and len(results) <= 2 else None

    def _check_direction(self, header: str) -> None:
        """Ask where nothing settles the headline's direction, or the table contradicts what is assumed."""
        if self._directions.stated(header) in DIRECTED or header == self._reshaped.measured:
            return
        assumed = self._directions.of(header)
        shown = self._directions.by_rank(header) or self._directions.by_order(header)
        is_contradicted = shown and shown != assumed and not self._plan.is_saved
        if meaning.is_two_sided(header) or assumed == "unknown" or is_contradicted:
            sounds_bad = meaning.is_two_sided(header) or meaning.says(header, "bad")
            likeliest = shown or self._directions.suggested(header) or ("lower" if sounds_bad else None)
            hint = f" The table puts the {shown[:-2]}est first." if shown else ""
            answers = [
                self._direction_answer(header, w) for w in sorted(DIRECTED, key=lambda w: w != likeliest)
            ]
            if header not in self._plan.scores:
                answers.insert(len(answers) if likeliest else 0, ("--measure", header))
            raise QuestionError(ask(f"Is higher or lower better for {quoted(header)}?{hint}", answers))

    def _direction_answer(self, header: str, way: str) -> Answer:
        # Without --measure, --lower-is-better would choose the only score.
        others = [other for other in self.found if other != header and not self._chose_scores]
        keep = each_with("--measure", others) if way == "lower" and not self._plan.mapping.measures else ()
        return (f"--{way}-is-better", header, *keep)

    def _ask_for_any(self, lists: Sequence[str]) -> None:
        plan = self._plan
        checks = plan.free(lambda header: holds_verdicts(plan.cells[header]))
        answers = [each_with("--check-columns", checks), *(("--records", path) for path in lists)]
        answers += [(option, header) for header in plan.numeric() for option in ("--measure", "--score")]
        raise QuestionError(ask("No column is recognised as a cost or a result.", answers))
