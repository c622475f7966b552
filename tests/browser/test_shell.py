import gzip
import re

import pytest
from playwright.sync_api import expect

from support import build, run, write_study

LABEL = "</td></script><img src=x> {{ 7*7 }}"
METHOD = f"""\
# Method

Runs were timed at the café.[^1] A long address: https://example.org/{"x" * 120}

## Timing

> [!NOTE]
> See [the limits](deep/limits.md#scope).

> [!CAUTION]
> The mean is {{{{ mean_cost("app", "main") }}}}.

|{"A wide heading|" * 12}
|{"-:|" * 12}
|{"1,234.5|" * 12}

```
{"benchpub " * 30}
```

{"Filler. " * 900}

## Stopwatch

{"Filler. " * 900}

[^1]: By stopwatch.
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    files = {"site_src/method.md": METHOD, "site_src/deep/limits.md": "# Limits\n\n## Scope\n\nOne tenant."}
    # The hardest of Material's colours to read on a light page.
    files["mkdocs.yml"] = "theme: {palette: {primary: yellow}}"
    config = {"title": "A rather long title for a study of app-building costs", "credit": "Credit line"}
    runs = [run("a", "Aardvark 2", 2), run("b", LABEL, 3), run("Zebra </script> 7", "Aardvark 2", 4)]
    return build(write_study(tmp_path_factory.mktemp("study"), config, files, runs=runs))


def search(page, words):
    page.get_by_role("textbox", name="Search").fill(words)
    expect(page.get_by_role("search").get_by_role("status")).to_contain_text("result")
    return page.get_by_role("search").get_by_role("link")


def is_dark(page):
    colour = page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor")
    return int(re.search(r"\d+", colour)[0]) < 128


def test_a_written_page_with_search_results_passes_the_audit(visit, audit, site):
    page = visit(site, "method.html")
    search(page, "stopwatch")
    audit(page)


@pytest.mark.parametrize("pattern", ["downloads.html", "working/percent-less-*.html"])
def test_downloads_and_the_working_of_a_figure_pass_the_audit(visit, audit, root_site, pattern):
    audit(visit(root_site, min(root_site.glob(pattern)).relative_to(root_site).as_posix()))


def test_the_audit_finds_each_kind_of_fault(visit, audit, serve, tmp_path):
    outside = serve(tmp_path).url.replace("/r/42/", "/elsewhere.png")
    (tmp_path / "index.html").write_text(
        f'<img src="{outside}" width="600"><script>oops</script>'
        '<p style="color-scheme: light dark; background: #fff; color: light-dark(#000, #eee)">Faint</p>'
    )
    with pytest.raises(AssertionError) as failure:
        audit(visit(tmp_path))
    for fault in ("image-alt", "scrolls sideways", "script: oops", "console:", "outside:", "404:"):
        assert fault in str(failure.value)
    assert re.findall(r"(\d+ px, \w+): color-contrast", str(failure.value)) == [
        "1440 px, dark",
        "390 px, dark",
    ]
    assert "1440 px, light: the page scrolls" not in str(failure.value)


def test_the_overview_loads_in_150_kb(visit, serve, root_site):
    visit(root_site).wait_for_load_state("networkidle")
    loaded = [root_site / path.removeprefix("/r/42/") for path in serve(root_site).requested]
    assert root_site / "assets/site.css" in loaded
    assert sum(len(gzip.compress(path.read_bytes())) for path in loaded) <= 150_000


@pytest.mark.parametrize("disk", [False, True], ids=["hosted", "disk"])
def test_search_loads_when_used_and_finds_text_settings_and_experiments(visit, site, disk):
    page = visit(site, "deep/limits.html", disk=disk)
    assert page.evaluate("typeof __index") == "undefined"
    expect(search(page, "aardv").first).to_contain_text("Aardvark 2")
    expect(search(page, "app").first).to_have_attribute("href", f"{page.site_url}experiments/app/index.html")
    expect(search(page, "CAFE timed").first).to_contain_text("Method")
    expect(search(page, "7*7").first).to_contain_text(LABEL)
    expect(search(page, "cafe absent")).to_have_count(0)
    search(page, "stopwatch").first.click()
    expect(page).to_have_url(f"{page.site_url}method.html#stopwatch")
    expect(page.locator(".bp-contents [aria-current]")).to_have_text("Stopwatch")
    assert not page.faults


def test_search_finds_a_run_by_its_id_and_puts_an_exact_one_first(visit, site):
    page = visit(site, "deep/limits.html", disk=True)
    expect(search(page, "b").first).to_have_attribute("href", f"{page.site_url}experiments/app/runs/b.html")
    search(page, "zebra").filter(has_text="Zebra </script> 7").click()
    expect(page.locator(".bp-byline code")).to_have_text("Zebra </script> 7")
    assert "Zebra" not in (site / "search/search_index.js").read_text(encoding="utf-8")


def test_the_keyboard_works_the_header_on_a_phone(visit, audit, site):
    page = visit(site, "method.html", width=390)
    for name in ("Skip to content", "Menu"):
        page.keyboard.press("Tab")
        expect(page.locator(":focus")).to_have_accessible_name(name)
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    expect(page.get_by_role("navigation", name="Site").get_by_role("link").first).to_be_focused()
    audit(page, widths=[390])
    page.keyboard.press("Escape")
    page.keyboard.press("Control+k")
    page.keyboard.type("tenant")
    expect(page.get_by_role("search").get_by_role("link")).to_have_count(1)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{page.site_url}deep/limits.html#scope")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_palette_follows_the_system_until_chosen_and_prints_light(visit, site, scheme):
    page = visit(site, "method.html", scheme=scheme)
    assert is_dark(page) == (scheme == "dark")
    page.get_by_role("button", name="Dark palette").press("Space")
    page.goto(page.site_url + "deep/limits.html")
    assert is_dark(page) == (scheme == "light")
    page.emulate_media(media="print")
    assert not is_dark(page)
    expect(page.get_by_role("navigation", name="Site")).to_be_hidden()
    expect(page.get_by_text("Credit line")).to_be_visible()


def test_the_site_is_navigable_from_disk_without_javascript(visit, site):
    page = visit(site, "deep/limits.html", width=390, scheme="dark", javascript=False, disk=True)
    assert is_dark(page)
    expect(page.get_by_role("search")).to_be_hidden()
    page.get_by_role("button", name="Menu").click()
    page.get_by_role("navigation", name="Site").get_by_role("link", name="Method").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Method")
    assert not page.faults
