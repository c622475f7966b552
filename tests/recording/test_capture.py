import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml
from PIL import Image

import support
from benchpub.recording.capture import capturing
from support import run, write_study

needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="there is no chromium on PATH")
APP = "<style>html{background:#fff}@media(prefers-color-scheme:dark){html{background:#000}}</style>"
CONFIG = """\
format: 1
title: Shops  # the working title
experiments:
  # the main one
  - id: app
    showcase:
      reference: assets/reference.html
      screenshots:
        - {file: assets/old.png, scene: home}  # taken by hand
"""


def cli(*args, code=0):
    """Run benchpub in a thread, since browser tests may have left a Playwright running in this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(support.cli, *args, code=code).result()


@pytest.fixture
def study(tmp_path):
    (tmp_path / "index.html").write_text(APP)
    return write_study(tmp_path / "study", runs=[run("007"), run("b", experiment="other")])


@pytest.fixture
def server(tmp_path):
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as served:
        threading.Thread(target=served.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{served.server_port}"
        served.shutdown()


@pytest.fixture
def without_browser(monkeypatch):
    monkeypatch.setattr(capturing, "open_browser", nullcontext)
    monkeypatch.setattr(capturing, "take_screenshot", lambda _, url, view, **options: url.encode())


def showcase(study):
    return yaml.safe_load((study / "data/study.yml").read_text())["experiments"][0]["showcase"]


def contents(study):
    return {path: path.read_bytes() for path in study.rglob("*") if path.is_file()}


@needs_chromium
def test_a_served_page_is_taken_at_both_widths_light_and_dark(study, server):
    cli("capture", "007", server, "--study", study, "--wait", 0)
    images = {s["scene"]: Image.open(study / s["file"]).convert("L") for s in showcase(study)["screenshots"]}
    assert {scene: (image.width, image.getpixel((9, 9))) for scene, image in images.items()} == {
        "1440-light": (1440, 255),
        "1440-dark": (1440, 0),
        "390-light": (390, 255),
        "390-dark": (390, 0),
    }
    assert {shot["run"] for shot in showcase(study)["screenshots"]} == {"007"}


@needs_chromium
def test_an_error_page_adds_nothing(study, server):
    before = contents(study)
    assert "status 404" in cli("capture", "007", f"{server}/gone", "--study", study, code=1).output
    assert contents(study) == before


@pytest.mark.usefixtures("without_browser")
def test_comments_stay_and_a_second_capture_replaces_the_first(study):
    write_study(study, files={"data/study.yml": CONFIG, "assets/reference.html": APP})
    cli("capture", "007", study.parent, "--study", study)
    path = study / "data/study.yml"
    path.write_text(path.read_text().replace("001.png,", "001.png, blackout: [[1, 2, 3, 4]],"))
    cli("capture", "007", study.parent / "index.html", "--study", study)
    assert [line for line in CONFIG.splitlines() if line not in path.read_text()] == []
    _, first, *others = showcase(study)["screenshots"]
    assert (first["file"], first["blackout"]) == ("assets/captures/009.png", [[1, 2, 3, 4]])
    pages = [(shot.get("run"), (study / shot["file"]).read_text().rpartition("/")[2]) for shot in others]
    assert pages == [("007", "index.html")] * 3 + [(None, "reference.html")] * 4
    assert [scene["id"] for scene in showcase(study)["scenes"]][:2] == ["home", "1440-light"]


@pytest.mark.usefixtures("without_browser")
def test_a_full_disk_leaves_the_study_as_it_was(study, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(capturing, "prepare_change", fail)
    before = contents(study)
    cli("capture", "007", study.parent, "--study", study, code=1)
    assert contents(study) == before


def test_bad_calls_say_what_is_wrong(study, monkeypatch):
    assert "no run of that name" in cli("capture", "x", study.parent, "--study", study, code=1).output
    assert "not an http(s) URL" in cli("capture", "007", "gone.html", "--study", study, code=2).output
    monkeypatch.setitem(sys.modules, "playwright.sync_api", None)
    assert "benchpub[capture]" in cli("capture", "007", study.parent, "--study", study, code=1).output
