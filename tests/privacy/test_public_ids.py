"""Ids that stand for private names: local models, redacted ids and the hashes in imported names."""

import hashlib
import json
import random
import re
import shutil
import uuid
from pathlib import Path

import pytest

from benchpub.privacy.text.local_models import public_model
from importers.logs import column, inspect_log, load, snapshot, write
from privacy import reader
from support import build, cli, page_text, row, rows, run, write_study

RELEASED = Path(__file__).parent / "released"
"""Logs and a table, and in `study` what 0.1.0 imported from them."""
MODELS = {
    "hf//home/user41/sft/final": "hf/local/sft/final",
    "hf//home/user77/sft/final": "hf/local/sft/final (2)",
    "vllm//scratch/user41/ckpt/sft-v2": "vllm/local/sft-v2",
    "openai/ft:gpt-4o-mini:org-name:bot:9xKq2LmA": "openai/ft:gpt-4o-mini:private:bot:9xKq2LmA",
}
OWNERS = ("user41", "user77", "org-name")


def assert_no_owner(site, said=""):
    readable = reader.everything(site) + said + " ".join(map(str, site.rglob("*")))
    assert [owner for owner in OWNERS if owner in readable] == []


def models(site):
    return {each["model"] for each in rows(site, "runs")}


def hash_of(*values):
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


@pytest.mark.parametrize(
    ("model", "public"),
    [
        ("/gpfs/projects/lab/jane/final", "local/final"),
        ("/mnt/jane", "local/model"),
        ("/home/jane", "local/model"),
        ("/data/jane/qwen-7b/checkpoint-500/", "local/qwen-7b/checkpoint-500"),
        ("/scratch/users/jane/jane-tune", "local/private-tune"),
        ("hf/C:\\Users\\Jane Doe\\runs\\tune", "hf/local/tune"),
        ("file:///Users/jane/provider.py", "local/provider.py"),
        ("pretrained=/u/jane/tune,dtype=half", "pretrained=local/tune,dtype=half"),
        ("/home/j.doe/llama-jdoe-sft", "local/llama-private-sft"),
        ("~jane/tune", "local/tune"),
        ("/opt/models/falcon", "local/falcon"),
        ("curie:ft-acme-2023-01-02-03-04-05", "curie:ft-private-2023-01-02-03-04-05"),
        ("accounts/acme/models/tune", "accounts/private/models/tune"),
        *((each, each) for each in ("hf/meta-llama/Llama-3", "accounts/fireworks/models/x", "A / B / C")),
        *((each, each) for each in ("https://example.com/a/b", "./out/final", "ollama:llama3:8b")),
    ],
)
def test_a_local_model_loses_its_owner_and_keeps_its_name(model, public):
    assert public_model(model) == public
    assert public_model(public) == public


def test_a_fine_tune_at_together_loses_its_account_and_a_public_model_keeps_its_maker(tmp_path):
    private = [
        "together/org-name/Llama-3.1-8B-Instruct-Reference-support-417bfc6a",
        "together_ai/user41/Qwen2.5-7B-Instruct-0a1b2c3d",
        "togetherai:chat:user77/meta-llama/Llama-3.3-70B-Instruct-Turbo-a32b82a1",
    ]
    public = [
        "together/meta-llama/Llama-3.3-70B-Instruct-Turbo",
        "together/Gryphe/MythoMax-L2-13b",
        "together_ai/Qwen/Qwen3-235B-A22B-Instruct-2507-tput",
        "together/newlab/model-20260514",
    ]
    lines = "".join(f"{model},{cost}\n" for cost, model in enumerate(private + public, 1))
    said = cli("build", write(tmp_path / "t.csv", f"model,cost\n{lines}"), "--out", tmp_path / "site").output
    renamed = [re.sub("|".join(OWNERS), "private", model) for model in private]
    assert models(tmp_path / "site") == {*renamed, *public}
    assert_no_owner(tmp_path / "site", said)


def test_local_models_in_logs_stay_apart_over_several_imports(tmp_path):
    logs = [
        write(tmp_path / f"{at}.json", inspect_log("CI", model, {"run_id": model}))
        for at, model in enumerate(MODELS)
    ]
    study = tmp_path / "study"
    said = "".join(cli("import", "inspect", log, "--into", study).output for log in logs)
    assert "local model id in column model (1)" in said
    before = snapshot(study)
    load("inspect", *reversed(logs), into=study)
    assert snapshot(study) == before
    tracked = "".join(path.read_text() for path in study.glob("data/*.*"))
    assert [model for model in MODELS if hash_of(model, None)[:6] in tracked] == []
    site = build(study)
    assert models(site) == set(MODELS.values())
    assert_no_owner(site, said + tracked)


