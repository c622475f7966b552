"""The package away from its checkout, without the development packages."""

import os
import shutil
import subprocess

import pytest

from support import ROOT, row, run, write_study

UV = shutil.which("uv")
pytestmark = pytest.mark.skipif(not UV and not os.environ.get("CI"), reason="uv is not on PATH")


def call(*command, cwd):
    return subprocess.run(
        list(map(str, command)), cwd=cwd, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def test_a_wheel_alone_builds_and_verifies_a_study(tmp_path):
    call(UV, "build", "--quiet", "--out-dir", tmp_path, cwd=ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    call(
        UV,
        "export",
        "--quiet",
        "--frozen",
        "--no-default-groups",
        "--no-emit-project",
        "--no-hashes",
        "-o",
        tmp_path / "pins.txt",
        cwd=ROOT,
    )
    call(UV, "venv", "--quiet", "env", cwd=tmp_path)
    call(UV, "pip", "install", "--quiet", "--python", "env", "--constraint", "pins.txt", wheel, cwd=tmp_path)
    benchpub = shutil.which("benchpub", path=tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin"))
    write_study(tmp_path / "mine", runs=[run("a", cost=221), run("b", cost=281)])
    call(benchpub, "build", "mine", cwd=tmp_path)
    assert row(tmp_path / "site", "summaries", setting=None)["mean_cost"] == 251
    call(benchpub, "init", "starter", cwd=tmp_path)
    call(benchpub, "build", "starter", cwd=tmp_path)
    assert "intact" in call(benchpub, "verify", "site", "--recompute", cwd=tmp_path)
