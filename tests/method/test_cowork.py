"""The root study against the figures that Ryan Bowen published (cowork_published_figures.csv)."""

import csv
import shutil
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

import pytest

import benchpub
from support import ROOT, build, page_text, row, rows

PUBLISHED = list(csv.DictReader(Path(__file__).with_name("cowork_published_figures.csv").open()))
COUNTS = {
    "accepted": "accepted",
    "registered": "registered",
    "spend_only": "spend-only",
    "uncorrected": "uncorrected",
}
SCOPED = {
    "sum_credits": ("total_cost", {}),
    "mean_credits": ("mean_cost", {}),
    "min_credits": ("min_cost", {}),
    "max_credits": ("max_cost", {}),
    "range_credits": ("cost_range", {}),
    "later_guidance_credits": ("later_guidance", {}),
    "early_correction_credits": ("stage_cost", {"stage": "repairs before stage 2"}),
    "mean_prompts": ("mean_prompts", {}),
    "mean_corrections": ("mean_prompts", {"kind": "corrections"}),
    "min_points": ("points", {"statistic": "min"}),
    "max_points": ("points", {"statistic": "max"}),
    "sum_corrections": ("count_prompts", {"kind": "corrections"}),
    "sum_clarifications": ("count_prompts", {"kind": "clarifications"}),
} | {f"count_{name}": ("count_runs", {"kind": kind}) for name, kind in COUNTS.items()}
COMPARED = {"diff_credits": "difference", "pct_lower": "percent_less", "pct_higher": "percent_more"}
MATCHED_WITH = {
    ("test-01", "additional"): ("test-02", "additional"),
    ("test-02", "additional"): ("test-01", "additional"),
    ("test-03", "original"): ("test-03", "additional"),
}


def copy_of_root(folder):
    """Without the demonstration, whose screenshots take a while to read."""
    shutil.copytree(ROOT / "data", folder / "data", ignore=shutil.ignore_patterns("private"))
    shutil.copytree(ROOT / "site_src", folder / "site_src", ignore=shutil.ignore_patterns("limits.md"))
    config = folder / "data/study.yml"
    config.write_text(config.read_text().partition("  - id: demonstration")[0])
    return folder


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return build(copy_of_root(tmp_path_factory.mktemp("cowork")))


def recomputed(results, figure):
    kind = figure["kind"]
    tests, cohorts, settings = (
        figure[key].split(";") if figure[key] else None for key in ("test", "cohorts", "settings")
    )
    scope = {"experiment": tests, "cohort": cohorts}
    if kind in COMPARED or kind == "diff_prompts":
        sides = figure["settings"].split(" vs ")
        names = ("lower", "higher") if kind in COMPARED else ("fewer", "more")
        return results.figure(
            COMPARED.get(kind, "prompt_difference"), **scope, **dict(zip(names, sides, strict=True))
        )
    if kind == "matched_mean_credits" and len(cohorts) == 1:
        experiment, cohort = MATCHED_WITH[tests[0], cohorts[0]]
        found = results.figure("matched_mean", **scope, with_experiment=experiment, with_cohort=cohort)
        assert {run.setting for run in found.runs} == set(settings)
        return found
    call, arguments = SCOPED[kind.removeprefix("matched_")]
    return results.figure(call, **scope, setting=settings, **arguments)


def test_every_published_figure_follows_from_the_runs(tmp_path):
    config = copy_of_root(tmp_path) / "data/study.yml"
    # The source also gives each finished pair's costs and prompts, which a pool of the two cohorts reaches.
    pool = "    pools: [{id: pairs, cohorts: [original, matched-repeat], reason: Matched repeats}]\n"
    config.write_text(config.read_text() + pool)
    results = benchpub.load(tmp_path)
    found = {}
    for figure in PUBLISHED:
        value = recomputed(results, figure).value
        found[figure["name"]] = (Decimal(value.numerator) / value.denominator).quantize(
            Decimal("0.1"), ROUND_HALF_UP
        )
    assert len(found) == 117
    assert found == {figure["name"]: Decimal(figure["value"]) for figure in PUBLISHED}


def test_summaries_give_the_cohort_means(site):
    means = {(r["experiment"], r["cohort"]): r["mean_cost"] for r in rows(site, "summaries", setting=None)}
    assert [means[f"test-0{n}", "original"] for n in (1, 2, 3, 5)] == [643.8, 458, 1998, 2423.2]
    assert [means[f"test-0{n}", "additional"] for n in (1, 2, 3)] == [382.5, 722.4, 5567 / 3]


def test_acceptance_is_derived_and_spend_is_in_no_mean(site):
    assert "accepted" not in (ROOT / "data/runs.csv").read_text().splitlines()[0]
    assert (len(rows(site, "runs")), len(rows(site, "runs", accepted=True))) == (59, 49)
    follow_up = row(site, "summaries", experiment="test-04", cohort="follow-up", setting=None)
    assert (follow_up["n"], follow_up["n_spend_only"], follow_up["mean_cost"]) == (1, 3, 2938)


def test_three_of_five_repeats_are_no_headline(site):
    assert "2,423.2" in page_text(site / "index.html")
    for page in ("index.html", "experiments/test-05/index.html"):
        assert "4,642" not in page_text(site / page)


def test_every_page_credits_the_source(site):
    pages = list(site.rglob("*.html"))
    assert len(pages) > 59
    assert [
        page for page in pages if "published measurements, republished independently" not in page.read_text()
    ] == []


def test_prose_moves_with_a_cost(site, tmp_path):
    for table in ("runs", "readings"):
        path = (copy_of_root(tmp_path) if table == "runs" else tmp_path) / f"data/{table}.csv"
        lines = path.read_text().splitlines(keepends=True)
        path.write_text("".join(x.replace(",221,", ",241,") if "same-tenant-pair" in x else x for x in lines))
    assert "a mean of 251 credits and a range of 60" in page_text(site / "findings.html")
    assert "a mean of 261 credits and a range of 40" in page_text(build(tmp_path) / "findings.html")


def test_no_measured_figure_is_typed(tmp_path):
    study = copy_of_root(tmp_path)
    shutil.copy(ROOT / "site_src/limits.md", study / "site_src")
    assert benchpub.load(study).problems == []


def test_kumiko_publishes_only_what_its_account_states(tmp_path):
    site = build(shutil.copytree(ROOT / "docs/examples/kumiko", tmp_path / "kumiko"))
    assert sorted(r["cost"] for r in rows(site, "runs") if r["cost"] is not None) == [0.322, 0.454, 1.16]
    assert {r["points"] for r in rows(site, "scores", source="derived")} == {None}
    text = page_text(site / "experiments/maintenance-app/index.html")
    assert "$0.454 (1 of 4)" in text
    assert "harness" in text
