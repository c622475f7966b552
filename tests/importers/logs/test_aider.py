from importers.logs import column, config, load, write
from importers.results import headline, imported, standings
from support import build, row, write_study


def board(tmp_path, *entries):
    lines = (f"- {{dirname: run-{n}, model: A, test_cases: 100, {each}}}\n" for n, each in enumerate(entries))
    return write(tmp_path / "architect.yml", "".join(lines))


def test_the_last_of_a_repeated_key_counts_with_a_warning(tmp_path):
    path = board(tmp_path, "editor_model: old, pass_rate_2: 80, editor_model: new")
    assert "The last one counts" in load("aider", path, into=tmp_path).output
    assert column(tmp_path, "runs", "editor_model") == ["new"]


def test_another_command_is_another_setting_but_counts_and_hashes_are_not(tmp_path):
    path = board(
        tmp_path,
        "pass_rate_2: 40, command: aider, commit_hash: abc, user_asks: 1, seconds_per_case: 2",
        "pass_rate_2: 60, command: aider, commit_hash: def, user_asks: 2, seconds_per_case: 4",
        "pass_rate_2: 90, command: aider --secret",
    )
    assert sorted(headline(imported(tmp_path, "aider", path)).values()) == [0.5, 0.9]
    assert not any(b"secret" in each.read_bytes() for each in (tmp_path / "study/data").glob("*.*"))


def test_the_last_try_leads_and_time_format_and_release_come_in(tmp_path):
    further = "percent_cases_well_formed: 97.5, seconds_per_case: 25.1, released: 2026-06-20"
    site = imported(
        tmp_path, "aider", board(tmp_path, f"pass_rate_1: 10, pass_rate_2: 20, pass_rate_3: 30, {further}")
    )
    assert headline(site) == {"A": 0.3}
    found = [standings(site, name)["A"] for name in ("Correct edit format", "Seconds per case")]
    assert [(each["score"], each["lower_is_better"]) for each in found] == [(97.5, False), (25.1, True)]
    assert str(config(tmp_path / "study")["models"]["A"]["released"]) == "2026-06-20"


def test_prompt_tokens_include_cached_ones_and_are_not_priced_as_input(tmp_path):
    study = write_study(tmp_path / "study", {"unit": "USD", "prices": {"A": {"input": 3, "output": 15}}})
    load("aider", board(tmp_path, "pass_rate_2: 80, prompt_tokens: 900, completion_tokens: 100"), into=study)
    run = row(build(study), "runs")
    assert [run[name] for name in ("input_tokens", "output_tokens", "total_tokens", "cost")] == [
        None,
        100,
        1000,
        None,
    ]
