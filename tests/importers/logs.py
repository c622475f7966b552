"""Small files in other tools' formats, and reading what an import wrote."""

import csv
import json
import sys

import yaml

from support import cli

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    return path


def load(form, *args, into, code=0):
    return cli("import", form, *args, "--into", into, code=code)


def table(study, name, **where):
    path = study / f"data/{name}.csv"
    rows = list(csv.DictReader(path.read_text(encoding="utf-8").splitlines())) if path.exists() else []
    return [row for row in rows if all(row.get(key) == value for key, value in where.items())]


def column(study, name, header):
    return [row.get(header, "") for row in table(study, name)]


def config(study):
    return yaml.safe_load((study / "data/study.yml").read_text(encoding="utf-8"))


def snapshot(study):
    return {path.relative_to(study): path.read_bytes() for path in study.rglob("*") if path.is_file()}


def sample(name, value, epoch=1, **fields):
    scores = None if value is None else {"match": {"value": value}}
    return {"id": name, "epoch": epoch, "input": "A secret question", "scores": scores, **fields}


def inspect_log(values="CI", model="acme/one", spec=None, **fields):
    samples = [sample(number, value) for number, value in enumerate(values, 1)]
    spec = {"run_id": "r1", "created": "2026-03-04T23:30:00-05:00", "task": "quiz", "model": model} | (
        spec or {}
    )
    return {"version": 2, "status": "success", "eval": spec, "samples": samples} | fields


def write_zip(path, members, compression=zipfile.ZIP_ZSTANDARD):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content if isinstance(content, str) else json.dumps(content))
    return path


def junit(*cases, suite="suite", **attributes):
    """Each case is a name, or a name and the XML within it."""
    pairs = [(case, "") if isinstance(case, str) else case for case in cases]
    body = "".join(f'<testcase name="{name}">{inner}</testcase>' for name, inner in pairs)
    further = "".join(f' {key}="{value}"' for key, value in attributes.items())
    return f'<testsuites><testsuite name="{suite}"{further}>{body}</testsuite></testsuites>'


def trial(task, reward, cost, suffix="aaa", job="job-1", error=None, agent="coder", **fields):
    return {
        "task_name": f"bench/{task}",
        "trial_name": f"{task}__{suffix}",
        "config": {"job_id": job, "agent": {"kwargs": {}}},
        "agent_info": {"name": agent, "version": "1.0", "model_info": {"name": "one"}},
        "agent_result": {"n_input_tokens": 100, "n_cache_tokens": 60, "n_output_tokens": 5, "cost_usd": cost},
        "verifier_result": None if reward is None else {"rewards": {"reward": reward}},
        "exception_info": error and {"exception_type": error},
    } | fields
