"""The standings do not depend on how the logs are divided among imports, nor on their order."""

import json
import random
from itertools import permutations
from statistics import fmean

import pytest

from importers.logs import config, inspect_log, load, table, write
from importers.logs_of_harbor import TIMEOUT, job
from importers.results import headline, standings
from importers.test_partial_totals import ranks, rated
from support import build, cli, rows

VALUES = {"passes": [0, 1], "shares": [0, 0.25, 1], "ratings": [0, 1, 2, 5], "signed": [-2, 1, 4]}


def sites(tmp_path, form, logs):
    """Build the logs after one import, after one import each, and after those in reverse."""
    ways = {"joint": [logs], "apart": [[log] for log in logs], "reversed": [[log] for log in logs[::-1]]}
    for way, imports in ways.items():
        for paths in imports:
            load(form, *paths, into=tmp_path / way)
        yield build(tmp_path / way)
        again = load(form, *logs, into=tmp_path / way).output
        assert "added" not in again
        assert "replaced" not in again


def same_site(tmp_path, form, logs):
    """Return the site of the joint import, once the others are seen to have the same standings."""
    joint, *others = sites(tmp_path, form, logs)
    for site in others:
        for name in ("standings", "models"):
            assert sorted(rows(site, name), key=repr) == sorted(rows(joint, name), key=repr)
    return joint


def harbor(tmp_path, name, rewards, *, only_summary, tasks=2):
    """Write a job whose own mean is over all its trials, as Harbor's is."""
    mean = fmean(0 if each == TIMEOUT else each for each in rewards)
    summary = job(tmp_path / "jobs" / name, rewards, name, tasks=tasks, metrics=[{"mean": mean}])
    return summary if only_summary else summary.parent


@pytest.mark.parametrize("only_summary", [True, False])
@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        pytest.param([1, 0.5], [4, 0.5], {"a": (0.75, 2), "b": (2.25, 1)}, id="a wider scale"),
        pytest.param([1, 0, 0.5], [4, 0.5], {"a": (0.375, 2), "b": (2.25, 1)}, id="uneven trials"),
        pytest.param([1, 1, 1, TIMEOUT], [4, 0.5], {"a": (0.75, 2), "b": (2.25, 1)}, id="a timeout"),
        pytest.param([2, 4, TIMEOUT, 4], [4, -1], {"a": (3, None), "b": (1.5, 1)}, id="a negative reward"),
    ],
)
def test_harbors_rewards_average_within_a_task_on_one_scale(tmp_path, a, b, expected, only_summary):
    logs = [harbor(tmp_path, name, own, only_summary=only_summary) for name, own in (("a", a), ("b", b))]
    assert ranks(same_site(tmp_path, "harbor", logs)) == expected


def test_harbors_own_mean_of_uneven_trials_is_shown_beside_ours(tmp_path):
    site = same_site(tmp_path, "harbor", [harbor(tmp_path, "a", [4, 0, 2], only_summary=True)])
    assert ranks(site) == {"a": (1.5, 1)}
    assert standings(site, "reward as reported")["a / terminus-2"]["score"] == 2
    cli("verify", site, "--recompute")


def test_tasks_whose_shortened_names_agree_keep_their_weight(tmp_path):
    long = "a-task-whose-name-is-cut-off-her"
    summary = json.loads(harbor(tmp_path, "a", [1], only_summary=True).read_bytes())
    stats = {"1": [f"{long}__a", f"{long}__b", f"{long}__c"], "0": ["short__d"]}
    summary["stats"]["evals"] = {"terminus-2__a__ds": {"reward_stats": {"reward": stats}}}
    load("harbor", write(tmp_path / "result.json", summary), into=tmp_path / "study")
    assert ranks(build(tmp_path / "study")) == {"a": (0.75, 1)}


