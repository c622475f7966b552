"""The cells that a check has both in the matrix and on a run's page."""

from benchpub.method import display
from benchpub.method.outcomes import Judgement, Outcome
from benchpub.method.scoring import Scoring
from benchpub.pages.markup import badge, clipped, escape
from benchpub.pages.tables import heading

CRITICAL = badge("critical", "warn")
MARKS = [f'<td class="bp-v{outcome.value}">{outcome.label}</td>' for outcome in Outcome]


def check_name(scoring: Scoring, position: int) -> str:
    """The heading of a check's row."""
    check = scoring.rubric.checks[position]
    name = escape(check.id)
    name = f"<code>{name}</code> {escape(clipped(check.label, 500))}" if check.label else name
    return f'<th scope="row">{name} {CRITICAL}</th>' if check.critical else f'<th scope="row">{name}</th>'


def points_column(scoring: Scoring) -> tuple[str, list[str]]:
    """Its heading and its cells, all empty where every check is worth the same."""
    if scoring.common_weight is not None:
        return "", [""] * len(scoring.weights)
    return heading("Points", numeric=True), [
        f'<td class="bp-num" data-order="{float(w)}">{display.number(w)}</td>' for w in scoring.weights
    ]


def hint_before_pass(judgement: Judgement) -> str | None:
    return judgement.hint if judgement.trials_passed and judgement.hint != "none" else None
