"""`benchpub run`, with scripted agents and checks."""

import csv
import json
import os
import re
import subprocess
import sys
from decimal import Decimal

import pytest
import yaml

from benchpub.recording.loop.replies import Reply
from benchpub.recording.recorder import Recorder
from manual import DOCS, follow
from support import ROOT, build, cli, row, run, write_study

FAILS = "check,verdict,symptom,location,solution\na,fail,SYMPTOM,LOCATION,SOLUTION\nb,pass"
PASSES = "check,verdict\na,pass\nb,pass"
PAY = 'echo "$BENCHPUB_RUN" >> "$BENCHPUB_STUDY/paid"; '


def writes(verdicts):
    return f"echo '{verdicts}' > \"$BENCHPUB_VERDICTS\""


def passes_at(turn):
    return f'if [ "$BENCHPUB_TURN" -ge {turn} ]; then {writes(PASSES)}; else {writes(FAILS)}; fi'


def study_with(root, command="echo done", check=None, agent=(), experiment=(), runs=("r",), **harness):
    rubric = {"id": "tests", "gate": {"min_passed": 2}, "checks": [{"id": "a"}, {"id": "b"}]}
    declared = {"id": "app", "protocol": {"max_corrections": 2}, "rubrics": [rubric], **dict(experiment)}
    harness = {"prompts": {"build": "prompt.txt"}, "check": check or writes(PASSES), **harness}
    settings = {"agent": {"command": PAY + command, **dict(agent)}, "experiments": {"app": harness}}
    files = {"prompt.txt": "Build it.", "data/private/run.yml": json.dumps(settings)}
    tables = {} if (root / "data/runs.csv").exists() else {"runs": [run(r, status="pending") for r in runs]}
    return write_study(root, {"experiments": [declared]}, files, **tables)


def column(study, table, name):
    path = study / f"data/{table}.csv"
    return [each.get(name) for each in csv.DictReader(path.read_text().splitlines())] if path.exists() else []


def paid(study):
    return (study / "paid").read_text().split() if (study / "paid").exists() else []


def sent(study, turn):
    return (study / f"data/private/runs/r/turns/{turn}/input").read_text()


def test_the_walkthrough_goes_from_pending_runs_to_a_verified_site(tmp_path, monkeypatch):
    assert follow("running.md", tmp_path, monkeypatch, until="## Write your own commands") == 2
    study = tmp_path / "agent-loop"
    assert column(study, "runs", "status") == ["completed", "completed", "failed", "no-response"]
    assert "all follow from the tables" in cli("verify", build(study), "--recompute").output
    shown = re.search(r"^```yaml\n(.*?)^```", (DOCS / "running.md").read_text(), re.M | re.S)[1]
    assert yaml.safe_load(shown).items() <= yaml.safe_load((study / "harness/run.yml").read_text()).items()


def test_runs_go_in_the_registered_order_each_in_a_copy_of_the_template(tmp_path):
    order = {"protocol": {"max_corrections": 0, "order": ["../B", "r"]}}
    study_with(tmp_path, "cat >> seed", experiment=order, runs=("r", "../B"), template="start")
    (tmp_path / "start").mkdir()
    (tmp_path / "start/seed").write_text("Seed. ")
    assert "2 completed" in cli("run", tmp_path).output
    assert "no pending run" in cli("run", tmp_path).output
    assert paid(tmp_path) == ["../B", "r"]
    assert [p.read_text() for p in tmp_path.glob("data/private/runs/*/work/seed")] == ["Seed. Build it."] * 2


@pytest.mark.parametrize(("told", "hint"), list(enumerate(["none", "symptom", "location", "solution"])))
def test_a_correction_tells_no_more_than_its_hint_level(tmp_path, told, hint):
    cli("run", study_with(tmp_path, check=passes_at(2), hint=hint))
    assert re.findall("[A-Z]{7,}", sent(tmp_path, 2)) == ["SYMPTOM", "LOCATION", "SOLUTION"][:told]
    assert column(tmp_path, "verdicts", "hint") == ["none", "none", hint, "none"]
    assert column(tmp_path, "verdicts", "attempt") == ["1", "1", "2", "2"]


def test_a_correction_keeps_to_the_protocol_and_records_what_it_told(tmp_path):
    protocol = {"protocol": {"max_corrections": 1, "max_words": 8, "max_issue_groups": 1}}
    check = writes(FAILS.replace("b,pass", "b,fail"))
    cli("run", study_with(tmp_path, check=check, hint="solution", experiment=protocol))
    assert sent(tmp_path, 2) == "Correct these failed checks:\n- a\n  Seen: SYMPTOM\n"
    assert column(tmp_path, "verdicts", "hint")[2:] == ["symptom", "none"]