def test_a_resumed_job_keeps_nothing_of_its_errors(tmp_path):
    load("harbor", harbor(tmp_path, "a", [4, TIMEOUT], only_summary=True), into=tmp_path / "study")
    load("harbor", harbor(tmp_path, "a", [4, 2], only_summary=False), into=tmp_path / "study")
    site = build(tmp_path / "study")
    assert (ranks(site), standings(site, "reward without errors")) == ({"a": (3, 1)}, {})


def test_a_later_round_restates_an_earlier_one_in_its_place(tmp_path):
    for name, rewards in (("may", [1, TIMEOUT]), ("june", [4, 2])):
        load(
            "harbor", harbor(tmp_path, name, rewards, only_summary=True), "--round", name, into=tmp_path / "s"
        )
    found = rows(build(tmp_path / "s"), "standings")
    assert {(e["round"], e["score"]) for e in found if " on " in e["measure"]} == {("may", 0.5), ("june", 3)}


def promptfoo(tmp_path, name, scores):
    """Write promptfoo's results. A score of None is an error, and one of at least a half passes."""
    results = [
        {
            "provider": {"id": name},
            "prompt": {"label": "ask"},
            "testIdx": number,
            "testCase": {"description": f"test {number}"},
            "vars": {"n": number},
            "success": (score or 0) >= 0.5,
            "score": score or 0,
            "failureReason": 2 if score is None else 0,
            "error": "It broke." if score is None else None,
            "cost": 0.5,
        }
        for number, score in enumerate(scores)
    ]
    return write(tmp_path / f"logs/{name}.json", {"evalId": name, "results": {"results": results}})


def test_a_mean_score_that_repeats_the_pass_rate_is_ranked_with_one_that_does_not(tmp_path):
    logs = [promptfoo(tmp_path, "a", [1, 0]), promptfoo(tmp_path, "b", [0.5, 0.25])]
    found = standings(same_site(tmp_path, "promptfoo", logs), "Mean score").values()
    assert [(each["score"], each["rank"], each["mean_cost"]) for each in found] == [
        (0.5, 1, 1),
        (0.375, 2, 1),
    ]


def record(tmp_path, name, score, metric, developer="acme", board="board", **info):
    """Write a record of Every Eval Ever. `score` is that of a quiz, or has several by their names."""
    results = [
        {"evaluation_name": title, "metric_config": metric, "score_details": {"score": value}}
        for title, value in (score if isinstance(score, dict) else {"quiz": score}).items()
    ]
    content = {
        "evaluation_id": f"{board}/{developer}/{name}",
        "model_info": {"name": name, "id": f"{developer}/{name}", "developer": developer} | info,
        "evaluation_results": results,
    }
    return write(tmp_path / f"logs/{board}-{developer}-{name}.json", content)


def edit_config(study, old, new):
    text = (study / "data/study.yml").read_text(encoding="utf-8")
    assert old in text
    write(study / "data/study.yml", text.replace(old, new))


@pytest.mark.parametrize("info", [{}, {"id": "base"}])
def test_two_developers_models_of_one_name_share_no_facts(tmp_path, info):
    logs = [
        record(tmp_path, "base", 0.5, {}, "north", additional_details={"params_billions": 7}, **info),
        record(tmp_path, "base", 0.25, {}, "south", **info),
    ]
    site = same_site(tmp_path, "every-eval-ever", logs)
    assert headline(site) == {"base / north": 0.5, "base / south": 0.25}
    assert rows(site, "models") == []


def test_a_fact_on_which_logs_disagree_is_left_out(tmp_path):
    logs = [
        record(tmp_path, "a", 0.5, {}, board=board, additional_details={"params_billions": size})
        for board, size in (("x", 7), ("y", 8), ("z", 7))
    ]
    site = same_site(tmp_path, "every-eval-ever", logs)
    assert [(each["provider"], each["size"]) for each in rows(site, "models")] == [("acme", None)]


