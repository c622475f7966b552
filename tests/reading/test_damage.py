"""Damaged tables get a clear error."""

import io
import random
import zipfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support import cli, run, write_study

HEADER = ["run", "experiment", "model", "cost"]


def workbook(**cells):
    book = openpyxl.Workbook()
    book.active.append(HEADER)
    book.active.append(["a", "app", "A", 1])
    for name, value in cells.items():
        book.active[name] = value
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize("name", ["damaged.parquet", "damaged-statistics.parquet"])
def test_a_parquet_file_with_damaged_metadata_is_refused(tmp_path, name):
    path = Path(__file__).parent / "files" / name
    assert "not a readable Parquet file" in cli("build", path, "--out", tmp_path / "site", code=1).output


def test_a_changed_byte_in_a_parquet_file_is_read_or_refused(read):
    pq.write_table(pa.table([["a"], ["app"], ["A"], [1.5]], HEADER), sink := io.BytesIO(), store_schema=False)
    chance, refused = random.Random(1), 0
    for _ in range(150):
        data = bytearray(sink.getvalue())
        data[chance.randrange(len(data))] = chance.randrange(256)
        refused += bool(read(bytes(data), "runs.parquet").errors)
    assert refused > 20


@pytest.mark.parametrize("cell", ["CA1048576", "Z1048576"])
def test_a_stray_cell_far_from_the_table_is_named(read, cell):
    assert f"up to {cell}" in read(workbook(**{cell: "x"}), "runs.xlsx").errors[0]


@pytest.mark.parametrize(
    ("old", "new"),
    [(b'<row r="2"', b'<row r="two"'), (b'r:id="rId1"', b""), (b"</sheetData>", b"<")],
)
def test_a_workbook_with_damaged_xml_is_refused(read, old, new):
    with zipfile.ZipFile(io.BytesIO(workbook())) as sound, zipfile.ZipFile(data := io.BytesIO(), "w") as copy:
        for name in sound.namelist():
            copy.writestr(name, sound.read(name).replace(old, new))
    assert "not a readable workbook" in read(data.getvalue(), "runs.xlsx").errors[0]


@pytest.mark.parametrize("verdicts", [b"\xff,\xfa\n", b"run,latency,topic\na,1,maths\n"])
def test_an_unreadable_table_is_not_said_to_lack_the_declared_columns(tmp_path, verdicts):
    config = {"measures": [{"id": "latency"}], "tags": ["topic"]}
    study = write_study(tmp_path, config, {"data/verdicts.csv": verdicts}, runs=[run("a")])
    errors = [line for line in cli("check", study, code=1).output.splitlines() if line.startswith("error")]
    assert errors
    assert all("data/verdicts.csv" in error for error in errors)
