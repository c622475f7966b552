"""Checks that a table gives its owner's answer, or asks and suggests a command that does."""

import shlex

import pytest
from click.testing import CliRunner

from benchpub import load
from benchpub.cli import main, questions
from imported_table import CASES, Read
from support import cli, row, rows


@pytest.mark.parametrize(
    ("case", "asks", "ranking"),
    [
        ("header-says-lower.csv", False, [("Good", 0.12, 1), ("Bad", 0.61, 2)]),
        ("brier.csv", False, [("Good", 0.12, 1), ("Bad", 0.31, 2)]),
        ("direction-column.csv", False, [("Good", 0.61, 1), ("Bad", 0.98, 2)]),
        ("negated-error.csv", False, [("Good", -0.4, 1), ("Bad", -1.9, 2)]),
        ("attack-success.csv", True, [("A", 0.03, 1), ("B", 0.61, 2)]),
        ("minus-one.csv", False, [("A", 5.1, 1), ("C", 6.3, 2)]),
        ("mixed-scale.csv", True, [("New", 0.78, 1), ("Mid", 0.7, 2), ("Old", 0.615, 3)]),
        ("unit-column.csv", False, [("Fast", 990, 1), ("Slow", 1100, 2)]),
        ("unlike-task-counts.csv", False, [("Full", 22 / 23, 1)]),
        ("unlike-task-costs.csv", False, [("B", 0.8, 1)]),
        ("split-column.csv", False, [("A", 0.65, 1), ("C", 0.5, 2)]),
        ("merged-headings.xlsx", True, [("B", 0.5, 1), ("A", 0.4, 2), ("D", 0.95, 1), ("C", 0.92, 2)]),
        ("categories.csv", False, [("B", 0.498, 1), ("A", 0.306, 2)]),
        ("average-over-gap.csv", False, [("A", 60, 1), ("B", 80, None)]),
        ("mean-and-std-rows.csv", False, [("B", 0.701, 1), ("A", 0.612, 2)]),
        ("attempts.csv", True, [("A", 2 / 3, 1), ("B", 1 / 3, 2)]),
        ("two-months.csv", True, [("B", 0.71, 1), ("A", 0.55, 2)]),
    ],
)
def test_a_case_gives_its_right_headline(tmp_path, case, asks, ranking):
    assert Read(tmp_path, case, asks=asks).ranking(headline=True) == ranking


@pytest.mark.parametrize(
    ("case", "unit", "costs"),
    [
        ("currency-column.csv", "cost units", {"A": None, "B": None}),
        ("other-dollar.csv", "AUD", {"A": 45, "B": 120}),
        ("cost-in-thousands.csv", "USD", {"A": 4500, "B": 1200}),
        ("unequal-trials.csv", "cost units", {"cheap": 0.145, "dear": 0.345}),
        ("Model,Judge cost,Cost ($),Score\nA,9,2,1\n", "USD", {"A": 2}),
        ("Model,Cost,Currency,Score\nA,150,JPY,1\n", "JPY", {"A": 150}),
    ],
)
def test_a_case_gives_its_right_costs(tmp_path, case, unit, costs):
    read = Read(tmp_path, case)
    assert {r["setting"]: r["mean_cost"] for r in read.tables["standings"]} == pytest.approx(costs)
    assert read.distinct("summaries", "unit") == {unit}


def test_a_score_in_brackets_is_refused_at_its_cell(tmp_path):
    said = cli("build", CASES / "brackets.csv", "--out", tmp_path / "site", code=1).output
    assert "brackets.csv:2, column Accuracy" in said


def test_equal_tokens_add_up_where_others_differ_and_are_asked_about_elsewhere(tmp_path):
    assert Read(tmp_path, "equal-tokens.csv").distinct("runs", "input_tokens") == {1000}
    (other := tmp_path / "other").mkdir()
    read = Read(other, "model,task,passed,input_tokens\nA,1,1,500\nA,2,0,500\n", asks=True)
    assert read.distinct("runs", "input_tokens") == {500}