def test_junit_messages_are_symptoms(tmp_path):
    failure = '<failure message="got 3">SOURCE</failure>'
    cases = f'<testcase classname="spec" name="test_a_works">{failure}</testcase><testcase name="b"/>'
    check = writes(f"<testsuite>{cases}</testsuite>") + "; exit 1"
    cli("run", study_with(tmp_path, check=check, limits={"corrections_per_step": 1}))
    assert sent(tmp_path, 2).endswith("- a\n  Seen: got 3\n")


@pytest.mark.parametrize(
    ("command", "limits", "status", "turns", "note"),
    [
        ("true", {}, "no-response", 1, "no answer"),
        ("""echo '{"text": " "}'""", {}, "no-response", 1, "no answer"),
        ("exec sleep 60", {"turn_seconds": 0.2}, "no-response", 1, "no answer"),
        ("touch work; exec sleep 60", {"turn_seconds": 0.5}, "failed", 1, "limit of time"),
        ("touch work; exec sleep 0.3", {"run_seconds": 0.5}, "failed", None, "limit of time"),
        ("[ -e work ] && exec sleep 60; touch work", {"turn_seconds": 1}, "failed", 2, "limit of time"),
        ("exit 3", {}, "failed", 1, "exit code 3"),
        ("touch work", {}, "failed", 3, "limit of corrections"),
        ("touch work", {"corrections_per_step": 1}, "failed", 2, "limit of corrections"),
    ],
)
def test_how_a_run_ends(tmp_path, command, limits, status, turns, note):
    cli("run", study_with(tmp_path, command, writes(FAILS), {"text": "text"}, limits=limits))
    assert column(tmp_path, "runs", "status") == [status]
    assert note in column(tmp_path, "runs", "note")[0]
    assert turns in (None, len(paid(tmp_path)))


@pytest.mark.parametrize(
    ("gate", "turns"), [({"min_passed": 1}, 1), (None, 3)], ids=["gate met with a failure", "no gate"]
)
def test_a_failed_check_need_not_fail_the_run(tmp_path, gate, turns):
    rubrics = [{"id": "tests", "gate": gate, "checks": [{"id": "a"}, {"id": "b"}]}]
    cli("run", study_with(tmp_path, check=writes(FAILS), experiment={"rubrics": rubrics}))
    assert (column(tmp_path, "runs", "status"), len(paid(tmp_path))) == (["completed"], turns)


@pytest.mark.parametrize(
    ("check", "message"),
    [
        ("echo Oops >&2; exit 1", "Oops"),
        (writes(PASSES) + "; exit 1", "exit code 1"),
        (writes("check,verdict\na,fail"), "no verdict on b"),
        (writes(PASSES + "\nc,pass"), "Unknown check c"),
        (writes("check,verdict\na,maybe\nb,pass"), "maybe"),
        (writes("<testsuite"), "XML"),
        (writes("check,verdict,cause\na,fail,test\nb,fail,model"), "No correction could meet the gate"),
        (writes(PASSES) + "; exec sleep 60", "ran out of time"),
    ],
)
def test_a_broken_check_stops_all_and_costs_the_model_nothing(tmp_path, check, message):
    limits = {"check_seconds": 0.3} if "sleep" in check else {}
    output = cli("run", study_with(tmp_path, check=check, runs=("r", "s"), limits=limits), code=1).output
    assert "The check is broken" in output
    assert message in output
    assert column(tmp_path, "runs", "status") == ["running", "pending"]
    cli("run", study_with(tmp_path))
    assert paid(tmp_path) == ["r", "s"]
    assert set(column(tmp_path, "verdicts", "verdict")) == {"pass"}


def test_an_agent_that_cannot_start_fails_no_run(tmp_path):
    assert "could not start" in cli("run", study_with(tmp_path, "./absent"), code=1).output
    cli("run", study_with(tmp_path))
    assert (column(tmp_path, "runs", "status"), column(tmp_path, "turns", "seq")) == (["completed"], ["1"])


USAGE = """echo '{"usd": 0.'$BENCHPUB_TURN', "use": {"in": '$BENCHPUB_TURN'0, "out": 5}}'"""
PATHS = {"cost": "usd", "input_tokens": "use.in", "output_tokens": "use.out"}


@pytest.mark.parametrize(
    ("cumulative", "readings", "tokens"),
    [
        ([], ["0.1", "0.3", "0.6"], "60"),
        (["cost"], ["0.1", "0.2", "0.3"], "60"),
        (["cost", "tokens"], ["0.1", "0.2", "0.3"], "30"),
    ],
)
def test_cost_and_tokens_add_up_unless_cumulative(tmp_path, cumulative, readings, tokens):
    cli("run", study_with(tmp_path, USAGE, passes_at(3), PATHS | {"cumulative": cumulative}))
    assert column(tmp_path, "readings", "cumulative_cost") == readings
    assert column(tmp_path, "runs", "input_tokens") == [tokens]


def test_the_limit_of_spend_stops_the_next_prompt(tmp_path):
    cli("run", study_with(tmp_path, USAGE, writes(FAILS), PATHS, limits={"spend": 0.3}))
    assert column(tmp_path, "runs", "note") == ["It reached the limit of spend."]
    assert column(tmp_path, "readings", "cumulative_cost") == ["0.1", "0.3"]


