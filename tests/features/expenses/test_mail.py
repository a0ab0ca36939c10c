import socket
from contextlib import contextmanager
from datetime import timedelta
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from django.utils import timezone

from conversations.features.expenses import notices
from conversations.features.expenses.models import Notice
from tests.features.expenses.conftest import decided, submitted


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as held:
        return held.getsockname()[1]


@contextmanager
def smtp_server(port):
    server = Controller(Mailbox(), "127.0.0.1", port)
    server.start()
    try:
        yield server.handler
    finally:
        server.stop()


@pytest.fixture
def port(settings, user):
    settings.ADVISOR_SENDS_MAIL, settings.ADVISOR_PUBLIC_URL = True, "https://advisor.example.org"
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    settings.DEFAULT_FROM_EMAIL = "advisor@example.org"
    user.email = "owner@example.org"
    user.save()
    return settings.EMAIL_PORT


def test_both_sides_get_one_mail_with_a_link_and_none_of_the_words(port, user, approver, payer):
    report = decided(submitted(user, title="Fair"), "approved", approver, "Enjoy")
    with smtp_server(port) as mailbox:
        notices.mail(), notices.mail()
    asked, answered = mailbox
    assert (asked["To"], asked["Subject"]) == (approver.email, f"owner has submitted {report}.")
    assert f"https://advisor.example.org/inbox/reports/{report.pk}/" in asked.get_content()
    assert (answered["To"], answered["Subject"]) == (
        user.email,
        f"{report} was approved by approver.",
    )
    assert f"example.org{report.get_absolute_url()}" in answered.get_content()
    assert not any(word in str(mail) for mail in mailbox for word in ["Fair", "Taxi", "Enjoy"])
    assert payer.notices.get().mail_due_at is None


def test_mail_waits_out_an_outage(port, user, approver, monkeypatch):
    submitted(user)
    notices.mail()
    with smtp_server(port) as mailbox:
        notices.mail()
        assert mailbox == []
        later = timezone.now() + notices.RETRY_AFTER + timedelta(seconds=1)
        monkeypatch.setattr(timezone, "now", lambda: later)
        notices.mail()
    assert (len(mailbox), Notice.objects.get().mail_due_at) == (1, None)


def test_a_bad_address_holds_up_nobody_else(port, user, approver):
    approver.email = "two\nlines@example.org"
    approver.save()
    decided(submitted(user), "approved", approver)
    with smtp_server(port) as mailbox:
        notices.mail()
    assert [mail["To"] for mail in mailbox] == [user.email]


def test_without_a_mail_server_there_is_only_the_notice(user, approver):
    submitted(user)
    assert approver.notices.get().mail_due_at is None
