import json
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from markdown_it import MarkdownIt

from sites import reseal, serving, snapshot
from support import build, cli, run, write_study

RUNS = {
    "a1": {"model": "Model A", "cost": 221, "note": "First try", "tool_calls": 4},
    "a2": {"model": "Model A", "cost": 281},
    "b1": {"model": "Model B", "cost": None},
    "slot": {"model": "Model B", "status": "pending", "cost": 2},
}
VERDICTS = {(name, check): "pass" for name in ("a1", "a2", "b1") for check in ("C1", "C2")} | {
    ("a2", "C2"): "fail"
}
OLD_CORRECTION = {"date": "2026-01-05", "text": "A typing slip", "runs": ["a1"]}
NEW_CORRECTION = {"date": "2026-03-01", "text": "Read from the wrong invoice", "runs": ["a1"]}
DEARER = {"a1": {"cost": 241}}


def write_release(root, runs=None, verdicts=None, gate=1, prompt="Build it.\n", **config):
    """The first release, with the given edits. None in place of a run or verdict removes it."""
    runs = RUNS | {name: edit and RUNS.get(name, {}) | edit for name, edit in (runs or {}).items()}
    rubric = {"id": "core", "gate": {"min_points": gate}, "checks": [{"id": "C1"}, {"id": "C2"}]}
    experiment = {"id": "app", "rubrics": [rubric], "materials": [{"id": "p", "file": "assets/prompt.txt"}]}
    first = {
        "experiments": [experiment],
        "corrections": [OLD_CORRECTION],
        "columns": {"runs": {"tool_calls": "integer"}},
    }
    return write_study(
        root,
        first | config,
        {
            "assets/prompt.txt": prompt,
            "site_src/findings.md": '# Findings\n\nIt cost {{ mean_cost("app", "main") }}.\n',
        },
        runs=[run(name, **cells) for name, cells in runs.items() if cells],
        verdicts=[
            {"run": name, "check": check, "verdict": verdict}
            for (name, check), verdict in (VERDICTS | (verdicts or {})).items()
            if verdict and runs[name]
        ],
    )


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    return build(write_release(tmp_path_factory.mktemp("old")))


@pytest.fixture(scope="module")
def dearer(tmp_path_factory):
    edits = DEARER | {"<b>*x*</b> `y`": {"model": "Model C", "cost": 5}, "b1": None}
    return build(write_release(tmp_path_factory.mktemp("dearer"), edits, prompt="Build it well.\n"))


def compared(old, new, code):
    return json.loads(cli("diff", old, new, "--json", code=code).stdout)


def undeclared(old, new):
    return [one["run"] for one in compared(old, new, 1)["runs"] if one["undeclared"]]


def test_a_release_is_the_same_as_itself(old):
    assert "same runs, figures and assets" in cli("diff", old, old).output


def test_runs_figures_and_assets_that_differ_are_all_listed(old, dearer):
    result = compared(old, dearer, 1)
    kinds = {one["run"]: one["kind"] for one in result["runs"]}
    assert kinds == {"a1": "changed", "b1": "removed", "<b>*x*</b> `y`": "added"}
    moved = {
        (one["table"], one["column"], one["old"], one["new"]) for one in result["figures"] if one["column"]
    }
    assert moved >= {("figures", "value", 251, 261), ("summaries", "mean_cost", 251, 261)}
    assert result["assets"] == [{"path": "assets/prompt.txt", "kind": "changed"}]
    text = cli("diff", old, dearer, code=1).output
    for line in (
        "a1 (UNDECLARED)",
        "cost: 221 -> 241",
        "mean_cost: 251 -> 261",
        "assets/prompt.txt: replaced",
    ):
        assert line in text


def test_a_name_stays_text_in_markdown(old, dearer):
    html = MarkdownIt().render(cli("diff", old, dearer, "--format", "markdown", code=1).stdout)
    assert "<h2>Runs added (1)</h2>" in html
    assert "<li>&lt;b&gt;*x*&lt;/b&gt; `y`</li>" in html


@pytest.mark.parametrize(
    ("edits", "runs"),
    [
        ({"runs": {"a1": {"cost": None}, "a2": {"model": "Model B"}}}, ["a1", "a2"]),
        ({"runs": {"a1": {"tool_calls": 5}, "b1": {"status": "unfinished"}}}, ["a1", "b1"]),
        ({"verdicts": {("a2", "C2"): "blocked", ("b1", "C2"): None}}, ["a2", "b1"]),
        ({"unit": "USD"}, ["a1", "a2"]),
        ({"gate": 2}, ["a2"]),
        ({"columns": {}, "runs": {"slot": None}}, ["a1", "slot"]),
    ],
    ids=[
        "cost and model",
        "declared column and status",
        "verdicts",
        "unit",
        "gate",
        "dropped column and spend",
    ],
)
def test_a_measurement_that_changed_or_vanished_needs_a_correction(old, tmp_path, edits, runs):
    assert undeclared(old, build(write_release(tmp_path, **edits))) == runs


