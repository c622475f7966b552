"""The build as a whole."""

from benchpub.publish import contents
from support import build, cli, run, write_study


def test_forked_workers_make_the_same_site_as_one_process(tmp_path, monkeypatch):
    runs = [run(f"r{n}", f"M{n % 3}", n + 1, experiment=f"app-{n % 4}") for n in range(40)]
    alone = build(write_study(tmp_path / "alone", runs=runs))
    monkeypatch.setattr(contents, "ROWS_WORTH_A_FORK", 0)
    monkeypatch.setattr(contents, "usable_cores", lambda: 3)
    shared = build(write_study(tmp_path / "shared", runs=runs))
    assert (shared / "SHA256SUMS").read_text() == (alone / "SHA256SUMS").read_text()
    cli("verify", shared)


def test_building_from_a_site_leaves_it_intact(tmp_path):
    site = build(write_study(tmp_path, runs=[run("a", cost=1)]))
    cli("build", site, "--out", tmp_path / "again", env={"BENCHPUB_PRIVATE_TERMS": "Quillfeather"})
    cli("verify", site)
