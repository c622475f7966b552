"""What `record` and `status` write, refuse and leave alone."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import yaml

import benchpub
from benchpub import Recorder, StudyError
from support import build, cli, row, rows, run, write_study

CHECKS = [{"id": "C1", "label": "=SUM(1)"}, {"id": "C2", "subcases": ["wide", "narrow"]}]
GATED = [{"id": "core", "gate": {"min_points": 2}, "checks": CHECKS}]


@pytest.fixture(autouse=True)
def in_the_study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("p.txt").write_text("three short words")


def design(**experiment):
    return write_study(Path.cwd(), {"experiments": [{"id": "app", **experiment}]})


def record(words, code=0):
    return cli("record", *words.split(), code=code).output


def begin(name="a"):
    record(f"start {name} --experiment app --model M")
    record(f"prompt {name} build p.txt")


def files():
    return {path: path.read_bytes() for path in Path("data").rglob("*") if path.is_file()}


def refused(words):
    before, output = files(), record(words, code=1)
    assert files() == before
    return output


def table(name):
    return benchpub.load(".").tables[name].to_pylist()


@pytest.mark.parametrize(
    ("protocol", "call"),
    [
        ({"max_corrections": 0}, "prompt a correction p.txt"),
        ({"max_clarifications": 0}, "prompt a clarification p.txt"),
        ({"max_words": 2}, "prompt a correction p.txt"),
        ({"max_issue_groups": 3}, "prompt a correction p.txt --issues 4"),
        ({"planned": 0}, "prompt a planned p.txt"),
        ({"planned": 1}, "finish a"),
    ],
)
def test_a_breach_is_refused_until_the_printed_amendment_is_added(protocol, call):
    design(protocol=protocol)
    begin()
    amendments = yaml.safe_load(refused(call).splitlines()[-1])
    assert amendments[0]["covers"] == list(protocol)
    design(protocol=protocol, amendments=amendments)
    record(call)
    if call != "finish a":
        record("finish a")
    assert table("runs")[0]["status"] == "completed"


def test_limits_bind_only_their_cohorts():
    design(cohorts=[{"id": "x"}, {"id": "y"}], protocol={"max_corrections": 0, "cohorts": ["x"]})
    for name in "xy":
        record(f"start {name} --experiment app --model M --cohort {name}")
        record(f"prompt {name} build p.txt")
    refused("prompt x correction p.txt")
    record("prompt y correction p.txt")


def test_a_run_waits_for_its_turn():
    design(protocol={"order": ["a", "b"]})
    record("register b --experiment app --model M")
    assert "not registered: a" in cli("status").output
    assert "went ahead of a" in refused("start b")
    record("start a --experiment app --model M")
    record("start b")
    assert "covers: [order]" in refused("prompt b build p.txt")
    record("prompt a build p.txt")
    record("prompt b build p.txt")


def test_calls_that_make_no_sense_are_refused():
    design(rubrics=GATED, steps=["one", "two"])
    begin()
    record("idle a")
    record("cost a 10")
    record("register b --experiment app --model M")
    Path("empty.txt").write_text(" \n")
    for call, words in {
        "cost a 9.99": "fall from 10 to 9.99",
        "cost a nan": "cumulative_cost",
        "cost z 1": "Unknown run z",
        "cost b 1": "has not started",
        "idle a": "no open turn",
        "prompt a build p.txt": "already has its build prompt",
        "prompt a correction empty.txt": "is empty",
        "prompt a planned p.txt --step three": "Unknown step",
        "attach a p.txt --check C9": "Unknown check",
        "start a": "already running",
        "start b --model N": "registered with model M",
        "start c": "Name its experiment",
        "start c --experiment ap --model M": "Did you mean app?",
        "start c --experiment app --model M --set colour=red": "Declare it",
    }.items():
        assert words in refused(call)
    record("finish a --status failed")
    assert "has ended as failed" in refused("prompt a correction p.txt")


def test_a_running_run_publishes_no_measurement_and_may_change(tmp_path):
    design(rubrics=GATED)
    begin()
    record("cost a 98765")
    Recorder().verdicts("a", [{"check": "C1", "verdict": "pass"}])
    Recorder().tokens("a", input=87654)
    site = build(tmp_path)
    assert row(site, "runs")["status"] == "running"
    assert [rows(site, name) for name in ("verdicts", "readings", "turns", "evidence", "scores")] == [[]] * 5
    published = b"".join(path.read_bytes() for path in site.rglob("*") if path.suffix in (".html", ".csv"))
    assert [figure for figure in (b"98765", b"98,765", b"87654", b"87,654") if figure in published] == []
    shutil.copytree(site, "old")
    record("finish a")
    assert row(build(tmp_path, "--previous", "old"), "runs")["cost"] == 98765


def test_a_scorecard_is_filled_in_and_judged_again():
    design(rubrics=GATED)
    begin()
    record("scorecard a card.csv")
    blank = Path("card.csv").read_text()
    assert blank.splitlines()[1:] == ["core,C1,,'=SUM(1),,", "core,C2,wide,,,", "core,C2,narrow,,,"]
    assert "no verdict" in refused("verdicts a card.csv")
    Path("card.csv").write_text(blank.replace(",,\n", ",fail,\n"))
    record("scorecard a card.csv", code=1)
    record("verdicts a card.csv")
    Path("again.csv").write_text("Check;Subcase;Verdict;Mine\nC1;;✓;secret\nC2;wide;Passed;\nC2;narrow;;\n")
    record("verdicts a again.csv")
    record("finish a")
    assert table("scores")[0]["points"] == 1
    Path("again.csv").write_text("check,subcase,verdict\nC2,narrow,pass\n")
    record("verdicts a again.csv")
    assert table("scores")[0]["points"] == 2
    assert "secret" not in Path("data/verdicts.csv").read_text()


@pytest.mark.parametrize(
    ("card", "words"),
    [
        ("check,verdict\nC1,pass\nC7,pass", "card.csv:3: Unknown check C7"),
        ("check,verdict\nC1,pass\nC1,fail", "judged twice"),
        ("check,verdict\nC1,maybe", "maybe"),
        ("check,verdict\nC1,not-required", "No waiver"),
        ("run,check,verdict\nb,C1,pass", "of run b"),
        ("task,result\nC1,pass", "column check"),
        ("", "empty"),
    ],
)
def test_a_faulty_scorecard_records_nothing(card, words):
    design(rubrics=GATED)
    begin()
    Path("card.csv").write_text(card)
    assert words in refused("verdicts a card.csv")


def test_junit_tests_belong_to_the_checks_that_they_name():
    design(rubrics=GATED)
    begin()
    cases = {"c1_saves": "", "c1_loads": "<failure/>", "C2[wide]": "", "C2[narrow]": "<skipped/>"}
    xml = "".join(f'<testcase classname="t" name="test_{n}">{body}</testcase>' for n, body in cases.items())
    Path("r.xml").write_text(f"<testsuite>{xml}</testsuite>")
    found = [(v["check"], v.get("subcase"), v["verdict"]) for v in Recorder().verdicts("a", "r.xml")]
    assert found == [("C1", None, "fail"), ("C2", "wide", "pass"), ("C2", "narrow", "untested")]
    for text, words in {
        '<testsuite><testcase name="test_c11"/></testsuite>': "Unknown check test_c11",
        "<html/>": "not a JUnit report",
        "<testsuite/>": "no test cases",
    }.items():
        Path("r.xml").write_text(text)
        assert words in refused("verdicts a r.xml")


def test_the_authors_comments_columns_and_line_endings_are_kept():
    design()
    kept = '\ufeffMy runs\r\nRun,Experiment,Model,Cost (credits),mine{}\r\n# a, "remark\r\nold,app,M,"1,573.50","two\nlines"{}\r\n'  # noqa: E501
    Path("data/runs.csv").write_bytes((kept.format("", "") + "\r\nNote: all in credits\r\n").encode())
    Recorder().start("#new", experiment="app", model="N, large")
    text = Path("data/runs.csv").read_bytes().decode()
    assert text.startswith(kept.format(",status,date", ",,") + '"#new","app","N, large","","","running",')
    assert text.endswith('"\r\n\r\nNote: all in credits\r\n')
    assert {each["run"]: each["cost"] for each in table("runs")} == {"old": 1573.5, "#new": None}
    assert Recorder().recorded("old").cost == 1573.5


def test_naming_a_cohort_leaves_other_runs_in_theirs():
    design(cohorts=[{"id": "original"}])
    for words in ("a", "b --cohort repeat --set repeats=a", "c"):
        record(f"register {words} --experiment app --model M")
    assert [each["cohort"] for each in table("runs")] == ["original", "repeat", "original"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("readings.json", b'[{"run": "a", "seq": 1, "cumulative_cost": 1.5}]'),
        ("readings.csv", b"run;seq;cumulative_cost\na;1;1,5\n"),
        ("readings.csv", "run,seq,cumulative_cost\na,1,1.5\n".encode("utf-16")),
    ],
)
def test_a_table_that_cannot_be_appended_to_is_refused_but_still_read(name, content):
    design()
    begin()
    Path("data", name).write_bytes(content)
    assert f"data/{name}: Rows cannot be recorded" in refused("cost a 2")
    assert Recorder().recorded("a").cost == 1.5


def test_calls_beside_each_other_lose_nothing():
    design()
    begin()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: Recorder().attach("a", b"%d" % number), range(12)))
    evidence = Recorder().recorded("a").evidence
    assert [each["seq"] for each in evidence] == list(range(1, 14))
    assert len({each["seal"] for each in evidence}) == 13


def test_a_call_that_is_cut_off_between_two_tables_is_completed_by_the_next(monkeypatch):
    design()
    begin()
    replace = Path.replace

    def dying(path, target):
        if path.name == "turns.csv":
            raise KeyboardInterrupt
        return replace(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", dying)
        with pytest.raises(KeyboardInterrupt):
            Recorder().prompt("a", "correction", b"again")
    recorded = Recorder().recorded("a")
    assert (len(recorded.turns), len(recorded.evidence)) == (2, 2)


def test_a_block_of_calls_is_all_or_nothing():
    design()
    begin()
    recorder, before = Recorder(), files()

    def fall_and_go_on():
        recorder.cost("a", 5)
        with pytest.raises(StudyError):
            recorder.cost("a", 4)

    with pytest.raises(StudyError, match="fall"), recorder.together():
        fall_and_go_on()
    assert files() == before


@pytest.mark.parametrize(
    "call",
    [
        lambda recorder: recorder.prompt("a", "correction", b" "),
        lambda recorder: recorder.prompt("a", "correction", "absent.txt"),
        lambda recorder: recorder.attach("a", "absent.txt"),
    ],
)
def test_a_file_that_is_refused_cancels_its_block_too(call):
    design()
    begin()
    recorder, before = Recorder(), files()

    def go_on():
        recorder.cost("a", 5)
        with pytest.raises(StudyError):
            call(recorder)

    with pytest.raises(StudyError), recorder.together():
        go_on()
    assert files() == before


def test_a_rehearsal_inside_a_block_is_refused():
    design()
    begin()
    recorder, before = Recorder(), files()
    with pytest.raises(RuntimeError, match="rehearsal"), recorder.together(), recorder.rehearsal():
        recorder.cost("a", 5)
    assert files() == before


@pytest.mark.parametrize("command", ["register", "start"])
def test_a_column_that_is_set_is_written_or_refused(command):
    design(cohorts=[{"id": "x"}, {"id": "y"}])
    record(f"{command} a --experiment app --model M --set effort=high --set cohort=y")
    written = Recorder().recorded("a").row
    assert (written["effort"], written["cohort"]) == ("high", "y")
    assert "both M and N" in refused(f"{command} b --experiment app --model M --set model=N")
    for column in ("run=c", "status=completed"):
        assert "this call sets it" in refused(f"{command} b --experiment app --model M --set {column}")


def test_starting_keeps_what_a_run_was_registered_with():
    write_study(Path.cwd(), {"columns": {"runs": {"seed": "integer"}}})
    record("register a --experiment app --model M --effort low --set seed=1")
    assert "registered with seed 1, not 2" in refused("start a --set seed=2")
    assert "registered with effort low, not high" in refused("start a --set effort=high")
    assert "this call sets it" in refused("start a --set date=2026-01-01")
    record("start a --set seed=1")
    assert Recorder().recorded("a").status == "running"


def test_an_edit_during_a_call_is_kept():
    design()
    begin()
    recorder, runs = Recorder(), Path("data/runs.csv")
    edited = runs.read_text() + "# mine\n"

    def finish_and_edit():
        recorder.finish("a")
        runs.write_text(edited)

    with pytest.raises(StudyError, match="was edited"), recorder.together():
        finish_and_edit()
    assert runs.read_text() == edited


def test_status_says_what_a_run_lacks():
    write_study(
        Path.cwd(), {"experiments": [{"id": "app", "rubrics": GATED}]}, runs=[run("z", status="pending")]
    )
    begin()
    Recorder().verdicts(
        "a", [{"check": "C1", "verdict": "pass"}, {"check": "C2", "subcase": "wide", "verdict": "pass"}]
    )
    output = cli("status").output
    assert "Lacks: the end of turn 1; a verdict on C2; a cost\n" in output
    assert output.endswith("Next: z\n")


def test_recording_does_not_load_arrow():
    design(rubrics=GATED, protocol={"order": ["a"]})
    Path("card.csv").write_text("check,verdict\nC1,pass\n")
    Path("r.xml").write_text('<testsuite><testcase name="C1"/></testsuite>')
    calls = [
        "start a --experiment app --model M",
        "prompt a build p.txt",
        "idle a",
        "cost a 1",
        "scorecard a",
    ]
    calls += ["verdicts a card.csv", "verdicts a r.xml", "attach a p.txt", "finish a"]
    script = f"""
import sys
from benchpub.cli import main
for call in {calls}:
    assert not main(["record", *call.split()], standalone_mode=False)
print("loaded:", *sorted({{"pyarrow", "numpy"}} & sys.modules.keys()))
"""
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert output.endswith("loaded:\n")


def test_a_test_name_that_becomes_a_check_loses_the_reports_private_terms():
    design()
    begin()
    Path("r.xml").write_text(
        '<testsuite hostname="kestrel-ws7"><testcase name="up[kestrel-ws7]"/></testsuite>'
    )
    (verdict,) = Recorder().verdicts("a", "r.xml")
    assert verdict["check"].startswith("up[")
    assert "kestrel" not in verdict["check"]
