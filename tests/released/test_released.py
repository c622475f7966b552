"""What benchpub 0.1.0 stored and published still opens. Never make these zips again.

0.1.0 froze the written study, which was typed as files, and built and signed the site from it. It made the
imported study from Inspect logs, promptfoo logs and a table. Every measurement is invented.
"""

import json
import shutil
import sys
from pathlib import Path

import pytest

from sites import report
from support import build, cli, page_text, row, rows

HERE = Path(__file__).parent


def unpacked(name, folder):
    shutil.unpack_archive(HERE / f"0.1.0-{name}.zip", folder)
    return folder


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return unpacked("site", tmp_path_factory.mktemp("site"))


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)  # Its images are signed off, and OCR is slow.
    return unpacked("written-study", tmp_path / "study")


def test_the_site_is_intact_and_signed(site):
    result = report(site, "--key", HERE / "0.1.0-author.pub", code=0)
    assert (result["files"], result["signature"]) == (108, "valid")


def test_recomputing_finds_no_fault_and_names_the_version_that_can_confirm_the_pages(site):
    result = report(site, "--recompute", code=3)
    assert "evidence" not in str(result["recomputation"])
    redone = result["recomputation"]
    assert (result["ok"], result["findings"], redone["differences"]) == (False, [], [])
    assert redone["values"] > 900
    assert "benchpub 0.1.0" in redone["notes"][-1]


def test_the_download_builds(site, tmp_path):
    shutil.unpack_archive(site / "data.zip", tmp_path)
    again = build(tmp_path)
    assert rows(again, "verdicts") == rows(site, "verdicts")
    cli("verify", again, "--recompute")


def test_the_written_study_builds_unedited_as_the_next_release(site, study):
    new = build(study, "--previous", site)
    changes = json.loads(cli("diff", site, new, "--json").stdout)
    assert (changes["runs"], changes["protocols"], changes["assets"]) == ([], [], [])
    assert "A costs 221 credits" in page_text(new / "index.html")
    assert (new / "data/frozen.json").read_bytes() == (site / "data/frozen.json").read_bytes()
    cli("verify", new, "--recompute")


def test_the_published_protocol_is_held_though_it_was_not_frozen(site, study):
    file = study / "data/study.yml"
    file.write_text(file.read_text().replace("max_corrections: 2", "max_corrections: 5"))
    output = cli("build", study, "--out", study / "site", "--previous", site, code=1).output
    assert "published protocol has changed (max_corrections)" in output
    assert "went from 2 to 5 (UNDECLARED)" in cli("diff", site, build(study), code=1).output


def test_the_frozen_file_still_holds_its_materials_and_gains_the_protocol(study):
    before = json.loads((study / "data/frozen.json").read_bytes())["frozen"]
    cli("freeze", study)
    *kept, added = json.loads((study / "data/frozen.json").read_bytes())["frozen"]
    assert (kept, added["kind"]) == (before, "protocol")
    (study / "assets/prompt.txt").write_text("Build a game.\n")
    assert "prompt has changed since it was frozen" in cli("check", study, code=1).output


def test_the_imported_study_builds_unedited(tmp_path):
    site = build(unpacked("imported-study", tmp_path))
    assert len(rows(site, "runs")) == 7
    assert row(site, "runs", run="table / Alpha")["cost"] == 12.4
    assert row(site, "scores", run="table / Alpha")["points"] == 81.5
    cli("verify", site, "--recompute")
