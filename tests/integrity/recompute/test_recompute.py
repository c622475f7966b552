import io
import json
import re
import shutil
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from jinja2.filters import do_filesizeformat

import benchpub
from benchpub.export.archive import add_to_archive
from benchpub.export.json_data import readable_json
from benchpub.export.spreadsheet import csv_bytes
from benchpub.hashing import digest_file
from benchpub.integrity.recompute.figures import recompute
from benchpub.study.output import Output
from sites import report, reseal, serving
from support import build, cli, rows, run, write_study

# An edit may also tip the rounded size that the verify page states.
ROUNDED_SIZE = " files, and about "


def archive_bytes(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in files:
            add_to_archive(archive, file)
    return buffer.getvalue()


def replace(site, path, old, new):
    data = (site / path).read_bytes()
    assert old.encode() in data
    (site / path).write_bytes(data.replace(old.encode(), new.encode(), 1))


def rewrite(site, table, edit, **options):
    file = site / f"data/{table}.parquet"
    pq.write_table(pa.Table.from_pylist(edit(rows(site, table)), pq.read_schema(file)), file, **options)


def restate_hashes(site):
    """Bring the downloads page and the verify page's lists in line with the files."""
    for page in [site / "downloads.html", *sorted(site.glob("verify/*.js"))]:
        text = page.read_bytes().decode()
        for file in json.loads((site / "manifest.json").read_bytes())["files"]:
            now, link = digest_file(site / file["path"]), f'href="{file["path"]}" download'
            text = text.replace(file["sha256"], now.sha256).replace(file["blake3"], now.blake3)
            text = re.sub(rf'({link}>[^<]*</a></th><td class="bp-num">)[\d,]+', rf"\g<1>{now.size:,}", text)
            size = do_filesizeformat(now.size)
            text = re.sub(rf"({link}[^\n]*?\((?:zip, )?)[\d.]+ (?:kB|Bytes)", rf"\g<1>{size}", text)
        page.write_bytes(text.encode())


def forge(site, **facts):
    """Redo every hash: the Data Package's and Croissant's, those that pages state, and the manifest's."""
    package = json.loads((site / "data/datapackage.json").read_bytes())
    for resource in package["resources"]:
        digest = digest_file(site / "data" / resource["path"])
        resource |= {"bytes": digest.size, "hash": f"sha256:{digest.sha256}"}
    (site / "data/datapackage.json").write_bytes(readable_json(package))
    croissant = json.loads((site / "croissant.json").read_bytes())
    for file in croissant["distribution"]:
        digest = digest_file(site / file["contentUrl"])
        file |= {"contentSize": f"{digest.size} B", "sha256": digest.sha256}
    (site / "croissant.json").write_bytes(readable_json(croissant))
    files = [
        site / "data.json",
        site / "croissant.json",
        site / "CITATION.cff",
        *(site / "data").rglob("*.*"),
    ]
    outputs = [Output(file.relative_to(site).as_posix(), file.read_bytes()) for file in files]
    with zipfile.ZipFile(site / "data.zip") as archive:
        outputs += [Output(name, archive.read(name)) for name in ("README.md", "LICENSE")]
    (site / "data.zip").write_bytes(archive_bytes(outputs))
    restate_hashes(site)
    reseal(site, **facts)


def recomputed(site, code=1):
    result = report(site, "--recompute", code=code)
    assert result["findings"] == []
    return result["recomputation"]


def differences(site):
    found = {}
    for path, detail in recomputed(site)["differences"]:
        if ROUNDED_SIZE not in detail:
            found[path] = found.get(path, "") + detail
    return found


def test_an_honest_site_is_confirmed_on_disk_and_by_url(published):
    with serving(published) as server:
        on_disk, by_url = recomputed(published, code=0), recomputed(server.url, code=0)
    assert on_disk == by_url
    assert (on_disk["notes"], on_disk["pages"] > 20, on_disk["values"] > 300) == ([], True, True)


EDITS = {
    "data/summaries.csv": [
        (",251,", ",250,", 'setting "A": mean_cost is 250, but the measurements give 251')
    ],
    "data/verdicts.csv": [(",fail,", ",pass,", 'verdict is "pass"')],
    "data/runs.csv": [
        (",221,", ",many,", "not written as benchpub publishes it"),
        (",cost,", ",price,", "columns are not those of runs"),
    ],
    "data.json": [
        ('"mean_cost":251.0', '"mean_cost":250', "mean_cost is 250"),
        ('"n":2,', '"n":2.5,', "not that table's rows"),
        ('"unit":"credits"', '"unit":"USD"', "study is not the one"),
        ("{", "[", "not a JSON object"),
        ("{", '{"best":"B",', '"best"'),
    ],
    "findings.html": [
        (">251", ">250", 'reads "250'),
        ("; n = 2", "; n = 20", "Its n"),
        ("In all 20", "In all 10", "It lacks mean_cost"),
        ("</h1>", '</h1><a class="bp-bound" href="x">7</a>', "no such call"),
        ("100.1", "10.1", "10.1"),
        ("<!--embed table", "<!--table", "markup that Markdown does not give"),
    ],
    "index.html": [
        ('">251', '">250', "250"),
        ("2 experiments", "3 experiments", "3 experiments"),
        ("</article>", "<p>B won</p></article>", "B won"),
        ("<p>Words.</p>", "<p>Words.</p><div hidden>", "markup that Markdown does not give"),
        ("<p>Words.</p>", "<p>Words.</p><s>", "leaves a <s> open"),
        ("<footer", "<p>B won</p><footer", "B won"),
    ],
    "downloads.html": [("</h1>", "</h1>B won", "B won")],
    "assets/site.js": [("(", "(0,", "reads")],
    "assets/site.css": [("{", "{td{display:none}", "display:none")],
    "search/runs.js": [('"a1"', '"a9"', "a9")],
    "data/schemas/runs.schema.json": [('"number"', '"string"', "types, units")],
    "experiments/app/index.html": [("281", "218", "218"), ("</article>", "<p>B won</p></article>", "B won")],
    "experiments/app/runs/a1.html": [
        ("221", "212", "221"),
        ('id="__content">', 'id="__content">Free!', "Free!"),
    ],
    "files/assets/prompt.txt": [("an app", "a game", "not the material")],
}


@pytest.mark.parametrize("turn", range(max(map(len, EDITS.values()))))
def test_with_every_hash_redone_exactly_the_edited_files_are_named(site, turn):
    edits = {path: choices[turn] for path, choices in EDITS.items() if turn < len(choices)}
    for path, (old, new, _) in edits.items():
        replace(site, path, old, new)
    forge(site)
    found = differences(site)
    assert found.keys() == edits.keys()
    for path, (_, _, said) in edits.items():
        assert said in found[path]


def test_every_edited_chart_and_working_page_is_named(site):
    files = [*site.glob("experiments/*/*.svg"), *site.glob("charts/**/*.svg"), *site.glob("working/*.html")]
    for file in files:
        head, mark, rest = re.split(r"(<h1|<text)", file.read_text(encoding="utf-8"), maxsplit=1)
        file.write_bytes((head + mark + re.sub(r"\d", "9", rest)).encode())
    forge(site)
    assert set(differences(site)) == {file.relative_to(site).as_posix() for file in files}


def test_every_edited_missing_and_added_row_of_parquet_is_named(site):
    rewrite(site, "summaries", lambda found: [each | {"n": 77} for each in found[1:]] + found[-1:])
    forge(site)
    details = [detail for _, detail in recomputed(site)["differences"]]
    assert sum("n is 77" in detail for detail in details) == len(rows(site, "summaries")) - 1 > 5
    assert [sum(words in detail for detail in details) for words in ("is missing", "no such row")] == [1, 1]


def test_an_edited_measurement_shows_in_all_that_follows_from_it(site):
    rewrite(
        site, "runs", lambda found: [each | {"cost": 241} if each["run"] == "a1" else each for each in found]
    )
    forge(site)
    found = differences(site)
    assert "mean_cost is 251, but the measurements give 261" in found["data/summaries.parquet"]
    assert {"data/figures.parquet", "findings.html", "experiments/app/index.html"} < set(found)


def test_the_zip_and_the_package_are_held_to_the_site(site):
    with zipfile.ZipFile(site / "data.zip") as archive:
        members = {name: archive.read(name) for name in archive.namelist() if name != "data.json"}
    members["data/runs.csv"] = members["data/runs.csv"].replace(b",221,", b",241,")
    (site / "data.zip").write_bytes(
        archive_bytes(map(Output._make, [(*m, None) for m in members.items()] + [("x", b"", None)]))
    )
    replace(site, "data/datapackage.json", '"bytes": ', '"bytes": 1')
    reseal(site)
    found = differences(site)
    assert all(
        words in found["data.zip"] for words in ("data/runs.csv is not", "too many: x", "lacks data.json")
    )
    assert "data/runs.csv" in found["data/datapackage.json"]


@pytest.mark.parametrize("path", ["data.zip", "data/study.yml", "data/runs.parquet", "data/frozen.json"])
def test_a_file_of_rubbish_is_named(site, path):
    (site / path).write_bytes(b"\x00\xff rubbish")
    reseal(site)
    assert path in differences(site)


def test_values_are_compared_and_not_bytes(site):
    rewrite(site, "summaries", lambda found: found[::-1], compression="snappy")
    (site / "data.json").write_text(json.dumps(json.loads((site / "data.json").read_bytes()), indent=1))
    replace(site, "data/summaries.csv", ",251,", ",251.0,")
    forge(site)
    result = recompute(site)
    assert [found for found in result.differences if ROUNDED_SIZE not in found.detail] == []
    assert result.pages
    assert not result.unconfirmed


@pytest.mark.parametrize(
    "facts",
    [
        {"renderer": "other"},
        {"renderer": None},
        {"method": 0},
        {"method": None},
        {"renderer": 0, "version": 7},
    ],
    ids=str,
)
def test_an_edited_page_never_passes_under_another_renderer_or_method(site, facts):
    replace(site, "experiments/app/index.html", "281", "218")
    forge(site, **facts)
    cli("verify", site)
    result = report(site, "--recompute", code=3)
    assert (result["ok"], result["failed"]) == (False, False)
    assert "pages" in result["recomputation"]["unconfirmed"][0]
    assert not benchpub.verify(site, recompute=True).ok


def test_the_message_says_what_was_confirmed_and_which_version_can_do_the_rest(site):
    forge(site, renderer=0, version="0.0.9")
    output = cli("verify", site, "--recompute", code=3).output
    assert all(
        words in output
        for words in ("files are intact", "values: all follow", "unconfirmed: the pages", "benchpub 0.0.9")
    )
    forge(site, version="9; run this script")
    assert "names no version" in cli("verify", site, "--recompute", code=3).output


@pytest.mark.parametrize("key", ["renderer", "method", "version", "prose", "libraries", "accent", "title"])
def test_an_edited_page_never_passes_with_a_key_left_out_of_the_manifest(site, key):
    replace(site, "experiments/app/index.html", "281", "218")
    manifest = json.loads((site / "manifest.json").read_bytes())
    del manifest[key]
    (site / "manifest.json").write_text(json.dumps(manifest))
    reseal(site)
    assert not report(site, "--recompute", code=3 if key in ("renderer", "method") else 1)["ok"]


def test_another_theme_version_leaves_the_frame_unconfirmed_and_excuses_no_article(site):
    replace(site, "findings.html", "<footer", "<p>B won</p><footer")
    forge(site, libraries={"mkdocs-material": "1.0"})
    result = recomputed(site, code=3)
    assert "findings.html" in result["unconfirmed"][0]
    assert "mkdocs-material 1.0" in result["notes"][0]
    replace(site, "experiments/app/index.html", "281", "218")
    forge(site)
    assert list(differences(site)) == ["experiments/app/index.html"]


def test_an_added_page_is_named_even_if_the_manifest_calls_it_a_material(site):
    (site / "best.html").write_text("<h1>B won</h1>")
    manifest = json.loads((site / "manifest.json").read_bytes())
    manifest["files"].append({"path": "best.html", "source": "best.html"})
    (site / "manifest.json").write_text(json.dumps(manifest))
    reseal(site)
    assert "does not call for" in differences(site)["best.html"]


def test_a_unit_edited_in_parquet_metadata_is_named(site):
    table = pq.read_table(file := site / "data/summaries.parquet")
    at = table.column_names.index("mean_cost")
    schema = table.schema.set(at, table.field(at).with_metadata({"unit": "USD"}))
    pq.write_table(pa.table(table.columns, schema=schema), file)
    forge(site)
    assert "units" in differences(site)["data/summaries.parquet"]


def test_all_that_markdown_can_write_is_confirmed(tmp_path):
    text = (
        "# One\n\n> [!NOTE]\n> *1*2 **b** ~~c~~ `<d>`[^n]  \n<https://example.org> www.example.org <b>\n\n"
        "# Two 2\n\n3. a\n\n- b\n\n---\n\n~~~c++ x\n7 < 8\n~~~\n\n    9\n\n"
        "| a | b |\n|--:|:-:|\n| 1 | 2 |\n\n"
        '## {{ count_runs("registered") }} {#own}\n\n[a {{ mean_cost("app") }}](../assets/a.txt "5 <")'
        " ![6](https://example.org/a.png)"
        "\n\n[^n]: Note 4\n"
    )
    files = {
        "site_src/index.md": text,
        "site_src/2026.md": "No title",
        "site_src/b.md": text,
        "assets/a.txt": "a",
    }
    files["mkdocs.yml"] = "nav: [b.md, 2026.md]\ntheme: {palette: {primary: teal}}"
    cli("verify", build(write_study(tmp_path, files=files, runs=[run("a", cost=3)])), "--recompute")


def test_naming_another_renderer_hides_no_number_in_prose(site):
    replace(site, "findings.html", ">251 credits", ">251 of the credits")
    replace(site, "index.html", ">251 credits", ">250 credits")
    forge(site, renderer="other")
    assert list(differences(site)) == ["index.html"]


def test_a_column_added_to_parquet_is_named(site):
    table = pq.read_table(file := site / "data/summaries.parquet")
    pq.write_table(table.append_column("true_cost", table["max_cost"]), file)
    forge(site)
    assert "true_cost" in differences(site)["data/summaries.parquet"]


def test_other_notes_and_fewer_columns_are_no_fault_only_from_another_version(site):
    older = [each | {"note": "Other words"} for each in rows(site, "comparisons")]
    for each in older:
        del each["percent_more"]
    table = pa.Table.from_pylist(older, pq.read_schema(site / "data/comparisons.parquet"))
    pq.write_table(table.drop_columns("percent_more"), site / "data/comparisons.parquet")
    (site / "data/comparisons.csv").write_bytes(csv_bytes(table.drop_columns("percent_more")))
    document = json.loads((site / "data.json").read_bytes())
    (site / "data.json").write_text(json.dumps(document | {"comparisons": older}))
    forge(site)
    assert all(name in differences(site)["data/comparisons.parquet"] for name in ("note", "percent_more"))
    forge(site, renderer="other")
    assert recomputed(site, code=3)["differences"] == []


def test_other_rules_are_reported_as_that_and_confirm_nothing(site):
    rewrite(site, "figures", lambda found: [each | {"n": 9} for each in found])
    forge(site, method=0)
    result = recomputed(site)
    assert {path for path, _ in result["other_rules"]} == {"data/figures.parquet"}
    assert {path for path, _ in result["differences"]} == {"data/figures.csv", "data.json"}
    assert "version 0 of the method's rules" in result["notes"][0]


def test_a_site_published_by_an_earlier_version_still_verifies(tmp_path):
    """The data files of the `published` site, as 0.1.0 wrote them. If a rule moves, raise METHOD_VERSION."""
    shutil.unpack_archive(Path(__file__).with_name("published-0.1.0.zip"), tmp_path)
    assert recomputed(tmp_path, code=3)["values"] > 300
