import hashlib
import json
import shutil

import pytest
from playwright.sync_api import expect

from benchpub.hashing import digest_bytes
from benchpub.pages.verify_page import verify_outputs

DROP = """([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.querySelector("h1").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def results(page, which):
    expect(page.locator(f"#verify-{which}-results [aria-busy=false]")).to_be_visible(timeout=15_000)
    return page.locator(f"#verify-{which}-results").inner_text()


def upload(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def test_the_sites_assets_pass_with_no_outside_request(visit, root_site, audit):
    page = visit(root_site, "verify.html", width=390, scheme="dark")
    page.get_by_role("button", name="Check them all").click()
    text = results(page, "site")
    assert "files are intact" in text
    for file in json.loads((root_site / "manifest.json").read_bytes())["files"]:
        assert "source" not in file or file["sha256"] in text
    audit(page)


@pytest.mark.parametrize("disk", [False, True])
def test_a_changed_and_a_missing_file_are_named(visit, root_site, tmp_path, disk):
    site = shutil.copytree(root_site, tmp_path / "site")
    (site / "data/runs.parquet").write_bytes(b"other")
    (site / "data/scores.csv").unlink()
    page = visit(site, "verify.html", disk=disk)
    if disk:
        page.get_by_label("Choose the report's folder").set_input_files(site)
    else:
        page.get_by_role("button", name="Check them all").click()
    text = results(page, "site")
    assert text.startswith("2 of ")
    assert "Changed: data/runs.parquet" in text
    assert "Missing: data/scores.csv" in text


def test_a_download_is_known_by_its_hash_even_from_disk(visit, root_site, audit):
    table, settings = ((root_site / f"data/{name}").read_bytes() for name in ("runs.parquet", "study.yml"))
    page = visit(root_site, "verify.html", disk=True)
    page.get_by_label("Drop files").set_input_files(
        [
            upload("renamed", table),
            upload("saved.html", (root_site / "index.html").read_bytes()),
            upload("runs (1).parquet", table + b"x"),
            upload("study.yml", settings.replace(b"\n", b"\r\n")),
            upload("<img src=x>", b"unknown"),
        ]
    )
    lines = results(page, "files").splitlines()
    assert set(lines) >= {
        "3 of 5 files did not pass.",
        "Intact: renamed is data/runs.parquet",
        "Intact: saved.html is index.html",
        "Changed: runs (1).parquet differs from the published data/runs.parquet",
        "Changed: study.yml differs from the published data/study.yml only in its line endings",
        "No match: <img src=x> has a hash that is not in this report's lists",
    }
    audit(page, widths=[390])


def test_a_dropped_file_is_checked_without_the_browsers_own_sha256(visit, root_site):
    page = visit(root_site, "verify.html")
    page.evaluate("delete Crypto.prototype.subtle")  # as over plain http
    page.evaluate(DROP, ["runs.csv", list((root_site / "data/runs.csv").read_bytes())])
    assert "The file is intact." in results(page, "files")
    messages = [bytes(index * 7 % 256 for index in range(length)) for length in range(200)]
    hash_all = "all => Promise.all(all.map((bytes) => benchpubSha256(new Uint8Array(bytes))))"
    hashes = page.evaluate(hash_all, [list(message) for message in messages])
    assert hashes == [hashlib.sha256(message).hexdigest() for message in messages]


def test_many_pages_add_nothing_to_what_the_page_loads():
    def loaded(count):
        entries = {f"runs/{number}.html": digest_bytes(b"") for number in range(count)}
        return [output for output in verify_outputs(entries) if output.path != "verify/pages.js"]

    assert loaded(5000) == loaded(1)
