import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask, button, send
from tests.browser.test_accessibility import assert_accessible
from tests.features.expenses.test_receipts import bill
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
    button(page, "Submit report").dblclick()
    expect(page.get_by_text("You can follow it under My claims")).to_be_visible()
    page.get_by_role("link", name="My claims").click()
    page.get_by_role("link", name="Taxi to the airport").click()
    expect(page.get_by_text("Receipts and history")).to_be_visible()
    page.get_by_role("link", name="Taxi to the airport").click()
    expect(page.get_by_role("link", name="Open its report")).to_be_visible()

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


def choose(page, control, data):
    with page.expect_file_chooser() as chooser:
        control.click()
    chooser.value.set_files({"name": "bill.pdf", "mimeType": "application/pdf", "buffer": data})


def test_a_report_is_made_by_hand_and_from_receipts(page, site):
    page.goto("/claims/")
    with page.expect_navigation():
        button(page, "New report").click()
    button(page, "New claim").click()
    lunch, scanned = page.locator(".line").first, page.locator(".line").nth(1)
    amount, currency = lunch.get_by_label("Amount"), lunch.get_by_label("Currency")
    amount.fill("1.234")
    page.keyboard.press("Enter")
    expect(lunch).to_contain_text("can be read two ways")
    expect(amount).to_have_value("1.234")
    amount.fill("€12,50")
    lunch.get_by_label("Date").fill("today")
    expect(currency).to_have_value("EUR")
    lunch.get_by_label("Category").select_option("meals")

    choose(page, page.locator("[data-pick]"), bill())
    lunch.get_by_label("Purpose").fill("Lun")
    expect(scanned).to_contain_text("24.00 GBP", timeout=30_000)
    page.keyboard.type("ch")
    choose(page, button(lunch, "Add a receipt"), bill("12.50", "Green Cafe"))
    expect(lunch.get_by_role("img")).to_be_visible(timeout=30_000)
    expect(lunch.get_by_label("Merchant")).to_have_value("Green Cafe")
    expect(lunch.get_by_label("Purpose")).to_have_value("Lunch")
    assert_accessible(page)
    amount.fill("13")
    button(page, "Submit report").click()
    expect(page.locator(".total")).to_have_text("Total 13.00 EUR + 24.00 GBP")
    expect(page.get_by_text("You can follow it under My claims")).to_be_visible()

    button(page, "Withdraw").click()
    lunch.locator("summary").first.click()
    amount.fill("9O")
    button(page, "Submit report").click()
    expect(page.get_by_text("It was not submitted")).to_be_visible()
    expect(amount).to_have_value("9O")
    page.route("**/save/", lambda route: route.abort(), times=1)
    amount.fill("9")
    button(page, "Submit report").click()
    expect(lunch).to_contain_text("9.00 EUR")
    button(page, "Submit report").click()
    expect(page.locator(".filed .claim-sum").first).to_have_text("9.00 EUR Submitted")

    page.get_by_role("link", name="Lunch").click()
    expect(page.get_by_role("link", name="Open its report")).to_be_visible()
    button(page, "Withdraw").click()
    amount.fill("8")
    button(page, "Submit again").click()
    expect(page.locator("p.claim-sum")).to_have_text("8.00 EUR Submitted")
    assert not site.model.chats
