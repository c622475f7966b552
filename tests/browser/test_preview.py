from playwright.sync_api import expect

from previews import PAGE, previewing, small_study


def test_the_browser_follows_saves_and_shows_problems_within_the_policy(browser, tmp_path):
    source, faults = small_study(tmp_path) / "site_src/findings.md", []
    with previewing(tmp_path) as preview, browser.new_page() as page:
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.goto(f"{preview.base_url}findings.html")
        source.write_text(PAGE + "\nA new sentence.\n")
        expect(page.get_by_text("A new sentence.")).to_be_visible(timeout=30_000)
        source.write_text("{{ nonsense() }}")
        expect(page.get_by_text("There is no call nonsense")).to_be_in_viewport(timeout=30_000)
        source.write_text(PAGE)
        expect(page.get_by_text("does not build")).to_have_count(0, timeout=30_000)
    assert faults == []
