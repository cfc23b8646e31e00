"""The explorer in real Chromium. Every test also fails on a script error or an outside request."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.serving import served

MARKUP = "<img src=x onerror=alert(1)>"
VIEWS = [
    "/?q=gold+prices",
    "/concepts?concept=gold&lang=ar",
    "/document?corpus=demo&id=ar-01",
    "/compare?a=gold&b=silver",
    "/cohesion?source=corpus:demo&words=gold,silver,bullion,prices,wheat,drought,bread",
    "/text#text=The+price+of+wheat&translation=Der+Preis+von+Weizen+ist+gestiegen",
    "/reports?corpus=demo",
    "/docs",
]

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture(scope="module")
def url(browser, demo, tmp_path_factory):
    with served(tmp_path_factory.mktemp("serve") / "log") as url:
        yield url


@pytest.fixture
def page(browser, url):
    page, faults = browser.new_page(base_url=url), []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: faults.append(dialog.message))
    page.on("console", lambda m: faults.append(m.text) if "Security Policy" in m.text else None)
    page.on("request", lambda r: None if "//127.0.0.1:" in r.url else faults.append(r.url))
    yield page
    page.close()
    assert faults == []


def settle(page):
    expect(page.locator("[aria-busy], .loading")).to_have_count(0)


def visit(page, path):
    page.goto(path)
    settle(page)


def follow(page, name):
    page.get_by_role("link", name=name).first.click()
    settle(page)


def test_search_by_keyboard_then_narrow_and_go_back(page):
    visit(page, "/?corpus=demo")
    page.keyboard.type("أسعار الذهب")
    page.keyboard.press("Enter")
    expect(page.locator("article [lang=en] mark.concept").first).to_have_text("Gold")
    expect(page.locator("article p[lang=ar]").first).to_have_css("direction", "rtl")
    expect(page.locator("article p[lang=en]").first).to_have_css("direction", "ltr")
    expect(page.get_by_label("Query", exact=True)).to_be_focused()
    everything = page.get_by_role("status").inner_text()

    facet = page.locator(".facets a").last
    count = facet.locator("small").inner_text()
    facet.press("Enter")
    expect(page.get_by_role("status")).to_contain_text(re.compile(f"^{count} hit"))
    page.reload()
    expect(page.get_by_role("link", name="Remove")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("status")).to_have_text(everything)


def test_walking_the_hierarchy(page):
    visit(page, "/concepts?vocab=demo")
    tree = page.get_by_role("navigation", name="Hierarchy")
    tree.locator("summary", has_text="metals").press("Enter")
    tree.get_by_role("link", name="gold").press("Enter")
    expect(page.locator(".graph .centre")).to_have_text("gold")
    expect(page.get_by_role("cell", name="ذهب")).to_be_visible()
    expect(page.get_by_role("link", name="Gold prices reach a record")).to_be_visible()
    page.get_by_title("broader: metals").click()
    expect(page.locator(".graph .centre")).to_have_text("metals")
    page.get_by_label("Labels in").select_option("de")
    expect(page.locator(".graph .centre")).to_have_text("Metalle")


def test_pictures_show_the_measures(page, demo):
    corpus = demo.corpus("demo")
    visit(page, "/compare?corpus=demo")
    follow(page, "gold and silver")
    shared = corpus.measure("gold", "silver").shared
    expect(page.get_by_role("img", name=f"{shared:.0f} in both")).to_be_visible()

    visit(page, "/cohesion?source=corpus:demo&words=gold,silver,wheat")
    values = corpus.cohesion(["gold", "silver", "wheat"]).similarities
    expect(page.locator(".heat td")).to_have_text([f"{value:.2f}" for value in values.flat])
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download as CSV").click()
    assert "silver" in saved.value.path().read_text()


def test_a_text_s_subjects_angles_and_axes(page, demo, name):
    demo.axes.create(name, space="demo-en", positive="gold,silver", negative="wheat,bread")
    visit(page, "/text?vocab=demo&corpus=demo")
    follow(page, "A drought")
    subjects, angles, axes = (
        page.locator("section", has_text=t) for t in ("Sugg", "Angles", "Axes")
    )
    expect(subjects.get_by_role("link", name="drought", exact=True)).to_be_visible()
    expect(angles.locator("tbody tr").first).to_contain_text(re.compile(r"\d°.*\d°"))
    expect(axes.get_by_role("row", name=name)).to_contain_text("−")
    demo.axes.drop(name, confirm=True)


def test_reports_and_the_api_page(page):
    visit(page, "/reports?vocab=demo")
    page.get_by_text("concept with no note").click()
    expect(page.get_by_role("link", name="bread").first).to_be_attached()
    page.get_by_label("Report").select_option("demo")
    expect(page.get_by_role("row", name="Arabic")).to_be_visible()

    follow(page, "API")
    call = page.locator("details.card", has_text="/api/corpora/{corpus}/measure")
    call.locator("summary").first.click()
    call.get_by_label("corpus").fill("demo")
    call.get_by_role("button", name="Try it").click()
    expect(call).to_contain_text("200 OK")


def test_empty_and_error_states(page):
    visit(page, "/?corpus=demo&q=9876543")
    expect(page.get_by_text("Nothing found")).to_be_visible()
    visit(page, "/compare?corpus=demo&a=gold&b=silvre")
    expect(page.get_by_role("alert")).to_contain_text("silver")
    visit(page, "/?corpus=nothing")
    expect(page.get_by_role("alert")).to_contain_text("nothing")


def test_labels_and_documents_stay_text(page, demo, name, tmp_path):
    (file := tmp_path / "labels.tsv").write_text(f"<javascript:alert(1)>\t{MARKUP} tin\n")
    demo.vocabulary(name).load(file, lang="en")
    document = {"id": MARKUP, "title": f"😀 {MARKUP} tin", "text": f"😀 tin {MARKUP}"}
    demo.corpus(name).add([document], lang="en", vocab=name)
    visit(page, f"/?corpus={name}&q=tin")
    expect(page.locator("article p mark").first).to_have_text("tin")
    for view in (
        page.url,
        page.locator("article h2 a").get_attribute("href"),
        f"/concepts?vocab={name}&concept=javascript:alert(1)",
    ):
        visit(page, view)
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("main img, main [href^=javascript]")).to_have_count(0)


@pytest.mark.slow
def test_every_view_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    for view in VIEWS:
        path, _, fragment = view.partition("#")
        visit(page, f"{path}{'&' if '?' in path else '?'}vocab=demo&corpus=demo#{fragment}")
        expect(page.get_by_role("alert")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, view


@pytest.mark.slow
def test_a_token_is_asked_for_when_one_is_needed(page, tmp_path):
    token = "a-token-for-these-tests"
    with served(tmp_path / "log", KOSGRAPH_READ_TOKEN=token) as url:
        visit(page, f"{url}/?corpus=demo&q=gold")
        for typed, outcome in (("wrong", "not accepted"), (token, "hits")):
            page.get_by_label("Token").fill(typed)
            page.keyboard.press("Enter")
            expect(page.locator("main")).to_contain_text(outcome)
        assert token not in page.url
