"""Turns the figures of one of lm-evaluation-harness's tasks or groups into scores."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypeGuard

from benchpub.importers.logs.lm_eval.samples import DocumentValues, read_samples
from benchpub.importers.logs.lm_eval.schema import HarnessResults
from benchpub.importers.logs.logged import LoggedScores, LoggedVerdict
from benchpub.importers.logs.source import LogFile

NO_FILTER = "none"
SHARES = ("acc", "acc_norm", "acc_bytes", "acc_mutual_info", "acc_all", "exact_match")
"""The harness's own metrics that run from 0 to 1."""
NO_FIGURES = ("alias", "name", "samples", "sample_len", "sample_count", " ")
PREDICT_ONLY = "bypass"
"""Stands in for every metric, at 999, where the answers were not scored."""


class FilteredMetric(NamedTuple):
    name: str
    filter: str
    """Names the way in which answers were extracted. It is empty before version 0.4."""

    def key(self, suffix: str = "") -> str:
        return ",".join(filter(None, (self.name + suffix, self.filter)))

    def title(self, within: str | None = None) -> str:
        title = self.name if self.filter in ("", NO_FILTER) else f"{self.name} ({self.filter})"
        return f"{within}: {title}" if within else title


def is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and abs(value) < 1e300


def named_metrics(results: HarnessResults, name: str) -> list[FilteredMetric]:
    """Return the metrics of a task or group, in the order of its definition, so that the first leads."""
    keys = (key.partition(",") for key in results.results.get(name, ()) if key not in NO_FIGURES)
    found = [FilteredMetric(metric, by) for metric, _, by in keys if not metric.endswith("_stderr")]
    config = results.task_config(name if name in results.configs else [*results.tasks_of(name), name][0])
    metrics = [each.metric for each in config.metric_list or ()] + [each.name for each in found]
    filters = [each.name for each in config.filter_list or ()] + [each.filter for each in found]
    return sorted(found, key=lambda each: (metrics.index(each.name), filters.index(each.filter)))


def scored_metrics(results: HarnessResults, name: str) -> list[FilteredMetric]:
    return [
        metric
        for metric in named_metrics(results, name)
        if metric.name != PREDICT_ONLY and is_number(results.results[name].get(metric.key()))
    ]


def scores_of(
    results: HarnessResults, name: str, *, is_part: bool, samples: LogFile | None
) -> list[LoggedScores]:
    """Return the scores of a task or group. Those of a group's part are named after the part."""
    totals = {metric: _total(results, name, metric, is_part) for metric in scored_metrics(results, name)}
    if not samples:
        return list(totals.values())
    rows = read_samples(samples)
    prefix = f"{name}/" if is_part else ""
    has_one_filter = len({metric.filter for metric in totals}) == 1
    config = results.task_config(name)
    unfit = []
    for metric, total in totals.items():
        own = [row for row in rows if row.filter == metric.filter or (has_one_filter and not row.filter)]
        values = [(row.model_extra or {}).get(metric.name) for row in own]
        is_mean = config.metric(metric.name).aggregation in (None, "mean")
        # A metric of the whole corpus, such as BLEU, has no number for each document.
        if not is_mean or (values and not any(map(is_number, values))):
            continue
        if _samples_give(total, own, values):
            judgements = [
                LoggedVerdict(
                    f"{prefix}{row.doc_id}",
                    float(value or 0),
                    tags=_tags(row, samples),
                    output=row.generated if samples.options.publish_failed_outputs else None,
                )
                for row, value in zip(own, values, strict=True)
            ]
            totals[metric] = replace(total, judgements=judgements)
        else:
            unfit.append(metric.title())
    if unfit:
        size = results.size_of(name)
        held = f"{len({row.doc_id for row in rows}):,}" + (f" of {size:,}" if size else "")
        samples.pass_over(
            f"These samples ({held} documents) do not give the results' {', '.join(unfit)}, "
            "so only the total is imported."
        )
    return list(totals.values())


def _tags(row: DocumentValues, samples: LogFile) -> dict[str, object]:
    return {key: row.doc[key] for key in samples.options.tags if isinstance(row.doc, dict) and key in row.doc}


def _samples_give(total: LoggedScores, rows: Sequence[DocumentValues], values: Sequence[object]) -> bool:
    """Return whether the rows are every document, once each, and the total is their mean."""
    numbers = [value for value in values if is_number(value)]
    counts = {len(rows), len({row.doc_id for row in rows}), len(numbers), total.tasks or len(rows)}
    if len(counts) > 1 or not numbers:
        return False
    return math.isclose(math.fsum(numbers) / len(numbers), total.value or 0, rel_tol=1e-6, abs_tol=1e-9)


def _total(results: HarnessResults, name: str, metric: FilteredMetric, is_part: bool) -> LoggedScores:
    figures = results.results[name]
    value, stderr = float(figures[metric.key()]), figures.get(metric.key("_stderr"))
    config = results.task_config(name).metric(metric.name)
    higher = results.higher_is_better.get(name, {}).get(metric.name, config.higher_is_better)
    size = results.size_of(name)
    is_share = metric.name in SHARES and 0 <= value <= 1
    parts = [
        metric.title(task)
        for task in results.tasks_of(name)
        if task != name and metric in scored_metrics(results, task)
    ]
    passes = value * size if size and is_share and not parts else None
    return LoggedScores(
        metric.title(name if is_part else None),
        value=value,
        stderr=stderr if is_number(stderr) else None,
        better=("higher" if higher else "lower") if isinstance(higher, bool) else None,
        scale=(0, 1) if is_share else None,
        tasks=size,
        counts_passes=passes is not None and math.isclose(passes, round(passes), abs_tol=1e-6),
        parts=parts,
    )
