"""Any mix of gates, totals, steps, statuses and missing costs gives pages that are whole."""

import random
import re

from report_studies import verdicts
from support import build, run, write_study

STATUSES = ["completed"] * 8 + ["unfinished", "pending", "no-response"]


def random_rubric(name, chance):
    kinds = [
        {"checks": [{"id": f"{name}{n}", "points": chance.choice([1, 1, 1, 2.5])} for n in range(3)]}
    ] * 3
    kind = chance.choice([*kinds, {"max_points": 10}, {"lower_is_better": True}])
    gated = "lower_is_better" not in kind and chance.random() < 0.4
    return {"id": name, **kind} | ({"gate": {"min_points": 1}} if gated else {})


def add_results(tables, name, experiment, chance):
    for rubric in (rubric for rubric in experiment["rubrics"] if chance.random() < 0.85):
        if "checks" not in rubric:
            tables["scores"].append({"run": name, "rubric": rubric["id"], "points": chance.randint(0, 3)})
            continue
        checks = [check["id"] for check in rubric["checks"]]
        for assessment in chance.choice([["final"], ["first", "final"], ["first"]]):
            for step in experiment["steps"][: chance.randint(1, 2)] or [None]:
                marks = chance.choices("pppfbu", k=3)
                tables["verdicts"] += verdicts(name, marks, checks, assessment=assessment, step=step)


def random_experiment(name, tables, chance):
    experiment = {
        "id": name,
        "rubrics": [random_rubric(rubric, chance) for rubric in "uv"[: chance.randint(0, 2)]],
        "steps": chance.choice([[], ["a", "b"]]),
        "cohorts": [{"id": "x"}, {"id": "y"}],
        "pools": chance.choice([[], [{"id": "both", "cohorts": ["x", "y"], "reason": "Alike"}]]),
    }
    costs = chance.choice([[None], [0, 1, 1, 2.5, None], range(1, 7)])
    for number in range(chance.choice([0, 1, 2, 4, 9])):
        status, cohort, id_ = chance.choice(STATUSES), chance.choice("xxy"), f"{name}-{number}"
        cost = None if status == "pending" else chance.choice(costs)
        tables["runs"].append(run(id_, chance.choice("ABCD"), cost, name, cohort=cohort, status=status))
        if status in ("completed", "unfinished"):
            add_results(tables, id_, experiment, chance)
    return experiment


def test_no_page_has_a_raw_value_a_repeated_anchor_or_an_empty_section(tmp_path, shown):
    chance, tables = random.Random(7), {"runs": [], "verdicts": [], "scores": []}
    experiments = [random_experiment(f"e{number}", tables, chance) for number in range(60)]
    site = build(write_study(tmp_path, {"experiments": experiments}, **tables))
    pages = [site / "index.html", *site.glob("experiments/*/index.html"), *site.glob("experiments/*/runs/*")]
    assert len(pages) == 1 + len(experiments) + len(tables["runs"])
    for page in map(shown, pages):
        assert not re.search(r"\b(None|nan|True|False|Fraction|Markup)\b", page.text), page.path
        assert not re.search(r"</summary></details>|</h(\d)><h\1|<tbody></tbody>", page.html), page.path
        anchors = re.findall(r' id="([^"]+)"', page.html)
        assert len(anchors) == len(set(anchors)), page.path
