"""Makes the published tables that have rows for cohorts, pools and their settings."""

from collections.abc import Iterator, Sequence

from benchpub.export.tables.cells import Columns, Row, as_float, as_percent
from benchpub.method.calls import BoundFigure
from benchpub.method.comparing.comparisons import Comparison
from benchpub.method.comparing.groups import Group
from benchpub.method.comparing.standings import Standings, standings_of
from benchpub.method.exact import nearest_float
from benchpub.method.measures.measure import Measure
from benchpub.method.measures.registry import per_task
from benchpub.method.measures.summaries import Summary
from benchpub.method.report import Report


def _place(group: Group) -> Row:
    return {
        "experiment": group.experiment.id,
        "pool" if group.pool else "cohort": group.id,
        "round": group.round and group.round.id,
    }


def summary_rows(group: Group) -> Iterator[Row]:
    cheapest = set(group.cheapest)
    for summary in (group.overall, *group.settings):
        counts, cost = summary.counts, summary.cost
        yield _place(group) | {
            "setting": summary.setting,
            "unit": summary.unit,
            "n": cost.n,
            "n_counted": len(summary.counted),
            "n_registered": counts.registered,
            "n_pending": counts.pending,
            "n_finished": counts.finished,
            "n_accepted": counts.accepted,
            "n_spend_only": counts.spend_only,
            "spend_only": as_float(summary.left_out.spend),
            "mean_cost": as_float(cost.mean),
            "min_cost": as_float(cost.lowest),
            "max_cost": as_float(cost.highest),
            "at_least": cost.at_least,
            "estimated": cost.value.estimated,
            "cheapest": summary in cheapest,
            "note": cost.unknown_reason or (group.provisional if summary is group.overall else None),
        }


def comparison_rows(groups: Sequence[Group], figures: Sequence[BoundFigure]) -> Iterator[Row]:
    named: dict[Group, list[Comparison]] = {}
    for group, comparison in filter(None, (bound.figure.compared for bound in figures)):
        named.setdefault(group, []).append(comparison)
    for group in groups:
        measures = dict.fromkeys((group.measures["cost"], *group.featured))
        listed = [comparison for measure in measures for comparison in group.comparisons(measure)]
        listed += [c for c in named.get(group, ()) if c.measure in measures]
        place = _place(group)
        for comparison in {(c.measure, c.lower, c.higher): c for c in listed}.values():
            yield place | _comparison(comparison)


def _comparison(comparison: Comparison) -> Row:
    lower, higher, rubrics = comparison.lower, comparison.higher, comparison.rubrics
    unlike = comparison.unlike_reason
    return {
        "measure": comparison.measure.id,
        "lower": lower.setting,
        "higher": higher.setting,
        "n_lower": comparison.low.n,
        "n_higher": comparison.high.n,
        "corrections_lower": lower.corrections,
        "corrections_higher": higher.corrections,
        "difference": as_float(comparison.difference),
        "percent": as_percent(comparison.share_less),
        "percent_more": as_percent(comparison.share_more),
        "like_for_like": unlike is None,
        "matched_rubrics": ";".join([r.scoring.rubric.id for r in rubrics if r.same]) or None,
        "n_gained": sum([r.gained.bit_count() for r in rubrics]),
        "n_lost": sum([r.lost.bit_count() for r in rubrics]),
        "note": ". ".join(filter(None, (unlike, comparison.caveat))) or None,
    }


def _named(measure: Measure) -> Row:
    return {"measure": measure.id, "rubric": measure.id if measure.scoring else None}


def _lower_is_better(measure: Measure) -> bool | None:
    return measure.better == "lower" if measure.directed else None


def _all_standings(report: Report) -> Iterator[tuple[Row, Standings, Group | None]]:
    """Yield all standings, each with the cells that its rows share, and its group unless it is a suite's."""
    for experiment in report.measured:
        lead = experiment.headline and experiment.headline.group.main_standings
        for group in experiment.groups:
            for standings in group.standings:
                yield (
                    _place(group) | _named(standings.measure) | {"headline": standings is lead},
                    standings,
                    group,
                )
    for name, suite in report.suites.items():
        if suite.standings:
            shared = {"experiment": name, "round": suite.round, "measure": name, "headline": True}
            yield shared, suite.standings, None


def standings_columns(report: Report) -> Iterator[Columns]:
    """Yield each standings' rows as columns, since a wide table has hundreds of thousands."""
    for shared, standings, group in _all_standings(report):
        rows, margin = standings.rows, as_float(standings.margin)
        shared = shared | {"lower_is_better": _lower_is_better(standings.measure), "suite": group is None}
        summaries, runs, means, values, left_out, kinds, ranks, best, worst = zip(*rows, strict=True)
        columns: Columns = shared | {
            "setting": [summary.setting for summary in summaries],
            "n": list(map(len, runs)),
            "score": list(map(nearest_float, means)),
            "n_left_out": [len(each.runs) for each in left_out],
            "tasks": [value.tasks for value in values],
            "rank": list(ranks),
            "best_rank": list(best),
            "worst_rank": list(worst),
            "margin": [margin if rank == 1 else None for rank in ranks],
            "on_frontier": False,
            "note": [value.limits or None for value in values],
        }
        # A wide table has none of the rest, and each is slow to work out for every row.
        if "date" in runs[0][0].facts:
            columns["date"] = [row.date for row in rows]
        if group and any(columns["n_left_out"]):
            columns["left_out_spend"] = [as_float(each.spend) for each in left_out]
        if standings.interval_kinds:
            ends = [value.interval if kind else None for value, kind in zip(values, kinds, strict=True)]
            columns |= {
                "low": [e and e[0] for e in ends],
                "high": [e and e[1] for e in ends],
                "interval": list(kinds),
            }
        if not group or group.has_costs:
            frontier = {row.summary for row in standings.frontier(group.cost)} if group else set()
            columns["mean_cost"] = [as_float(summary.cost.mean) for summary in summaries]
            columns["on_frontier"] = [summary in frontier for summary in summaries]
        yield columns


