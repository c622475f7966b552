"""Figures and claims bound in Markdown."""

import re

import pytest

from method.studies import experiment, rubric, verdicts
from support import build, cli, page_text, row, run, write_study

RUNS = [
    run("a1", "A", 221, cohort="one"),
    run("a2", "A", 281, cohort="one"),
    run("b", "B", 400, cohort="one"),
]
RUNS += [run("c", "C", 500, cohort="one"), run("x", "{{ 7*7 }}", 90, cohort="two")]
VERDICTS = [v for name in ("a1", "a2", "b") for v in verdicts(name, "pppf")] + verdicts("c", "pppp")


def study(root, text):
    page = {"site_src/note.md": f"# Note\n\n{text}\n"}
    return write_study(root, experiment(rubrics=[rubric()]), page, runs=RUNS, verdicts=VERDICTS)


def test_a_figure_has_its_unit_a_row_in_the_export_and_a_link_to_its_working(tmp_path):
    site = build(study(tmp_path, 'It cost {{ mean_cost("app", "one", setting="A") }}.'))
    assert "It cost 251 credits" in page_text(site / "note.html")
    figure = row(site, "figures")
    assert (figure["page"], figure["call"], figure["value"], figure["n"]) == ("note.md", "mean_cost", 251, 2)
    working = page_text(site / re.search(r'href="(working/[^"]+)"', (site / "note.html").read_text())[1])
    assert [part for part in ("(221 + 281) / 2", "n = 2", "a1", "a2") if part not in working] == []


def test_true_claims_print_and_an_unlike_difference_says_so(tmp_path):
    calls = [
        'costs_less("app", "one", "A", "B")',
        'same_checks("app", "one", "A", "B", text="No more checks")',
    ]
    calls += ['difference("app", "one", "B", "C")']
    text = page_text(build(study(tmp_path, " | ".join(f"{{{{ {call} }}}}" for call in calls))) / "note.html")
    assert "A cost less than B (in one) | No more checks (in one) | 100 credits (not like for like)" in text


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ('costs_less("app", "one", "B", "A")', "does not hold"),
        ('same_checks("app", "one", "A", "C")', "does not hold"),
        ('cheapest("app", "one", "B")', "does not hold"),
        ('passed_more("app", "one", "B", "A")', "does not hold"),
        ('scores_better("app", "one", "C", "A")', "does not show it"),
        ('percent_less("app", "one", "B", "A")', "Name the lower setting first"),
        ('mean_cost("app", ["one", "two"])', "only in a declared pool"),
        ('mean_cost("app", "on")', "Did you mean one?"),
        ('mean_cots("app", "one")', "Did you mean mean_cost?"),
        ("mean_cost()", "Write mean_cost(experiment, cohort, setting)"),
        ("mean_cost(3)", "experiment: Input should be"),
        ('mean_cost("app", "one") + mean_cost("app", "two")', "no arithmetic"),
        ('mean_cost.__globals__["os"]', "no arithmetic"),
        ('mean_cost(open("x").read())', "no arithmetic"),
        ('table("setings", "app", "one")', "Did you mean settings?"),
    ],
)
def test_a_false_claim_or_forbidden_call_fails_with_its_file_and_line(tmp_path, call, message):
    output = cli("check", study(tmp_path, f"Text.\n\n{{{{ {call} }}}}"), code=1).output
    assert "site_src/note.md:5" in output
    assert message in output


def test_code_and_data_are_never_evaluated(tmp_path):
    text = 'Write `{{ mean_cost("x") }}`.\n\n{{ table("settings", "app", "two") }}'
    text += '\n\n{{ chart("readings", "app", "two") }}'
    shown = page_text(build(study(tmp_path, text)) / "note.html")
    assert '{{ mean_cost("x") }}' in shown
    assert "{{ 7*7 }}" in shown


def test_check_points_out_a_typed_figure_and_leaves_other_numbers(tmp_path):
    output = cli(
        "check", study(tmp_path, "In 2026, over 12 days, `251` and v1.251.\nA cost 251 credits.")
    ).output
    assert output.count("is typed") == 1
    assert "note.md:4: 251 is typed" in output
    assert 'write {{ mean_cost("app", "one", "A") }}' in output


def test_a_bad_call_and_a_broken_link_are_reported_together(tmp_path):
    output = cli("check", study(tmp_path, "{{ nothing() }} [gone](gone.md)"), code=1).output
    assert "There is no call nothing" in output
    assert "leads to no file" in output


def shown(root, text, config, **tables):
    """Build a page of prose, check that it can be derived again, and give its words."""
    site = build(write_study(root, config, {"site_src/note.md": f"# Note\n\n{text}\n"}, **tables))
    cli("verify", site, "--recompute")
    return page_text(site / "note.html")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("table()", "Write table(name, experiment, cohort, measure)"),
        ('chart("rates", 3)', "chart: experiment: Input should be"),
        ('mean_cost("app", cohort="one", cohort="two")', "an argument is named twice"),
        ('points("app", "one", rubric="")', "Unknown rubric"),
    ],
)
def test_a_mistake_in_the_arguments_is_named_in_the_authors_terms(tmp_path, call, message):
    assert message in cli("check", study(tmp_path, f"{{{{ {call} }}}}"), code=1).output


