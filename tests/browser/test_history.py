import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask, box, button, distance_from_end, questions

pytestmark = pytest.mark.browser


@pytest.fixture
def first_message(site, username):
    """The id of the first message in a conversation of 45 turns."""
    return site.python(
        "from conversations.services.conversations import start\n"
        f"conversation = start(User.objects.get(username={username!r}), title='Long')\n"
        "for turn in range(1, 46):\n"
        "    conversation.messages.create(turn=turn, role='user', content=f'Q{turn}')\n"
        "    conversation.messages.create(turn=turn, role='assistant', content=f'A{turn}')\n"
        "print(conversation.messages.first().pk)"
    )


def test_scrolling_up_loads_earlier_turns_and_keeps_the_place(first_message, page):
    page.locator("#sidebar").get_by_role("link", name="Long").click()
    page.wait_for_load_state()
    expect(questions(page)).to_have_count(10)
    assert distance_from_end(page) < 2
    top = page.locator("#turn-36").evaluate(
        "turn => { turn.closest('#content').scrollTop = 0; return turn.getBoundingClientRect().y }"
    )
    expect(questions(page)).to_have_text([f"Q{turn}" for turn in range(26, 46)])
    assert page.locator("#turn-36").bounding_box()["y"] == pytest.approx(top, abs=1)
    expect(page.locator("#announcer")).to_be_empty()


def test_a_link_opens_an_old_message_and_sending_leads_to_the_end(first_message, page):
    page.goto(f"/m/{first_message}/")
    expect(page.locator(".found .text")).to_have_text("Q1")
    expect(page.locator(".found")).to_be_in_viewport()
    page.locator("#later").scroll_into_view_if_needed()
    expect(questions(page)).to_have_count(21)
    ask(page, "Now")
    expect(questions(page).nth(-2)).to_have_text("Q45")


def test_a_changed_limit_moves_the_mark_and_shows_in_the_receipt(page):
    for text in ["One", "Two"]:
        ask(page, text)
    expect(page.locator("#window-start")).to_be_hidden()
    button(page, "What is sent").click()
    page.get_by_label("Last messages").check()
    page.get_by_label("Messages to send").fill("0")
    button(page, "Save").click()
    expect(page.locator("#dialog .problem")).to_contain_text("greater than or equal to 1")
    page.get_by_label("Messages to send").fill("3")
    button(page, "Save").click()
    expect(page.locator("#window-start + .turn")).to_contain_text("Two")
    ask(page, "Three")
    expect(page.locator("#window-start + .turn")).to_contain_text("Three")
    link = page.get_by_role("link", name="Sources").last
    link.press("Enter")
    expect(page.get_by_role("dialog", name="Sources")).to_contain_text("2 earlier messages")
    page.keyboard.press("Escape")
    expect(link).to_be_focused()


def test_a_narrow_screen_fits_wide_replies_and_reaches_the_list(page, site):
    page.set_viewport_size({"width": 360, "height": 640})
    site.model.will(f"{'|Month' * 12}|\n{'|-' * 12}|\n\n```\n{'x' * 200}\n```\n{'y' * 200}")
    ask(page, "z" * 200)
    for part in ["html", "#content"]:
        assert page.locator(part).evaluate("e => e.scrollWidth") <= 360
    expect(box(page)).to_be_in_viewport()
    button(page, "Conversations").click()
    button(page, "Options").click()
    page.get_by_label("Title").fill("Budget")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Budget")


def test_an_open_receipt_and_an_open_drawer_follow_the_width(page):
    ask(page, "Hi")
    page.get_by_role("link", name="Sources").click()
    expect(page.locator("#panel:not(:modal)")).to_be_visible()
    page.set_viewport_size({"width": 360, "height": 640})
    expect(page.locator("#panel:modal")).to_be_visible()
    button(page, "Close").click()
    button(page, "Conversations").click()
    page.set_viewport_size({"width": 1280, "height": 640})
    expect(page.locator("#sidebar:not(:popover-open)")).to_be_visible()


@pytest.mark.parametrize("start", ["message", "calculator"])
def test_the_temporary_box_is_heeded(page, start):
    page.get_by_label("Temporary").check()
    if start == "message":
        ask(page, "Hi")
    else:
        button(page, "Calculators").click()
        page.get_by_role("button", name="Loan payment").click()
        for label in ["Amount borrowed", "APR", "Years"]:
            page.get_by_label(label).fill("10")
        button(page, "Calculate").click()
    expect(page.locator(".temporary")).to_be_visible()


def test_a_dialog_can_be_submitted_the_moment_it_opens(page):
    ask(page, "Hi")
    page.locator("#dialog").evaluate(
        """dialog => new MutationObserver(() => {
          dialog.querySelector("#title").value = "Budget";
          dialog.querySelector("form").requestSubmit();
        }).observe(dialog, {childList: true})"""
    )
    button(page, "Options for this conversation").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Budget")
