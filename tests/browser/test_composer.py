import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask, box, button, questions, replies, send
from tests.support.browser import log_in
from tests.support.scripted import Say

pytestmark = pytest.mark.browser


def test_shift_enter_breaks_the_line_and_enter_in_an_ime_sends_nothing(page, site):
    box(page).fill("やちん")
    box(page).dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    box(page).press("Shift+Enter")
    box(page).press_sequentially("rent")
    box(page).press("Enter")
    expect(replies(page)).to_have_text(["Noted."])
    assert site.model.last_prompt()[1:] == [("user", "やちん\nrent")]


def test_a_double_click_sends_once(page):
    button(page, "Help me make a monthly budget").dblclick()
    expect(replies(page)).to_have_count(1)
    page.wait_for_load_state()
    box(page).fill("Again")
    button(page, "Send").dblclick()
    expect(box(page)).to_have_value("")
    ask(page, "Last")
    page.reload()
    expect(questions(page)).to_have_text(["Help me make a monthly budget", "Again", "Last"])
    expect(page.locator(".conversations a")).to_have_count(1)


def test_a_refused_message_stays_in_the_composer(page):
    box(page).fill("a" * 32_001)
    box(page).press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("has 32,001 characters")
    expect(box(page)).to_have_value("a" * 32_001)


def test_a_draft_survives_a_reload_but_not_a_change_of_user(page, site):
    box(page).fill("My salary")
    page.reload()
    expect(box(page)).to_have_value("My salary")
    page.context.clear_cookies()
    page.reload()
    log_in(page, site.new_user())
    expect(box(page)).to_have_value("")
    assert "My salary" not in page.evaluate("Object.values(sessionStorage)")
    box(page).fill("My rent")
    button(page, "Log out").click()
    expect(button(page, "Log in")).to_be_visible()
    assert "My rent" not in page.evaluate("Object.values(sessionStorage)")


def test_a_login_that_expires_while_polling_keeps_the_draft(page, site, username, gate):
    site.model.will(Say(["One", gate, " two", 0.3, " three", 0.3]))
    send(page, "Hi")
    expect(replies(page)).to_have_text(["One"])
    address = page.url
    box(page).fill("Half a thought")
    page.context.clear_cookies(name="sessionid")
    expect(button(page, "Log in")).to_be_visible(timeout=40_000)
    gate.set()
    log_in(page, username)
    assert page.url == address
    expect(box(page)).to_have_value("Half a thought")


def test_sending_after_the_login_has_expired_keeps_the_text(page, username):
    box(page).fill("Hi")
    page.context.clear_cookies(name="sessionid")
    box(page).press("Enter")
    log_in(page, username)
    expect(box(page)).to_have_value("Hi")


def test_sending_works_after_logging_in_again_in_another_tab(page, username):
    ask(page, "One")
    expect(page.locator(".notes [data-background]")).to_have_count(0)  # It would go to the login.
    other = page.context.new_page()
    other.goto("/")
    button(other, "Log out").click()
    log_in(other, username)
    ask(page, "Two")
    expect(replies(page)).to_have_count(2)
    button(page, "Log out").click()
    expect(button(page, "Log in")).to_be_visible()


def test_a_tab_left_open_does_nothing_for_the_next_user(page, site):
    other = page.context.new_page()
    other.goto("/")
    button(other, "Log out").click()
    log_in(other, site.new_user())

    box(page).fill("My salary")
    box(page).press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("someone else has logged in")
    expect(box(page)).to_have_value("My salary")
    button(page, "Log out").click()
    expect(page.get_by_text("someone else has logged in")).to_be_visible()

    other.goto("/settings")
    expect(other.locator(".conversations a")).to_have_count(0)
    other.get_by_label("Name for a new token").fill("Mine")
    button(other, "Make token").dblclick()
    expect(other.get_by_label("Copy this token now")).to_be_visible()
    other.reload()
    expect(button(other, "Revoke Mine")).to_have_count(1)


def test_a_tab_catches_up_with_another_when_it_sends(page):
    ask(page, "One")
    other = page.context.new_page()
    other.goto(page.url)
    ask(other, "Two")
    ask(page, "Three")
    expect(questions(page)).to_have_text(["One", "Two", "Three"])


def test_an_edit_is_kept_like_a_draft_and_the_page_follows_it(page, site, username, gate):
    ask(page, "Older")
    older = page.url
    page.goto("/")
    ask(page, "Newer")
    page.goto(older)
    ask(page, "About apples")
    expect(page.locator(".conversations a")).to_have_text(["Older", "Newer"])

    field = page.locator("#dialog textarea")
    button(page, "Edit").last.click()
    field.fill("About plums")
    field.press("Escape")
    button(page, "Edit").last.click()
    expect(field).to_have_value("About plums")
    button(page, "Discard it").click()
    expect(field).to_have_value("About apples")
    field.fill("About pears")
    page.context.clear_cookies(name="sessionid")
    field.press("Enter")
    log_in(page, username)

    page.get_by_role("link", name="Sources").last.click()
    panel = page.locator("#panel")
    expect(panel).to_contain_text("About apples")
    site.model.will(Say([gate, "Ripe"]))
    button(page, "Edit").last.click()
    expect(field).to_have_value("About pears")
    field.press("Enter")
    expect(panel).to_contain_text("Waiting for the new reply")
    gate.set()
    expect(panel).to_contain_text("About pears")
    assert page.evaluate("Object.keys(sessionStorage).filter(k => k.startsWith('draft:'))") == []


def test_on_a_phone_enter_starts_a_line_and_buttons_fit_a_finger(browser, site, username):
    phone = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
    with browser.new_context(base_url=site.url, **phone) as context:
        page = context.new_page()
        page.goto("/")
        log_in(page, username)
        box(page).press_sequentially("One\nTwo")
        expect(box(page)).to_have_value("One\nTwo")
        button(page, "Send").tap()
        expect(button(page, "Regenerate")).to_be_visible()
        for target in page.locator("main :is(button, .button):visible").all():
            size = target.bounding_box()
            assert min(size["width"], size["height"]) >= 44, target.inner_text()


def test_the_temporary_tick_stays_with_the_draft_until_it_is_sent(page):
    tick = page.get_by_label("Temporary")
    tick.check()
    box(page).fill("My PIN")
    for address in ["/", "/?assistant=expenses"]:
        page.goto(address)
        expect(box(page)).to_have_value("My PIN")
        expect(tick).to_be_checked()
    box(page).press("Enter")
    expect(replies(page)).to_have_count(1)
    page.goto("/")
    expect(tick).not_to_be_checked()
