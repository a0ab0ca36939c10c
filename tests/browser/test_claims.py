import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask, button, send
from tests.support.browser import fresh_page, log_in
from tests.support.scripted import Say

pytestmark = pytest.mark.browser


def test_a_claim_from_first_message_to_paid(page, site, gate):
    site.model.will("How much was it, and when?", Say([gate, "Check the draft."]))
    page.goto("/?assistant=expenses")
    ask(page, "I need to expense a taxi")
    expect(page.get_by_label("Category")).to_have_value("transport")
    send(page, "128 RMB, yesterday")
    page.get_by_label("Purpose").press("End")
    page.keyboard.type(" to the ")
    gate.set()
    expect(page.get_by_label("Currency")).to_have_value("CNY")
    expect(page.locator("[data-poll]")).to_have_count(0)
    page.keyboard.type("airport")
    button(page, "Submit").dblclick()
    expect(page.get_by_text("You can follow it under My claims")).to_be_visible()
    page.get_by_role("link", name="My claims").click()
    page.get_by_role("link", name="Taxi to the airport").click()

    approver = site.new_user()
    site.python(f"User.objects.filter(username={approver!r}).update(is_staff=1, is_superuser=1)")
    with fresh_page(page.context.browser, site) as admin:
        admin.goto("/")
        log_in(admin, approver)
        admin.goto(f"/admin/conversations/claim/{page.url.split('/')[-2]}/change/")
        button(admin, "Approve").click()
        button(admin, "Mark as paid").click()
        expect(admin.get_by_text("is now paid")).to_be_visible()
    page.reload()
    expect(page.locator(".entries strong")).to_have_text(["Submitted", "Approved", "Paid"])


def test_a_claim_is_drafted_by_hand(page, site):
    page.goto("/?assistant=expenses")
    with page.expect_navigation():
        button(page, "New claim").click()
    with page.expect_navigation():
        button(page, "Discard").click()
    button(page, "New claim").click()
    page.get_by_label("Amount").fill("1.234")
    page.keyboard.press("Enter")
    expect(page.locator("#claim")).to_contain_text("can be read two ways")
    expect(page.get_by_label("Amount")).to_have_value("1.234")
    page.get_by_label("Amount").fill("$45")
    page.keyboard.press("Tab")
    expect(page.get_by_label("Amount")).to_have_value("45.00")
    page.keyboard.type("USD")
    expect(page.get_by_label("Currency")).to_have_value("USD")
    page.get_by_label("Amount").fill("€12,50")
    page.get_by_label("Date").fill("today")
    expect(page.get_by_label("Currency")).to_have_value("EUR")
    page.get_by_label("Purpose").fill("Lunch")
    page.get_by_label("Category").select_option("meals")
    button(page, "Submit").click()
    expect(page.get_by_text("You can follow it under My claims")).to_be_visible()
    button(page, "Withdraw").click()
    page.get_by_label("Amount").fill("9O")
    button(page, "Submit again").click()
    expect(page.get_by_text("It was not submitted")).to_be_visible()
    expect(page.get_by_label("Amount")).to_have_value("9O")
    page.get_by_label("Amount").fill("9")
    button(page, "Submit again").click()
    expect(page.locator(".claim-sum")).to_have_text("9.00 EUR Submitted")
    assert not site.model.chats
