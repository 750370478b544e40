"""The HTML report, in Chromium where that is installed."""

import shutil

import pytest
from project_helpers import write_files

TEXT = "We recieve the the keys.\n\nHowever it is a apple.\n"
MARKUP = '</p><script>document.title="x"</script><img src=x> & teh \u202eend.\n'


@pytest.fixture(scope="module")
def browser():
    sync_api = pytest.importorskip("playwright.sync_api")
    if not (executable := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def open_report(browser, model, gecfix, project):
    """Return a function that checks `files` and opens the report. No page may log an error."""
    pages, errors = [], []

    def open_page(files, **context_options):
        write_files(files)
        path = project.parent / "report.html"
        path.write_text(gecfix("check", "--output-format=html").stdout, "utf-8")
        pages.append(page := browser.new_page(offline=True, **context_options))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: errors.append(message.text))
        page.goto(path.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert errors == []


def get_paragraphs(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.locator(".paragraph p").all_inner_texts()


def get_tooltip_text(page):
    page.locator("#tooltip").wait_for()
    return page.locator("#tooltip").inner_text()


def test_markup_in_text_is_escaped(render):
    page = render("html", MARKUP)
    assert page.count("<script>") == 1
    assert "<img" not in page and "\u202e" not in page


def test_report_without_findings_omits_text(render):
    page = render("html", "A private note.")
    assert "No findings" in page and "private" not in page


def test_labels_follow_language_of_messages(render):
    assert "<title>语法检查报告" in render("html", "这个问提很难。")
    assert "<title>Grammar report" in render("html", "这个问提很难。", "--message-language=en")


def test_views_show_original_and_corrected_text(open_report):
    page = open_report({"a.txt": TEXT.replace("\n", "\r\n")})
    page.get_by_label("Original").check()
    assert get_paragraphs(page) == TEXT.strip().split("\n\n")
    page.get_by_label("Corrected").check()
    assert get_paragraphs(page) == ["We receive the keys.", "However, it is an apple."]


def test_explanation_opens_on_hover_and_focus(open_report):
    page = open_report({"a.txt": TEXT})
    page.locator("[data-rule=article]").hover()
    assert "vowel sound" in get_tooltip_text(page)
    page.keyboard.press("Escape")
    assert page.locator("#tooltip").is_hidden()
    page.get_by_label("Changes").focus()
    page.keyboard.press("Tab")
    assert '"receive"' in get_tooltip_text(page)


def test_explanation_opens_on_tap_and_fits_phone(open_report):
    page = open_report(
        {"a.txt": TEXT, "b" * 90 + ".txt": TEXT},
        viewport={"width": 340, "height": 640},
        has_touch=True,
        is_mobile=True,
    )
    page.locator("[data-rule=article]").first.tap()
    assert "vowel sound" in get_tooltip_text(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_filter_removes_marks_of_rule(open_report):
    page = open_report({"a.txt": TEXT})
    page.get_by_role("button", name="None").click()
    page.get_by_role("checkbox", name="article").check()
    assert page.locator(".finding[tabindex='0']").count() == 1
    assert get_paragraphs(page) == ["We recieve the the keys.", "However it is aan apple."]


def test_table_counts_findings_by_file_and_rule(open_report):
    page = open_report(
        {"a.txt": "See teh cat and teh box.", "b.txt": "It is a egg.", "c.txt": "Fine."}
    )
    rows = [row.split() for row in page.locator("tr").all_inner_texts()]
    assert rows == [
        ["File", "Total", "spelling", "article"],
        ["a.txt", "2", "2"],
        ["b.txt", "1", "1"],
    ]


def test_text_and_file_name_stay_text(open_report):
    page = open_report({"<b>a.txt": f"See teh box.\n\n{MARKUP}"})
    assert page.title() == "Grammar report"
    assert page.locator("h2").inner_text() == "<b>a.txt"
    assert '<script>document.title="x"</script>' in get_paragraphs(page)[1]


def test_print_shows_notes_and_dark_mode_changes_colors(open_report):
    page = open_report({"a.txt": TEXT}, color_scheme="dark")
    get_background = "getComputedStyle(document.body).backgroundColor"
    assert page.evaluate(get_background) != "rgb(255, 255, 255)"
    page.emulate_media(media="print")
    assert page.evaluate(get_background) == "rgb(255, 255, 255)"
    assert page.locator(".notes li:visible").count() == 4


def test_last_of_5000_findings_is_reachable(open_report):
    page = open_report({"a.txt": "We recieve teh keys.\n\n" * 2500})
    assert page.locator(".finding").count() == 5000
    page.locator(".finding").last.focus()
    assert '"the"' in get_tooltip_text(page)