def test_new_results_and_new_wording_need_no_correction(old, tmp_path):
    runs = {"slot": {"status": "completed", "cost": 9}, "b1": {"cost": 7}, "a1": {"note": "Reworded"}}
    new = build(
        write_release(tmp_path, runs | {"c1": {"cost": 3}}, {("slot", "C1"): "pass"}), "--previous", old
    )
    assert [one["run"] for one in compared(old, new, 0)["runs"]] == ["a1", "b1", "c1", "slot"]


@pytest.mark.parametrize("names", [{"runs": ["a1", "b1"]}, {"runs": [], "experiments": ["app"]}])
def test_a_new_correction_declares_a_change_or_a_withdrawal(old, tmp_path, names):
    study = write_release(
        tmp_path, DEARER | {"b1": None}, corrections=[OLD_CORRECTION, NEW_CORRECTION | names]
    )
    assert "Read from the wrong invoice" in cli("diff", old, build(study, "--previous", old)).output


@pytest.mark.parametrize(
    "corrections",
    [
        [OLD_CORRECTION | {"text": "A slip in typing"}],
        [OLD_CORRECTION | {"date": "2026-03-01"}],
        [OLD_CORRECTION, NEW_CORRECTION | {"runs": ["a2"]}],
    ],
    ids=["reworded", "redated", "for another run"],
)
def test_an_old_or_unrelated_correction_excuses_nothing(old, tmp_path, corrections):
    assert undeclared(old, build(write_release(tmp_path, DEARER, corrections=corrections))) == ["a1"]


def test_a_change_of_rules_excuses_neither_a_measurement_nor_an_edited_gate(old, tmp_path):
    new = build(write_release(tmp_path, DEARER, gate=2))
    reseal(new, method=99)
    assert undeclared(old, new) == ["a1", "a2"]


def test_a_build_held_to_the_site_that_it_replaces_leaves_it_untouched(old, tmp_path):
    site = shutil.copytree(old, tmp_path / "site")
    output = cli("build", write_release(tmp_path, DEARER), "--out", site, "--previous", site, code=1).output
    assert "a1 has changed (cost)" in output
    assert snapshot(site) == snapshot(old)


def test_a_release_may_be_a_url(old, dearer, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with serving(old) as server:
        assert undeclared(server.url, dearer) == ["a1", "b1"]


@pytest.mark.parametrize(
    "path", ["manifest.json", "data/runs.parquet", "data/verdicts.parquet", "data/study.yml"]
)
@pytest.mark.parametrize("resealed", [False, True])
def test_a_damaged_release_is_named_and_not_compared(old, tmp_path, path, resealed):
    damaged = shutil.copytree(old, tmp_path / "site")
    (damaged / path).write_bytes(b"[damaged")
    if resealed and path != "manifest.json":
        reseal(damaged)
    assert path in cli("diff", old, damaged, code=1).stderr


def test_a_date_beyond_the_calendar_is_named(old, tmp_path):
    damaged = shutil.copytree(old, tmp_path / "site")
    runs = pq.read_table(file := damaged / "data/runs.parquet").drop_columns("date")
    pq.write_table(runs.append_column("date", pa.array([2**30] * len(runs), pa.date32())), file)
    reseal(damaged)
    assert "data/runs.parquet" in cli("diff", old, damaged, code=1).stderr


@pytest.mark.parametrize("named", ["runs", "experiments"])
def test_an_old_correction_or_protocol_is_not_new_for_being_redacted_differently(tmp_path, named):
    ids = {"runs": "by ann@acme.io", "experiments": "for bo@acme.io"}

    def release(name, cost, public):
        config = {
            "experiments": [{"id": ids["experiments"], "protocol": {"order": [ids["runs"]]}}],
            "corrections": [{"date": "2026-01-05", "text": "A typing slip", named: [ids[named]]}],
            "privacy": {"public": public},
        }
        runs = [run(ids["runs"], cost=cost, experiment=ids["experiments"])]
        return build(write_study(tmp_path / name, config, runs=runs))

    addresses = ["ann@acme.io", "bo@acme.io"]
    first = release("first", 1, [])
    same = compared(first, release("same", 1, addresses), 0)
    assert (same["corrections"], same["protocols"]) == ([], [])
    assert undeclared(first, release("dearer", 2, addresses)) == [ids["runs"]]
