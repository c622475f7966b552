"""Large builds share their pages with other processes."""

import os
import re
import signal
import subprocess
import sys
from functools import partial

import pytest

from benchpub.publish import building, contents, workers
from benchpub.publish.writer import writing_to
from support import ROOT, build, cli, run, write_study
from worker_jobs import die, fail, share, write_no_run_page

RUNS = [run(f"r{n}", f"M{n % 3}", n + 1, experiment=f"app-{n % 4}") for n in range(40)]
# Without a guard around its build, as the manual's example has none. A fork would be an error.
SCRIPT = """
import os, sys, benchpub
from benchpub.publish import contents
print("started")
os.register_at_fork(before=lambda: print("forked")) if hasattr(os, "fork") else None
contents.worker_count = lambda study: 1
benchpub.build(sys.argv[1], sys.argv[2])
"""


@pytest.fixture
def all_jobs_in_a_worker(monkeypatch):
    """A study this small would be done before a worker had started."""
    monkeypatch.setattr(contents, "worker_count", lambda study: 1)
    monkeypatch.setattr(workers, "_own_jobs", lambda *_: iter(()))


def test_workers_make_the_same_site_as_one_process(tmp_path, request):
    alone = build(write_study(tmp_path / "alone", runs=RUNS))
    request.getfixturevalue("all_jobs_in_a_worker")
    shared = build(write_study(tmp_path / "shared", runs=RUNS))
    assert (shared / "SHA256SUMS").read_text() == (alone / "SHA256SUMS").read_text()
    cli("verify", shared)


@pytest.mark.parametrize("command", ["build", "check"])
def test_a_study_that_is_refused_ends_the_workers_that_were_started_for_it(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(workers, "BYTES_WORTH_A_WORKER", 1)
    monkeypatch.setattr(workers, "usable_cores", lambda: 2)
    started, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1])
    cli(command, write_study(tmp_path / "study", runs=[run("a", cost=-1)]), code=1)
    assert started
    assert all(process.returncode is not None for process in started)


def test_a_worker_scans_for_the_same_private_terms(tmp_path, all_jobs_in_a_worker, monkeypatch):
    write_study(tmp_path, runs=[run("quill", note="Ask Quillfeather")])
    # As if redaction had missed it.
    monkeypatch.setattr(
        "benchpub.reading.redact.sanitise._scrub", lambda config, tables, *_: (config, dict(tables))
    )
    output = cli("check", tmp_path, env={"BENCHPUB_PRIVATE_TERMS": "Quillfeather"}, code=1).output
    assert "runs/quill.html" in output


def test_an_error_in_a_worker_is_raised_in_the_build():
    with pytest.raises(OSError, match="No space left"):
        share(list, fail)


def test_a_write_that_fails_in_a_worker_fails_the_build(tmp_path, all_jobs_in_a_worker, monkeypatch):
    monkeypatch.setattr(building, "writing_to", lambda folder: partial(write_no_run_page, writing_to(folder)))
    output = cli("build", write_study(tmp_path, runs=RUNS), "--out", tmp_path / "site", code=1).output
    assert "No space left" in output
    assert not (tmp_path / "site").exists()


def test_a_killed_worker_fails_the_build_and_leaves_the_old_site(tmp_path, monkeypatch):
    site = build(write_study(tmp_path, runs=RUNS))
    before = (site / "manifest.json").read_bytes()
    monkeypatch.setattr(contents, "worker_count", lambda study: 1)
    monkeypatch.setattr("benchpub.publish.contents._publish_results", die)
    write_study(tmp_path, runs=RUNS[1:])
    assert "worker was killed" in cli("build", tmp_path, "--out", site, code=1).output
    assert (site / "manifest.json").read_bytes() == before


@pytest.mark.skipif(os.name != "posix", reason="it needs the program `false`")
def test_a_worker_that_cannot_start_is_not_said_to_lack_memory(tmp_path, all_jobs_in_a_worker, monkeypatch):
    monkeypatch.setattr(sys, "executable", "false")
    assert "worker ended with exit code 1" in cli("check", write_study(tmp_path, runs=RUNS), code=1).output


def test_workers_start_whatever_is_on_the_import_path(tmp_path, all_jobs_in_a_worker, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path, tmp_path, None])
    assert list(build(write_study(tmp_path, runs=RUNS)).rglob("runs/r0.html"))


def test_problems_are_listed_by_file_whichever_process_found_them(tmp_path, all_jobs_in_a_worker):
    write_study(tmp_path, runs=[each | {"effort": "high"} for each in RUNS])
    # Only the pages put these words together.
    output = cli("check", tmp_path, env={"BENCHPUB_PRIVATE_TERMS": "M1 / High"}, code=1).output
    files = re.findall(r"^error: ([^:,]+)", output, re.MULTILINE)
    assert len(set(files)) > 10
    assert files == sorted(files)


@pytest.mark.skipif(os.name != "posix", reason="it needs a shell")
def test_a_build_needs_no_standard_streams(tmp_path):
    script = SCRIPT.replace(
        "benchpub.build(sys.argv[1], sys.argv[2])", "from benchpub.cli import main; main()"
    )
    command = ["sh", "-c", '"$@" <&- >&- 2>&-', "sh", sys.executable, "-c", script, "build"]
    subprocess.run(command, cwd=write_study(tmp_path, runs=RUNS), check=True)
    cli("verify", tmp_path / "site")


def test_a_worker_imports_nothing_from_a_study_that_its_caller_moved_into(tmp_path):
    study = write_study(tmp_path / "study", runs=RUNS)
    for name in ("sitecustomize", "queue", "benchpub"):
        (study / f"{name}.py").write_text("open('ran', 'w')")
    script = SCRIPT + "os.chdir(sys.argv[1]); benchpub.check('.')"
    subprocess.run([sys.executable, "-c", script, study, "site"], cwd=tmp_path, check=True)
    assert not (study / "ran").exists()


def test_a_worker_imports_nothing_from_the_study_that_it_runs_in(tmp_path):
    study = write_study(tmp_path / "study", runs=RUNS)
    for name in ("signal", "pickle", "threading", "runpy", "benchpub"):
        (study / f"{name}.py").write_text("open('ran', 'w')")
    (tmp_path / "script.py").write_text(SCRIPT)
    subprocess.run([sys.executable, tmp_path / "script.py", ".", tmp_path / "site"], cwd=study, check=True)
    assert not (study / "ran").exists()


def test_a_build_neither_forks_nor_runs_the_calling_script_again(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, tmp_path / "script.py", write_study(tmp_path, runs=RUNS), tmp_path / "site"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "started\n", "")


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
def test_workers_end_with_a_killed_build():
    code = "import sys; sys.path += sys.argv[1:]; from worker_jobs import *; share(list, linger)"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([sys.executable, "-c", code, ROOT / "tests"], **pipes) as parent:
        assert parent.stdout.readline() == b"working\n"
        parent.send_signal(signal.SIGKILL)
        # The pipe closes when the worker, which shares it, has gone.
        assert parent.stdout.read() == b""
