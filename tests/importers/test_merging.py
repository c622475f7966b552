import itertools
import uuid

import pytest

from importers.logs import column, config, inspect_log, junit, load, sample, snapshot, table, write
from support import build, cli, row, rows, run, write_study


@pytest.fixture
def log(tmp_path):
    return write(tmp_path / "log.json", inspect_log())


@pytest.fixture
def study(tmp_path):
    return tmp_path / "study"


def test_neither_order_nor_repetition_changes_the_study(tmp_path):
    logs = [
        inspect_log("CI"),
        inspect_log("CCI", "acme/two"),
        inspect_log("IC", "acme/three", status="error"),
    ]
    paths = [write(tmp_path / f"{number}.json", log) for number, log in enumerate(logs)]
    load("inspect", *paths, into=tmp_path / "together")
    for number, order in enumerate(itertools.permutations(paths)):
        for path in (*order, order[0]):
            load("inspect", path, into=tmp_path / str(number))
        assert snapshot(tmp_path / str(number)) == snapshot(tmp_path / "together")


def test_a_conflict_names_its_place_and_nothing_is_written(tmp_path, log, study):
    load("inspect", log, into=study)
    before = snapshot(study)
    new = write(tmp_path / "new.json", inspect_log(model="acme/two"))
    refusal = load("inspect", write(log, inspect_log("CC")), new, into=study, code=1)
    assert "data/verdicts.csv:3, column verdict" in refusal.output
    assert snapshot(study) == before


def test_two_files_that_disagree_on_a_run_are_both_named(tmp_path, log, study):
    other = write(tmp_path / "other.json", inspect_log("CC"))
    refusal = load("inspect", log, other, into=study, code=1)
    assert "log.json" in refusal.output
    assert "other.json" in refusal.output


def test_the_authors_cells_are_no_conflict_and_outlive_a_replacement(log, study):
    load("inspect", log, into=study)
    header, line = (study / "data/runs.csv").read_text().splitlines()
    write(study / "data/runs.csv", f"{header},note,ticket\n{line},Mine,T-1\n")
    assert "1 run already there" in load("inspect", log, into=study).output
    load("inspect", write(log, inspect_log("CC")), "--replace", into=study)
    assert column(study, "verdicts", "verdict") == ["pass", "pass"]
    assert [(each["note"], each["ticket"]) for each in table(study, "runs")] == [("Mine", "T-1")]


def test_comments_rows_and_columns_survive(log, study):
    text = "# Top\ntitle: Mine  # Beside\nunit: credits\nexperiments:\n  # Within\n  - id: app\n# Last\n"
    write(study / "data/study.yml", text)
    write(study / "data/runs.csv", "model,run,experiment,cost,ticket\nB,z,app,8.50,007\nA,y,app,,\n")
    load("inspect", log, into=study)
    assert set(text.splitlines()) <= set((study / "data/study.yml").read_text().splitlines())
    header, first, second, _ = (study / "data/runs.csv").read_text().splitlines()
    assert header.startswith("model,run,experiment,cost,ticket,")
    assert (first.rstrip(","), second.rstrip(",")) == ("B,z,app,8.50,007", "A,y,app")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("runs.json", '[{"run": "a", "experiment": "app", "model": "A", "cost": 1.5, "ticket": "T-1"}]'),
        ("runs.csv", "My runs\nRun;Experiment;Model;Cost;ticket\na;app;A;1,5;T-1\n"),
    ],
)
def test_a_table_in_another_form_keeps_its_values_and_its_original(log, study, name, text):
    write(write_study(study) / "data" / name, text)
    load("inspect", log, into=study)
    assert [(each["cost"], each["ticket"]) for each in table(study, "runs", run="a")] == [("1.5", "T-1")]
    assert [path.read_text() for path in (study / "data/private/before-import").iterdir()] == [text]
    assert len(rows(build(study), "runs")) == 2


def test_the_authors_runs_keep_their_scores_beside_imported_ones(log, study):
    write_study(
        study, runs=[run("a", experiment="quiz")], scores=[{"run": "a", "points": 3, "max_points": 4}]
    )
    load("inspect", log, into=study)
    assert sorted((s["points"], s["max_points"]) for s in rows(build(study), "scores")) == [(1, 2), (3, 4)]


def test_verdicts_go_to_the_authors_rubric_and_meet_its_gate(tmp_path, study):
    checks = [{"id": "suite.a", "points": 9}, {"id": "suite.b"}]
    rubric = {"id": "core", "gate": {"min_points": 9}, "checks": checks}
    write_study(study, {"experiments": [{"id": "app", "rubrics": [rubric]}]})
    report = write(tmp_path / "r.xml", junit("a"))
    load("junit", report, "--model", "M", "--experiment", "app", "--cost", "4", into=study)
    site = build(study)
    assert (row(site, "scores")["max_points"], row(site, "runs")["accepted"]) == (10, True)
    assert row(site, "summaries", setting=None)["unit"] == "credits"


def test_a_named_cohort_holds_one_task_set(tmp_path, study):
    for model, values in {"a": "CI", "b": "CCI", "c": "II"}.items():
        load("inspect", write(tmp_path / "l.json", inspect_log(values, model)), "--cohort", "may", into=study)
    a, b, c = column(study, "runs", "cohort")
    assert a == c == "may" != b


def test_dollars_never_join_other_units(tmp_path, study):
    write_study(study, runs=[run("a", cost=5)])
    log = write(tmp_path / "l.json", inspect_log(stats={"model_usage": {"acme/one": {"total_cost": 2}}}))
    assert "counts in credits" in load("inspect", log, "--experiment", "app", into=study, code=1).output
    load("inspect", log, into=study)
    assert {s["experiment"]: s["unit"] for s in rows(build(study), "summaries")} == {
        "app": "credits",
        "quiz": "USD",
    }


