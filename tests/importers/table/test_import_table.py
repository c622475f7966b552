import csv
import json

import openpyxl
import pytest
import yaml

from support import cli


class Imported:
    def __init__(self, study, said):
        self.study, self.said = study, said

    def table(self, name, *columns):
        with (self.study / f"data/{name}.csv").open(encoding="utf-8") as file:
            return sorted(tuple(row.get(column, "") for column in columns) for row in csv.DictReader(file))

    @property
    def config(self):
        return yaml.safe_load((self.study / "data/study.yml").read_text(encoding="utf-8"))


@pytest.fixture
def bring(tmp_path):
    def bring(content, *options, name="t.csv", code=0):
        if content is not None:
            text = content if isinstance(content, str) else json.dumps(content)
            (tmp_path / name).write_text(text, encoding="utf-8")
        result = cli("import", "table", tmp_path / name, "--into", tmp_path / "study", *options, code=code)
        return Imported(tmp_path / "study", result.output)

    return bring


def test_usual_headers_are_recognised_and_the_rest_withheld(bring):
    done = bring("Results 2026\n\nModel;Cost (USD);pass rate;Notes\nA;1,50;85%;slow\nB;n/a;90,5%;\n")
    assert done.table("runs", "model", "cost", "note") == [("A", "1.5", ""), ("B", "", "")]
    assert done.table("scores", "points", "max_points") == [("85", "100"), ("90.5", "100")]
    assert done.config["unit"] == "USD"
    assert '"Cost (USD)" as cost; "pass rate" as the headline (higher is better).' in done.said
    assert 'Withheld "Notes"' in done.said


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ("Model,Cost,Total cost\nA,1,2", ["--column cost=Cost", "--column 'cost=Total cost'"]),
        ("Model name,Model ID,Cost\nA,a,2", ["--column 'model=Model name'", "--column 'model=Model ID'"]),
        ("Who,Cost\nA,1", ["--column model=Who"]),
        ("Model,Quux\nA,71", ["--score Quux"]),
        ("Model,Task,Result,Cost\nA,1,pass,3\nA,2,fail,3", ["--column run_cost=Cost", "--column cost=Cost"]),
    ],
)
def test_where_two_could_be_meant_it_asks_and_writes_nothing(bring, table, options):
    done = bring(table, code=2)
    assert all(option in done.said for option in options)
    assert not done.study.exists()


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--column", "cost=Cots"], "Did you mean Cost?"),
        (["--column", "costs=Cost"], "Did you mean cost?"),
        (["--column", "Cost"], "ROLE=HEADER"),
        (["--max-score", "many"], "--max-score: Expected a number"),
        (["--run", "one"], "the table holds 2"),
        (["--score", "Model"], "Model"),
    ],
)
def test_a_wrong_option_is_a_wrong_call(bring, options, said):
    assert said in bring("Model,Cost\nA,1\nB,2", *options, code=2).said


def test_the_mapping_is_kept_and_serves_the_next_file(bring):
    bring("Who,Bill,Mark\nA,1,7", "--column", "model=Who", "--column", "cost=Bill", "--score", "Mark")
    assert "--mapping" in bring("Who,Bill,Mark\nB,2,8", name="next.csv", code=2).said
    done = bring(None, "--mapping", "t", "--experiment", "t", name="next.csv")
    assert done.config["mappings"] == {"t": {"columns": {"model": "Who", "cost": "Bill"}, "scores": ["Mark"]}}
    assert done.table("runs", "experiment", "model", "cost") == [("t", "A", "1"), ("t", "B", "2")]


def test_importing_twice_changes_nothing(bring):
    study = bring("Model,Cost,Score\nA,1.50,7.0\nA,2,8").study
    before = {path: path.read_bytes() for path in study.rglob("*.*")}
    assert "2 runs already there" in bring(None).said
    assert {path: path.read_bytes() for path in study.rglob("*.*")} == before


