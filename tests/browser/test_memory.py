import json

import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask, box, button, questions, replies
from tests.support.browser import PASSWORD
from tests.support.scripted import Say
from tests.support.waiting import eventually

pytestmark = pytest.mark.browser

WORK = {"subject": "work", "value": "nurse", "quote": "I am a nurse"}


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def reloading(page, name):
    with page.expect_navigation():
        button(page, name).click()


def test_a_note_appears_by_itself_leads_to_memory_and_can_be_undone(page, site, gate):
    site.model.structured = lambda request: Say([gate, json.dumps({"facts": [WORK]})])
    with page.expect_response("**/note/*"):
        ask(page, WORK["quote"])
    gate.set()
    expect(page.locator(".notes")).to_contain_text("Remembered: work, nurse")
    link(page, "Memory").click()
    expect(page.locator(".fact blockquote")).to_have_text(WORK["quote"])
    link(page, "Show the message").click()
    page.wait_for_load_state()
    expect(page.locator(".found .text")).to_have_text(WORK["quote"])
    button(page, "Undo").click()
    expect(page.locator(".notes")).to_contain_text("Forgotten")
    expect(button(page, "Regenerate")).to_have_count(0)


def test_add_pin_edit_and_forget_a_fact_on_a_narrow_screen(page):
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto("/memory/")
    button(page, "Add a fact").click()
    page.get_by_label("Subject").fill("Goal")
    page.get_by_label("What to remember").fill("x" * 301)
    page.keyboard.press("Enter")
    expect(page.locator("#dialog .problem")).to_contain_text("the limit is 300")
    page.get_by_label("What to remember").fill("x" * 300)
    reloading(page, "Remember")
    assert page.locator("#content").evaluate("e => e.scrollWidth") <= 360
    reloading(page, "Pin")
    button(page, "Edit").click()
    page.get_by_role("textbox", name="Goal").fill("A house")
    reloading(page, "Save")
    expect(page.locator(".fact > p").first).to_have_text("A house")
    expect(page.locator(".fact")).to_contain_text("1 earlier value")
    reloading(page, "Unpin")
    expect(button(page, "Pin")).to_be_visible()
    button(page, "Forget").click()
    reloading(page, "Forget for good")
    expect(page.locator(".entries")).to_contain_text("Nothing yet")


@pytest.mark.parametrize(
    ("choice", "values"), [("Replace it", ["1,450"]), ("Keep both", ["1,200", "1,450"])]
)
def test_a_second_fact_about_one_thing_is_asked_about(page, choice, values):
    def add(subject, value):
        button(page, "Add a fact").click()
        page.get_by_label("Subject").fill(subject)
        page.get_by_label("What to remember").fill(value)

    page.goto("/memory/")
    add("Rent", "1,200")
    reloading(page, "Remember")
    add("Monthly rent", "1,450")
    button(page, "Remember").click()
    expect(page.locator("#dialog")).to_contain_text("You already have Rent: 1,200")
    reloading(page, choice)
    assert sorted(page.locator(".fact > p:first-of-type").all_inner_texts()) == values


def test_the_greeting_follows_the_switch_and_forgetting_everything(page):
    ask(page, "My student loan")
    for switch, greetings in [("Turn off", 0), ("Turn on", 1)]:
        page.goto("/memory/")
        reloading(page, switch)
        page.goto("/")
        expect(page.locator(".greeting", has_text="My student loan")).to_have_count(greetings)
    page.goto("/memory/")
    button(page, "Forget everything").click()
    reloading(page, "Forget for good")
    page.goto("/")
    expect(page.locator(".greeting")).to_have_count(0)


def test_search_leads_to_a_message_which_can_be_deleted(page):
    for text in ["Hello", "My PIN is 4321"]:
        ask(page, text)
    page.get_by_label("Search conversations").fill("4321 pin")
    page.keyboard.press("Enter")
    expect(page.locator("mark")).to_have_text(["PIN", "4321"])
    with page.expect_navigation():
        page.locator(".entries a").click()
    button(page.locator(".found"), "Delete").click()
    reloading(page, "Delete for good")
    ask(page, "Again")
    expect(questions(page)).to_have_text(["Hello", "Again"])
    expect(replies(page)).to_have_text(["Noted.", "Noted."])


def test_search_shows_a_reply_without_its_markup(page, site):
    site.model.will("## Plan\n\n| Rent | Share |\n|---|---|\n| **1,450** | <b> & 35% |")
    ask(page, "Hi")
    page.goto("/search/?q=rent")
    expect(page.locator(".entries p").first).to_have_text("Plan Rent Share 1,450 <b> & 35%")


def test_deleting_the_account_takes_the_password(page):
    page.goto("/settings")
    button(page, "Delete my account").click()
    page.get_by_label("Your password").fill("guess")
    page.keyboard.press("Enter")
    expect(page.locator("#dialog .problem")).to_contain_text("not your password")
    page.get_by_label("Your password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("Your account was deleted.")


def test_what_a_draft_recalls_is_read_while_it_is_typed(page, site):
    ask(page, "The narrowboat is moored at Oxford.")
    page.goto("/")
    site.model.warmings.clear()

    def has_read_ahead():
        box(page).press_sequentially("Where is my narrowboat? ", delay=20)
        return "moored at Oxford" in json.dumps(site.model.warmings)

    eventually(has_read_ahead)
    assert "Where is my" not in json.dumps(site.model.warmings) + site.log