def test_a_turn_without_a_cost_makes_the_cost_unknown(tmp_path):
    cli("run", study_with(tmp_path, f"[ $BENCHPUB_TURN = 1 ] && {USAGE}", writes(FAILS), PATHS))
    assert column(tmp_path, "readings", "seq") == []
    assert column(tmp_path, "runs", "missing_reason") == ["A turn reported no cost, after 0.1 had been spent"]
    assert not any(column(tmp_path, "runs", "input_tokens"))


def test_a_misspelt_path_stops_after_one_turn_and_loses_no_cost(tmp_path):
    assert "no number at uds" in cli("run", study_with(tmp_path, USAGE, agent={"cost": "uds"}), code=1).output
    cli("run", study_with(tmp_path, USAGE, agent=PATHS))
    assert (paid(tmp_path), column(tmp_path, "readings", "cumulative_cost")) == (["r"], ["0.1"])


def test_a_total_that_falls_is_refused(tmp_path):
    falling = """echo '{"usd": '$((9 - BENCHPUB_TURN))'}'"""
    study_with(tmp_path, falling, writes(FAILS), {"cost": "usd", "cumulative": ["cost"]})
    assert "fell from 8 to 7" in cli("run", tmp_path, code=1).output


@pytest.mark.parametrize(
    ("printed", "path", "number"),
    [
        ('[info] hello\n{\n "a": {"b": 0.1}\n}\nbye', "a.b", "0.1"),
        ('{"a": 1}\n{"a": 2}\n{"b": 3}', "a", "2"),
        ('[{"a": 1}, {"a": "2.5"}]', "-1.a", "2.5"),
        ('{"m": {"x": {"a": 0.1}, "y": {"a": 0.2}}}', "m.*.a", "0.3"),
        ("{}", "a?", "0"),
        ("Killed", "a?", None),
        *((f'{{"a": {value}}}', "a", None) for value in ("null", "true", "-1", "NaN", "1e99", "[]", '"x"')),
    ],
)
def test_paths(printed, path, number):
    assert Reply(printed.encode()).number(path) == (number and Decimal(number))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"limits": {"spent": 1}}, "Did you mean spend?"),
        ({"limits": {"spend": 1}}, "needs the cost"),
        ({"prompts": {"build": "absent.txt"}}, "absent.txt"),
        ({"experiment": {"steps": ["build", "change"]}}, "a prompt for each step"),
        ({"experiment": {"protocol": None}}, "Nothing limits"),
        ({"experiment": {"rubrics": []}}, "declared checks"),
        ({"template": "."}, "template"),
    ],
)
def test_faulty_settings_are_refused_before_anything_is_paid(tmp_path, changes, message):
    assert message in cli("run", study_with(tmp_path, **changes), code=1).output
    assert (paid(tmp_path), column(tmp_path, "runs", "status")) == ([], ["pending"])


def test_a_run_that_is_pending_again_starts_afresh(tmp_path):
    cli("run", study_with(tmp_path))
    for table in tmp_path.glob("data/*.csv"):
        table.unlink()
    cli("run", study_with(tmp_path))
    assert paid(tmp_path) == ["r", "r"]


def test_only_run_executes_the_commands_and_nothing_of_them_is_published(tmp_path):
    cli("run", study_with(tmp_path, USAGE + " # COMMAND", passes_at(2), PATHS, hint="solution"))
    Recorder(tmp_path).register("s", experiment="app", model="Model A")
    cli("status", tmp_path)
    cli("check", tmp_path)
    cli("verify", site := build(tmp_path), "--recompute")
    assert paid(tmp_path) == ["r", "r"]
    assert row(site, "runs", run="r")["cost"] == 0.3
    published = b"".join(path.read_bytes() for path in site.rglob("*") if path.is_file())
    assert not re.search(rb"COMMAND|SYMPTOM|SOLUTION|BENCHPUB_STUDY", published)
    package = ROOT / "build/benchpub"
    users = [p for p in package.rglob("*.py") if re.search(r"recording\.loop|run\.yml", p.read_text())]
    assert {p for p in users if p.parent.name != "loop"} == {package / "cli/run.py"}


def test_an_agent_gets_the_users_environment_and_none_of_benchpubs_own_tuning(tmp_path):
    study = study_with(tmp_path, 'env > "$BENCHPUB_STUDY/env"')
    given = {name: value for name, value in os.environ.items() if name in ("PATH", "PYTHONPATH")}
    subprocess.run(
        [sys.executable, "-m", "benchpub", "run", study], env=given, check=True, capture_output=True
    )
    names = set(re.findall(r"^(\w+)=", (study / "env").read_text(), re.M))
    assert "PATH" in names
    assert not names & {"OPENBLAS_NUM_THREADS", "MIMALLOC_PURGE_DELAY", "PYDANTIC_DISABLE_PLUGINS"}
