import csv
import datetime as dt
import json
import zipfile

import duckdb
import frictionless
import jsonschema
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import referencing
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from benchpub.export.spreadsheet import csv_bytes, csv_table
from benchpub.hashing import digest_file
from benchpub.study.tables import INPUT_TABLES, PUBLISHED_TABLES
from support import build, cli, row, rows, run, write_study


def csv_rows(site, table):
    with (site / f"data/{table}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_formulas_are_inert_in_csv_and_nothing_else_changes(published):
    written = {each["run"]: each for each in csv_rows(published, "runs")}
    labels = [written[f"q{at}"]["label"] for at in range(10)]
    assert labels[:6] == ["'=1+1", "'+SUM(A1)", "'-2+3", "'@cmd", "'＝1+1", "''=kept"]
    assert labels[6:] == ['Zoë "quoted", 模型', "two\nlines", "007", "'plain"]
    assert (written["a1"]["delta"], "'=x" in written["a1"]) == ("-60", True)
    assert row(published, "runs", run="q0")["label"] == "=1+1"


def test_a_csv_has_a_byte_order_mark_only_where_excel_needs_one(published):
    assert (published / "data/runs.csv").read_bytes().startswith(b"\xef\xbb\xbfrun,")
    assert (published / "data/verdicts.csv").read_bytes().startswith(b"run,")


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.lists(
        st.fixed_dictionaries(
            {
                "run": st.just("r"),
                "label": st.none() | st.text("'=+-@ \t\r\n\",;é＝1NA", min_size=1),
                "cumulative_cost": st.none() | st.floats(allow_nan=False, allow_infinity=False),
            }
        )
    )
)
def test_csv_loses_nothing_and_starts_no_text_with_a_sign(records):
    spec = INPUT_TABLES["readings"]
    table = pa.Table.from_pylist(records, spec.arrow_schema)
    data = csv_bytes(table)
    assert csv_table(data, spec).equals(table)
    written = csv.DictReader(data.decode("utf-8-sig").splitlines(keepends=True))
    assert not any(each["label"].lstrip().startswith(tuple("=+-@＝")) for each in written)


@pytest.mark.parametrize("name", PUBLISHED_TABLES)
def test_pandas_polars_and_duckdb_read_both_forms_of_every_table(published, name):
    parquet, text = (str(published / f"data/{name}.{suffix}") for suffix in ("parquet", "csv"))
    shape = pq.read_table(parquet).shape
    frames = [pd.read_parquet(parquet), pd.read_csv(text), pl.read_parquet(parquet), pl.read_csv(text)]
    frames += [duckdb.read_parquet(parquet), duckdb.read_csv(text)]
    assert [tuple(frame.shape) for frame in frames] == [shape] * 6


def test_numbers_are_unrounded_and_times_are_in_utc(published):
    assert row(published, "runs", run="q1")["cost"] == 1 / 3
    assert {each["run"]: each["cost"] for each in csv_rows(published, "runs")}["q1"] == repr(1 / 3)
    (turn,) = csv_rows(published, "turns")
    assert dt.datetime.fromisoformat(turn["submitted_at"]) == dt.datetime(
        2026, 9, 24, 8, 0, 0, 250000, dt.UTC
    )


def test_parquet_describes_its_columns(published):
    schema = pq.read_schema(published / "data/runs.parquet")
    assert all(field.metadata[b"description"] for field in schema)
    assert schema.field("build_seconds_upper").metadata[b"unit"] == b"seconds"
    assert schema.field("cost").metadata[b"unit"] == b"the experiment's cost unit"


def test_frictionless_accepts_the_package_and_its_keys_and_hashes_bite(site):
    assert frictionless.validate(site / "data/datapackage.json").valid
    with (site / "data/readings.csv").open("a") as file:
        file.write("nobody,1,1,,,\nnobody,1,1,,,\n")
    errors = frictionless.validate(site / "data/datapackage.json").flatten(["type"])
    assert {kind for (kind,) in errors} >= {"foreign-key", "primary-key", "hash-count"}


def test_data_json_has_the_tables_and_meets_the_schemas(published):
    schemas = {path.name: json.loads(path.read_bytes()) for path in (published / "data/schemas").iterdir()}
    registry = referencing.Registry().with_contents(schemas.items())
    validator = jsonschema.Draft202012Validator(schemas["data.schema.json"], registry=registry)
    document = json.loads((published / "data.json").read_bytes())
    validator.validate(document)
    assert [each["mean_cost"] for each in document["summaries"]] == [
        each["mean_cost"] for each in rows(published, "summaries")
    ]
    document["runs"][0]["cost"] = -1
    assert not validator.is_valid(document)


def test_the_published_study_yml_is_the_public_part_with_hashes(published):
    config = yaml.safe_load((published / "data/study.yml").read_bytes())
    app = config["experiments"][0]
    assert (config["exported"], config["privacy"]) == (True, {"public": ["help@example.org"]})
    assert "mappings" not in config
    assert app["materials"][0]["sha256"] == digest_file(published.parent / "assets/prompt.txt").sha256
    assert app["rubrics"][0]["checks"] == [
        {"id": "C1", "points": 2.5, "critical": True},
        {"id": "007", "label": "null"},
    ]


def test_the_zip_holds_the_data_files_and_no_date(published):
    own = [published / name for name in ("data.json", "croissant.json", "CITATION.cff")]
    own += (published / "data").rglob("*.*")
    with zipfile.ZipFile(published / "data.zip") as archive:
        assert {name: archive.read(name) for name in {*archive.namelist()} - {"README.md", "LICENSE"}} == {
            path.relative_to(published).as_posix(): path.read_bytes() for path in own
        }
        assert {member.date_time for member in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}


def test_the_downloads_page_gives_the_licence_hashes_and_every_column(published):
    page = (published / "downloads.html").read_text(encoding="utf-8")
    assert "CC-BY-4.0" in page
    assert digest_file(published / "data.zip").sha256 in page
    assert all(
        f"<code>{name}</code>" in page for name in pq.read_schema(published / "data/runs.parquet").names
    )


def test_a_total_with_declared_columns_keeps_its_count_of_unanswered_tasks(tmp_path):
    columns = {"scores": {"src": "text"}}
    scores = [
        {"run": name, "passed": 1, "tasks": 2, "unanswered": n, "src": "x"}
        for name, n in (("a", 1), ("b", 0))
    ]
    verdicts = [
        {"run": "a", "check": check, "verdict": found}
        for check, found in (("C1", "pass"), ("C2", "untested"))
    ]
    study = write_study(
        tmp_path, {"columns": columns}, runs=[run("a"), run("b", "B")], scores=scores, verdicts=verdicts
    )
    site = build(study)
    assert [(each["run"], each["unanswered"]) for each in rows(site, "scores")] == [("a", 1), ("b", 0)]
    cli("verify", site, "--recompute")
