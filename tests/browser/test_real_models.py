"""Chromium on the starter models in a real Ollama."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import send
from tests.support.browser import Site
from tests.support.stack import eventually

pytestmark = [pytest.mark.browser, pytest.mark.ollama]


@pytest.fixture(scope="module")
def site(ollama, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    with Site(folder, OLLAMA_HOST=ollama, ADVISOR_REPLY_TOKENS="24") as site:
        eventually(lambda: site.log.count("stands in") >= 2, 120)
        yield site


def ask(page, text):
    send(page, text)
    expect(page.locator("[data-poll]")).to_have_count(0, timeout=180_000)


def test_a_fact_told_in_one_conversation_is_in_the_receipt_of_a_new_one(page, site, username):
    told = "My student loan is 18,400 dollars."
    expect(page.get_by_text("not fit for advice")).to_be_visible()
    ask(page, told)
    api = site.api(username)
    eventually(lambda: api.get("/memory").json()["unindexed"] == 0, 120)

    page.goto("/")
    ask(page, "How much college debt remains?")
    page.get_by_role("link", name="Sources").click()
    page.locator(".sources").get_by_role("link", name=told).click()
    expect(page.locator(".found .text")).to_have_text(told)