VERDICTS = [
    ("t / A", "T1", "pass"),
    ("t / A", "T2", "fail"),
    ("t / B", "T1", "pass"),
    ("t / B", "T2", "untested"),
]
TASKS = {"A": {"T1": True, "T2": False}, "B": {"T1": True, "T2": None}}


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("t.csv", "model,task,passed\nA,T1,yes\nA,T2,no\nB,T1,yes\nB,T2,", []),
        ("t.csv", "model,task_id,score\nA,T1,1\nA,T2,0\nB,T1,1.0\nB,T2,", []),
        ("t.csv", "model,test,status\nA,T1,PASS\nA,T2,FAIL\nB,T1,PASS\nB,T2,skipped", []),
        ("t.csv", "model,T1,T2,Total\nA,1,0,1\nB,1,,1\nC,,,", ["--check-columns", "T*"]),
        ("t.csv", "task,A,B\nT1,pass,pass\nT2,fail,\nTotal,1,1", ["--model-columns", "*"]),
        ("t.json", [{"model": m, "results": r} for m, r in TASKS.items()], ["--check-columns", "results.*"]),
        (
            "t.json",
            {
                "runs": [
                    {"model": {"name": m}, "tasks": [{"id": t, "passed": v} for t, v in r.items()]}
                    for m, r in TASKS.items()
                ]
            },
            ["--records", "runs.tasks"],
        ),
        ("t.json", TASKS, ["--records", "*.*", "--column", "check=*.*", "--column", "verdict=value"]),
    ],
)
def test_wide_long_and_nested_tables_give_the_same_verdicts(bring, name, content, options):
    assert bring(content, *options, name=name).table("verdicts", "run", "check", "verdict") == VERDICTS


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("t.csv", "model,metric,value\nA,accuracy,0.8\nA,cost,$2\nB,accuracy,0.9\nB,cost,$3", []),
        ("t.csv", ",A,B\naccuracy,0.8,0.9\ncost,$2,$3", ["--model-columns", "A", "--model-columns", "B"]),
        ("t.json", {"A": {"accuracy": 0.8, "cost_usd": 2}, "B": {"accuracy": 0.9, "cost_usd": 3}}, []),
        (
            "t.yml",
            "rows:\n- {model: A, m: {accuracy: 0.8, usd: 2}}\n- {model: B, m: {accuracy: 0.9, usd: 3}}",
            [],
        ),
    ],
)
def test_measures_in_rows_or_keys_give_the_same_runs(bring, name, content, options):
    done = bring(content, *options, name=name)
    assert done.table("runs", "model", "cost") == [("A", "2"), ("B", "3")]
    assert done.table("scores", "points", "max_points") == [("0.8", "1"), ("0.9", "1")]
    assert done.config["unit"] == "USD"


def test_a_cost_belongs_to_the_check_or_the_run_and_is_never_multiplied(bring):
    done = bring("model,task,result,cost\nA,1,pass,3\nA,2,fail,4")
    assert (done.table("runs", "cost"), done.table("verdicts", "cost")) == ([("",)], [("3",), ("4",)])
    bring("model,task,result,cost\nB,1,pass,3\nB,2,fail,3", "--column", "run_cost=cost", name="u.csv")
    bring("model,cost,T1,T2\nC,5,pass,fail", "--check-columns", "T*", name="v.csv")
    assert done.table("runs", "model", "cost") == [("A", ""), ("B", "3"), ("C", "5")]
    assert [cost for (cost,) in done.table("verdicts", "cost") if cost] == ["3", "4"]


@pytest.mark.parametrize(
    ("columns", "cells", "total"),
    [
        ("passed,total", "198,225", ("", "", "198", "225")),
        ("solved", "198/225", ("", "", "198", "225")),
        ("pass rate,tasks", "86.7%,225", ("", "", "195", "225")),
        ("pass rate,tasks", "61.7,225", ("61.7", "100", "", "")),
        ("score", "17/20", ("17", "20", "", "")),
        ("Score (0-10)", "7", ("7", "10", "", "")),
        ("score", "0.85", ("0.85", "", "", "")),
        ("accuracy (%)", "0.85", ("0.85", "", "", "")),
        ("score,score_stderr", "84.10,0.3", ("84.10", "", "", "")),
    ],
)
def test_a_score_has_a_scale_or_tasks_only_where_the_table_shows_them(bring, columns, cells, total):
    done = bring(f"model,{columns}\nA,{cells}")
    assert done.table("scores", "points", "max_points", "passed", "tasks") == [total]


