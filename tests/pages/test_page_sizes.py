"""However large a study, no page passes 300 KB, nothing is dropped, and every page is reached by links."""

import gzip
import random
import re

from report_studies import verdicts
from support import build, run, write_study

LIMIT = 300_000


def reached(site):
    """The HTML of each page that links lead to from the overview."""
    pages, waiting = {}, [site / "index.html"]
    while waiting:
        if (path := waiting.pop().resolve()) not in pages:
            pages[path] = path.read_text(encoding="utf-8")
            waiting += {path.parent / link for link in re.findall(r'href="([^"#:]+\.html)', pages[path])}
    assert set(pages) >= {path.resolve() for path in site.glob("experiments/**/*.html")}
    assert max(len(html.encode()) for html in pages.values()) <= LIMIT
    return {path.name: html for path, html in pages.items()}


def test_thousands_of_checks_are_split_and_each_is_on_one_page(tmp_path):
    checks, chance = [f"task-{n:04}" for n in range(5000)], random.Random(1)
    study = write_study(
        tmp_path,
        runs=[run(f"r{n}", f"M{n}", n + 1) for n in range(4)],
        verdicts=[row for n in range(4) for row in verdicts(f"r{n}", chance.choices("pf", k=5000), checks)],
    )
    pages = reached(build(study))
    matrix = [html for name, html in pages.items() if name.startswith("index~checks")]
    assert len(matrix) > 1
    assert sorted(re.findall(r'<th scope="row">(task-\d+)', "".join(matrix))) == checks
    assert sorted(re.findall(r"task-\d+", pages["r0.html"])) == checks


def test_hundreds_of_settings_with_long_names_in_several_cohorts(tmp_path):
    runs = [run(f"r{n}", f"{'模型' * 60} {n}", n + 1, cohort=f"c{n % 2}") for n in range(240)]
    rows = [row for n in range(240) for row in verdicts(f"r{n}", f"p{'pf'[n % 3 % 2]}", "XY")]
    pages = reached(build(write_study(tmp_path, runs=runs, verdicts=rows)))
    assert "Every verdict is on its run’s page" in pages["cohort-c1.html"]


def test_many_runs_are_counted_by_setting(tmp_path, shown):
    runs = [run(f"r{n}", f"M{n % 2}", n + 1) for n in range(100)]
    rows = [row for n in range(100) for row in verdicts(f"r{n}", "pp" if n < 15 else "pf", "XY")]
    site = build(write_study(tmp_path, runs=runs, verdicts=rows))
    matrix = shown(site / "experiments/app/index.html").table("Checks in app")
    assert matrix["Y"] == {
        "Check": "Y",
        "Pass runs": "15",
        "Fail runs": "85",
        "M0 50 runs": "8",
        "M1 50 runs": "7",
    }


def test_the_overview_of_500_experiments_stays_light(tmp_path):
    experiments = [{"id": f"e{n}", "summary": f"Task {n}. " + "Long words. " * 60} for n in range(500)]
    runs = [run(f"r{n}", cost=n + 1, experiment=f"e{n}") for n in range(500)]
    site = build(write_study(tmp_path, {"experiments": experiments}, runs=runs))
    reached(site)
    loaded = [site / "index.html", *(site / "assets" / name for name in ("site.css", "site.js", "tables.js"))]
    assert sum(len(gzip.compress(path.read_bytes())) for path in loaded) <= 150_000


def test_a_note_as_long_as_a_log_does_not_swell_its_page(tmp_path):
    log = "line of output " * 8000
    rows = verdicts("a", "fff", "XYZ", note=log)
    pages = reached(
        build(write_study(tmp_path, runs=[run("a", note=log, missing_reason=log)], verdicts=rows))
    )
    assert "line of output" in pages["a.html"]


def test_each_of_many_rubrics_gets_a_page(tmp_path, shown):
    rubrics = [{"id": f"subject-{n}"} for n in range(9)]
    rows = [
        row
        for n in range(2)
        for r in rubrics
        for row in verdicts(f"r{n}", "pf"[n] + "f", "XY", rubric=r["id"])
    ]
    config = {"experiments": [{"id": "app", "rubrics": rubrics}]}
    site = build(write_study(tmp_path, config, runs=[run("r0", "A", 1), run("r1", "B", 2)], verdicts=rows))
    reached(site)
    assert (
        shown(site / "experiments/app/index.html").table("Rubrics of app")["subject-8 higher is better"][
            "First place"
        ]
        == "50.0% A"
    )
    (page,) = site.glob("experiments/app/*subject-8.html")
    assert shown(page).table("Checks of subject-8 in app")["X"]["B 2 credits"] == "fail"
