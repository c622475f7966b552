import pytest

from support import REAL, cli, needs_real, row, rows, run, write_study


def build(folder, text, *options, code=0):
    (folder / "results.csv").write_text(text, encoding="utf-8")
    return cli("build", folder / "results.csv", "--out", folder / "site", *options, code=code).output


def test_one_table_makes_a_site_that_verifies_and_holds_nothing_withheld(tmp_path):
    text = "Model,Cost (USD),pass rate,Owner,Notes\n"
    text += "A,$8,80%,Quillfeather,hush-hush\nB,,90%,,\nC,3,70%,,"
    said = build(tmp_path, text, "--title", "June results")
    site = tmp_path / "site"
    assert 'Withheld "Owner", "Notes"' in said
    assert (row(site, "summaries", setting="A")["mean_cost"], row(site, "runs", model="B")["cost"]) == (
        8,
        None,
    )
    assert [(each["score"], each["rank"]) for each in rows(site, "standings")] == [
        (0.9, 1),
        (0.8, 2),
        (0.7, 3),
    ]
    published = b"".join(path.read_bytes() for path in site.rglob("*") if path.is_file()).lower()
    assert b"june results" in published
    assert b"quillfeather" not in published
    assert b"hush-hush" not in published
    assert {path.name for path in tmp_path.glob("[!.]*")} == {"results.csv", "site"}
    cli("verify", site, "--recompute")


def test_a_fault_is_placed_in_the_authors_table(tmp_path):
    said = build(tmp_path, "Title\n\nmodel,score\nZ,50\nA,120", "--max-score", "100", code=1)
    assert "error: results.csv:5" in said
    assert "warning: results.csv:2, column cost" in build(tmp_path, "model,cost\nZ,0\nA,1")


def test_a_question_writes_no_site(tmp_path):
    assert "--column cost=Price" in build(tmp_path, "Model,Cost,Price\nA,1,2", code=2)
    assert not (tmp_path / "site").exists()


@needs_real
def test_the_parsebench_leaderboard_gives_its_published_ranking(tmp_path):
    call = ("build", REAL / "csv/parsebench-leaderboard.csv", "--out", tmp_path / "site")
    cli(*call, "--unit", "US cents per page")
    top = sorted(rows(tmp_path / "site", "standings", headline=True), key=lambda each: each["rank"])[:4]
    assert [(each["setting"], each["score"], each["mean_cost"]) for each in top] == [
        ("LlamaParse Agentic", pytest.approx(84.88), 1.25),
        ("Pulse Ultra 2", pytest.approx(77.08), 15),
        ("LlamaParse Cost Effective", pytest.approx(76.77), 0.375),
        ("KDL-Frontier-Parser-nano", pytest.approx(76.36), None),
    ]
    costs = [run["cost"] for run in rows(tmp_path / "site", "runs")]
    assert (len(costs), costs.count(None)) == (85, 39)


def test_a_score_beside_checks_is_a_rubric_of_its_own(tmp_path):
    build(tmp_path, "model,T1,T2,Taste\nA,pass,fail,7.5", "--check-columns", "T*", "--score", "Taste")
    assert {each["rubric"]: each["points"] for each in rows(tmp_path / "site", "scores")} == {
        "Taste": 7.5,
        "main": 1,
    }


def test_a_download_is_read_back_without_respelling(tmp_path):
    build(tmp_path, "model,cost\nn/a,1\nB,2")
    cli("verify", tmp_path / "site", "--recompute")
    assert row(tmp_path / "site", "summaries", setting="n/a")["mean_cost"] == 1


@pytest.mark.parametrize(
    "setup",
    [{"files": {"data/needs-private-terms.txt": ""}}, {"config": {"privacy": {"terms_required": True}}}],
)
def test_a_table_in_a_study_that_needs_terms_is_refused_without_them(tmp_path, setup):
    write_study(tmp_path / "study", **setup, runs=[run("a", cost=1)])
    refusal = cli("build", tmp_path / "study/data/runs.csv", "--out", tmp_path / "site", code=1)
    assert "has private terms" in refusal.output