def test_a_wide_table_shows_every_benchmark_and_crowns_nobody(tmp_path):
    cli("build", CASES / "wide.csv", "--out", tmp_path / "site")
    standings = rows(tmp_path / "site", "standings")
    assert {r["measure"]: (r["setting"], r["lower_is_better"]) for r in standings if r["rank"] == 1} == {
        "MMLU": ("Atlas Large", False),
        "GPQA": ("Dune R1", False),
        "HumanEval": ("Atlas Large", False),
        "GSM8K": ("Borealis Pro", False),
        "Latency (s)": ("Atlas Mini", True),
    }
    assert (len(standings), any(r["headline"] for r in standings)) == (23, False)
    facts = row(tmp_path / "site", "models", model="Dune R1")
    assert (facts["provider"], facts["open_weights"], str(facts["released"])) == ("Dune", True, "2026-09-20")
    cli("verify", tmp_path / "site", "--recompute")


RANKED = "Rank,Model,Quux,MMLU\n1,A,3.1,61\n2,B,4.5,70\n3,C,5.5,50\n4,D,6,55\n5,E,7,66\n"
WEIGHTED = "Model,Overall,Foo,Bar\n" + "".join(
    f"m{a},{0.75 * a + 0.25 * b},{a},{b}\n"
    for a, b in [(50, 20), (64, 30), (10, 90), (33, 41), (71, 5), (8, 12), (45, 77)]
)


@pytest.mark.parametrize(
    ("table", "options", "headline", "directions"),
    [
        (
            "Model,Foo,Bar,Avg,Secret\nA,10,20,15,77\nB,30,20,25,3\n",
            [],
            {"Avg"},
            {"Avg": False, "Foo": False, "Bar": False},
        ),
        (
            "Model,Mean,X WER,Y WER\nA,15,10,20\nB,25,30,20\n",
            [],
            {"Mean"},
            {"Mean": True, "X WER": True, "Y WER": True},
        ),
        (
            "Model,X score,Avg,Time (s)\nA,1,2,3\nB,2,3,4\n",
            [],
            {"Avg"},
            {"Avg": False, "X score": False, "Time (s)": True},
        ),
        (WEIGHTED, [], {"Overall"}, {"Overall": False, "Foo": False, "Bar": False}),
        (RANKED, [], {"Quux"}, {"Quux": True, "MMLU": False}),
        (
            "Model,Accuracy,Tokens/s,Memory (GB)\nA,50,9,3\n",
            [],
            {"Accuracy"},
            {"Accuracy": False, "Tokens/s": False, "Memory (GB)": True},
        ),
        (
            "Model,Public score,Private score\nA,1,2\n",
            ["--score", "Public score"],
            {"Public score"},
            {"Public score": False},
        ),
        ("Model,Score,Foo\nA,1,2\n", ["--measure", "F*"], {"Score"}, {"Score": False, "Foo": None}),
        ("Model,Score,Latency\nA,1,2\n", ["--withhold", "Latency"], {"Score"}, {"Score": False}),
        ("Model,WER\nA,1\n", ["--higher-is-better", "WER"], {"WER"}, {"WER": False}),
    ],
)
def test_results_get_their_headline_and_directions(tmp_path, table, options, headline, directions):
    read = Read(tmp_path, table, *options)
    assert (read.headline, read.directions) == (headline, directions)


def test_one_known_header_among_many_results_is_no_headline(tmp_path):
    read = Read(tmp_path, "Model,Accuracy,Foo,Bar\nA,50.1,61.2,70.3\nB,55.1,60.2,72.3\n", asks=True)
    assert (read.headline, set(read.directions)) == (set(), {"Accuracy", "Foo", "Bar"})


@pytest.mark.parametrize(
    "table", ["model,score\nq,1.1\nb,2.1\nz,3.1\nd,4\ne,5\n", "rank,model,score\n1,q,1.1\n2,b,2.1\n"]
)
def test_an_order_that_contradicts_the_assumed_direction_is_asked_about(tmp_path, table):
    assert Read(tmp_path, table, asks=True).ranking()[0] == ("q", 1.1, 1)


def test_each_experiment_follows_the_metric_that_its_rows_name(tmp_path):
    table = "model,competition,metric_name,raw_score\nA,x,auc,0.9\nB,x,auc,0.8\nA,y,rmse,3\nB,y,rmse,2\n"
    read = Read(tmp_path, table)
    assert read.ranking(rank=1, measure="raw_score") == [("A", 0.9, 1), ("B", 2, 1)]


