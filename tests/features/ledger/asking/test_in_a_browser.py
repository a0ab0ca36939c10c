import pytest
from playwright.sync_api import expect

from tests.browser.steps import send
from tests.browser.test_accessibility import assert_accessible

from .conftest import ROWS

pytestmark = pytest.mark.browser

IMPORT = """
from tests.features.ledger.conftest import store
store(User.objects.get(username={name!r}), *{rows!r})
"""


def test_a_bar_opens_its_rows_and_the_card_notices_a_change(page, site, username):
    site.python(IMPORT.format(name=username, rows=ROWS))
    send(page, "Why was May 2025 dearer than April?")
    card = page.get_by_role("group", name="Spending: May 2025 against April 2025")
    expect(card.get_by_role("link", name="2,370.00 USD")).to_be_visible()
    assert_accessible(page)
    address = page.url
    card.get_by_role("link", name="Travel, May 2025").click()
    expect(page.locator("main")).to_contain_text("Marriott")

    site.python(IMPORT.format(name=username, rows=[("2025-05-20", "-30", "SHELL OIL")]))
    page.goto(address)
    expect(card).to_contain_text("Changed since the reply")
    expect(card.get_by_role("link", name="2,400.00 USD")).to_be_visible()
