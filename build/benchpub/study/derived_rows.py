"""A row of each table that the method derives."""

from typing import Literal

from benchpub.study.rows import COST, RunRow, ScoreRow, column, required
from benchpub.study.values import Amount, Count, Id, Model, Number, Share, Text

CostSource = Literal["stated", "readings", "checks", "estimated"]
ScoreSource = Literal["derived", "reported"]


class PublishedRunRow(RunRow):
    """One row per run or registered slot, with what the method derives for it."""

    setting: Id = required("The setting's name.")
    accepted: bool | None = column("Whether the run was shown to meet every gate. Empty where none applies.")
    counted: bool = required("Whether cost statistics cover it: completed, and accepted where gated.")
    cost_source: CostSource | None = column("Where its cost comes from.")
    cost_at_least: bool | None = column("True where some tasks have no cost, so the cost is a lower bound.")
    tasks_costed: Count | None = column("Tasks with a cost, where the cost is their sum.")
    later_guidance_cost: Amount | None = column("Final cost minus that at the first assessment.", unit=COST)
    authoring_prompts: Count | None = column("Build + planned + corrections + clarifications.")


class PublishedScoreRow(ScoreRow):
    """One row per assessment of one run on one rubric."""

    source: ScoreSource = required("Derived from verdicts, or a total that was only reported.")
    latest: bool = required("Whether this is the row that counts: the assessment at the last step.")
    partial_credit: Amount | None = column("Points if partial credit counted. No gate or rank uses it.")


class _GroupRow(Model):
    experiment: Id = required("The experiment.")
    cohort: Id | None = column("The cohort. Empty for a pool.")
    pool: Id | None = column("The declared pool. Empty for a cohort.")


class SummaryRow(_GroupRow):
    """Cost statistics for each cohort and pool, and for each setting in it."""

    setting: Id | None = column("The setting. Empty for the mix of all of them.")
    unit: Id = required("What the costs are counted in.")
    n: Count = required("Costs averaged.")
    n_counted: Count = required("Runs that cost statistics cover. Above n, some of their costs are unknown.")
    n_registered: Count = required("Runs registered.")
    n_finished: Count = required("Runs completed.")
    n_accepted: Count | None = column("Runs accepted. Empty where no gate applies.")
    n_spend_only: Count = required("Runs with a cost that is in no mean.")
    mean_cost: Amount | None = column("The mean, each run with equal weight.", unit=COST)
    min_cost: Amount | None = column("The lowest cost averaged.", unit=COST)
    max_cost: Amount | None = column("The highest cost averaged.", unit=COST)
    at_least: bool = required("True where a cost covers only some tasks, so these are lower bounds.")
    estimated: bool = required("True where a cost was estimated from tokens.")
    note: Text | None = column("Why the mean is withheld or is no headline.")


class ComparisonRow(_GroupRow):
    """Pairs of settings in a cohort or pool: all pairs up to 50 settings, then neighbours by cost."""

    lower: Id = required("The setting with the lower mean cost.")
    higher: Id = required("The setting with the higher mean cost.")
    n_lower: Count = required("Costs averaged for the lower setting.")
    n_higher: Count = required("Costs averaged for the higher setting.")
    corrections_lower: Count | None = column("Corrections in the lower setting's runs.")
    corrections_higher: Count | None = column("Corrections in the higher setting's runs.")
    difference: Amount | None = column("Higher mean - lower mean. Empty if one is a lower bound.", unit=COST)
    percent: Amount | None = column("Difference / higher mean.", unit="percent")
    percent_more: Number | None = column("Difference / lower mean.", unit="percent")
    like_for_like: bool = required("Whether every run on both sides passed the same checks where it counts.")
    matched_rubrics: Text | None = column("Rubrics on which they all passed the same checks, joined by ';'.")
    n_gained: Count = required("Checks that every higher run passed and no lower run did.")
    n_lost: Count = required("Checks that every lower run passed and no higher run did.")
    note: Text | None = column("Why it is not like for like, and what limits the costs.")


class StandingRow(_GroupRow):
    """Settings ranked by score within one cohort and rubric."""

    rubric: Id = required("The rubric.")
    setting: Id = required("The setting.")
    n: Count = required("Runs scored.")
    score: Number = required("The mean score: a rate from 0 to 1, or points where no maximum is known.")
    tasks: Count | None = column("Tasks behind the rate.")
    low: Share | None = column("The lower end of the 95% Wilson interval.")
    high: Share | None = column("The upper end of the 95% Wilson interval.")
    rank: Count = required("Position by score. Equal scores share it.")
    best_rank: Count = required("1 + the number of settings shown to be better.")
    worst_rank: Count = required("The number of settings, less those shown to be worse.")
    mean_cost: Amount | None = column("The mean cost of the scored runs.", unit=COST)
    on_frontier: bool = required("Whether its cost is fully known and no other is as cheap and better.")


class PairedTestRow(_GroupRow):
    """Exact sign tests of two settings on the same tasks: all pairs up to 50, then neighbours by rank."""

    rubric: Id = required("The rubric.")
    ahead: Id = required("The setting ranked first of the two.")
    behind: Id = required("The other setting.")
    wins: Count = required("Tasks on which the first did better.")
    losses: Count = required("Tasks on which the other did better.")
    p_value: Share = required("Two-sided, and not adjusted for the number of pairs.")


class RepeatRow(Model):
    """Each finished pair of an original run and its repeat."""

    experiment: Id = required("The experiment.")
    setting: Id = required("The setting of both runs.")
    original: Id = required("The original run.")
    repeat: Id = required("The repeat.")
    original_cost: Amount = required("The original's cost.", unit=COST)
    repeat_cost: Amount = required("The repeat's cost.", unit=COST)
    mean_cost: Amount = required("The mean of the two.", unit=COST)
    range: Amount = required("The higher cost minus the lower.", unit=COST)


class FigureRow(Model):
    """Each figure and claim bound in prose, in the order of its page."""

    page: Text = required("The Markdown page, within site_src.")
    call: Id = required("The call's name.")
    arguments: Text = required("Its arguments by name, as a JSON object.")
    value: Number | None = column("Its value, unrounded. Empty where unknown; 1 for a claim that holds.")
    unit: Text | None = column("What the value is counted in.")
    n: Count = required("Runs behind it.")
