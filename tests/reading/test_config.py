import json
from decimal import Decimal

import pytest

from benchpub.reading.config import read_config
from benchpub.reading.tables import find_table
from benchpub.study.problems import Problems


@pytest.fixture
def config(tmp_path):
    def config(text):
        (tmp_path / "data").mkdir(exist_ok=True)
        (tmp_path / "data/study.yml").write_text(text, encoding="utf-8")
        problems = Problems()
        return read_config(tmp_path, problems) or [str(problem) for problem in problems]

    return config


def test_ids_stay_text_and_numbers_stay_exact(config):
    checks = "[{id: 007, points: 0.10}, {id: 1e5, critical: yes}, {id: no}, {id: 5.10}, {id: 1:30}]"
    (experiment,) = config(
        f"experiments: [{{id: 2026-09-24, rubrics: [{{id: r, checks: {checks}}}]}}]"
    ).experiments
    found = experiment.rubrics[0].checks
    assert experiment.id == "2026-09-24"
    assert [check.id for check in found] == ["007", "1e5", "no", "5.10", "1:30"]
    assert (found[0].points, found[1].critical) == (Decimal("0.10"), True)


def test_json_from_a_script_is_read_with_its_escapes(config):
    assert config(json.dumps({"format": 1, "title": "Costs 🚀"})).title == "Costs 🚀"


def test_an_empty_file_or_section_has_its_defaults(config):
    assert config("# nothing yet\n").experiments == ()
    assert config("experiments:\n  # - id: app\nprivacy:\n").experiments == ()


def test_all_problems_come_at_once_with_line_key_and_fix(config):
    text = """\
titel: Costs
experiments:
  - id: app
    rubrics:
      - id: core
        gates: {min_points: 85}
        checks:
          - {id: C1, points: -1}
          - {id: C2, points: .nan}
          - {label: No id}
columns: {runs: {agent: txt}}
"""
    checks = "experiments[0].rubrics[0].checks"
    assert sorted(error.removeprefix("error: data/study.yml:") for error in config(text)) == [
        "1, titel: This key is unknown. Did you mean title?",
        f"10, {checks}[2].id: This is required, but missing.",
        "11, columns.runs.agent: Expected text, number, integer, boolean, date or datetime, "
        'but found "txt". Did you mean text?',
        "6, experiments[0].rubrics[0].gates: This key is unknown. Did you mean gate?",
        f'8, {checks}[0].points: Expected a number that is not negative, but found "-1".',
        f'9, {checks}[1].points: Expected a number, but found ".nan".',
    ]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("title: A\nformat: 2\nfuture: x", ':2, format: This benchpub reads format 1, but found "2"'),
        ("title: A\nunit: x\ntitle: B", ':3: The key "title" stands twice: here and in line 1'),
        ('{"title": "A", "title": "B"}', 'The key "title" stands twice'),
        ("title: A\n---\ntitle: B", ":3: A second YAML document"),
        ("title: Costs: a study", "quote a value that holds a colon"),
        ("privacy:\n\tpublic: []", "not tabs"),
        ("title: !!python/name:os.getcwd", "tags are not read"),
        ("title: &a [*a]", "no anchor"),
        ("- title", "Expected keys with values"),
        ("setting: model", "Expected a list"),
        ("title:", "Expected text, but found nothing"),
        ("title: \x07", "control character"),
    ],
)
def test_a_broken_config_is_refused_with_one_cause(config, text, said):
    (error,) = config(text)
    assert said in error


def test_a_syntax_error_shows_no_part_of_its_line(config):
    (error,) = config("title: jane.doe@example.com: x")
    assert "jane" not in error


def test_one_table_has_one_file_except_in_a_download(tmp_path):
    (tmp_path / "data").mkdir()
    for name in ("runs.csv", "runs.parquet", "runs.csv.bak"):
        (tmp_path / "data" / name).touch()
    problems = Problems()
    assert find_table(tmp_path, "runs", problems, exported=True).name == "runs.parquet"
    assert not problems.has_errors
    find_table(tmp_path, "runs", problems)
    assert [problem.message for problem in problems] == [
        "The runs table is in several files: runs.csv, runs.parquet."
    ]


@pytest.mark.parametrize("linked", [["data"], ["data/runs.csv", "data/study.yml"]])
def test_links_out_of_the_study_are_refused(tmp_path, linked):
    (tmp_path / "other/data").mkdir(parents=True)
    for name in ("runs.csv", "study.yml"):
        (tmp_path / "other/data" / name).touch()
    for name in linked:
        (tmp_path / "study" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "study" / name).symlink_to(tmp_path / "other" / name)
    problems = Problems()
    assert read_config(tmp_path / "study", problems) is None
    assert find_table(tmp_path / "study", "runs", problems) is None
    assert [problem.kind for problem in problems] == ["link", "link"]


def test_a_date_is_spelled_as_in_a_table_and_never_guessed(config):
    assert {str(config(f"date: {text}").date) for text in ("24 Sep 2026", "9/24/2026", "20260924")} == {
        "2026-09-24"
    }
    assert "Expected a date" in config("date: 01/02/2026")[0]