def test_local_models_in_a_lone_table_stay_apart(tmp_path):
    (tmp_path / "t.csv").write_text("model,cost\n" + "".join(f"{m},{at}\n" for at, m in enumerate(MODELS, 1)))
    said = cli("build", tmp_path / "t.csv", "--out", tmp_path / "site").output
    found = {each["cost"]: (each["model"], each["run"]) for each in rows(tmp_path / "site", "runs")}
    assert found == {at: (name, name) for at, name in enumerate(MODELS.values(), 1)}
    assert_no_owner(tmp_path / "site", said)


def test_local_models_in_a_written_study_keep_their_prices_and_mentions(tmp_path):
    runs = [run(f"r{at}", model, input_tokens=10**6, output_tokens=0) for at, model in enumerate(MODELS)]
    runs[0]["note"] = "Trained by user77"
    prices = {model: {"input": at + 1, "output": 0} for at, model in enumerate(MODELS)}
    page = "# Notes\n\nWe ran hf//home/user77/sft/final twice."
    site = build(write_study(tmp_path, {"prices": prices}, {"site_src/a.md": page}, runs=runs))
    assert float(row(site, "summaries", setting="hf/local/sft/final (2)")["mean_cost"]) == 2
    assert "We ran hf/local/sft/final (2) twice." in (site / "a.html").read_text()
    assert_no_owner(site)


def test_a_study_that_the_release_imported_keeps_its_ids_and_publishes_no_owner(tmp_path):
    study = shutil.copytree(RELEASED / "study", tmp_path / "study")
    before = {name: (study / f"data/{name}.csv").read_bytes() for name in ("runs", "verdicts")}
    load("inspect", RELEASED / "logs", into=study)
    load("table", RELEASED / "tasks.csv", into=study)
    load("table", RELEASED / "homes.csv", into=study)
    assert {name: (study / f"data/{name}.csv").read_bytes() for name in before} == before
    site = build(study)
    assert len(models(site)) == len(set(column(study, "runs", "model")))
    assert_no_owner(site)
    cli("verify", site, "--recompute")


def test_many_redacted_ids_stay_apart_show_no_hash_and_build_the_same_twice(tmp_path):
    chance = random.Random(1)
    tasks = [f"{uuid.UUID(int=chance.getrandbits(128)).hex[:8]}@acme.io" for _ in range(466)]
    text = "model,task,passed\n" + "".join(f"A,{task},{at % 2}\n" for at, task in enumerate(tasks))
    (tmp_path / "t.csv").write_text(text)
    for out in ("one", "two"):
        said = cli("build", tmp_path / "t.csv", "--out", tmp_path / out).output
    assert "466 private values are redacted: email in column check (466)" in said
    assert snapshot(tmp_path / "one") == snapshot(tmp_path / "two")
    checks = {each["check"] for each in rows(tmp_path / "one", "verdicts")}
    assert checks == {"[redacted email]", *(f"[redacted email] ({n})" for n in range(2, 467))}


def test_a_later_import_matches_redacted_ids_and_needs_the_key_for_it(tmp_path):
    study = tmp_path / "study"

    def bring(model, *results, **options):
        (tmp_path / "t.csv").write_text("model,task,passed\n" + "".join(f"{model},{r}\n" for r in results))
        return cli("import", "table", tmp_path / "t.csv", "--into", study, **options).output

    bring("A", "ann@acme.io,1", "bo@acme.io,0")
    terms = (study / "data/private/terms.txt").read_text()
    shutil.rmtree(study / "data/private")
    assert "the key that matches them is not here" in bring("B", "bo@acme.io,1", code=1)
    bring("B", "cy@acme.io,0", "bo@acme.io,1", env={"BENCHPUB_PRIVATE_TERMS": terms})
    site = build(study)
    assert row(site, "verdicts", run="t / A", verdict="fail")["check"] == "[redacted email] (2)"
    assert row(site, "verdicts", run="t / B", verdict="pass")["check"] == "[redacted email] (2)"
    assert row(site, "verdicts", run="t / B", verdict="fail")["check"] == "[redacted email] (3)"
    assert "numbered" not in (site / "data/study.yml").read_text()


