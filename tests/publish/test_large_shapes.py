"""What keeps a site small where a table is wide, or where runs share no tasks."""

import csv
import io
import json
import re

import jsonschema
import pytest
import referencing

from benchpub.export import json_data
from support import build, cli, page_text, rows, run, write_study


def disjoint_site(root, count, **columns):
    verdicts = [
        {"run": f"r{n}", "check": f"task-{n}-{verdict}", "verdict": verdict, **columns}
        for n in range(count)
        for verdict in ("pass", "fail")
    ]
    verdicts.append({**verdicts[0], "check": "task-1-pass", "verdict": "untested", "note": "No time"})
    return build(write_study(root, runs=[run(f"r{n}") for n in range(count)], verdicts=verdicts))


@pytest.mark.parametrize("columns", [{}, {"cost": 2}])
def test_a_run_lists_its_own_tasks_and_counts_the_many_others(tmp_path, columns):
    runs = disjoint_site(tmp_path, 40, **columns) / "experiments/app/runs"
    text = page_text(runs / "r7.html")
    assert re.findall(r"(task-\S+) (\w+)", text) == [("task-7-fail", "fail"), ("task-7-pass", "pass")]
    assert "78 untested checks are not listed." in text
    assert "1 of 80" in text
    noted = page_text(runs / "r0.html")
    assert "77 untested checks are not listed." in noted
    assert re.search(r"task-1-pass untested[^-]*No time", noted)


def test_a_few_untested_checks_keep_their_rows(tmp_path):
    text = page_text(disjoint_site(tmp_path, 10) / "experiments/app/runs/r7.html")
    assert len(re.findall(r"task-\S+ untested", text)) == 18
    assert "not listed" not in text


def wide_site(root, models):
    lines = [
        "Model,Code accuracy,Maths accuracy",
        *(f"m{n},{10 + n / 4},{90 - n / 4}" for n in range(models)),
    ]
    (root / "results.csv").write_text("\n".join(lines))
    cli("build", root / "results.csv", "--out", root / "site")
    return root / "site"


def test_a_long_standing_shows_its_first_rows_and_counts_them_all(tmp_path):
    site = wide_site(tmp_path, 210)
    text = page_text(site / "experiments/results/index.html")
    assert text.count("The first 12 are shown. See all 210 rows Standings on") == 2
    assert "See all 210 rows Every measure" in text
    assert "m209 1 62.25%" in text
    assert len(rows(site, "standings")) == 420
    assert not rows(site, "means")


def test_data_json_leaves_a_very_long_table_to_its_own_files(tmp_path, monkeypatch):
    monkeypatch.setattr(json_data, "MOST_ROWS", 30)
    site = wide_site(tmp_path, 20)
    document = json.loads((site / "data.json").read_bytes())
    assert len(document["runs"]) == 20
    assert not document.keys() & {"scores", "standings"}
    assert len(rows(site, "standings")) == 40
    assert "(without scores and standings)" in page_text(site / "downloads.html")
    schemas = {path.name: json.loads(path.read_bytes()) for path in (site / "data/schemas").iterdir()}
    registry = referencing.Registry().with_contents(schemas.items())
    jsonschema.Draft202012Validator(schemas["data.schema.json"], registry=registry).validate(document)
    cli("verify", site, "--recompute")


def many_tasks_site(root, config=None):
    kinds = ("pass", "fail", "pass", "blocked")
    verdicts = [{"run": "r", "check": f"t{n}<b>", "verdict": kinds[n % 4]} for n in range(1200)]
    return build(write_study(root, config, runs=[run("r")], verdicts=verdicts)) / "experiments/app/runs"


def test_a_run_with_thousands_of_bare_tasks_lists_each_under_its_verdict(tmp_path):
    runs = many_tasks_site(tmp_path)
    found = {}
    for verdict, ids in re.findall(r"(pass|fail|blocked) ((?:t\d+<b>(?:, )?)+)", page_text(runs / "r.html")):
        found.setdefault(verdict, set()).update(int(n) for n in re.findall(r"\d+", ids))
    assert list(found) == ["fail", "blocked", "pass"]
    assert found == {
        "fail": {*range(1, 1200, 4)},
        "blocked": {*range(3, 1200, 4)},
        "pass": {*range(0, 1200, 2)},
    }
    assert [page.name for page in runs.iterdir()] == ["r.html"]


def test_thousands_of_tasks_keep_their_rows_if_one_has_a_label(tmp_path):
    checks = [{"id": f"t{n}<b>", **({"label": "Saves"} if n == 1 else {})} for n in range(1200)]
    runs = many_tasks_site(
        tmp_path, {"experiments": [{"id": "app", "rubrics": [{"id": "main", "checks": checks}]}]}
    )
    assert "t1<b> Saves fail" in page_text(runs / "r.html")


def test_a_run_leaves_many_bare_scores_to_its_models_page_only_if_that_shows_no_other_run(tmp_path):
    runs = [run("alone", "A"), run("one", "B"), run("other", "B")]
    scores = [
        {"run": each["run"], "rubric": f"b{n:02}", "points": 10 * at + n + 0.5, "max_points": 100}
        for at, each in enumerate(runs)
        for n in range(14)
    ]
    site = build(write_study(tmp_path, runs=runs, scores=scores))
    alone, one = (page_text(site / f"experiments/app/runs/{name}.html") for name in ("alone", "one"))
    assert re.findall(r"[\d.]+%", alone) == ["0.5%", "1.5%", "2.5%", "3.5%", "4.5%"]
    assert "See 9 more reported scores, with ranks" in alone
    model = page_text(next(site.glob("by-model/a-*.html")))
    assert all(f"b{n:02} {n + 0.5}%" in model for n in range(1, 14))
    assert re.findall(r"[\d.]+%", one) == [f"{n + 10.5}%" for n in range(14)]


@pytest.mark.parametrize("note", ["a, b", 'say "hi"', "a;b", "#1", "=1+1", "two\nlines"])
def test_a_csv_file_quotes_its_text_only_where_some_of_it_needs_that(tmp_path, note):
    plain, special = (
        (build(write_study(tmp_path / name, runs=[run("r", note=text)])) / "data/runs.csv").read_text()
        for name, text in (("plain", "All well"), ("special", note))
    )
    assert '"' not in plain
    assert '"r","app"' in special
    assert next(csv.DictReader(io.StringIO(special)))["note"].lstrip("'") == note
