"""A kill, a full disk or a folder that cannot be read never leaves half an import, nor a traceback."""

import errno
import itertools
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import benchpub
from benchpub.reading import load as loading
from importers.logs import inspect_log, load, snapshot, write
from support import cli, run, write_study

STEPS = ("mkdir", "fsync", "rename", "replace", "unlink", "rmdir")


class Killed(BaseException):
    pass


@contextmanager
def failing(study, step, error):
    """Make the numbered change to the study fail, and every later one: a killed process cannot tidy up."""
    count = itertools.count()

    def guarded(real):
        def call(path, *args, **options):
            is_in_study = isinstance(path, int) or "dir_fd" in options or str(path).startswith(str(study))
            if is_in_study and next(count) >= step:
                raise error
            return real(path, *args, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in STEPS:
            patch.setattr(os, name, guarded(getattr(os, name)))
        yield


def tables(study):
    return {path.name: path.read_bytes() for path in study.glob("data/[!.]*.*")}


@pytest.fixture
def log(tmp_path):
    return write(tmp_path / "logs/a.json", inspect_log())


@pytest.fixture
def original(tmp_path):
    """A study whose runs.json an import must turn into runs.csv."""
    write(write_study(tmp_path / "original") / "data/runs.json", [run("mine", cost=1)])
    return tmp_path / "original"


def test_a_kill_at_any_step_leaves_the_old_study_or_the_new_one(tmp_path, log, original):
    load("inspect", log, into=shutil.copytree(original, whole := tmp_path / "whole"))
    seen = set()
    for step in itertools.count():
        study = shutil.copytree(original, tmp_path / f"study-{step}")
        try:
            with failing(study, step, Killed()):
                load("inspect", log, into=study)
            break
        except Killed:
            again = shutil.copytree(study, tmp_path / f"again-{step}")
        results = benchpub.load(study).tables
        seen.add((len(results["runs"]), len(results["verdicts"])))
        assert tables(study) in (tables(original), tables(whole))
        load("inspect", log, into=again)
        assert tables(again) == tables(whole)
        assert not list(again.glob("data/.import*"))
    assert seen == {(1, 0), (2, 2)}


def interrupt(study, log, monkeypatch):
    real = os.replace

    def replace(source, target):
        if Path(target).name == "verdicts.csv":
            raise Killed
        real(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", replace)
        with pytest.raises(Killed):
            load("inspect", log, into=study)


def test_a_study_that_cannot_be_completed_is_refused_and_later_edits_are_backed_up(
    log, original, monkeypatch
):
    interrupt(original, log, monkeypatch)
    with failing(original, 0, OSError(errno.EROFS, "Read-only file system")):
        assert "A change to the tables is half done" in cli("check", original, code=1).output
    write(original / "data/verdicts.csv", "Written after the kill")
    assert "is now complete" in cli("check", original).output
    assert b"Written after the kill" in snapshot(original / "data/private/before-import").values()


def test_an_import_while_the_study_is_read_gives_no_mixture(log, original, monkeypatch):
    real, logs = loading.find_table, [log]

    def find_table(root, name, *args, **options):
        if name == "verdicts" and logs:
            load("inspect", logs.pop(), into=original)
        return real(root, name, *args, **options)

    monkeypatch.setattr(loading, "find_table", find_table)
    assert len(benchpub.load(original).tables["runs"]) == 2


def test_an_import_leaves_nothing_in_the_temporary_folder(tmp_path, log, original, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    load("inspect", log, into=original)
    assert list(temporary.iterdir()) == []


def command(*args, before=(), **options):
    return subprocess.run(
        [*before, sys.executable, "-m", "benchpub", *map(str, args)],
        capture_output=True,
        check=False,
        **options,
    )


@pytest.mark.parametrize("name", ["import", "build", "init"])
def test_a_disk_without_room_is_an_error(tmp_path, log, original, name):
    resource = pytest.importorskip("resource")
    before, table = tables(original), write(tmp_path / "t.csv", "Model,Cost\nA,1\n")
    args = {
        "import": ["inspect", log, "--into", original],
        "build": [table, "--out", tmp_path / "site"],
        "init": [original],
    }[name]
    done = command(name, *args, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20)))
    assert (done.returncode, b"Traceback" in done.stderr) == (1, False)
    assert b"File too large" in done.stderr
    assert tables(original) == before
    assert not [data for data in snapshot(original).values() if len(data) == 20]


@pytest.mark.skipif(sys.platform != "linux", reason="The test needs Linux's permissions")
@pytest.mark.parametrize("closed", ["logs/more", "logs/more/b.json", "original/data"])
def test_what_cannot_be_read_stops_the_import(tmp_path, log, original, closed):
    write(tmp_path / "logs/more/b.json", inspect_log(model="acme/two"))
    before = tables(original)
    (tmp_path / closed).chmod(0)
    # Root reads everything, until it gives up these two capabilities.
    unprivileged = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    done = command("import", "inspect", "logs", "--into", "original", before=unprivileged, cwd=tmp_path)
    (tmp_path / closed).chmod(0o700)
    assert (done.returncode, b"Traceback" in done.stderr) == (1, False)
    assert closed.encode() in done.stderr
    assert b"Permission denied" in done.stderr
    assert tables(original) == before


def test_links_among_logs_are_never_passed_over_in_silence(tmp_path, log, original):
    (log.parent / "more").symlink_to(original)
    assert "is not followed" in load("inspect", log.parent, into=original).output
    (log.parent / "gone.json").symlink_to(tmp_path / "nothing")
    assert "leads to nothing" in load("inspect", log.parent, into=original, code=1).output


def test_a_pipe_whose_encoding_lacks_a_letter_gets_an_escape(tmp_path):
    done = command("init", tmp_path / "模型", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, rb"\u6a21\u578b" in done.stdout) == (0, True)
