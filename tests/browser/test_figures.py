import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask, replies, send
from tests.support.scripted import Say

pytestmark = pytest.mark.browser


def test_a_figure_leads_to_where_it_was_said(page, site, gate):
    site.model.will("Noted.", Say(["Your rent is 1,450, so keep", gate, " 4,350 spare."]))
    ask(page, "My rent is 1450.")
    send(page, "Any advice?")
    reply = replies(page).last
    expect(reply).to_contain_text("so keep")
    reply.locator("p").evaluate(
        "p => getSelection().setBaseAndExtent(p.firstChild, 5, p.firstChild, 22)"
    )
    gate.set()
    expect(reply.get_by_title("The model's own, and unchecked")).to_have_text("4,350")
    assert page.evaluate("getSelection().toString()") == "rent is 1,450, so"

    reply.get_by_role("link", name="1,450").click()
    expect(page.locator(":target .text")).to_have_text("My rent is 1450.")

    page.set_viewport_size({"width": 360, "height": 640})
    page.get_by_role("link", name="Sources").last.click()
    panel = page.get_by_role("dialog", name="Sources")
    expect(panel.get_by_role("listitem").first).to_contain_text("My rent is 1450")
    panel.get_by_role("link", name="You said").click()
    expect(panel).to_be_hidden()
