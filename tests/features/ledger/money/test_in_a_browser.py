import pytest
from playwright.sync_api import expect

from tests.browser.steps import button
from tests.browser.test_accessibility import assert_accessible

pytestmark = pytest.mark.browser

IMPORT = """
from tests.features.ledger.conftest import store
rows = [("2025-{month}-02", "300", "PAYMENT THANK YOU"), ("2025-{month}-28", "-50", "INTEREST")]
owner = User.objects.get(username={username!r})
store(owner, *rows, account="Visa", closing={closing}, is_card=True)
"""


def test_a_payoff_is_planned_from_a_statement_and_the_next_one_shows_progress(page, site, username):
    site.python(IMPORT.format(username=username, month="03", closing=-3000))
    page.get_by_role("link", name="Money", exact=True).click()
    button(page, "Plan a payoff").click()
    page.get_by_label("APR").first.fill("24")
    assert_accessible(page)
    button(page, "Calculate").click()
    button(page, "Save as a plan").click()
    expect(page.get_by_label("What shows your progress")).to_have_value("Balance of Visa (USD)")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Waiting for a statement")).to_be_visible()

    site.python(IMPORT.format(username=username, month="04", closing=-2600))
    for address in ["/money/", "/"]:
        page.goto(address)
        expect(page.get_by_text("160.00 USD ahead")).to_be_visible()
        assert_accessible(page)