def test_the_authors_facts_stay_when_logs_disagree(tmp_path):
    study = write(tmp_path / "s/data/study.yml", "models:\n  base: {provider: north}\n").parents[1]
    first = record(tmp_path, "base", 0.5, {}, "north", additional_details={"params_billions": 7})
    load("every-eval-ever", first, into=study)
    edit_config(study, "7B", "7.2B")
    load("every-eval-ever", record(tmp_path, "base", 0.25, {}, "south"), into=study)
    assert config(study)["models"] == {"base": {"provider": "north", "size": "7.2B"}}


def leading(tmp_path, name, first):
    """Write a record whose headline is `first`, of quiz and exam."""
    scores = {"quiz": 0.25, "exam": 0.75}
    return record(tmp_path, name, {first: scores[first]} | scores, {})


@pytest.mark.parametrize(
    ("firsts", "score"), [("exam quiz quiz", 0.25), ("quiz exam exam", 0.75), ("quiz exam", 0.75)]
)
def test_the_headline_of_most_logs_leads(tmp_path, firsts, score):
    logs = [leading(tmp_path, f"m{number}", first) for number, first in enumerate(firsts.split())]
    assert set(headline(same_site(tmp_path, "every-eval-ever", logs)).values()) == {score}


def test_each_cohort_leads_with_the_headline_of_most_of_its_logs(tmp_path):
    def log(model, tasks, first):
        values = {"match": "I", "judge": "C"}
        scores = {name: {"value": values[name]} for name in (first, *values)}
        results = [{"name": name, "scorer": name, "metrics": {}} for name in scores]
        samples = [{"id": number, "epoch": 1, "scores": scores} for number in range(tasks)]
        content = inspect_log("", model, {"run_id": model}, samples=samples, results={"scores": results})
        return write(tmp_path / f"logs/{model}.json", content)

    earlier = [log(model, 1, "judge") for model in "wxyz"]
    later = [log("a", 2, "judge"), log("b", 2, "match"), log("c", 2, "match")]
    for name, logs in (("forward", later), ("reversed", later[::-1])):
        load("inspect", *earlier, "--round", "2026-01", into=tmp_path / name)
        for each in logs:
            load("inspect", each, "--round", "2026-02", into=tmp_path / name)
        assert headline(build(tmp_path / name)) == {"a": 0, "b": 0, "c": 0}


def test_the_authors_headline_stays_even_if_the_logs_once_agreed_with_it(tmp_path):
    study = tmp_path / "s"
    load("every-eval-ever", leading(tmp_path, "a", "exam"), into=study)
    edit_config(study, "main_measure: exam", "main_measure: quiz")
    for name, first in zip("bcde", ["quiz", "quiz", "exam", "exam"], strict=True):
        load("every-eval-ever", leading(tmp_path, name, first), into=study)
    assert set(headline(build(study)).values()) == {0.25}


def test_a_total_without_a_scale_is_ranked_with_those_that_have_one(tmp_path):
    logs = [record(tmp_path, "a", 0.5, {"min_score": 0, "max_score": 1}), record(tmp_path, "b", 0.75, {})]
    assert ranks(same_site(tmp_path, "every-eval-ever", logs)) == {"a": (0.5, 2), "b": (0.75, 1)}


def openhands(tmp_path, name, score, resolved):
    """Write a system's folder of the OpenHands Index."""
    write(tmp_path / f"{name}/metadata.json", {"model": name})
    if resolved:
        instances = {
            f"i{number}": {"resolved": None if each == "?" else each == "+", "cost": 1}
            for number, each in enumerate(resolved)
        }
        write(tmp_path / f"{name}/instance_results/gaia.json", instances)
    scores = [{"benchmark": "gaia", "score": score, "average_runtime": 9}]
    return write(tmp_path / f"{name}/scores.json", scores).parent


def test_a_leaderboards_entries_are_ranked_on_its_usual_tasks(tmp_path):
    given = {"total": (100, ""), "short": (25, "+-"), "whole": (75, "+++-"), "other": (50, "++--")}
    site = same_site(tmp_path, "openhands", [openhands(tmp_path, name, *own) for name, own in given.items()])
    assert ranks(site) == {"total": (1, 1), "whole": (0.75, 2), "other": (0.5, 3), "short": (0.25, 4)}
    assert len(rows(site, "verdicts")) == 12


