"""The manual's walkthrough is run as it is written."""

import re
from pathlib import Path

from manual import DOCS, follow
from support import cli, row, rows


def test_a_study_goes_from_registration_to_a_verified_site(tmp_path, monkeypatch, capsys):
    assert follow("recorded-study.md", tmp_path, monkeypatch) == 3
    site = Path("site")
    assert "all follow from the tables" in cli("verify", site, "--recompute").output
    figures = ("accepted", "cost", "later_guidance_cost", "authoring_prompts")
    assert [row(site, "runs", run="a1")[name] for name in figures] == [True, 281, 91, 2]
    assert [row(site, "runs", run="b1")[name] for name in figures] == [True, 221, None, 1]
    assert row(site, "runs", run="a1")["build_seconds_upper"] > 0
    assert [(turn["kind"], turn["words"]) for turn in rows(site, "turns", run="a1")] == [
        ("build", 10),
        ("correction", 7),
    ]
    assert [score["points"] for score in rows(site, "scores", run="a1")] == [1, 2]

    # The Python page adds a run to the same study.
    exec(re.findall(r"^```python\n(.*?)^```", (DOCS / "api.md").read_text(), re.M | re.S)[-1])
    assert capsys.readouterr().out == "['a verdict on C2']\n"