def test_a_withheld_prompt_or_argument_is_numbered_and_not_hashed(tmp_path):
    for at, text in enumerate(("Serve Acme", "Serve Globex", "Serve Acme")):
        spec = {"run_id": f"r{at}", "task_args": {"for": text}}
        log = inspect_log(spec=spec, plan={"config": {"system_message": text}})
        load("inspect", write(tmp_path / "log.json", log), into=tmp_path / "study")
    found = sorted(
        zip(*(column(tmp_path / "study", "runs", name) for name in ("cohort", "prompt_version")), strict=True)
    )
    assert found == [("2-tasks-000001", "v1"), ("2-tasks-000001", "v1"), ("2-tasks-000002", "v2")]


def test_an_owner_is_not_cut_out_of_a_models_name_unless_listed(tmp_path):
    table = tmp_path / "t.csv"
    table.write_text("Model,Owner,Cost\nKimi K2,Moonshot,1\nNVIDIA Nemotron,NVIDIA,2\n")
    cli("build", table, "--out", tmp_path / "whole")
    cli("import", "table", table, "--into", tmp_path / "imported")
    written = write_study(tmp_path / "written", runs=[run("r1", "NVIDIA Nemotron", 1, owner="NVIDIA")])
    for site in (tmp_path / "whole", build(tmp_path / "imported"), build(written)):
        assert "NVIDIA Nemotron" in models(site)
    said = cli("build", table, "--out", tmp_path / "cut", env={"BENCHPUB_PRIVATE_TERMS": "nvidia"}).output
    assert "[redacted] Nemotron" in models(tmp_path / "cut")
    assert "private term in column model (1)" in said
    assert "NVIDIA" not in said


@pytest.mark.parametrize(
    ("model", "header", "name"),
    [
        ("Tune by Quillon", "User", "Quillon"),
        ("A by jdoe77", "Owner", "jdoe77"),
        ("jdoe77/llama-sft", "Author", "jdoe77"),
        ("Nova Quill 7B", "Created by", "Nova Quill"),
    ],
)
def test_a_name_that_may_be_a_persons_in_a_models_name_is_asked_about(tmp_path, model, header, name):
    table, site = write(tmp_path / "t.csv", f"Model,{header},Cost\n{model},{name},1\n"), tmp_path / "site"
    written = write_study(tmp_path / "written", runs=[run("r1", model, 1, **{header: name})])
    said = cli("build", table, "--out", site, code=2).output + cli("check", written, code=1).output
    said += load("table", table, into=tmp_path / "study", code=2).output
    assert said.count("holds a value from a withheld column") == 3
    assert name not in said
    cli("build", table, "--out", site, env={"BENCHPUB_PRIVATE_TERMS": name})
    assert models(site) == {model.replace(name, "[redacted]")}
    cli("build", table, "--out", site, "--publish", header)
    assert models(site) == {model}


def test_an_earlier_term_in_a_models_name_is_asked_about(tmp_path):
    table, study = tmp_path / "t.csv", tmp_path / "study"
    load("table", write(table, "Model,Owner,Cost\nA,Quillon,1\n"), into=study)
    said = load("table", write(table, "Model,Cost\nQuillon One,1\n"), into=study, code=2).output
    assert "an earlier import learnt" in said
    assert "Quillon" not in said


def test_a_version_that_a_page_parts_from_its_product_is_no_address(tmp_path):
    table = write(tmp_path / "t.csv", "model,cost\nTensorRT 10.0.1.6,4\nB,6\n")
    cli("build", table, "--out", tmp_path / "site")
    assert models(tmp_path / "site") == {"TensorRT 10.0.1.6", "B"}


def test_ids_that_redaction_makes_alike_are_numbered_in_tables_and_calls(tmp_path):
    names = ("llm.acme.io/chat", "llm.globex.io/chat")
    runs = [run(f"on {name}", name, cost) for cost, name in enumerate(names, 7)]
    page = '# Notes\n\nIt cost {{ mean_cost("app", "main", "llm.globex.io/chat") }}.'
    site = build(write_study(tmp_path, files={"site_src/a.md": page}, runs=runs))
    assert row(site, "runs", run="on [redacted host] (2)")["model"] == "[redacted host] (2)"
    assert "It cost 8" in page_text(site / "a.html")
    assert "globex" not in reader.everything(site)
    cli("verify", site, "--recompute")


def test_a_build_says_which_kinds_it_redacted_where(tmp_path):
    write_study(tmp_path, {"scope": "Ask ann@acme.io"}, runs=[run("r1", note="At 10.1.2.3")])
    said = cli("check", tmp_path).output
    assert "email in scope (1)" in said
    assert "address in column note (1)" in said
    assert "acme.io" not in said
