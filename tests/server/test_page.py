import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
TEXT = "😀 He have it.\n\nIt depends of teh rain."

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, server):
    """The page, which must raise no error and ask no other server for anything."""
    page = browser.new_page(permissions=["clipboard-read", "clipboard-write"])
    errors, urls = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: urls.append(request.url))
    page.goto(server.url)
    yield page
    page.close()
    assert not errors
    assert all(url.startswith("http://127.0.0.1:") for url in urls)


def write(page, text=TEXT, marks=("have", "of", "teh")):
    page.fill("#text", text)
    expect(page.locator("mark")).to_have_text(list(marks))


def test_the_mouse_accepts_dismisses_undoes_and_copies(page):
    write(page)
    box = page.locator("mark").first.bounding_box()
    page.mouse.click(box["x"] + 5, box["y"] + 5)
    expect(page.locator("li.current")).to_contain_text("must agree with its subject")
    page.get_by_role("button", name="Accept", exact=True).click()
    page.get_by_role("button", name="Dismiss").click()
    page.click("#accept-all")
    expect(page.locator("#text")).to_have_value("😀 He has it.\n\nIt depends of the rain.")
    expect(page.locator("#status")).to_have_text("No suggestions")
    page.click("#copy")
    expect(page.locator("#status")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == page.input_value("#text")
    for _ in range(3):
        page.click("#undo")
    expect(page.locator("#text")).to_have_value(TEXT)
    expect(page.locator("mark")).to_have_count(3)


def test_the_keyboard_does_the_same(page):
    write(page)
    for key in "ControlOrMeta+Home", "F8", "Delete", "F8", "Enter":
        page.keyboard.press(key)
    expect(page.locator("#text")).to_have_value(TEXT.replace("teh", "the"))
    page.keyboard.press("ControlOrMeta+z")
    expect(page.locator("#text")).to_have_value(TEXT)
    page.keyboard.press("Escape")
    expect(page.locator("#text")).to_be_focused()


def test_typing_moves_underlines_and_sends_only_its_paragraph(page):
    write(page)
    page.locator("li").first.click()
    page.get_by_role("button", name="Dismiss").click()
    page.locator("#text").press("ControlOrMeta+Home")
    with page.expect_request("**/v2/check") as sent:
        page.keyboard.insert_text("So i say: ")
    assert sent.value.post_data_json["text"] == "So i say: 😀 He have it."
    expect(page.locator("mark")).to_have_text(["i", "of", "teh"])


def test_markup_stays_text(page):
    text = 'He have <img src=x onerror="alert(1)"> <b>it</b> &amp; more.'
    write(page, text, ["have"])
    assert page.locator("#underlines").text_content() == text + "\n"
    expect(page.locator("img, b")).to_have_count(0)


def test_a_phone_in_the_dark(page):
    page.set_viewport_size({"width": 360, "height": 640})
    page.emulate_media(color_scheme="dark")
    write(page, "All is well, and the day is long. " * 60 + TEXT)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.eval_on_selector("#text", "text => text.scrollHeight - text.clientHeight") <= 1
    expect(page.get_by_role("button", name="Dismiss")).to_be_in_viewport()
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 23, 28)")


def test_it_asks_for_the_key_and_tells_of_a_lost_server(page, run_server, models):
    with run_server(models, api_key="secret") as server:
        page.goto(server.url)
        page.fill("#text", TEXT)
        page.fill("#key", "secret")
        page.keyboard.press("Enter")
        expect(page.locator("mark")).to_have_count(3)
    page.fill("#text", "Is anyone there?")
    expect(page.locator("#status")).to_contain_text("does not answer")
