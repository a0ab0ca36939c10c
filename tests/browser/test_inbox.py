"""An approver and a payer on their phones, with a real worker and a real mail server."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import button
from tests.browser.test_accessibility import assert_accessible
from tests.features.expenses.test_mail import free_port, smtp_server
from tests.support.browser import Site, fresh_page
from tests.support.scripted import ScriptedModel
from tests.support.stack import eventually

pytestmark = pytest.mark.browser

TRIP = """
import io
from PIL import Image
from conversations.features.expenses import reports
from tests.features.expenses.conftest import attach, draft
employee, approver, payer = (User.objects.get(username=name) for name in {names})
User.objects.filter(pk=payer.pk).update(email="payer@example.org")
ReportingLine.objects.create(employee=employee, approver=approver)
ExpensePolicy.objects.update(currency="EUR", on_breach="ask")
policy = ExpensePolicy.current()
policy.payers.user_set.add(payer)
policy.daily_limits.create(category="lodging", currency="EUR", amount=120)
report = reports.begin(employee, "Trade fair")
photo = io.BytesIO()
Image.new("RGB", (300, 500), "silver").save(photo, "JPEG")
stay = dict(category="lodging", purpose="Hotel", amount="280 EUR", currency="", quantity="2")
attach(draft(report, **stay, merchant="Krone", reason="All else was full"), photo.getvalue())
draft(report, exchange_rate="0.125")
assert not reports.submit(report)
"""


@pytest.fixture
def mailing(tmp_path):
    port = free_port()
    mail = {"EMAIL_URL": f"smtp://127.0.0.1:{port}", "ADVISOR_PUBLIC_URL": "http://127.0.0.1"}
    with (
        smtp_server(port) as mailbox,
        ScriptedModel() as model,
        Site(tmp_path, OLLAMA_HOST=model.url, **mail) as site,
    ):
        yield site, mailbox


def test_a_report_is_approved_and_paid_on_a_phone(browser, mailing):
    site, mailbox = mailing
    _, approver, payer = names = [site.new_user() for _ in range(3)]
    site.python(TRIP.format(names=names))

    def open_inbox(name):
        cookie = {"name": "sessionid", "value": site.logins[name], "url": site.url}
        page.context.add_cookies([cookie])
        page.goto("/")
        button(page, "Conversations").click()
        page.get_by_role("link", name="Inbox 1 new").click()
        expect(page.get_by_role("heading", name="Inbox")).to_be_visible()
        assert_accessible(page)

    with fresh_page(browser, site) as page:
        page.set_viewport_size({"width": 390, "height": 1400})  # Axe skips what is scrolled away.
        open_inbox(approver)
        page.get_by_role("link", name="Trade fair").click()
        expect(page.get_by_text("All else was full").first).to_be_visible()
        taxi = page.get_by_role("region", name="Claim 2")
        taxi.get_by_text("Reject only this claim").click()
        assert_accessible(page)
        taxi.get_by_label("Why it is rejected").fill("That was private")
        taxi.get_by_role("button", name="Reject claim").click()
        expect(taxi.locator(".badge")).to_have_text("Rejected")
        button(page, "Approve").click()
        expect(page.get_by_text("Nothing is waiting.")).to_be_visible()

        open_inbox(payer)
        page.get_by_role("checkbox").check()
        page.get_by_label("Payment reference").fill("Run 7")
        button(page, "Mark as paid").click()
        expect(page.get_by_role("region", name="Decided")).to_contain_text("280.00 EUR")
        expect(page.locator(".badge")).to_have_text("Paid")

    eventually(lambda: mailbox)
    assert "ready to pay" in mailbox[0]["Subject"]