@pytest.mark.parametrize(
    "given",
    [
        {"extra": (40, "++---"), "total": (100, ""), "whole": (75, "+++-"), "other": (50, "++--")},
        {"extra": (40, "++---"), "whole": (75, "+++-")},
        {"unjudged": (0, "?????"), "extra": (40, "++---"), "whole": (75, "+++-"), "other": (50, "++--")},
        {"extra": (40, "++---"), "also": (20, "+----"), "whole": (75, "+++-")},
    ],
)
def test_no_entry_scores_lower_for_the_tasks_that_another_lists(tmp_path, given):
    site = same_site(tmp_path, "openhands", [openhands(tmp_path, name, *own) for name, own in given.items()])
    found = standings(site, "accuracy")
    assert {name: each["score"] for name, each in found.items()} == {
        n: s / 100 for n, (s, _) in given.items()
    }
    assert (
        found["extra"]["cohort"] != found["whole"]["cohort"] == found.get("total", found["whole"])["cohort"]
    )


def test_a_total_stays_apart_where_no_set_of_tasks_is_the_commonest(tmp_path):
    given = {"total": (100, ""), "extra": (40, "++---"), "whole": (75, "+++-")}
    site = same_site(tmp_path, "openhands", [openhands(tmp_path, name, *own) for name, own in given.items()])
    assert len({each["cohort"] for each in standings(site, "accuracy").values()}) == 3


@pytest.mark.parametrize("is_growing", [False, True])
def test_a_leaderboards_rows_are_the_same_in_every_order(tmp_path, is_growing):
    given = {"extra": (50, "++--?"), "none": (0, "--"), "short": (25, "+"), "whole": (75, "+++-")}
    logs = [openhands(tmp_path, name, *own) for name, own in given.items()]

    def content(study):
        (experiment,) = config(study)["experiments"]
        tables = [table(study, name) for name in ("runs", "verdicts", "scores")]
        return experiment, [[{k: v for k, v in row.items() if v} for row in own] for own in tables]

    load("openhands", *logs, into=tmp_path / "joint")
    for number, order in enumerate(list(permutations(logs))[::3]):
        for count in range(len(order)):
            load("openhands", *order[0 if is_growing else count : count + 1], into=tmp_path / str(number))
        assert content(tmp_path / str(number)) == content(tmp_path / "joint")


def test_a_changed_entry_is_refused_though_it_would_have_moved(tmp_path):
    load("openhands", openhands(tmp_path, "short", 25, "+-"), into=tmp_path / "s")
    logs = openhands(tmp_path, "short", 50, "++"), openhands(tmp_path, "whole", 75, "+++-")
    assert "--replace" in load("openhands", *logs, into=tmp_path / "s", code=1).output


def seeded_logs(tmp_path, form, chance):
    """Yield the logs of three models, each with values from a range of its own, and some with errors."""
    only_summary = chance.random() < 0.5
    for name in "abc":
        known = VALUES[chance.choice(list(VALUES))]
        values = [chance.choice([*known, None]) for _ in range(chance.randint(3, 7))]
        if form == "harbor":
            rewards = [TIMEOUT if each is None else each for each in values]
            yield harbor(tmp_path, name, rewards, only_summary=only_summary, tasks=3)
        elif form == "inspect":
            yield rated(
                tmp_path, name, [chance.choice(known), *values[:3]], with_samples=chance.random() < 0.6
            )
        else:
            yield promptfoo(tmp_path, name, values[:3])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("form", ["harbor", "inspect", "promptfoo"])
def test_joint_and_separate_imports_give_the_same_standings(tmp_path, form, seed):
    same_site(tmp_path, form, list(seeded_logs(tmp_path, form, random.Random(f"{form} {seed}"))))