@pytest.mark.parametrize("name", ["no", "007", "1e5", "null", "12:30", "a: b # c"])
def test_an_id_stays_text(log, study, name):
    load("inspect", log, "--experiment", name, "--cohort", name, into=study)
    assert config(study)["experiments"][0]["id"] == name
    cli("check", study)


def test_options_that_do_not_fit_are_a_wrong_call(tmp_path, log, study):
    other = write(tmp_path / "other.json", inspect_log(model="acme/two"))
    assert "--model" in load("junit", write(tmp_path / "r.xml", junit("a")), into=study, code=2).output
    for option in (["--cost", "1"], ["--run", "x"], ["--cost", "nan"]):
        assert option[0] in load("inspect", log, other, *option, into=study, code=2).output
    assert not study.exists()


def test_private_values_reach_only_the_ignored_terms_file(tmp_path, study):
    guids = [str(uuid.UUID(int=number * 0x1234567 << 70 | 0xABCDEF123, version=4)) for number in (1, 2)]
    samples = [sample(name, "C") for name in (*guids, "ask jdoe77", "mail " + "@".join(["kim", "corp.io"]))]
    spec = {"metadata": {"user": "jdoe77"}, "task": "jdoe77/quiz"}
    for number, guid in enumerate(guids):
        log = inspect_log(model=f"ft:{guid}", spec=spec, samples=samples)
        load("inspect", write(tmp_path / f"{number}.json", log), into=study)
    public = "".join(path.read_text() for path in (study / "data").glob("*.*"))
    assert not any(value in public for value in (*guids, "jdoe77", "corp"))
    assert "jdoe77" in (study / "data/private/terms.txt").read_text()
    assert list(study.rglob(".gitignore"))
    standings = rows(build(study), "standings")
    assert len({each["setting"] for each in standings}) == 2
    assert len({each["cohort"] for each in standings}) == 1
    assert len(set(column(study, "verdicts", "check"))) == 4


def test_an_account_named_after_the_model_does_not_hide_it(tmp_path, study):
    log = inspect_log(model="acme/orion-2", spec={"metadata": {"user": "orion"}})
    load("inspect", write(tmp_path / "l.json", log), into=study)
    assert row(build(study), "runs")["model"] == "acme/orion-2"


def test_a_new_study_takes_an_import_with_its_lines_intact(log, study):
    cli("init", study)
    _, *before = (study / "data/runs.csv").read_text().splitlines()
    load("inspect", log, into=study)
    assert {line.rstrip(",") for line in before} <= {
        line.rstrip(",") for line in (study / "data/runs.csv").read_text().splitlines()
    }
    assert not (study / "data/private/before-import").exists()
    assert len(rows(build(study), "runs")) == len(before) + 1


def test_tokens_become_a_cost_only_through_declared_prices(tmp_path, study):
    usage = {"acme/one": {"input_tokens": 2_000_000, "output_tokens": 1_000_000}}
    load("inspect", write(tmp_path / "l.json", inspect_log(stats={"model_usage": usage})), into=study)
    assert row(build(study), "runs")["cost"] is None
    text = (study / "data/study.yml").read_text()
    write(study / "data/study.yml", text + "unit: USD\nprices: {acme/one: {input: 3, output: 15}}\n")
    assert row(build(study), "runs")["cost"] == 21


def test_a_clone_needs_learnt_terms_only_once_a_build_has(tmp_path):
    marker = tmp_path / "data/needs-private-terms.txt"
    load("junit", write(tmp_path / "r.xml", junit("a", hostname="quillbox")), "--model", "M", into=tmp_path)
    build(tmp_path)
    assert not marker.exists()
    write(tmp_path / "site_src/how.md", "# How\n\nIt ran on quillbox.")
    assert "quillbox" not in (build(tmp_path) / "how.html").read_text(encoding="utf-8")
    assert marker.exists()
    build(tmp_path)


def test_a_clone_without_the_authors_terms_refuses_to_import(tmp_path):
    write(tmp_path / "data/needs-private-terms.txt", "Yes")
    report = write(tmp_path / "r.xml", junit("a", hostname="quillbox"))
    assert "none is set here" in load("junit", report, "--model", "M", into=tmp_path, code=1).output
    assert not table(tmp_path, "runs")


def test_a_study_saved_as_utf_16_can_be_imported_into(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/study.yml").write_bytes("title: Café  # mine\r\n".encode("utf-16"))
    load("junit", write(tmp_path / "r.xml", junit("a")), "--model", "M", into=tmp_path)
    assert config(tmp_path)["title"] == "Café"


def test_models_that_redact_alike_stay_two_settings(tmp_path):
    (tmp_path / "results.csv").write_text("Model,Cost\n/home/tb/a/final,1\n/home/tb/b/final,3\n")
    cli("build", tmp_path / "results.csv", "--out", tmp_path / "site")
    settings = [found for found in rows(tmp_path / "site", "summaries") if found["setting"]]
    assert [(found["mean_cost"], "/tb/" in found["setting"]) for found in settings] == [
        (1, False),
        (3, False),
    ]


def test_runs_stay_in_their_only_declared_cohort_when_an_import_names_one(log, study):
    experiment = {"id": "app", "unit": "USD", "cohorts": [{"id": "original"}]}
    write_study(study, {"experiments": [experiment]}, runs=[run("mine", cost=5)])
    load("inspect", log, "--experiment", "app", into=study)
    assert row(build(study), "runs", run="mine")["cohort"] == "original"
