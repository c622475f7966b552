"""Whole sites whose tables hold logged text, beside the author's own words."""

import pytest

from privacy import reader
from support import build, cli, row, rows, run, write_study

BLOG = "https://blog.oakwell.io/on-evals"


def test_an_unknown_site_is_private_in_a_table_and_public_in_the_authors_words(tmp_path):
    page = f"# Notes\n\nSee [the post]({BLOG}).\n"
    runs = [run("r1", cost=1, note="kvance@gpu-17:~$ curl https://llm.brightmoor.io > /scratch/kvance/a.log")]
    site = build(write_study(tmp_path, {"scope": f"As in {BLOG}"}, {"site_src/notes.md": page}, runs=runs))
    assert row(site, "runs")["note"] == "[redacted host]:~$ curl [redacted link] > [redacted path]/a.log"
    assert f'href="{BLOG}"' in (site / "notes.html").read_text(encoding="utf-8")
    readable = reader.everything(site)
    assert f"as in {BLOG}" in readable
    assert "kvance" not in readable
    assert "brightmoor" not in readable


def test_an_id_that_only_a_table_would_lose_still_matches_in_config_and_prose(tmp_path):
    cohort = "s3://brightmoor/first"
    config = {"experiments": [{"id": "app", "cohorts": [{"id": cohort}]}]}
    files = {"site_src/a.md": f'It took {{{{ mean_cost("app", "{cohort}") }}}}.'}
    runs = [run(name, cost=cost, cohort=cohort) for name, cost in (("a", 221), ("b", 281))]
    site = build(write_study(tmp_path, config, files, runs=runs))
    assert float(row(site, "figures")["value"]) == 251
    assert "brightmoor" not in reader.everything(site)


def test_an_import_writes_no_logged_identifier_into_the_study(tmp_path):
    (tmp_path / "report.xml").write_text(
        '<testsuite name="s"><testcase classname="tests.test_io" name="test_read[/gpfs/kvance/a.csv]">'
        '<failure message="USER=kvance cannot read s3://brightmoor/a"/></testcase></testsuite>'
    )
    cli("import", "junit", tmp_path / "report.xml", "--model", "A", "--into", tmp_path / "s")
    stored = "".join(path.read_text(encoding="utf-8") for path in (tmp_path / "s/data").glob("*.*"))
    assert "test_read[[redacted path]/a.csv]" in stored
    assert "kvance" not in stored
    assert "brightmoor" not in stored


def test_models_named_like_hosts_stay_whole(tmp_path):
    models = ["llama3.local", "qwen3.local", "llama-3-70b@together.ai", "qwen2.5-7b@together.ai"]
    lines = [f"{model},0.{at},5{at}" for at, model in enumerate(models, 1)]
    (tmp_path / "t.csv").write_text("\n".join(["Model,Cost (USD),Accuracy", *lines]))
    cli("build", tmp_path / "t.csv", "--out", tmp_path / "site")
    assert {each["model"] for each in rows(tmp_path / "site", "runs")} == set(models)


@pytest.mark.parametrize("harmless", ["https://huggingface.co/datasets/x/y", "/home/runner/work/a.py"])
def test_a_harmless_text_passes_wherever_a_page_clips_it(tmp_path, harmless):
    notes = [f"{'w' * (3998 - shown)} {harmless} and more words" for shown in range(5, len(harmless), 2)]
    runs = [run(f"r{at}", cost=1, note=note) for at, note in enumerate(notes)]
    verdicts = [{"run": each["run"], "check": "C1", "verdict": "pass"} for each in runs]
    site = build(write_study(tmp_path, runs=runs, verdicts=verdicts))
    assert {each["note"] for each in rows(site, "runs")} == set(notes)
    pages = "".join(page.read_text(encoding="utf-8") for page in site.rglob("*.html"))
    assert f"{harmless[:13]}…" in pages


def test_a_harmless_name_passes_wherever_a_chart_wraps_it(tmp_path):
    runs = [run(f"r{at}", f"{'word ' * at}CUDA 10.1.243.1 build", at + 1) for at in range(14)]
    verdicts = [{"run": each["run"], "check": "C1", "verdict": "pass"} for each in runs]
    site = build(write_study(tmp_path, runs=runs, verdicts=verdicts))
    assert any('">10.1.243.1' in chart.read_text(encoding="utf-8") for chart in site.rglob("*.svg"))


def test_a_clipped_identifier_still_stops_the_build(tmp_path, monkeypatch):
    monkeypatch.setattr("benchpub.reading.redact.sanitise.Scrubber._text", lambda self, text, *_: text)
    root = write_study(tmp_path, runs=[run("r1", cost=1, note=f"{'w' * 3985} /home/kvance/evals/a.py")])
    assert "runs/r1.html" in cli("build", root, "--out", root / "site", code=1).output


@pytest.mark.parametrize(
    "doi", ["10.1016/j.cell.2020.01.021", "10.1515/text.2004.24.1.113", "10.1234/(AB)212-555-0147"]
)
def test_a_doi_is_no_phone_number(tmp_path, doi):
    harmless = f"See {doi} or https://doi.org/{doi.replace('/', '%2F')} or {doi.replace('/', '_')}.pdf"
    notes = [harmless, f"{doi} cell: 212.555.0147", f"{doi},tel.212.555.0147"]
    runs = [run(f"r{at}", cost=1, note=note) for at, note in enumerate(notes)]
    site = build(write_study(tmp_path, {"doi": doi, "authors": ["Acme"]}, runs=runs))
    assert [each["note"] for each in rows(site, "runs")] == [
        harmless,
        f"{doi} cell: [redacted phone number]",
        f"{doi},tel.[redacted phone number]",
    ]
    assert doi in (site / "index.html").read_text(encoding="utf-8")
