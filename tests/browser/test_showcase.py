from playwright.sync_api import expect

from support import ROOT

SHOWCASE = "experiments/demonstration/showcase.html"


def live_reference(page):
    page.locator(".bp-stage").scroll_into_view_if_needed()
    return page.frame_locator("iframe").frame_locator("iframe")


def test_the_showcase_passes_the_audit_in_both_views(visit, audit, root_site):
    page = visit(root_site, SHOWCASE)
    page.get_by_role("radio", name="Slider").last.check()
    page.get_by_role("radio", name="Desktop").check()
    expect(live_reference(page).get_by_role("heading", level=1)).to_be_visible()
    audit(page)


def test_the_keyboard_moves_the_slider_over_two_images_in_one_place(visit, root_site):
    page = visit(root_site, SHOWCASE)
    reference, variant = page.locator(".bp-pair").first.locator(".bp-shot").all()
    assert reference.bounding_box()["x"] < variant.bounding_box()["x"]
    page.get_by_role("radio", name="Side by side").first.press("ArrowRight")
    slider = page.get_by_role("slider").first
    assert reference.bounding_box() == variant.bounding_box() == slider.bounding_box()
    assert abs(reference.bounding_box()["height"] - reference.locator("img").bounding_box()["height"]) < 3
    slider.press("End")
    expect(reference).to_have_css("clip-path", "inset(0px 0% 0px 0px)")


def test_the_live_reference_takes_each_width_reloads_and_downloads(visit, root_site):
    page = visit(root_site, SHOWCASE)
    app = live_reference(page)
    for name, width in (("Phone", 390), ("Tablet", 768), ("Desktop", 1280)):
        page.get_by_role("radio", name=name).check()
        expect(app.locator("html")).to_have_js_property("offsetWidth", width)
    app.get_by_role("button", name="Water").first.press("Enter")
    expect(app.get_by_role("heading", level=1)).to_have_text("One bench needs water")
    page.get_by_role("button", name="Reload").press("Enter")
    expect(app.get_by_role("heading", level=1)).to_have_text("Two benches need water")
    with page.expect_download() as started:
        page.get_by_role("link", name="Download reference.html").click()
    assert started.value.suggested_filename == "reference.html"
    assert started.value.path().read_bytes() == (ROOT / "assets/demo/reference.html").read_bytes()
    assert not page.faults


def test_every_screenshot_shows_from_disk_without_javascript(visit, root_site):
    page = visit(root_site, SHOWCASE, javascript=False, disk=True)
    expect(page.get_by_role("radio", name="Slider")).to_have_count(0)
    expect(page.locator(".bp-shot img:visible")).to_have_count(12)
    page.locator(".bp-shot").last.click()
    assert page.url.endswith("variant-c-mobile-dark.png")
