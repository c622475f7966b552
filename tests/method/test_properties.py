"""What must hold for any study."""

import random

import pytest

from method.studies import Derived, experiment, rubric, verdicts
from support import build, run, write_study

CONFIG = experiment(
    rubrics=[rubric(gate={"min_passed": 2}, critical="a")],
    cohorts=[{"id": "one"}, {"id": "two"}],
    pools=[{"id": "both", "cohorts": ["one", "two"], "reason": "Alike"}],
    frontier=True,
)
seeds = pytest.mark.parametrize("seed", range(6))


def random_study(rng):
    runs = [
        run(f"r{n}", rng.choice("ABCD"), rng.randint(1, 9999) / 100, cohort=rng.choice(["one", "two"]))
        for n in range(30)
    ]
    rows = [
        verdict
        for entry in runs
        for attempt in range(rng.randint(1, 2))
        for verdict in verdicts(entry["run"], rng.choices("pfb", [8, 1, 1], k=4), attempt=attempt)
    ]
    return runs, rows


def means(found):
    rows = (row for row in found.rows("summaries") if row["cohort"] != "three" and row["n"])
    return {
        (r["cohort"], r["pool"], r["setting"]): (r["n"], r["mean_cost"], r["min_cost"], r["max_cost"])
        for r in rows
    }


@seeds
def test_row_order_changes_no_byte(tmp_path, seed):
    rng = random.Random(seed)
    runs, rows = random_study(rng)
    before = build(write_study(tmp_path / "a", CONFIG, runs=runs, verdicts=rows))
    shuffled = {"runs": rng.sample(runs, len(runs)), "verdicts": rng.sample(rows, len(rows))}
    after = build(write_study(tmp_path / "b", CONFIG, **shuffled))
    assert (before / "SHA256SUMS").read_text() == (after / "SHA256SUMS").read_text()


@seeds
def test_a_spend_only_pending_or_other_cohort_run_moves_no_mean(tmp_path, seed):
    rng = random.Random(seed)
    runs, rows = random_study(rng)
    before = Derived(tmp_path, CONFIG, runs=runs, verdicts=rows)
    extra = [
        run("stopped", rng.choice("ABCD"), 5000, cohort="one", status="unfinished", prompt_version="v2"),
        run("rejected", rng.choice("ABCD"), 5000, cohort="two", prompt_version="v3"),
        run("waiting", rng.choice("ABCDE"), cohort="one", status="pending"),
        run("elsewhere", rng.choice("ABCD"), 5000, cohort="three"),
    ]
    rows += verdicts("stopped", "pppp") + verdicts("rejected", "fppp") + verdicts("elsewhere", "pppp")
    after = Derived(tmp_path, CONFIG, runs=runs + extra, verdicts=rows)
    assert means(after) == means(before) != {}


@seeds
def test_an_unknown_cost_acts_as_no_cost_and_not_as_zero(tmp_path, seed):
    rng = random.Random(seed)
    runs, rows = random_study(rng)
    lost = {entry["run"] for entry in rng.sample(runs, 12)}
    blanked = Derived(
        tmp_path, CONFIG, runs=[r | {"cost": None} if r["run"] in lost else r for r in runs], verdicts=rows
    )
    without = {
        name: [r for r in table if r["run"] not in lost]
        for name, table in (("runs", runs), ("verdicts", rows))
    }
    assert means(blanked) == means(Derived(tmp_path, CONFIG, **without))
    partial = {(r["cohort"], r["setting"]) for r in blanked.rows("summaries") if r["n"] < r["n_counted"]}
    assert partial.isdisjoint(
        (r["cohort"], r["setting"]) for r in blanked.rows("standings", on_frontier=True)
    )
