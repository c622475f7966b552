from leaderboard_studies import FORMULA, many_models, passes, quiz
from support import build, cli, page_text, row, run, write_study


def board(page):
    (name,) = (name for name in page.tables if name.startswith("Leaderboard"))
    return [list(cells.values()) for cells in page.table(name).values()]


def test_the_front_page_opens_with_the_leader_its_margin_and_each_rows_own_cost(tmp_path, shown):
    site = build(quiz(tmp_path))
    page = shown(site / "index.html")
    assert "4 models by pass rate on 40 tasks; higher is better." in page.text
    assert "Highest pass rate Acme One 90.0% Cost: $9.00." in page.text
    assert "Margin over Bolt Large 5 percentage points May be chance" in page.text
    assert "Cheapest that may be first Bolt Large 85.0% Cost: $3.00." in page.text
    assert "Mean cost" not in page.text
    first, _, third, last = board(page)
    assert first[:2] == ["1 1 to 2", "Acme One Acme · open weights"]
    assert first[3:] == ["$9.00", "2", "100%", "80.0%"]
    assert (third[1], last[3]) == (f"{FORMULA} Acme", "unknown")
    assert "by-model/a.html" in page.links
    assert row(site, "standings", headline=True, rank=1)["margin"] == 0.05


def test_runs_that_were_left_out_are_named_beside_the_leader_and_in_its_row(tmp_path, shown):
    stopped = [run("a2", "a", 18, status="unfinished"), run("e", "e", 2, status="unfinished")]
    page = shown(build(quiz(tmp_path, *stopped)) / "index.html")
    note = "1 run left out, at a spend of $18.00"
    assert note in page.text.partition("Margin")[0]
    assert note in board(page)[0][1]
    assert board(page)[-1][:3] == ["–", "e 1 run left out, at a spend of $2.00", "no result"]


def test_a_tie_is_a_tie_and_a_separated_leader_is_the_best(tmp_path, shown):
    def front(name, *results):
        runs = [run(f"r{n}", f"M{n}") for n in range(len(results))]
        verdicts = [row for n, passed in enumerate(results) for row in passes(f"r{n}", passed)]
        return shown(build(write_study(tmp_path / name, runs=runs, verdicts=verdicts)) / "index.html").text

    tied = front("tied", 30, 30, 2)
    assert "Highest pass rate M0 and M1 75.0% Margin None Tie" in tied
    assert "1 tied, 1 to 2 M1" in tied
    clear = front("clear", 38, 5)
    assert "Best pass rate M0 95.0%" in clear
    assert "Clear lead" in clear


def test_a_measure_of_unknown_direction_has_no_rank_shade_or_leader(tmp_path, shown):
    runs = [run("b", "B", size=9), run("a", "A", size=1), run("c", "C", size=5)]
    page = shown(build(write_study(tmp_path, {"measures": [{"id": "size"}]}, runs=runs)) / "index.html")
    assert board(page) == [["A", "1"], ["B", "9"], ["C", "5"]]
    assert "direction unknown" in page.text
    assert "bp-shade" not in page.html
    assert "Highest" not in page.text


def test_experiments_that_share_no_model_get_a_leaderboard_each(tmp_path, shown):
    results = [("A", "code", 30), ("B", "code", 5), ("C", "maths", 9), ("D", "maths", 20)]
    runs = [run(model, model, experiment=part) for model, part, _ in results]
    verdicts = [row for model, _, passed in results for row in passes(model, passed)]
    page = shown(build(write_study(tmp_path, runs=runs, verdicts=verdicts)) / "index.html")
    assert page.tables == ["Leaderboard: code", "Leaderboard: maths"]
    assert "not run" not in page.text


def test_without_scripts_a_long_leaderboard_links_to_all_its_rows_which_are_published_once(tmp_path, shown):
    site = build(many_models(tmp_path, 260))
    page = shown(site / "index.html")
    (whole,) = (link for link in page.links if "-table-" in link)
    assert (len(board(page)), len(board(shown(site / whole)))) == (200, 260)
    assert "../../index.html?sort=second#bp-leaderboard" in shown(site / "experiments/app/index.html").links


def test_a_gated_card_leads_with_the_cheapest_accepted_and_names_its_repeat(tmp_path, shown):
    rubric = {"id": "core", "gate": {"min_passed": 1}, "checks": [{"id": "X"}]}
    cohorts = [{"id": "first"}, {"id": "again"}, {"id": "later"}]
    results = [("a", "A", 659, "first"), ("b", "B", 900, "first"), ("c", "C", 365, "later")]
    runs = [run(name, model, cost, cohort=cohort) for name, model, cost, cohort in results]
    runs += [run("a2", "A", 7464, cohort="again", repeats="a"), run("bad", "D", 5, cohort="first")]
    verdicts = [
        {"run": r["run"], "check": "X", "verdict": "fail" if r["cost"] == 5 else "pass"} for r in runs
    ]
    config = {"experiments": [{"id": "app", "rubrics": [rubric], "cohorts": cohorts}]}
    page = shown(build(write_study(tmp_path, config, runs=runs, verdicts=verdicts)) / "index.html")
    assert "Cheapest accepted 659 credits A, n = 1 Its repeat cost 7,464 credits" in page.text
    table = page.table("The cheapest in each cohort of app")
    assert {name.split()[0]: cells["Cost credits"] for name, cells in table.items()} == {
        "first": "659",
        "again": "7,464",
        "later": "365",
    }
    assert "Leaderboard" not in page.text


def test_a_heading_that_gives_its_unit_does_not_give_it_again(tmp_path):
    (tmp_path / "results.csv").write_text("Model,Accuracy,Latency (s)\nA,70,1.5\nB,60,2.5\n")
    cli("build", tmp_path / "results.csv", "--out", tmp_path / "site")
    assert "Latency (s) lower is better" in page_text(tmp_path / "site/index.html")
