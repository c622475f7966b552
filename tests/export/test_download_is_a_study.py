import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from benchpub.study.tables import INPUT_TABLES, PUBLISHED_TABLES
from support import build, cli, row, rows


@pytest.mark.parametrize("source", ["site", "download"])
def test_building_from_it_gives_the_same_tables_and_verifies(published, source, request, tmp_path):
    cli("build", request.getfixturevalue(source), "--out", tmp_path / "again")
    for name in PUBLISHED_TABLES:
        assert rows(tmp_path / "again", name) == rows(published, name)
    for file in ("data/study.yml", "data/frozen.json"):
        assert (tmp_path / "again" / file).read_bytes() == (published / file).read_bytes()
    cli("verify", tmp_path / "again", "--recompute")


def test_an_edited_derived_cell_is_an_error(download):
    edits = {
        "summaries": ("n", 9),
        "runs": ("accepted", False),
        "scores": ("points", 0),
        "figures": ("value", 9),
    }
    for table, (column, value) in edits.items():
        file = download / f"data/{table}.parquet"
        first, *rest = rows(download, table)
        pq.write_table(pa.Table.from_pylist([first | {column: value}, *rest], pq.read_schema(file)), file)
        file.with_suffix(".csv").unlink()
    output = cli("build", download, "--out", download / "site", code=1).output
    for table, (column, _) in edits.items():
        assert f"data/{table}.parquet:1, column {column}" in output
    assert not (download / "site").exists()


def test_an_edit_to_a_csv_alone_is_not_lost_in_silence(download):
    file = download / "data/runs.csv"
    file.write_bytes(file.read_bytes().replace(b",221,", b",241,"))
    output = cli("check", download, code=1).output
    assert 'run "a1": cost is 241, but data/runs.parquet has 221' in output


def test_a_reader_can_add_a_page_of_their_own(download):
    (download / "site_src").mkdir()
    (download / "site_src/mine.md").write_text('At most {{ max_cost("app", "main") }}.')
    assert row(build(download), "figures", page="mine.md")["value"] == 281


def test_a_csv_without_a_column_that_is_empty_anyway_still_agrees(download):
    file = download / "data/readings.csv"
    file.write_text("".join(line.rpartition(",")[0] + "\n" for line in file.read_text().splitlines()))
    cli("check", download)


def test_the_csvs_of_the_measurements_alone_give_the_same_figures(published, download):
    for file in download.glob("data/*.*"):
        if file.suffix == ".parquet" or (file.suffix == ".csv" and file.stem not in INPUT_TABLES):
            file.unlink()
    again = build(download)
    for name in PUBLISHED_TABLES.keys() - {"figures"}:
        assert rows(again, name) == rows(published, name)


def test_a_note_that_another_version_worded_is_no_error(download):
    file = download / "data/comparisons.parquet"
    reworded = [each | {"note": "Other words"} for each in rows(download, "comparisons")]
    pq.write_table(pa.Table.from_pylist(reworded, pq.read_schema(file)), file)
    file.with_suffix(".csv").unlink()
    cli("check", download)
