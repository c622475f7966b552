"""Records how a table was read: in a note for the author, and in the mapping that study.yml saves."""

from collections.abc import Sequence

from benchpub.importers.table import header_meaning as meaning
from benchpub.importers.table.reshaped import NAMES, VALUES, ReshapedTable
from benchpub.importers.table.results import ResultColumns
from benchpub.importers.table.roles import ColumnRoles
from benchpub.reading.formats.sheet import Sheet
from benchpub.reading.wording import quoted
from benchpub.study.config import ColumnMapping, is_condition
from benchpub.study.problems import Place, Problems, first_few

HEADERS_SHOWN = 60


def note_columns(
    reshaped: ReshapedTable,
    plan: ColumnRoles,
    results: ResultColumns,
    withheld: Sequence[str],
    problems: Problems,
) -> None:
    """Say what each column was used as, and which were withheld."""
    uses: dict[str, list[str]] = {}
    for role, header in plan.roles.items():
        if header != VALUES:
            uses[f"a {role} each" if header == NAMES else role] = (
                list(reshaped.across) if header == NAMES else [header]
            )
    for header, column in results.columns.items():
        kind = "the headline" if header == results.headline else "a score" if column.is_score else "a measure"
        way = (
            "direction unknown, so not ranked" if column.better == "unknown" else f"{column.better} is better"
        )
        uses.setdefault(
            f"{kind} ({'in the direction of each metric' if header == reshaped.measured else way})", []
        ).append(header)
        uses[f"the uncertainty of {quoted(header)}"] = list(column.errors.values())
    uses["part of the setting"] = plan.setting
    uses["a condition that keeps runs apart"] = list(filter(is_condition, plan.publish))
    uses["a further column"] = [header for header in plan.publish if not is_condition(header)]
    place = Place(reshaped.sheet.file)
    said = "; ".join(f"{_listed(headers)} as {use}" for use, headers in uses.items() if headers)
    has_equals = not results.headline and sum(column.is_score for column in results.columns.values()) > 1
    fix = "The scores are shown side by side. --score chooses a headline." if has_equals else None
    problems.note("table-used", place, f"Used {said}.", fix)
    if withheld:
        fix = "--measure, --setting, --publish and --column bring a column in."
        problems.note("table-withheld", place, f"Withheld {_listed(withheld)}.", fix)


def _listed(headers: Sequence[str]) -> str:
    return first_few(list(map(quoted, headers)), HEADERS_SHOWN)


def saved_mapping(
    given: ColumnMapping, plan: ColumnRoles, results: ResultColumns, source: Sheet
) -> ColumnMapping:
    """Return the mapping with what was recognised, so that the author can see and change it."""
    scores = plan.scores or [
        h for h, column in results.columns.items() if h == results.headline and column.is_score
    ]
    ways = {
        h: column.better
        for h, column in results.columns.items()
        if column.better != meaning.named_direction(h)
    }
    update = {
        "scores": scores,
        "measures": [*given.measures, *(header for header in results.headers if header not in scores)],
        "lower_is_better": [*plan.lower, *(header for header, way in ways.items() if way == "lower")],
        "setting": plan.setting,
        "publish": plan.publish,
    }
    columns = {role: header for role, header in plan.roles.items() if header in source.columns}
    lists = {key: tuple(dict.fromkeys(headers)) for key, headers in update.items()}
    return given.model_copy(update={"columns": given.columns | columns, **lists})