def test_the_first_score_is_the_main_one_and_an_error_rate_ranks_upwards(bring):
    done = bring("model,WER,Math\nA,3,70", "--score", "Math", "--score", "WER")
    assert done.config["experiments"][0]["rubrics"] == [
        {"id": "Math"},
        {"id": "WER", "lower_is_better": True},
    ]


def test_different_benchmarks_and_agents_are_kept_apart(bring):
    done = bring("Model,Agent,Task,Score,Cost per task ($)\nA,x,math,70,1\nA,y,math,60,2\nA,x,code,50,3")
    assert done.table("runs", "experiment", "agent") == [("code", "x"), ("math", "x"), ("math", "y")]
    assert done.config["setting"] == ["model", "effort", "agent"]
    assert done.config["unit"] == "USD per task"


def test_run_numbers_count_within_a_setting_but_ids_must_be_unique(bring):
    assert bring("run,model,cost\n1,A,1\n1,B,2").table("runs", "run") == [("t / A #1",), ("t / B #1",)]
    said = bring("run,model,cost\nr1,A,1\nr1,B,2", name="u.csv", code=1).said
    assert 'u.csv:3: The run "r1" is also at u.csv:2' in said


def test_a_repeated_check_is_refused_unless_a_seed_makes_it_a_trial(bring):
    assert "is also at t.csv:2" in bring("model,task,result\nA,1,pass\nA,1,fail", code=1).said
    table = "model,task,result,seed\nA,1,pass,1\nA,1,fail,2"
    assert bring(table).table("verdicts", "trial") == [("1",), ("2",)]


def test_a_withheld_identity_is_redacted_in_what_is_kept_and_in_messages(bring):
    assert "Quillfeather" not in bring("model,cost,owner\nA,ask Quillfeather,Quillfeather", code=1).said
    done = bring("model,cost,owner,notes\nA tune,1,Quillfeather,by Quillfeather", "--column", "note=notes")
    written = "".join(path.read_text(encoding="utf-8") for path in (done.study / "data").glob("*.*"))
    assert "tune" in written
    assert "quillfeather" not in written.lower()


def test_a_workbook_with_two_tables_is_asked_for_its_sheet(bring, tmp_path):
    book = openpyxl.Workbook()
    for sheet, model in ((book.active, "A"), (book.create_sheet("June"), "B")):
        sheet.append(["Model", "Cost"])
        sheet.append([model, 2.5])
    book.save(tmp_path / "t.xlsx")
    assert "--sheet June" in bring(None, name="t.xlsx", code=2).said
    assert "--sheet June" in bring(None, "--sheet", "July", name="t.xlsx", code=2).said
    assert bring(None, "--sheet", "June", name="t.xlsx").table("runs", "model", "cost") == [("B", "2.5")]


def test_rows_of_one_model_are_not_averaged_across_a_withheld_condition(bring):
    table = "model,language,score\nA,go,70\nA,rust,50\nB,go,60"
    assert "--column experiment=language" in bring(table, code=2).said
    assert "2 runs added" in bring("model,seed,score\nA,1,70\nA,2,50", name="u.csv").said
    assert "3 runs added" in bring(table, "--column", "trial=language").said


def test_an_id_for_each_row_is_not_taken_for_a_run_of_one_check(bring):
    table = "run_id,model,task,passed\nx1,A,1,true\nx2,A,2,true"
    assert "--column run=\n" in bring(table, code=2).said
    assert "1 run added" in bring(table, "--column", "run=").said


def test_another_experiments_checks_are_not_in_a_runs_denominator(bring):
    done = bring("benchmark,model,T1,T2,T3\nx,A,pass,,\ny,A,,pass,", "--check-columns", "T*")
    assert done.table("verdicts", "run", "check") == [
        ("x / A", "T1"),
        ("x / A", "T3"),
        ("y / A", "T2"),
        ("y / A", "T3"),
    ]


