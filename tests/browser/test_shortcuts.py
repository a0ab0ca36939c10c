import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask, box, button, questions, send
from tests.browser.test_accessibility import assert_accessible
from tests.support.scripted import Say

pytestmark = pytest.mark.browser


def go(page, letter):
    page.keyboard.press("Control+/")
    with page.expect_navigation():
        page.keyboard.press(letter)


def test_the_keys_work_while_typing_and_take_no_letter_from_it(page, site, gate):
    page.set_viewport_size({"width": 360, "height": 740})
    ask(page, "First")
    page.keyboard.type("nap/?")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Control+/")
    assert_accessible(page)
    page.keyboard.press("s")
    expect(page.get_by_role("searchbox")).to_be_focused()
    expect(page.get_by_role("searchbox")).to_have_value("")
    expect(box(page)).to_have_value("nap/?")

    go(page, "n")
    site.model.will(Say([gate]))
    send(page, "Second")
    expect(page.locator("#stop")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("[data-poll]")).to_have_count(0)
    page.keyboard.press("ArrowUp")
    expect(page.locator("#dialog textarea")).to_have_value("Second")
    page.keyboard.press("Escape")

    go(page, "j")
    expect(questions(page)).to_have_text(["First"])
    go(page, "a")
    expect(button(page, "Unarchive")).to_be_visible()
    ask(page, "Back again")
    expect(button(page, "Unarchive")).to_be_hidden()
