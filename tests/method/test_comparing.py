"""R7-R10: what may be averaged and compared."""

import pytest

import benchpub
from benchpub import StudyError
from method.studies import Derived, experiment, refusal, rubric, verdicts
from support import build, page_text, row, rows, run, write_study

TWO_COHORTS = [
    run("a", "A", 10, cohort="one"),
    run("b", "A", 30, cohort="two"),
    run("c", "C", 80, cohort="two"),
]
POOL = {"id": "both", "cohorts": ["one", "two"], "reason": "Same prompts"}
ORIGINALS = [run("a", "A", 10, cohort="original"), run("b", "B", 30, cohort="original")]


def repeat(original, cost, **columns):
    return run(f"{original}2", original.upper(), cost, cohort="again", repeats=original) | columns


def test_r7_no_mean_crosses_cohorts_or_experiments(tmp_path):
    found = Derived(tmp_path, runs=[*TWO_COHORTS, run("x", cost=1, experiment="other")])
    assert [r["mean_cost"] for r in found.rows("summaries", setting=None, experiment="app")] == [10, 55]
    for scope in (
        {"experiment": "app", "cohort": ["one", "two"]},
        {"experiment": "app"},
        {"experiment": ["app", "other"]},
    ):
        with pytest.raises(StudyError, match="rule R7"):
            found.text("mean_cost", **scope)
    assert found.text("count_runs", kind="registered") == "4"


def test_r7_a_declared_pool_may_and_is_labelled(tmp_path):
    found = Derived(
        tmp_path, experiment(pools=[POOL, POOL | {"id": "only-a", "settings": ["A"]}]), runs=TWO_COHORTS
    )
    assert found.text("mean_cost", experiment="app", cohort=["two", "one"]) == "40 credits (pooled)"
    assert found.row("summaries", pool="only-a", setting=None)["mean_cost"] == 20


@pytest.mark.parametrize("column", ["prompt_version", "harness_version", "prompt_sha256"])
def test_r7_one_setting_on_two_versions_is_averaged_only_in_a_pool(tmp_path, column):
    runs = [run("a", "A", 10, **{column: "a" * 64}), run("b", "A", 30, **{column: "b" * 64})]
    found = Derived(tmp_path, experiment(pools=[POOL | {"cohorts": ["main"]}]), runs=runs)
    assert [r["mean_cost"] for r in found.rows("summaries", cohort="main")] == [None, 10, 30]
    assert found.row("summaries", pool="both", setting="A")["mean_cost"] == 20


def test_r7_models_cannot_be_merged_by_the_choice_of_setting(tmp_path):
    assert "Different models would be averaged" in refusal(
        tmp_path, {"setting": ["effort"]}, runs=TWO_COHORTS
    )
    assert "both named A / High" in refusal(
        tmp_path, runs=[run("a", "A / High"), run("b", "A", effort="High")]
    )


def test_r8_a_matched_mean_keeps_common_settings_and_names_the_rest(tmp_path):
    found = Derived(tmp_path, runs=TWO_COHORTS).results.figure(
        "matched_mean", experiment="app", cohort="two", with_cohort="one"
    )
    assert (found.value, "Left out: C" in found.notes) == (30, True)


def test_r8_both_sides_describe_the_same_mix(tmp_path):
    runs = [run("a1", "A", 10), run("a2", "A", 10), run("b", "B", 40)]
    runs += [run("x", "A", 1, experiment="other"), run("y", "B", 1, experiment="other")]
    text = Derived(tmp_path, runs=runs).text(
        "matched_mean", experiment="app", cohort="main", with_cohort="main", with_experiment="other"
    )
    assert text == "25 credits (matched settings, different scopes)"


@pytest.mark.parametrize("change", [{"model": "A.1"}, {"effort": "High"}, {"prompt_version": "v2"}])
def test_r9_a_repeat_needs_its_originals_model_effort_and_prompt(tmp_path, change):
    runs = [ORIGINALS[0] | {"prompt_version": "v1"}, repeat("a", 20, **change)]
    assert f"they differ in {next(iter(change))}" in refusal(tmp_path, runs=runs)


def test_r9_the_headline_waits_for_every_pair(tmp_path):
    waiting = [*ORIGINALS, repeat("a", 1000), repeat("b", None, status="pending")]
    config = experiment(pools=[POOL | {"cohorts": ["original", "again"]}])
    site = build(write_study(tmp_path, config, runs=waiting))
    assert "20 credits" in page_text(site / "index.html")
    assert [row(site, "repeats")[name] for name in ("mean_cost", "range")] == [505, 990]
    assert row(site, "summaries", pool="both", setting=None)["mean_cost"] is None
    assert rows(site, "comparisons", pool="both") == []
    site = build(write_study(tmp_path, config, runs=[*waiting[:3], repeat("b", 60)]))
    assert "275 credits" in page_text(site / "index.html")


def compared(root, cheap, dear, config=None):
    runs = [
        run(f"{model}{n}", model, cost, corrections=1)
        for model, cost, side in (("A", 20, cheap), ("B", 50, dear))
        for n in range(len(side))
    ]
    rows = [
        v
        for entry, outcomes in zip(runs, [*cheap, *dear], strict=True)
        for v in verdicts(entry["run"], outcomes)
    ]
    return Derived(root, config or experiment(rubrics=[rubric()]), runs=runs, verdicts=rows).row(
        "comparisons"
    )


