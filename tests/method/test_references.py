"""References between study.yml and the tables."""

import json

import pytest

from method.studies import Derived, experiment, refusal, rubric, verdicts
from support import cli, run, write_study


def test_all_problems_come_in_one_go_with_place_and_fix(tmp_path):
    config = experiment(rubrics=[rubric(checks=["AC04", "AC14"])])
    runs = [run("r1"), run("r2", cost=-1), run("r1"), run("r3", experiment="ap"), run("r4", cost=9)]
    rows = verdicts("r1", "p", ["AC4"]) + verdicts("rr2", "p", ["AC04"])
    readings = [{"run": "r4", "seq": 1, "cumulative_cost": 7}]
    study = write_study(tmp_path, config, runs=runs, verdicts=rows, readings=readings)
    before = sorted(tmp_path.rglob("*"))
    found = json.loads(cli("check", study, "--json", code=1).stdout)["problems"]
    assert {(p["file"], p["row"], p["column"]) for p in found} == {
        ("data/runs.csv", 3, "cost"),
        ("data/runs.csv", 4, None),
        ("data/runs.csv", 5, "experiment"),
        ("data/runs.csv", 6, "cost"),
        ("data/verdicts.csv", 2, "check"),
        ("data/verdicts.csv", 3, "run"),
    }
    output = cli("check", study, code=1).output
    assert "Unknown check AC4. Did you mean AC04?" in output
    assert "data/runs.csv:4: Duplicate run r1: it is also at data/runs.csv:2" in output
    assert sorted(tmp_path.rglob("*")) == before


def test_many_problems_of_one_kind_are_folded(tmp_path):
    rows = verdicts("r", "p" * 500, [f"x{n}" for n in range(500)])
    output = refusal(tmp_path, experiment(rubrics=[rubric()]), runs=[run("r")], verdicts=rows)
    assert len(output.splitlines()) == 6
    assert "495 more" in output


def test_a_repeated_verdict_names_both_rows(tmp_path):
    output = refusal(tmp_path, runs=[run("r")], verdicts=verdicts("r", "pp") + verdicts("r", "f"))
    assert "data/verdicts.csv:4: Duplicate" in output
    assert "also at data/verdicts.csv:2" in output


def test_a_check_of_two_rubrics_must_name_its_rubric(tmp_path):
    config = experiment(rubrics=[rubric("one"), rubric("two")])
    assert "could belong to one or two" in refusal(
        tmp_path, config, runs=[run("r")], verdicts=verdicts("r", "p")
    )


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"rubrics": [rubric(checks="aa")]}, "Duplicate check a"),
        ({"rubrics": [rubric(gate={"min_passed": 5})]}, "needs 5 checks, but the rubric has 4"),
        ({"cohorts": [{"id": "main", "rubrics": ["core"]}]}, "Unknown rubric core"),
        ({"pools": [{"id": "p", "cohorts": ["mian"], "reason": "x"}]}, "Did you mean main?"),
        (
            {"pools": [{"id": "p", "cohorts": ["main"], "reason": "x", "settings": ["Model B"]}]},
            "Unknown setting",
        ),
        ({"waivers": [{"check": "z", "reason": "x"}]}, "Unknown check z"),
        ({"protocol": {"order": ["nobody"]}}, "Unknown run nobody"),
        ({"demonstration": True}, "has no cost"),
    ],
)
def test_study_yml_must_name_what_exists(tmp_path, keys, message):
    assert message in refusal(tmp_path, experiment(**keys), runs=[run("r", cost=1)])


def test_a_runs_table_is_all_that_is_needed(tmp_path):
    assert "runs table is missing" in refusal(tmp_path)
    found = Derived(tmp_path, runs=[run("a"), run("b")], verdicts=verdicts("a", "pp") + verdicts("b", "--p"))
    assert [(row["passed"], row["tasks"]) for row in found.rows("scores")] == [(2, 3), (1, 3)]


def test_a_misnamed_table_is_pointed_out(tmp_path):
    output = cli("check", write_study(tmp_path, runs=[run("r")], verdict=verdicts("r", "p"))).output
    assert "data/verdict.csv: This file is not read. Did you mean verdicts.csv?" in output


def test_a_run_named_total_keeps_its_score(tmp_path):
    totals = [{"run": "a", "points": 1}, {"run": "Total", "points": 2}]
    found = Derived(tmp_path, runs=[run("a"), run("Total")], scores=totals)
    assert found.row("scores", run="Total")["points"] == 2
    assert "Unknown run Total" in refusal(tmp_path, runs=[run("a")], scores=totals)
