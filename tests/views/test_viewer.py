"""The viewer in headless Chromium."""

import shutil

import pytest

from timeloom import load, read

pytestmark = pytest.mark.extras


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("google-chrome")
    assert program, "the viewer's tests need chromium or google-chrome on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def view(browser, tmp_path):
    """Opens a timeline offline. A script error, a dialog or a request fails the test."""
    page, faults = browser.new_page(offline=True), []
    for event in ("pageerror", "dialog", "console"):
        page.on(event, lambda fault: faults.append(fault))
    page.on("request", lambda request: request.url.startswith("file:") or faults.append(request))

    def open_page(timeline):
        timeline.export(path := tmp_path / "timeline.html")
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert not faults


def test_text_stays_text_and_the_words_are_marked(view, hostile):
    page = view(hostile)
    assert "</script><img src=x onerror=alert(1)>" in page.inner_text("tbody")
    assert page.locator("img, b").count() == 0
    # Both come after a character that takes two places in a JavaScript string.
    assert (page.inner_text("mark.event"), page.inner_text(".time")) == ("fell", "4 March")
    assert "read as 2024-03-04, counting from the date of writing" in page.inner_text("#details")


def test_ten_thousand_entries_by_keyboard_and_in_print(view, years):
    page = view(years(5000))
    rows, chosen = page.locator("tbody tr"), page.locator("tr[aria-current]")
    assert rows.count() == 200 and "of 5,000" in page.inner_text("#count")
    for key in ("/", "Enter", "End", "ArrowUp"):
        page.keyboard.press(key)
    assert chosen.inner_text().startswith("1999-04-04")
    assert "1999-04-04" in page.inner_text("#details h2")
    page.keyboard.press("/")
    page.keyboard.type("1492-0")
    assert rows.count() == 5
    page.press("#more", "Enter")
    assert rows.count() == 10
    page.fill("#search", "")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert rows.count() == 10_000


@pytest.mark.parametrize("count", [4, 90])
def test_a_page_that_a_browser_printed_reads_as_it_was_written(browser, tmp_path, count):
    sentence = "Representatives inspected the installation on De&shy;cem&shy;ber 3, 2021, and left."
    paragraphs = "".join(f"<p>{'Then ' * (n % 7)}{sentence}</p>" for n in range(count))
    page = browser.new_page(offline=True)
    page.set_content(f"<div style='columns: 2; text-align: justify'>{paragraphs}</div>")
    margins = {"top": "2cm", "bottom": "2cm"}
    page.pdf(path=tmp_path / "a.pdf", display_header_footer=True, margin=margins)
    (document,) = read(tmp_path / "a.pdf")
    texts = {True: "", False: ""}
    for block in document.blocks:
        texts[block.kind == "boilerplate"] += f" {document.text[block.start : block.end]}"
    assert texts[False].replace("Then", "").split() == sentence.replace("&shy;", "").split() * count
    # The browser's header and footer are kept, and their timestamp is no date of writing.
    assert "about:blank" in texts[True] and "Then" not in texts[True]
    assert load()(document).date is None


def test_the_axis_zooms_and_chooses(view, years):
    page = view(years(3))
    length = "axis.to - axis.from"
    before = page.evaluate(length)
    page.press("canvas", "+")
    assert page.evaluate(length) == pytest.approx(before / 2)
    page.press("canvas", "0")
    page.wait_for_function("() => !axis.frame && axis.marks.length === 3")
    mark = page.evaluate("axis.marks.find((mark) => mark.row.date === '1002-01-04')")
    page.click("canvas", position={"x": mark["start"], "y": mark["y"]})
    assert page.inner_text("tr[aria-current]").startswith("1002-01-04")


def test_relative_timeline_has_an_axis_in_days(view, admission):
    page = view(admission)
    page.wait_for_function("() => !axis.frame && axis.marks.length === 3")
    assert "day 0" in page.evaluate("[...axis.getTicks(axis.from, axis.to, DAY)].map((t) => t[1])")
    assert "Day 0 is “admitted”" in page.inner_text("#legend") and page.is_hidden("#from")


def test_viewer_explains_an_inferred_date_and_selects_key_rows(view, arrest):
    page = view(arrest)
    page.click("text=1998-03-04*")
    assert "Its anchor is “4 March 1998”" in page.inner_text("#details")
    page.select_option("#show", "key")
    assert page.locator("tbody tr").count() == 1
