import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask, button, replies, send
from tests.support.scripted import Say

pytestmark = pytest.mark.browser


def test_a_payoff_card_is_changed_and_the_advisor_hears_of_it(page, site, gate):
    site.model.will(Say(["It takes ", gate, "99 months."]))
    send(page, "I owe 12,000 at 22% and pay 500. How long will it take?")
    card = page.get_by_role("group", name="Debt payoff")
    expect(card.locator(".answer")).to_have_text("Debt-free in 32 months.")
    expect(card.get_by_role("img", name="Balance owed")).to_be_visible()

    payment = card.get_by_label("Monthly payment")
    payment.fill("200")
    payment.press("Enter")
    expect(card).to_contain_text("never clears")
    gate.set()
    expect(replies(page)).to_have_text("It takes 99 months.")
    expect(payment).to_have_value("200")
    expect(card).to_contain_text("never clears")

    payment.fill("1,000")
    payment.press("Tab")
    expect(card.locator(".answer")).to_have_text("Debt-free in 14 months.")
    expect(card).not_to_contain_text("never clears")
    card.get_by_text("Schedule", exact=True).click()
    expect(card.locator("tbody tr")).to_have_count(14)
    payment.fill("2,000")
    payment.press("Enter")
    expect(card.locator("tbody tr:visible")).to_have_count(7)
    assert len(site.model.chats) == 1

    ask(page, "Is that better?")
    assert "Debt-free in 7 months." in site.model.last_prompt()[-1][1]


def test_a_calculator_works_by_hand_on_a_model_without_tools(page, site):
    button(page, "Calculators").click()
    page.get_by_role("button", name="Loan payment").click()
    page.get_by_label("Amount borrowed").fill("300k")
    page.get_by_label("APR").fill("6,5")
    button(page, "Calculate").click()
    expect(page.get_by_role("dialog")).to_contain_text("Years: Fill this in.")
    page.get_by_label("Years").fill("30")
    button(page, "Calculate").click()
    expect(page.locator(".answer")).to_have_text("1,896.20 a month for 360 months.")
    page.wait_for_load_state()
    assert not site.model.chats

    ask(page, "Can I afford it?")
    assert "1,896.20" in site.model.last_prompt()[-1][1]
    assert not site.model.chats[-1].get("tools")
    page.reload()
    expect(page.locator(".calculation + .turn")).to_be_visible()
    button(page, "Remove").click()
    expect(page.locator(".calculation")).to_have_count(0)
