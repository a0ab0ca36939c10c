"""Celery tasks. The database says what is to be done; a task only wakes a worker to look."""

import logging
from typing import Any

from celery import Task, shared_task
from celery.signals import worker_ready
from django.conf import settings
from django.db import transaction
from kombu.exceptions import OperationalError

from conversations import expiry
from conversations.models import Conversation, Pulse
from conversations.replies import generation, lifecycle

logger = logging.getLogger(__name__)


@shared_task
def answer() -> None:
    generation.answer_waiting()


@shared_task
def sweep() -> None:
    """Pick up what a dead worker or a lost task left behind."""
    Pulse.beat()
    if interrupted := lifecycle.fail_abandoned():
        logger.warning("interrupted_replies=%s", interrupted)
    for _ in lifecycle.ready().values("pk")[: lifecycle.free_calls()]:
        answer.delay()


@shared_task
def expire() -> None:
    expiry.purge(Conversation.objects.expired(settings.ADVISOR_RETENTION))


@worker_ready.connect
def sweep_at_start(**kwargs: Any) -> None:
    sweep.delay()


def wake(task: Task, *arguments: Any) -> None:
    """Send a task on commit. If the broker is down, the sweep makes up for it."""

    def send() -> None:
        try:
            task.apply_async(arguments, retry=False)
        except OperationalError:
            logger.warning("The broker is unreachable; %s waits for the next sweep.", task.name)

    transaction.on_commit(send)