def test_score_means_the_rubric_except_where_runs_have_a_measure_of_that_name(tmp_path):
    config = {
        "measures": [{"id": "score", "better": "higher"}],
        "experiments": [{"id": "app", "rubrics": [rubric()]}, {"id": "elo"}],
    }
    text = '{{ mean("score", "app") }} and {{ mean("score", "elo") }}'
    text += '\n\n{{ table("standings", "app", measure="score") }}'
    runs = [run("a"), run("e", experiment="elo", score=1200)]
    words = shown(tmp_path, text, config, runs=runs, verdicts=verdicts("a", "pppf"))
    assert "75.0% and 1,200" in words
    assert "Pass rate" in words


def test_a_rubric_called_prompts_does_not_enter_the_difference_in_prompts(tmp_path):
    others = {"planned": 0, "clarifications": 0}
    runs = [run("a", "A", corrections=0, **others), run("b", "B", corrections=3, **others)]
    judged = verdicts("a", "pfff") + verdicts("b", "pppf")
    text = 'It took {{ prompt_difference("app", "main", "A", "B") }} more.'
    config = experiment(rubrics=[rubric("prompts")])
    assert "It took 3 more" in shown(tmp_path, text, config, runs=runs, verdicts=judged)


def test_a_setting_is_one_under_its_id_and_its_shown_name(tmp_path):
    runs = [run("a", "acme/a", 10), run("b", "B", 40)]
    text = '{{ mean_cost("app", setting=["acme/a", "Acme", "B"]) }}, '
    text += '{{ count_runs("finished", setting="Acme") }} run'
    assert "25 credits, 1 run" in shown(tmp_path, text, {"models": {"acme/a": {"name": "Acme"}}}, runs=runs)


def test_the_spread_of_pass_rates_is_in_percentage_points(tmp_path):
    site = build(study(tmp_path, '{{ spread("score", "app", "one") }}'))
    assert "25 percentage points" in page_text(site / "note.html")


def test_the_call_offered_for_a_typed_score_works_with_several_rubrics(tmp_path):
    config = experiment(rubrics=[rubric(), rubric("more")])
    judged = verdicts("a", "pppf", rubric="core") + verdicts("a", "pfff", rubric="more")
    tables = {"runs": [run("a")], "verdicts": judged}
    typed = write_study(tmp_path / "typed", config, {"site_src/note.md": "It got 25.0%."}, **tables)
    (call,) = re.findall(r"\{\{.*\}\}", cli("check", typed).output)
    assert "25.0%" in shown(tmp_path / "bound", call, config, **tables)


def test_an_overall_figure_has_the_notes_of_its_parts_and_the_formula_of_its_kind(tmp_path):
    pooled = {
        "id": "code",
        "cohorts": [{"id": "one"}, {"id": "two"}],
        "pools": [{"id": "both", "cohorts": ["one", "two"], "reason": "The same tasks"}],
        "headline": "both",
    }
    config = {
        "experiments": [pooled, {"id": "maths"}],
        "suites": [{"id": "all", "experiments": ["code", "maths"], "reason": "Both count"}],
    }
    runs = [run(name, "A", experiment="code", cohort=name) for name in ("one", "two")]
    runs += [run("m", "A", experiment="maths")]
    judged = [each for entry in runs for each in verdicts(entry["run"], "pppf")]
    words = shown(tmp_path, '{{ overall_rank("all", "A") }}', config, runs=runs, verdicts=judged)
    assert "1 of 1 (code: Pool of one + two)" in words
    (working,) = map(page_text, (tmp_path / "site/working").iterdir())
    assert "The place of 75.0% among" in working
    assert "Pooled because: The same tasks" in working


def test_a_call_needs_no_cohort_where_there_is_only_one(tmp_path):
    calls = [
        'costs_less("app", "A", "B")',
        'cheapest("app", setting="A", text="A won")',
        'difference("app", "A", "B")',
        'rank("cost", "app", "B")',
    ]
    page = {"site_src/note.md": " | ".join(f"{{{{ {call} }}}}" for call in calls)}
    config = experiment(rubrics=[rubric()])
    site = build(write_study(tmp_path, config, page, runs=RUNS[:4], verdicts=VERDICTS))
    assert "A cost less than B | A won | 149 credits | 2 of 3" in page_text(site / "note.html")
    cli("verify", site, "--recompute")


def test_a_claim_must_name_one_of_several_cohorts(tmp_path):
    output = cli("check", study(tmp_path, '{{ costs_less("app", "A", "B") }}'), code=1).output
    assert "Name one of: one, two." in output


def test_a_round_stands_for_its_only_cohort(tmp_path):
    runs = [run("old", "A", 9, cohort="one", round="may")]
    runs += [run(name, name, cost, cohort="two", round="june") for name, cost in (("A", 1), ("B", 3))]
    page = {"site_src/note.md": '{{ difference("app", "june", "A", "B") }}'}
    assert row(build(write_study(tmp_path, None, page, runs=runs)), "figures")["value"] == 2