@pytest.mark.parametrize(
    ("header", "unit"),
    [
        ("Cost (k$)", "USD"),
        ("Cost ($/M tokens)", "USD per m tokens"),
        ("costPerPage", "cost units per page"),
    ],
)
def test_the_unit_says_what_the_header_says(bring, header, unit):
    assert bring(f"model,{header}\nA,1").config.get("unit") == unit


@pytest.mark.parametrize("header", ["Version", "Provider", "Model size"])
def test_versions_of_a_model_are_not_averaged_unasked(bring, header):
    table = f"Model,{header},Cost\nA,3.5,1\nA,4,2\nB,1,3"
    assert "--setting" in bring(table, code=2).said
    assert bring(table, "--setting", header).table("runs", "run")[:2] == [("t / A / 3.5",), ("t / A / 4",)]


@pytest.mark.parametrize("header", ["Tasks per $", "tokens_per_usd", "Cost savings", "Cost vs baseline"])
def test_a_figure_made_from_a_cost_is_no_cost(bring, header):
    assert bring(f"Model,{header},Score\nA,40,7").table("runs", "cost") == [("",)]


def test_a_leaderboards_margins_and_months_do_not_stop_it(bring):
    done = bring("Model,Date,Accuracy\nA,June 2026,85.2 ± 1.1%\nB,2026-05-04,60% +/- 2%\n")
    assert done.table("scores", "points", "max_points") == [("60", "100"), ("85.2", "100")]
    assert done.table("runs", "model", "date") == [("A", ""), ("B", "2026-05-04")]
    assert "warning: t.csv:2, column Date" in done.said


def test_verdicts_that_are_mostly_not_available_are_still_verdicts(bring):
    done = bring("model,task,result\nA,T1,pass\nA,T2,n/a\nA,T3,n/a")
    assert done.table("verdicts", "verdict") == [("pass",), ("untested",), ("untested",)]


def test_totals_are_no_models_wherever_they_stand(bring):
    done = bring("Rank,Model,Cost\n,Total (2),3\n1,A,1\n,A Total,1\n2,Total Recall,2\n,Total spend,3")
    assert done.table("runs", "model", "cost") == [("A", "1"), ("Total Recall", "2")]
    assert "could be a summary" in bring("Model,Cost\nA,1\nB,2\nOverall,7", name="u.csv", code=1).said


def test_a_workbook_is_read_as_it_is_shown(bring, tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Results")
    for cells in (["Model", "Cost", "Score"], ["Open models"], ["A", 1, 0.85], ["B", 2, 0.07], ["C", 3, 1]):
        sheet.append(cells)
    sheet.merge_cells("A2:C2")
    for cell, shown in {"C3": "0%", "C4": "0.0%", "C5": "0.00%", "B3": '0"%"'}.items():
        sheet[cell].number_format = shown
    book.save(tmp_path / "t.xlsx")
    done = bring(None, name="t.xlsx")
    assert done.table("runs", "model", "cost") == [("A", "1"), ("B", "2"), ("C", "3")]
    assert done.table("scores", "points", "max_points") == [("100", "100"), ("7", "100"), ("85", "100")]


def test_a_column_about_the_checks_is_no_condition_of_the_run(bring):
    table = "run,model,task,category,result\na,A,1,x,pass\na,A,2,y,fail\nb,A,2,y,pass\nb,A,1,x,pass"
    assert bring(table).table("runs", "run") == [("a",), ("b",)]


def test_with_a_column_for_each_model_the_experiment_does_not_name_the_checks(bring):
    table = "suite,task,A,B\ncode,T1,pass,fail\nmaths,T2,fail,pass"
    done = bring(table, "--model-columns", "*", "--column", "experiment=suite")
    assert done.table("verdicts", "run", "check", "verdict") == [
        ("code / A", "T1", "pass"),
        ("code / B", "T1", "fail"),
        ("maths / A", "T2", "fail"),
        ("maths / B", "T2", "pass"),
    ]


def test_with_a_column_for_each_model_the_only_label_cannot_be_the_experiment(bring):
    options = ["--model-columns", "*", "--column", "experiment=Benchmark"]
    said = bring("Benchmark,A,B\ncode,50,60\nmaths,70,80", *options, code=2).said
    assert 'Without --column experiment=, each value of "Benchmark" becomes one' in said
