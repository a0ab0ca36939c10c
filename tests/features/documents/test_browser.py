import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask, button

from .conftest import LONDON, PAGES, pdf_of

pytestmark = pytest.mark.browser


def test_a_citation_opens_the_passage_and_its_page(page, site):
    with page.expect_file_chooser() as chooser:
        button(page, "Attach a file").click()
    file = {"name": "policy.pdf", "mimeType": "application/pdf", "buffer": pdf_of(*PAGES)}
    chooser.value.set_files([file])
    expect(page.get_by_text("Read 3 pages")).to_be_visible(timeout=30_000)
    site.model.will("You may spend £185 a night.")
    ask(page, "What is the hotel limit in London?")

    page.get_by_text("Source: policy.pdf, page 2").click()
    expect(page.get_by_text(LONDON)).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the file").click()
    assert download.value.suggested_filename == "policy.pdf"
    page.get_by_role("link", name="£185").click()
    expect(page.locator(":target")).to_have_text(LONDON)
