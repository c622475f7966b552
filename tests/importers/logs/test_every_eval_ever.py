import json

import pytest

from importers.logs import config, load, table, write
from importers.results import CASES, headline, imported
from support import rows


def edited(tmp_path, name, edit):
    record = json.loads((CASES / "every-eval-ever-shots/a.json").read_bytes())
    record["evaluation_id"] += name
    edit(record)
    return write(tmp_path / f"records/{name}.json", record)


def test_three_agents_on_one_model_are_three_settings(tmp_path):
    site = imported(tmp_path, "every-eval-ever", CASES / "every-eval-ever-agents")
    assert {name.split(" / ")[1]: score for name, score in headline(site).items()} == {
        "rag_claude": 0.07,
        "sweagent_claude3.5sonnet": 0.336,
        "OpenHands-CodeAct-2.1-sonnet": 0.53,
    }


def test_other_shots_and_samples_are_apart_with_their_errors_and_dates(tmp_path):
    site = imported(tmp_path, "every-eval-ever", CASES / "every-eval-ever-shots")
    assert headline(site) == {"acme/a": 0.45}
    assert {str(run["date"]) for run in rows(site, "runs")} == {"2026-01-21"}
    assert {each["reported_stderr"] for each in table(tmp_path / "study", "scores")} == {"0.005"}
    assert config(tmp_path / "study")["models"]["acme/a"] == {"provider": "acme", "size": "93.1M"}


def test_an_unknown_detail_keeps_runs_apart_but_a_rank_does_not(tmp_path):
    for name, details in {"a": {"rank": "1"}, "b": {"rank": "2"}, "c": {"voice": "secret"}}.items():
        edited(tmp_path, name, lambda r, d=details: r["model_info"]["additional_details"].update(d))
    assert len(headline(imported(tmp_path, "every-eval-ever", tmp_path / "records"))) == 2
    assert not any(b"secret" in path.read_bytes() for path in (tmp_path / "study/data").glob("*.*"))


def test_shots_that_differ_within_a_record_name_its_scores(tmp_path):
    def edit(record):
        record["evaluation_results"][1]["generation_config"]["additional_details"]["num_fewshot"] = "5"

    load("every-eval-ever", edited(tmp_path, "a", edit), into=tmp_path)
    assert [each["title"] for each in config(tmp_path)["experiments"][0]["rubrics"]] == [
        "hellaswag: acc (shots 0)",
        "hellaswag: acc_norm (shots 5)",
    ]


def test_a_result_with_a_unit_is_a_measure_with_its_interval(tmp_path):
    def edit(record):
        result = record["evaluation_results"][0]
        result["metric_config"] = {"metric_name": "wait", "metric_unit": "ms", "lower_is_better": True}
        result["score_details"] = {
            "score": 5,
            "uncertainty": {"confidence_interval": {"lower": 4, "upper": 7}},
        }

    site = imported(tmp_path, "every-eval-ever", edited(tmp_path, "a", edit))
    (standing,) = rows(site, "standings", headline=True)
    assert [standing[name] for name in ("score", "low", "high", "lower_is_better")] == [5, 4, 7, True]


def test_an_interval_is_kept_and_unread_detail_is_named(tmp_path):
    def edit(record):
        record["detailed_evaluation_results"] = {"format": "jsonl"}
        for result, level in zip(record["evaluation_results"], (0.95, 0.5), strict=True):
            interval = {"lower": 0.4, "upper": 0.7, "confidence_level": level}
            result["score_details"]["uncertainty"] = {"confidence_interval": interval}

    assert "not read" in load("every-eval-ever", edited(tmp_path, "a", edit), into=tmp_path).output
    found = [(each["reported_low"], each["reported_high"]) for each in table(tmp_path, "scores")]
    assert found == [("0.4", "0.7"), ("", "")]


def with_measures(tmp_path, name, values):
    """Write a record of the model `name` whose results have a unit, and so become measures."""

    def edit(record):
        record["model_info"] |= {"name": name, "id": f"acme/{name}"}
        record["evaluation_results"] = [
            {
                "evaluation_name": title,
                "metric_config": {"metric_unit": "tokens", "lower_is_better": True},
                "score_details": {"score": value},
            }
            for title, value in values.items()
        ]

    return edited(tmp_path, name, edit)


def test_a_metric_never_takes_a_column_that_imports_use(tmp_path):
    record = with_measures(tmp_path, "a", {"Total tokens": 12.5, "Task seconds": 3})
    site = imported(tmp_path, "every-eval-ever", record)
    scores = {each["measure"]: each["score"] for each in rows(site, "standings")}
    assert scores == {"metric_total_tokens": 12.5, "metric_task_seconds": 3}


@pytest.mark.parametrize("order", ["ab", "ba"])
@pytest.mark.parametrize(
    "values",
    [
        {"a": {"F1": 1, "F1+": 2}, "b": {"F1+": 3}},
        {"a": {"F1+": 1}, "b": {"F1": 2}},
        {"a": {"AP": 1, "AP-": 2}, "b": {"AP*": 3}},
        {"a": {"mAP": 1, "MAP": 2}, "b": {"MAP": 3}},
    ],
)
def test_metrics_that_are_spelt_alike_keep_their_columns_in_a_later_import(tmp_path, order, values):
    first, second = (with_measures(tmp_path, name, values[name]) for name in order)
    load("every-eval-ever", first, into=tmp_path / "study")
    site = imported(tmp_path, "every-eval-ever", second)
    titles = {each["id"]: each["title"] for each in config(tmp_path / "study")["measures"]}
    scores = {(titles[each["measure"]], each["setting"]): each["score"] for each in rows(site, "standings")}
    assert scores == {(title, name): value for name, own in values.items() for title, value in own.items()}
