"""The promises that only a whole build can show."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from sites import findings, make_key, report, reseal, snapshot
from support import ROOT, build, cli, run, write_study

on_posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")
LATER = """
import os, time

now = time.time
time.time = lambda: now() + int(os.environ["DAYS_LATER"]) * 86400
import benchpub.__main__
"""
SURROUNDINGS = [
    {"TZ": "Pacific/Kiritimati", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONHASHSEED": "1", "DAYS_LATER": "0"},
    {"TZ": "America/Adak", "LC_ALL": "C.UTF-8", "PYTHONHASHSEED": "2", "DAYS_LATER": "400"},
]


def write_small_study(root):
    names = [f"r{number}" for number in range(6)]
    material = {"id": "prompt", "file": "assets/prompt.txt"}
    return write_study(
        root,
        {"title": "Coûts", "date": "2026-01-05", "experiments": [{"id": "app", "materials": [material]}]},
        {
            "assets/prompt.txt": "Build it.\n",
            "site_src/notes.md": '# Été\n\n{{ mean_cost("app", "main") }}\n',
        },
        runs=[
            run(name, f"Modèle {at % 3}", 1234.5 * (at + 1), date="2026-01-02")
            for at, name in enumerate(names)
        ],
        verdicts=[
            {"run": name, "check": check, "verdict": "fail" if (at + len(check)) % 3 else "pass"}
            for at, name in enumerate(names)
            for check in ("a", "bb", "ccc")
        ],
        turns=[
            {
                "run": "r0",
                "seq": 1,
                "kind": "build",
                "submitted_at": "2026-01-02T23:30",
                "idle_at": "2026-01-03T00:10",
            }
        ],
    )


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build(write_small_study(tmp_path_factory.mktemp("study")))


@pytest.fixture
def site(built, tmp_path):
    return shutil.copytree(built, tmp_path / "site")


def test_a_built_site_verifies_and_recomputes(location):
    result = report(location, "--recompute", code=0)
    assert result["recomputation"]["values"] > 0
    assert result["recomputation"]["pages"] > 0


def test_each_kind_of_built_file_is_covered(site):
    for path in {(path.parent.name, path.suffix): path for path in sorted(site.rglob("*.*"))}.values():
        data = path.read_bytes()
        path.write_bytes(data + b" ")
        assert findings(site) == {path.relative_to(site).as_posix(): "changed"}
        path.write_bytes(data)


def test_an_edited_summary_is_named_though_the_hashes_were_redone(site, location):
    table = pq.read_table(site / "data/summaries.parquet")
    edited = table.set_column(
        table.column_names.index("mean_cost"), "mean_cost", pa.array([1.0] * len(table))
    )
    pq.write_table(edited, site / "data/summaries.parquet")
    reseal(site)
    cli("verify", location)
    assert "mean_cost" in cli("verify", location, "--recompute", code=1).output


def test_nothing_is_recomputed_through_a_symlink(site, tmp_path):
    (site / "data").rename(tmp_path / "data")
    (site / "data").symlink_to(tmp_path / "data")
    assert report(site, "--recompute", code=1)["recomputation"] is None


def test_signed_bytes_do_not_depend_on_date_zone_locale_folder_or_hash_seed(tmp_path):
    secret, public = make_key(tmp_path)

    def built_in(folder, surroundings):
        study = write_small_study(tmp_path / folder)
        for path in study.rglob("*"):
            os.utime(path, (len(folder) * 10**8,) * 2)
        command = [sys.executable, "-c", LATER, "build", "--sign", secret]
        subprocess.run(command, cwd=study, env=os.environ | surroundings, check=True)
        return snapshot(study / "site")

    with ThreadPoolExecutor() as pool:
        first, second = pool.map(built_in, ["one", "an other/deeper"], SURROUNDINGS)
    assert [path for path in first | second if first.get(path) != second.get(path)] == []
    cli("verify", tmp_path / "one/site", "--key", public)


@on_posix
def test_killed_builds_leave_a_whole_site():
    command = [sys.executable, ROOT / "tests/benchmarks/kill_builds.py", "--kills=3", "--runs=5"]
    assert subprocess.check_output(command, text=True).startswith("3 builds killed; each left a whole site")


@on_posix
def test_a_write_that_fails_leaves_the_old_site(built, site):
    limited = (
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)); import benchpub.__main__"
    )
    command = [sys.executable, "-B", "-c", limited, "build", built.parent, "--out", site]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1
    assert "could not be written" in result.stderr
    assert "Traceback" not in result.stderr
    assert (snapshot(site), list(site.parent.iterdir())) == (snapshot(built), [site])
