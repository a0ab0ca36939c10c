"""Telling people of a report: in the application, and by mail if that is set up."""

import logging
from collections.abc import Iterable
from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.contrib.auth.models import User
from django.core.mail import send_mail
from django.db.models import QuerySet
from django.urls import set_script_prefix
from django.utils import timezone

from conversations.text import one_line
from conversations.waking import wake

from .models import Notice, Report

logger = logging.getLogger(__name__)

RETRY_AFTER = timedelta(minutes=5)
TRIED_FOR = timedelta(days=2)


def tell(users: Iterable[User | None], report: Report, text: str) -> None:
    for user in filter(None, users):
        mails = settings.ADVISOR_SENDS_MAIL and user.email and user.is_active
        report.notices.create(user=user, text=text, mail_due_at=timezone.now() if mails else None)
        if mails:
            wake(mail)


def mark_seen(user: User, up_to: int) -> None:
    """One that has come since the notice with this id stays new."""
    user.notices.filter(pk__lte=up_to, is_seen=False).update(is_seen=True)


def due() -> QuerySet[Notice]:
    now = timezone.now()
    return Notice.objects.filter(mail_due_at__lte=now, at__gt=now - TRIED_FOR)


@shared_task
def mail() -> None:
    set_script_prefix(settings.ADVISOR_URL_PREFIX)  # A worker's thread has had no request.
    for notice in due().select_related("user", "report").order_by("id"):
        if not due().filter(pk=notice.pk).update(mail_due_at=timezone.now() + RETRY_AFTER):
            continue
        body = f"{notice.text}\n\n{settings.ADVISOR_PUBLIC_URL}{notice.get_absolute_url()}\n"
        try:
            send_mail(one_line(notice.text, 200), body, None, [notice.user.email])
        except (OSError, ValueError) as error:  # The second is an address that mail cannot carry.
            logger.warning("notice=%s mail failed=%s", notice.pk, type(error).__name__)
        else:
            Notice.objects.filter(pk=notice.pk).update(mail_due_at=None)
