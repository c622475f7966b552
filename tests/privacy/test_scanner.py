import csv
import html
import io
import json
import random
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml
from PIL import Image

from benchpub.privacy.scanner import LeakScanner
from benchpub.privacy.text.redactor import Redactor
from privacy import corpus

SECRETS = corpus.secrets(random.Random(3))
REDACTOR = Redactor(secret.text for secret in SECRETS if secret.kind == "term")


def parquet(table):
    sink = io.BytesIO()
    pq.write_table(table, sink, compression="zstd")
    return sink.getvalue()


def table_file(text):
    sink = io.StringIO()
    csv.writer(sink).writerows([["run", "note"], ["r1", "fine"], ["r2", text]])
    return sink.getvalue().encode("utf-8-sig")


def archive(text):
    sink = io.BytesIO()
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("data/runs.csv", table_file(text))
    return sink.getvalue()


OUTPUTS = {
    "text.html": lambda text: f"<h1>A</h1><p>See <b>{html.escape(text)}</b></p><p>B</p>".encode(),
    "attribute.html": lambda text: f'<p><a title="{html.escape(text)}" href="a.html">A</a></p>'.encode(),
    "chart.svg": lambda text: f'<svg><path d="M0 10.5.5.2z"/><text>{html.escape(text)}</text></svg>'.encode(),
    "data.json": lambda text: json.dumps({"a": 'b\\"\\', "note": [text]}).encode(),
    "search.js": lambda text: f"var index = {json.dumps([text], ensure_ascii=False)};".encode(),
    "study.yml": lambda text: yaml.safe_dump({"note": f"See {text}"}, width=20).encode(),
    "B3SUMS": lambda text: f"a\nb\n{text}\nc".encode(),
    "runs.csv": table_file,
    "runs.parquet": lambda text: parquet(pa.table({"note": ["fine", None, text]})),
    "metadata.parquet": lambda text: parquet(pa.table({"cost": [1.5]}, metadata={"by": text})),
    "data.zip": archive,
}


@pytest.mark.parametrize("path", OUTPUTS)
def test_each_kind_in_each_encoding_is_stopped_in_each_format_and_passes_once_redacted(path):
    scanner = LeakScanner(REDACTOR, [])
    planted = corpus.disguises(SECRETS)
    for secret, text in planted:
        problems = scanner.scan(path, OUTPUTS[path](text))
        assert {problem.kind for problem in problems} == {"leak"}, text
        assert secret.needle not in str(problems)
    clean = {REDACTOR.scrub(text) for _, text in planted}
    for text in (*clean, *corpus.harmless(random.Random(3)), "a\n@pytest.mark.slow", "\\alpha\\beta"):
        assert scanner.scan(path, OUTPUTS[path](text)) == [], text


@pytest.mark.parametrize(
    "page",
    [
        "<p>mary<b>@</b>acme.io</p>",
        '<code><span class="n">mary</span><span class="o">@acme.io</span></code>',
        "<p>mary<!-- -->@acme.io</p>",
        "<p>A</p><!-- mary@acme.io -->",
        "<p>Quil<em>lon Vane</em></p>",
        '<p>Quillon <a href="a.html">Vane</a></p>',
        "<p>Quillon<br>Vane</p>",
        '<iframe srcdoc="&lt;p&gt;mary&amp;#64;acme.io&lt;/p&gt;"></iframe>',
        '<img src="data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAA">',
    ],
)
def test_markup_hides_nothing(page):
    (problem, *_) = LeakScanner(Redactor(["Quillon Vane"]), []).scan(
        "a.html", f"<h1>A</h1>\n<div>{page}</div>".encode()
    )
    assert (problem.kind, problem.place.row) == ("leak", 2)


@pytest.mark.parametrize("part", ["title", "nav", "body"])
def test_a_shell_that_passed_once_shields_nothing(part):
    page = "<title>{title}</title><nav>{nav}</nav><article>{body}</article>"
    clean = {"title": "A", "nav": "R&amp;D", "body": "B"}
    scanner = LeakScanner(Redactor(), [])
    assert scanner.scan("a.html", page.format(**clean).encode()) == []
    for _ in range(2):
        assert scanner.scan("b.html", page.format(**clean | {part: "mary@acme.io"}).encode())


def test_a_clipped_label_is_not_taken_for_a_short_term():
    scanner = LeakScanner(Redactor(["Quil", "Zephyrine"]), [])
    labels = ("Quil…", "…quil", "Quil …", "Zephyrine…")
    assert [bool(scanner.scan("a.svg", f"<text>{each}</text>".encode())) for each in labels] == [
        False,
        False,
        True,
        True,
    ]


def test_a_files_name_is_scanned_and_not_printed():
    (problem,) = LeakScanner(Redactor(["Quillon Vane"]), []).scan("runs/quillon-vane-1.html", b"<p>A</p>")
    assert problem.place.file == "runs/[redacted]-1.html"


def test_bytes_that_were_never_inspected_are_refused():
    image = io.BytesIO()
    Image.new("RGB", (4, 4)).save(image, "WEBP")
    scanner = LeakScanner(Redactor(), [])
    assert scanner.scan("thumbnails/a.webp", image.getvalue()) == []
    files = {
        "a.webp": image.getvalue(),
        "thumbnails/a.webp": image.getvalue() + b"\xff",
        "a.zip": b"PK",
        "a.parquet": b"PAR1",
    }
    assert [problem.kind for path in files for problem in scanner.scan(path, files[path])] == [
        "uninspectable"
    ] * 4


CELLS = ["a<b x", "fine", "jane.doe@corp-x.com", *(f"cell {n}" for n in range(60)), "x>y"]


@pytest.mark.parametrize(
    ("path", "data"),
    [
        ("runs.parquet", parquet(pa.table({"note": CELLS}))),
        ("runs.csv", "\n".join(["note", *CELLS]).encode()),
        ("data.json", json.dumps(CELLS).encode()),
        ("notes.txt", "\n".join(CELLS).encode()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_looks_like_one_tag_across_many_cells_hides_none_of_them(path, data):
    assert {problem.kind for problem in LeakScanner(Redactor(), []).scan(path, data)} == {"leak"}
