"""A rubric that 0.1.0 froze stays valid where stricter redaction now changes one of its checks."""

import shutil
from pathlib import Path

import pytest

from support import build, cli, rows


@pytest.fixture(params=["frozen-private-check", "frozen-partly-redacted"])
def study(tmp_path, request):
    """Give a copy of a study that benchpub 0.1.0 froze. Never make it again."""
    return shutil.copytree(Path(__file__).with_name(request.param), tmp_path / "study")


def test_it_builds_unedited_without_the_private_path(study):
    site = build(study)
    assert not any("acme" in row["check"] for row in rows(site, "verdicts"))
    cli("verify", site, "--recompute")


def test_a_real_change_to_the_private_check_is_still_a_breach(study):
    verdicts = study / "data/verdicts.csv"
    verdicts.write_text(verdicts.read_text().replace("/srv/acme/login", "/srv/acme/logout"))
    assert "frozen" in cli("check", study, code=1).output
