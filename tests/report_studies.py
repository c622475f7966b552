"""A made-up study that uses every feature the report's pages can show."""

from support import run, write_study

PROMPT = "Build a ledger.\n"


def varied_study(root, mark=""):
    """`mark` is added to every name and text that an author chooses."""
    parts = [_gated(mark), _task_set(mark), _stepped(mark)]
    bare = {"id": "bare", "title": f"Bare{mark}"}
    demo = {"id": "demo", "title": f"Sample{mark}", "demonstration": True}
    tables = {
        "runs": [run("only", f"Lone{mark}", experiment="bare"), run("shown", "Nobody", experiment="demo")]
    }
    for _, rows in parts:
        for name, added in rows.items():
            tables.setdefault(name, []).extend(added)
    config = {
        "title": f"Varied study{mark}",
        "description": f"Made-up runs{mark}",
        "scope": f"Made-up apps only{mark}",
        "authors": [f"The test suite{mark}"],
        "credit": f"Made up for tests{mark}",
        "date": "2026-05-04",
        "version": f"2{mark}",
        "columns": {"runs": {"agent": "text"}, "verdicts": {"judge": "text"}},
        "corrections": [{"date": "2026-05-03", "text": f"A cost was mistyped{mark}", "runs": ["a1"]}],
        "experiments": [*(experiment for experiment, _ in parts), bare, demo],
    }
    return write_study(root, config, {"assets/prompt.txt": PROMPT}, **tables)


def verdicts(name, marks, checks, **columns):
    """One letter a check: pass, fail, blocked, untested, not-required."""
    words = {word[0]: word for word in ("pass", "fail", "blocked", "untested", "not-required")}
    pairs = zip(checks, marks, strict=True)
    return [{"run": name, "check": check, "verdict": words[letter], **columns} for check, letter in pairs]


def _gated(mark):
    checks = [f"C{n}{mark}" for n in range(1, 7)]
    rubric = [{"id": c, "label": f"Does thing {n}{mark}", "points": 10 * n} for n, c in enumerate(checks, 1)]
    rubric[0]["critical"] = True
    experiment = {
        "id": "app",
        "title": f"Ledger{mark}",
        "summary": f"A small ledger app{mark}",
        "rubrics": [{"id": "core", "title": f"Core{mark}", "gate": {"min_points": 60}, "checks": rubric}],
        "cohorts": [
            {"id": "original", "title": f"Original{mark}", "cost_includes": f"Build and self-review{mark}"},
            {"id": "again", "title": f"Again{mark}", "summary": f"The same prompts{mark}"},
            {"id": "later", "title": f"Later{mark}"},
        ],
        "pools": [
            {"id": "both", "cohorts": ["original", "later"], "reason": f"Same prompt and rubric{mark}"}
        ],
        "waivers": [{"check": checks[5], "reason": f"Storage was out of scope{mark}"}],
        "protocol": {"max_corrections": 1, "order": ["a1", "a2", "b1"]},
        "amendments": [{"date": "2026-04-02", "text": f"Two corrections allowed{mark}", "covers": ["b1"]}],
        "materials": [
            {"id": "prompt", "title": f"First prompt{mark}", "file": "assets/prompt.txt"},
            {"id": "sealed", "sha256": "ab" * 32},
        ],
    }
    table = [
        ("a1", "A", 100, "original", "pppffn", {"agent": f"Runner{mark}", "note": f"Went well{mark}"}),
        ("a2", "A", 121, "original", "pppffn", {}),
        ("b1", "B", 300, "original", "ppppfn", {}),
        ("c1", "C", None, "original", "pppfbn", {"missing_reason": f"The meter was off{mark}"}),
        ("d1", "D", 7777, "original", "fpppun", {}),
        ("e1", "E", 0, "later", "pppffn", {}),
        ("a3", "A", 140, "again", "pppffn", {"repeats": "a1"}),
        ("a4", "A", 150, "later", "pppffn", {}),
        ("b2", "B", 350, "later", "pppffn", {}),
    ]
    rows = {
        "runs": [run(id_, f"Model {m}{mark}", cost, cohort=c, **more) for id_, m, cost, c, _, more in table],
        "verdicts": [row for id_, *_, marks, _ in table for row in verdicts(id_, marks, checks)],
        "readings": [
            {"run": "b1", "seq": 1, "cumulative_cost": 180, "label": f"built{mark}", "assessment": "first"},
            {"run": "b1", "seq": 2, "cumulative_cost": 300, "label": f"fixed{mark}"},
        ],
        "turns": [
            {"run": "b1", "seq": seq, "kind": kind}
            | {"submitted_at": f"2026-04-01T1{seq}:00:00", "idle_at": f"2026-04-01T1{seq}:02:00"}
            | {"last_busy_at": f"2026-04-01T1{seq}:01:30"}
            for seq, kind in enumerate(("build", "correction", "correction", "self-review"))
        ],
    }
    rows["verdicts"] += verdicts("b1", "pfpffn", checks, assessment="first")
    return experiment, rows


def _task_set(mark):
    tasks = [f"T{n:02}" for n in range(40)]
    solved = {
        "Small": (10, 0.1),
        "Large": (36, 0.5),
        "Near": (34, 0.3),
        "Wasteful": (20, 0.9),
        "Gappy": (30, 0.01),
    }
    runs = [run(name.lower(), f"{name}{mark}", experiment="tasks") for name in solved]
    runs[1]["reported_cost"] = 21.5
    rows = [
        row
        for name, (passed, cost) in solved.items()
        for row in verdicts(name.lower(), "p" * passed + "f" * (40 - passed), tasks, cost=cost)
    ]
    rows[-1]["cost"] = None
    rows[39]["value"] = 0.5
    scores = [{"run": "large", "reported_rate": 0.925}]
    return {"id": "tasks", "title": f"Tasks{mark}", "unit": "USD"}, {
        "runs": runs,
        "verdicts": rows,
        "scores": scores,
    }


def _stepped(mark):
    steps, checks = [f"build{mark}", f"change{mark}"], ["S1", "S2"]
    experiment = {
        "id": "loop",
        "steps": steps,
        "rubrics": [{"id": "shape", "structural": True, "checks": [{"id": check} for check in checks]}],
    }
    runs = [
        run("l1", f"Model A{mark}", 5, "loop", harness_version=f"v1{mark}"),
        run("l2", f"Model A{mark}", 6, "loop", harness_version="v2"),
        run("l3", f"Model Q{mark}", None, "loop", status="no-response"),
    ]
    rows = verdicts("l1", "pf", checks, step=steps[0]) + verdicts("l1", "ff", checks, step=steps[1])
    rows += verdicts("l2", "pp", checks, step=steps[0])
    failure = {"cause": "harness", "note": f"Timed out{mark}", "judge": f"script{mark}"}
    rows += verdicts("l2", "pf", checks, step=steps[1], attempt=1)
    rows[-1] |= failure
    rows += verdicts("l2", "p", checks[1:], step=steps[1], attempt=2, hint="location")
    return experiment, {"runs": runs, "verdicts": rows}
