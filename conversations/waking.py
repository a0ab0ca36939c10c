"""Waking a worker. The database says what is to be done, so a task that is lost does no harm."""

import logging
from typing import Any

from celery import Task
from celery.canvas import Signature
from django.db import transaction
from kombu.exceptions import OperationalError

logger = logging.getLogger(__name__)


def wake(task: Task | Signature, *arguments: Any) -> None:
    """Send a task on commit. If the broker is down, the sweep makes up for it."""

    def send() -> None:
        try:
            task.delay(*arguments)
        except OperationalError:
            logger.warning("The broker is unreachable; %s waits for the next sweep.", task.name)

    transaction.on_commit(send)
