import pytest

from benchpub.pages.markdown.embeds import EMBEDS
from report_studies import varied_study
from support import build, cli, run, write_study

WHERE = {
    "standings": "tasks",
    "paired_tests": "tasks",
    "rates": "tasks",
    "frontier": "tasks",
    "steps": "loop",
}


def test_every_table_and_chart_can_stand_in_a_nested_page_and_says_whose_it_is(tmp_path, shown):
    calls = [
        f'{{{{ {kind}("{name}", "{WHERE.get(name, "app")}", "{"main" if name in WHERE else "original"}") }}}}'
        for kind, names in EMBEDS.items()
        for name in names
        if name != "breakdowns"  # This study has no tags.
    ]
    calls.append('{{ table("settings", "app", ["original", "later"]) }}')
    study = varied_study(tmp_path)
    (study / "site_src/notes").mkdir(parents=True)
    (study / "site_src/notes/all.md").write_text("\n\n".join(calls), encoding="utf-8")
    page = shown(build(study) / "notes/all.html")
    assert len(page.tables) == len(EMBEDS["table"])
    assert page.html.count("<figure") == len(EMBEDS["chart"])
    assert page.table("Models of Pool of Original + Later")["Model A"]["Mean cost credits"] == "123.7"
    assert page.text.endswith(
        "From Ledger, Pool of Original + Later. Same prompt and rubric. Includes: Build and self-review."
    )


@pytest.mark.parametrize(("kind", "name"), [("table", "steps"), ("chart", "pairs")])
def test_a_call_with_nothing_to_show_says_so_and_still_builds(tmp_path, kind, name):
    page = {"site_src/note.md": f'# Note\n\n{{{{ {kind}("{name}", "app") }}}}\n'}
    output = cli(
        "build", write_study(tmp_path, None, page, runs=[run("a", cost=1)]), "--out", tmp_path / "site"
    ).output
    assert f"warning: site_src/note.md:3: The {kind} {name} is left out" in output
