"""R1-R3: scores, acceptance and totals."""

import pytest

from method.studies import Derived, experiment, refusal, rubric, verdicts
from support import run

PLAIN = experiment(rubrics=[rubric()])
GATED = experiment(rubrics=[rubric(gate={"min_passed": 3}, critical="a")])


def score(root, rows, config=PLAIN):
    return Derived(root, config, runs=[run("r")], verdicts=rows).row(
        "scores", latest=True, assessment="final"
    )


def test_r1_only_a_pass_earns_points_and_a_missing_verdict_stays_in_the_denominator(tmp_path):
    found = score(tmp_path, verdicts("r", "pfb-"))
    assert (found["points"], found["max_points"], found["passed"], found["source"]) == (1, 4, 1, "derived")


def test_r1_points_are_weighted(tmp_path):
    checks = [{"id": "a", "points": "0.1"}, {"id": "b", "points": "0.2"}, {"id": "c", "points": 7}]
    found = score(tmp_path, verdicts("r", "ppf"), experiment(rubrics=[{"id": "core", "checks": checks}]))
    assert (found["points"], found["max_points"], found["passed"]) == (0.3, 7.3, 2)


@pytest.mark.parametrize(
    ("rows", "points"),
    [
        ([("p", {"subcase": "x"}), ("p", {"subcase": "y"})], 1),
        ([("p", {"subcase": "x"}), ("u", {"subcase": "y"})], 0),
        ([("p", {"attempt": 10}), ("f", {"attempt": 9})], 1),
        ([("p", {"attempt": 1}), ("f", {"attempt": 2})], 0),
        ([("f", {"attempt": 1}), ("p", {"attempt": 2, "subcase": "x"})], 1),
        ([("f", {"attempt": 1, "subcase": "y"}), ("p", {"attempt": 2, "subcase": "x"})], 0),
        ([("f", {"attempt": 1, "subcase": "y"}), ("p", {"attempt": 2})], 1),
        ([("p", {"trial": 1}), ("f", {"trial": 2}), ("p", {"trial": 3}), ("p", {"trial": 4})], 0.75),
        ([("f", {"trial": 1, "attempt": 1}), ("p", {"trial": 1, "attempt": 2}), ("f", {"trial": 2})], 0.5),
    ],
)
def test_r1_subcases_all_pass_the_last_attempt_counts_and_trials_average(tmp_path, rows, points):
    assert (
        score(tmp_path, [v for letter, more in rows for v in verdicts("r", letter, **more)])["points"]
        == points
    )


def test_r1_a_declared_subcase_without_a_verdict_is_untested(tmp_path):
    config = experiment(rubrics=[{"id": "core", "checks": [{"id": "a", "subcases": ["x", "y"]}]}])
    assert score(tmp_path, verdicts("r", "p", subcase="x"), config)["points"] == 0


def test_r1_partial_credit_stands_apart(tmp_path):
    found = score(tmp_path, verdicts("r", "p") + verdicts("r", "-f", value=0.5))
    assert (found["points"], found["partial_credit"]) == (1, 1.5)


def test_r1_no_verdicts_give_no_score_and_a_partial_assessment_an_unknown_one(tmp_path):
    config = experiment(rubrics=[rubric()], partial=[{"run": "part", "reason": "Log lost"}])
    found = Derived(tmp_path, config, runs=[run("none"), run("part")], verdicts=verdicts("part", "pp"))
    assert [(row["run"], row["points"]) for row in found.rows("scores")] == [("part", None)]


def test_r1_the_last_declared_step_is_the_score(tmp_path):
    config = experiment(steps=["z-build", "a-change"], rubrics=[rubric()])
    rows = verdicts("r", "pfff", step="a-change") + verdicts("r", "pppp", step="z-build")
    assert score(tmp_path, rows, config)["points"] == 1


def test_r1_the_order_of_steps_is_never_guessed(tmp_path):
    rows = verdicts("r", "p", step="one") + verdicts("r", "f", step="two")
    assert "under `steps`" in refusal(tmp_path, PLAIN, runs=[run("r")], verdicts=rows)


@pytest.mark.parametrize(
    ("outcomes", "accepted"), [("pppf", True), ("ppff", False), ("fppp", False), ("-ppp", False)]
)
def test_r2_acceptance_needs_the_threshold_and_every_critical_check(tmp_path, outcomes, accepted):
    assert (
        Derived(tmp_path, GATED, runs=[run("r")], verdicts=verdicts("r", outcomes)).row("runs")["accepted"]
        is accepted
    )


def test_r2_acceptance_is_never_typed_nor_taken_from_a_first_assessment(tmp_path):
    rows = verdicts("r", "pppp", assessment="first")
    assert (
        Derived(tmp_path, GATED, runs=[run("r", accepted="true")], verdicts=rows).row("runs")["accepted"]
        is False
    )


