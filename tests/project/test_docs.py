"""The manual is run, and held to the code."""

import inspect
import re
from pathlib import Path

import click
import pytest

import benchpub
from benchpub.cli import main
from benchpub.method.calls import CALLS
from benchpub.pages.markdown.embeds import EMBEDS
from benchpub.study import experiment
from benchpub.study.config import StudyConfig
from benchpub.study.tables import INPUT_TABLES
from manual import DOCS, follow
from support import ROOT, build, cli, row, rows, run, write_study

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))]
MOST_WORDS = 15_350


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", (DOCS / page).read_text(encoding="utf-8"), re.M | re.S)


def test_a_table_becomes_a_leaderboard(tmp_path, monkeypatch):
    assert follow("leaderboard.md", tmp_path, monkeypatch) == 4
    ranked = rows(Path("site"), "standings", headline=True)
    assert [(each["setting"], each["score"], each["mean_cost"]) for each in ranked[:2]] == [
        ("Cedar", 0.8, None),
        ("Alder", 0.74, 19),
    ]
    assert row(Path("safety"), "standings", rank=1)["setting"] == "Birch"


def test_logs_become_monthly_evals(tmp_path, monkeypatch):
    assert follow("monthly-evals.md", tmp_path, monkeypatch) == 6
    leader = row(Path("october"), "standings", headline=True, rank=1)
    assert (leader["setting"], leader["score"]) == ("acme/alder", 0.75)
    assert row(Path("november"), "standings", headline=True, rank=1)["round"] == "2026-11"
    cli("verify", "november", "--recompute")


def test_cached_tokens_are_priced_beside_input_tokens_and_not_within_them(tmp_path):
    files = {"data/study.yml": blocks("study-format.md")[-1][1]}
    tokens = {f"{kind}_tokens": 1_000_000 for kind in ("input", "output", "cache_read", "cache_write")}
    site = build(write_study(tmp_path, files=files, runs=[run("r", "acme/one", **tokens)]))
    assert row(site, "runs")["cost"] == pytest.approx(3 + 15 + 0.3 + 3.75)


def test_the_api_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_study(tmp_path / "my-study", runs=[run("a", cost=221), run("b", cost=281)])
    exec(blocks("api.md")[0][1])
    assert "251" in capsys.readouterr().out
    assert [name for name in benchpub.__all__ if name not in (DOCS / "api.md").read_text()] == []


def test_the_example_study_builds(tmp_path):
    examples = blocks("study-format.md")
    config = next(text for language, text in examples if language == "yaml")
    runs, verdicts = (text for language, text in examples if language == "csv")
    files = {"data/study.yml": config, "data/runs.csv": runs, "data/verdicts.csv": verdicts}
    assert row(build(write_study(tmp_path, files=files)), "runs")["accepted"]


def test_every_key_and_column_is_described():
    models = [
        StudyConfig,
        *(getattr(experiment, name) for name in ("Experiment", "Rubric", "Check", "Cohort", "Protocol")),
    ]
    names = [name for model in models for name in model.model_fields]
    names += [name for spec in INPUT_TABLES.values() for name in spec.columns]
    assert set(names) - set(re.findall(r"\w+", (DOCS / "study-format.md").read_text())) == set()


def test_every_call_is_described_with_its_arguments():
    wanted = [
        f"`{name}({', '.join(list(inspect.signature(call).parameters)[1:])})`" for name, call in CALLS.items()
    ]
    wanted += [", ".join(f"`{name}`" for name in names) for names in EMBEDS.values()]
    assert [text for text in wanted if text not in (DOCS / "prose.md").read_text()] == []


def test_the_table_of_commands_is_the_one_in_the_help():
    top = click.Context(main)
    commands = [(name, main.get_command(top, name)) for name in main.list_commands(top)]
    listed = re.findall(r"^\| `(\w+)` \| (.*) \|$", (DOCS / "commands.md").read_text(), re.M)
    assert listed == [(name, command.get_short_help_str(100)) for name, command in commands]


def options_of(command):
    ctx = click.Context(command)
    names = command.list_commands(ctx) if isinstance(command, click.Group) else []
    own = {option for parameter in command.params for option in parameter.opts}
    return own.union(*(options_of(command.get_command(ctx, name)) for name in names))


def test_every_option_that_the_manual_names_exists():
    text = "".join(page.read_text(encoding="utf-8") for page in DOCS.glob("*.md") if page.name != "speed.md")
    named = set(re.findall(r"(?<![\w-])--(?!bp-)[a-z][a-z-]+", text))
    of_other_programs = {"--orphan", "--limit"}
    assert named - options_of(main) - {"--help"} == of_other_programs


def test_the_shell_completes_commands():
    asked = {"_BENCHPUB_COMPLETE": "bash_complete", "COMP_WORDS": "benchpub ver", "COMP_CWORD": "1"}
    assert cli(env=asked).output == "plain,verify\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_and_headings(page):
    text = re.sub(r"`[^`\n]*`", "", without_fences(page))
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", without_fences(path), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


def without_fences(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def test_the_readme_links_to_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    pages = [
        page.relative_to(ROOT).as_posix() for page in (*DOCS.glob("*.md"), *DOCS.glob("maintainers/*.md"))
    ]
    assert [page for page in pages if f"({page})" not in readme] == []


def test_the_manual_stays_short():
    """What only a maintainer needs belongs in docs/maintainers/, which is not counted."""
    assert sum(len(page.read_text(encoding="utf-8").split()) for page in DOCS.glob("*.md")) <= MOST_WORDS
