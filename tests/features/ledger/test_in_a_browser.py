import pytest
from playwright.sync_api import expect

from tests.browser.steps import button
from tests.browser.test_accessibility import assert_accessible

pytestmark = pytest.mark.browser

STATEMENT = b"""Date,Description,Amount
03/04/2025,SQ *BEAN THERE 0042 PORTLAND OR,-4.50
04/04/2025,TESCO STORES 3021,-61.20
05/04/2025,ACME LTD SALARY,2000.00
06/04/2025,SMUDGED,1.2.3x
"""


def test_a_statement_is_added_corrected_and_undone(page):
    page.goto("/money/statements/")
    page.get_by_label("Account (optional)").fill("Everyday")
    file = {"name": "april.csv", "mimeType": "text/csv", "buffer": STATEMENT}
    page.locator("#upload [type=file]").set_input_files(file)
    page.get_by_label("Dates").select_option("DMY")
    page.get_by_label("Currency").fill("euros")
    assert_accessible(page)
    button(page, "Import").click()
    expect(page.get_by_role("heading", name="Imports")).to_be_visible()
    expect(page.get_by_text("Added 3 to “Everyday”")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("link", name="See the rows").click()
    page.get_by_role("button", name="Correct Bean There").click()
    page.locator("#dialog").get_by_label("Category").select_option("coffee")
    assert_accessible(page)
    button(page, "Save").click()
    expect(page.get_by_role("button", name="Correct Bean There")).to_contain_text("Coffee")
    assert_accessible(page)

    page.get_by_role("link", name="Statements and rules").click()
    page.get_by_role("button", name="Undo april.csv").click()
    button(page, "Undo the import").click()
    expect(page.get_by_text("was undone")).to_be_visible()
    expect(page.get_by_role("heading", name="Imports")).to_have_count(0)
