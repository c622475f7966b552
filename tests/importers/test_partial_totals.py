"""A figure that leaves out tasks is not ranked with those that cover them all."""

import pytest

from importers.logs import inspect_log, load, write
from importers.logs_of_harbor import TIMEOUT, job
from importers.results import imported
from support import build, cli, page_text, rows


def rated(folder, model, values, metric="mean", *, with_samples=True):
    """Write an Inspect log. A value of None is a sample that ended in an error."""
    known = [value for value in values if value is not None]
    figures = {metric: {"name": metric, "value": sum(known) / len(known)}}
    scores = [{"name": "match", "scorer": "match", "scored_samples": len(known), "metrics": figures}]
    results = {"total_samples": len(values), "completed_samples": len(known), "scores": scores}
    spec = {"task_id": model, "dataset": {"sample_ids": list(range(1, len(values) + 1))}}
    log = inspect_log(values, model, spec, results=results)
    for each in log["samples"]:
        each["error"] = None if each["scores"] else "It broke."
    return write(folder / f"logs/{model}.json", log if with_samples else log | {"samples": None})


def ranks(site):
    found = rows(site, "standings", headline=True)
    return {each["setting"].split(" / ")[0]: (each["score"], each["rank"]) for each in found}


@pytest.mark.parametrize(("metric", "with_samples"), [("mean", True), ("mean", False), ("f1_macro", True)])
def test_a_rating_of_the_answered_half_is_shown_unranked(tmp_path, metric, with_samples):
    rated(tmp_path, "flaky", [5, 5, 5, None, None, None], metric, with_samples=with_samples)
    rated(tmp_path, "steady", [4] * 6, metric)
    site = imported(tmp_path, "inspect", tmp_path / "logs")
    assert ranks(site) == {"steady": (4, 1), "flaky": (5, None)}
    assert "3 of 6 tasks" in page_text(site / "index.html")
    cli("verify", site, "--recompute")


def test_a_run_that_is_restated_as_a_mean_keeps_its_gaps(tmp_path):
    load("inspect", rated(tmp_path, "flaky", [1, None]), into=tmp_path / "study")
    result = load("inspect", rated(tmp_path, "steady", [3, -2]), into=tmp_path / "study")
    assert "The tasks' own values of match are not imported" in result.output
    assert ranks(build(tmp_path / "study")) == {"steady": (0.5, 1), "flaky": (1, None)}


@pytest.mark.parametrize("only_summaries", [False, True])
def test_an_error_does_not_beat_a_negative_reward(tmp_path, only_summaries):
    summaries = [
        job(tmp_path / "jobs/a", [-4, TIMEOUT], "flaky", metrics=[{"mean": -2}]),
        job(tmp_path / "jobs/b", [-3, -3], "steady", metrics=[{"mean": -3}]),
        job(tmp_path / "jobs/c", [TIMEOUT] * 2, "dead", metrics=[{"mean": 0}]),
    ]
    site = imported(tmp_path, "harbor", *(summaries if only_summaries else [tmp_path / "jobs"]))
    assert {name: found for name, found in ranks(site).items() if found[1]} == {"steady": (-3, 1)}
    assert ranks(site)["flaky"] == (-4, None)
    assert [each["score"] for each in rows(site, "standings") if "with_errors_as_0" in each["measure"]] == [
        -2
    ]


def test_a_lone_rating_says_which_tasks_it_covers(tmp_path):
    site = imported(tmp_path, "inspect", rated(tmp_path, "flaky", [5, None]))
    for page in ("index.html", "experiments/quiz/index.html"):
        assert "5 (1 of 2 tasks)" in page_text(site / page)
