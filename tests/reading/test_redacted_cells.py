"""A cell is redacted whatever the cells around it hold."""

from support import build, row, run, write_study


def test_cells_that_together_read_as_one_tag_hide_nothing_between_them(tmp_path):
    notes = ["a<b x", "ask jane.doe@corp-x.com", *(f"note {n}" for n in range(30)), "x>y"]
    runs = [run(f"r{n}", cost=1, note=note) for n, note in enumerate(notes)]
    site = build(write_study(tmp_path, runs=runs))
    assert row(site, "runs", run="r1")["note"] == "ask [redacted email]"