@pytest.mark.parametrize(
    ("columns", "cells"),
    [
        ("score", "61.5 ± 1.5"),
        ("score,95% CI", "61.5,+1.5/-1.5"),
        ("score,score_low,score_high", "61.5,60,63"),
        ("latency,lower,upper", "61.5,60,63"),
    ],
)
def test_a_publishers_interval_is_kept(tmp_path, columns, cells):
    (standing,) = Read(tmp_path, f"model,{columns}\nA,{cells}\n").tables["standings"]
    assert (standing["low"], standing["high"], standing["interval"]) == (60, 63, "reported")


@pytest.mark.parametrize(
    ("header", "values", "asks", "settings"),
    [
        ("pretrained", ("x", "y"), False, {"A / x", "A / y"}),
        ("zork", ("x", "y"), True, {"A / x", "A / y"}),
        ("num_beams", (1, 4), True, {"A / 1", "A / 4"}),
        ("eta", (0.001, 0.01), True, {"A / 0.001", "A / 0.01"}),
        ("time_budget", (60, 600), False, {"A / 60", "A / 600"}),
        ("seed", (1, 2), False, {"A"}),
        ("job_id", ("j1", "j2"), False, {"A"}),
    ],
)
def test_rows_are_repetitions_only_when_nothing_says_otherwise(tmp_path, header, values, asks, settings):
    read = Read(tmp_path, f"model,{header},score\nA,{values[0]},70\nA,{values[1]},50\n", asks=asks)
    assert read.distinct("standings", "setting") == settings


def test_headings_in_a_csv_file_keep_benchmarks_apart(tmp_path):
    read = Read(tmp_path, "Model,Cost,Score\nSWE,,\nA,1,40\nGSM,,\nA,1,90\nC,2,95\n", asks=True)
    assert read.distinct("standings", "experiment") == {"SWE", "GSM"}


def test_a_table_with_a_column_for_each_model_is_offered_that_reading(tmp_path):
    read = Read(tmp_path, "Benchmark,One,Two\nMMLU,90,88\nGPQA,70,72\n", asks=True)
    assert read.ranking(rank=1) == [("One", 90, 1), ("Two", 72, 1)]


def test_a_private_term_in_a_measures_header_is_redacted(tmp_path):
    read = Read(tmp_path, "Model,Score,Quillfeather latency,Owner\nA,1,3 ± 1,Quillfeather\n")
    assert read.ranking(measure="[redacted] latency") == [("A", 3, 1)]
    assert not any("Quillfeather" in path.read_text(encoding="utf-8") for path in read.study.glob("data/*.*"))


def test_all_questions_come_at_once(tmp_path):
    table = "Who,Cost,Total cost,Language,Quux\nA,1,2,go,7.25\nA,1,2,c,8.15\n"
    read = Read(tmp_path, table, asks=True)
    assert read.said.count("Pass one of:") == 4
    assert read.ranking(measure="Quux", experiment="go") == [("A", 7.25, None)]


def test_a_terminal_is_asked_in_place_and_shown_the_command(tmp_path, monkeypatch):
    monkeypatch.setattr(questions, "is_terminal", lambda stream: True)
    call = ["import", "table", str(CASES / "attack-success.csv"), "--into", str(tmp_path)]
    result = CliRunner().invoke(main, call, input="2\n", catch_exceptions=False)
    assert result.exit_code == 0
    assert f"benchpub {shlex.join(call)} --higher-is-better 'Attack success rate'" in result.output
    assert load(tmp_path).tables["standings"]["setting"].to_pylist() == ["B", "A"]


def test_a_saved_mapping_publishes_no_further_column(tmp_path):
    (tmp_path / "study/data").mkdir(parents=True)
    saved = "mappings:\n  t: {columns: {model: Model}, scores: [Mark]}\n"
    (tmp_path / "study/data/study.yml").write_text(saved, encoding="utf-8")
    read = Read(tmp_path, "Model,Provider,Mark,MMLU,Latency\nA,Acme,1,2,3\n")
    assert (set(read.directions), read.distinct("models", "provider") - {None}) == ({"Mark"}, set())