def paired_test_rows(report: Report) -> Iterator[Row]:
    for shared, standings, _ in _all_standings(report):
        for ahead, behind, test in standings.tests:
            names = {"ahead": ahead.summary.setting, "behind": behind.summary.setting}
            yield shared | names | test._asdict() | {"test": test.kind}


def change_rows(report: Report) -> Iterator[Row]:
    for change in (c for found in report.measured for own in found.changes.values() for c in own.values()):
        before, after, test = change.before, change.after, change.test
        row = _place(after.group) | _named(change.measure)
        if test:
            row |= test._asdict() | {"test": test.kind, "tasks_up": test.wins, "tasks_down": test.losses}
        yield row | {
            "setting": after.row.summary.setting,
            "earlier_round": before.group.round and before.group.round.id,
            "earlier_score": as_float(before.row.mean),
            "score": as_float(after.row.mean),
            "difference": as_float(change.difference),
            "note": change.note,
        }


def headline_rows(report: Report) -> Iterator[Row]:
    for group, summary, label in filter(None, (experiment.headline for experiment in report.measured)):
        cost = summary.cost
        figures = {"mean_cost": cost.mean, "min_cost": cost.lowest, "max_cost": cost.highest}
        yield (
            _place(group) | {"label": label, "n": cost.n} | {name: as_float(n) for name, n in figures.items()}
        )


def matched_mean_rows(report: Report) -> Iterator[Row]:
    for side in (side for found in report.measured for pair in found.matched_means() for side in pair):
        sizes = {"settings": len(side.settings), "n": len(side.runs)}
        yield _place(side.group) | sizes | {"against": side.against.id, "mean_cost": as_float(side.mean)}


def failure_rows(group: Group) -> Iterator[Row]:
    for cause, failures in sorted(group.failures.items(), key=lambda item: item[0] or ""):
        yield _place(group) | {"cause": cause, "failures": failures}


def measure_rows(report: Report) -> Iterator[Row]:
    for experiment in report.measured:
        for measure in dict.fromkeys(m for group in experiment.cohorts for m in group.recorded):
            yield {
                "experiment": experiment.spec.id,
                "measure": measure.id,
                "title": measure.title,
                "unit": measure.unit.name or None,
                "lower_is_better": _lower_is_better(measure),
            }


def mean_rows(group: Group) -> Iterator[Row]:
    """Yield each setting's mean of each measure, but for what summaries and standings already hold."""
    measures = [measure for measure in group.recorded if measure.id != "cost"]
    measures += [per_task(group.cost)] if any(run.cost.tasks for run in group.runs) else []
    measures += [score for score in group.scores.values() if not group.standings_on(score)]
    parts = [part for breakdown in group.breakdowns for part in breakdown.parts.values()]
    listed: list[tuple[Measure, Row, Sequence[Summary]]] = [
        (measure, _named(measure), group.settings) for measure in measures
    ]
    listed += [(p.measure, _named(p.measure), [row.summary for row in p.rows]) for p in parts]
    # Without standings, a chart of a score still sets other measures beside it, over the same runs.
    for score in () if group.standings else group.scores.values():
        scored = standings_of(score, group.settings, ranked=False)
        rows = [row.summary for row in scored.rows] if scored else []
        for measure in dict.fromkeys((group.measures["cost"], *group.featured)):
            listed.append((measure, {"measure": measure.id, "rubric": score.id}, rows))
    for measure, named, summaries in listed:
        tag, tag_value = measure.tag or (None, None)
        shared = _place(group) | named | {"tag": tag, "tag_value": tag_value}
        for summary in summaries:
            if (found := summary.of(measure)).n:
                yield shared | {
                    "setting": summary.setting,
                    "n": found.n,
                    "mean": as_float(found.mean),
                    "min": as_float(found.lowest),
                    "max": as_float(found.highest),
                    "tasks": found.value.tasks,
                    "at_least": found.at_least,
                    "note": found.value.limits or None,
                }


def repeat_rows(report: Report) -> Iterator[Row]:
    for pair in (pair for found in report.measured for repeats in found.repeats for pair in repeats.pairs):
        yield {
            "experiment": pair.original.experiment,
            "setting": pair.original.setting,
            "original": pair.original.id,
            "repeat": pair.repeat.id,
            "original_cost": as_float(pair.original.cost.number),
            "repeat_cost": as_float(pair.repeat.cost.number),
            "mean_cost": as_float(pair.summary.cost.mean),
            "range": as_float(pair.summary.cost.range),
        }