def test_r10_difference_and_percent(tmp_path):
    found = compared(tmp_path, ["pppf", "pppb"], ["pppf"])
    names = (
        "lower",
        "difference",
        "percent",
        "percent_more",
        "n_lower",
        "corrections_lower",
        "like_for_like",
    )
    assert [found[name] for name in names] == ["A", 30, 60, 150, 2, 2, True]


@pytest.mark.parametrize(
    ("cheap", "dear", "gained", "lost"),
    [(["pppf"], ["fppp"], 1, 1), (["pppf", "pppp"], ["pppf", "pppp"], 0, 0)],
)
def test_r10_equal_totals_are_not_like_for_like(tmp_path, cheap, dear, gained, lost):
    found = compared(tmp_path, cheap, dear)
    assert (found["like_for_like"], found["n_gained"], found["n_lost"]) == (False, gained, lost)


def test_r10_only_gating_rubrics_decide_but_others_are_shown(tmp_path):
    found = compared(
        tmp_path, ["pppp"], ["pppf"], experiment(rubrics=[rubric("core", "ab", {}), rubric("extra", "cd")])
    )
    assert (found["like_for_like"], found["matched_rubrics"], found["n_lost"]) == (True, "core", 1)


def test_r10_totals_alone_are_never_like_for_like(tmp_path):
    totals = [{"run": name, "points": 4} for name in "ab"]
    found = Derived(tmp_path, experiment(rubrics=[rubric()]), runs=ORIGINALS, scores=totals)
    assert found.row("comparisons")["like_for_like"] is False


def test_r10_past_50_settings_neighbours_and_named_pairs_are_exported(tmp_path):
    runs = [run(f"r{n}", f"M{n}", n + 1) for n in range(51)]
    assert len(Derived(tmp_path, runs=runs[:50]).rows("comparisons")) == 50 * 49 // 2
    page = {"site_src/note.md": '# Note\n\n{{ difference("app", "main", "M0", "M50") }}\n'}
    found = Derived(tmp_path, files=page, runs=runs)
    assert (
        len(found.rows("comparisons")),
        found.row("comparisons", lower="M0", higher="M50")["difference"],
    ) == (51, 50)


def test_r9_pairs_and_singles_of_one_cohort_are_not_mixed(tmp_path):
    found = Derived(tmp_path, runs=[*ORIGINALS, repeat("a", 100, cohort="original")])
    assert [row["mean_cost"] for row in found.rows("summaries")] == [None, 30, 55]
    assert found.rows("comparisons") == []


def test_r9_a_pair_across_harness_versions_needs_a_pool(tmp_path):
    runs = [ORIGINALS[0] | {"harness_version": "h1"}, repeat("a", 20, harness_version="h2")]
    assert "declare a pool" in refusal(tmp_path, runs=runs)
    config = experiment(pools=[POOL | {"cohorts": ["original", "again"]}])
    assert Derived(tmp_path, config, runs=runs).row("repeats")["mean_cost"] == 15


@pytest.mark.parametrize(
    ("cheap", "dear", "effect"),
    [
        (["ppff"], ["pppf", "pppp"], "more"),
        (["pppf", "pppp"], ["ppff"], "less"),
        (["ppff"], ["fppp", "fpff"], "varied"),
        (["fppp", "fpff"], ["ppff"], "trade-off"),
    ],
)
def test_more_and_fewer_checks_hold_only_for_every_pair_of_runs(tmp_path, cheap, dear, effect):
    compared(tmp_path, cheap, dear)
    (cohort,) = benchpub.load(tmp_path)._report.experiments["app"].cohorts
    assert [dearer.effect for dearer in cohort.findings.dearer] == [effect]


def test_a_check_waived_for_one_side_is_nothing_that_the_other_bought(tmp_path):
    config = experiment(
        rubrics=[rubric()], pools=[POOL], waivers=[{"check": "d", "cohort": "one", "reason": "No"}]
    )
    rows = verdicts("a", "pppn") + verdicts("c", "pppp")
    (pool,) = (
        Derived(tmp_path, config, runs=TWO_COHORTS[::2], verdicts=rows)
        .results._report.experiments["app"]
        .pools
    )
    assert [dearer.effect for dearer in pool.findings.dearer] == ["not shown"]


def test_rejected_runs_count_in_a_rank_and_are_owned_up_to_in_a_claim(tmp_path):
    config = experiment(rubrics=[rubric(gate={"min_passed": 4})], frontier=True)
    runs = [run("a1", "A", 1), run("a2", "A", 1), run("b", "B", 2)]
    found = Derived(
        tmp_path,
        config,
        runs=runs,
        verdicts=verdicts("a1", "pppp") + verdicts("a2", "ffff") + verdicts("b", "pppp"),
    )
    assert [(row["setting"], row["score"]) for row in found.rows("standings")] == [("B", 1), ("A", 0.5)]
    assert found.text("same_checks", experiment="app", cohort="main", one="A", other="B").endswith(
        "(accepted runs only)"
    )