def test_r2_no_gate_leaves_acceptance_null(tmp_path):
    assert Derived(tmp_path, PLAIN, runs=[run("r")]).row("runs")["accepted"] is None


def test_r2_rubrics_are_not_added(tmp_path):
    config = experiment(
        rubrics=[rubric("one", "ab", {"min_passed": 1}), rubric("two", "cd", {"min_passed": 1})]
    )
    assert (
        Derived(tmp_path, config, runs=[run("r")], verdicts=verdicts("r", "ppff")).row("runs")["accepted"]
        is False
    )


def test_r2_a_waiver_must_be_declared_and_earns_nothing(tmp_path):
    tables = {"runs": [run("r"), run("s")], "verdicts": verdicts("r", "nppp") + verdicts("s", "pppp")}
    assert "no waiver gives a reason" in refusal(tmp_path, GATED, **tables)
    waived = {
        "experiments": [GATED["experiments"][0] | {"waivers": [{"check": "a", "reason": "Out of scope"}]}]
    }
    found = Derived(tmp_path, waived, **tables)
    assert [(row["points"], row["max_points"]) for row in found.rows("scores")] == [(3, 4), (3, 4)]
    assert [row["accepted"] for row in found.rows("runs")] == [True, True]


@pytest.mark.parametrize(
    ("stated", "agrees"), [("0.67", True), ("0.7", True), ("0.70", False), ("1", True), ("2", False)]
)
def test_r3_a_total_must_agree_to_its_own_precision(tmp_path, stated, agrees):
    rows = [v for trial, letter in enumerate("ppf") for v in verdicts("r", letter, trial=trial)]
    tables = {"runs": [run("r")], "verdicts": rows, "scores": [{"run": "r", "points": stated}]}
    if agrees:
        assert Derived(tmp_path, PLAIN, **tables).row("scores")["points"] == 2 / 3
    else:
        assert "data/scores.csv:2, column points" in refusal(tmp_path, PLAIN, **tables)


@pytest.mark.parametrize(
    ("passed", "vouched", "accepted"),
    [(4, None, True), (3, None, False), (3, True, True), (2, True, False), (4, False, False)],
)
def test_r3_a_total_meets_critical_checks_only_at_full_marks_or_on_the_authors_word(
    tmp_path, passed, vouched, accepted
):
    found = Derived(
        tmp_path, GATED, runs=[run("r", critical_passed=vouched)], scores=[{"run": "r", "passed": passed}]
    )
    assert (found.row("runs")["accepted"], found.row("scores")["source"]) == (accepted, "reported")


def test_r3_the_authors_word_cannot_overrule_a_verdict(tmp_path):
    runs = [run("r", critical_passed=True)]
    assert "column critical_passed" in refusal(tmp_path, GATED, runs=runs, verdicts=verdicts("r", "fppp"))


def test_r3_a_total_cannot_pass_the_maximum(tmp_path):
    assert "more than the 4 available" in refusal(
        tmp_path, PLAIN, runs=[run("r")], scores=[{"run": "r", "points": 5}]
    )


def test_r3_a_publishers_figure_is_kept_beside_ours(tmp_path):
    totals = [{"run": "r", "reported_rate": 0.9}]
    found = Derived(tmp_path, PLAIN, runs=[run("r")], verdicts=verdicts("r", "ppff"), scores=totals).row(
        "scores"
    )
    assert (found["points"], found["reported_rate"]) == (2, 0.9)


def test_r1_a_run_that_stopped_before_the_last_step_has_no_score_unless_the_rubric_ends_there(tmp_path):
    tables = {"runs": [run("r")], "verdicts": verdicts("r", "pppp", step="build")}
    for keys, accepted in (({}, False), ({"step": "build"}, True)):
        found = Derived(
            tmp_path, experiment(steps=["build", "change"], rubrics=[rubric(gate={}, **keys)]), **tables
        )
        assert (found.row("runs")["accepted"], found.row("scores")["latest"]) == (accepted, accepted)
        assert [problem.kind for problem in found.results.problems] == ["early-end"] * (not accepted)


def test_r3_a_gated_total_must_be_over_the_rubrics_own_checks(tmp_path):
    totals = [{"run": "r", "passed": 4, "tasks": 10}]
    assert "states 10, but the gate is set for 4" in refusal(tmp_path, GATED, runs=[run("r")], scores=totals)


def test_r3_a_runs_total_must_agree_with_its_last_steps(tmp_path):
    totals = [{"run": "r", "step": step, "points": n} for step, n in (("a", 4), ("b", 1), (None, 4))]
    config = experiment(steps=["a", "b"], rubrics=[rubric()])
    assert "states 4, but its last step has 1" in refusal(tmp_path, config, runs=[run("r")], scores=totals)
