"""Celery's beat, made to outlast the broker and not to flood it."""

import logging
from typing import Any

from celery import beat
from kombu.exceptions import OperationalError

from advisor_site.celery import app

logger = logging.getLogger(__name__)

# Workers take tasks as they come, so this many wait only when none is running.
BACKLOG = 100


def waiting_tasks() -> int:
    """Raises OperationalError if the broker cannot be used."""
    with app.connection_for_write() as link:
        try:
            queue = link.default_channel.queue_declare(app.conf.task_default_queue)  # type: ignore[attr-defined]
        except link.connection_errors as error:
            raise OperationalError(error) from error
    return int(queue.message_count)


class Scheduler(beat.Scheduler):
    # Beat's own waits for the broker, and in the end gives up for good.
    producer: Any = None

    def apply_entry(self, entry: beat.ScheduleEntry, producer: Any = None) -> None:
        try:
            if waiting_tasks() < BACKLOG:
                self.apply_async(entry, advance=False)
        except (OperationalError, beat.SchedulingError) as error:
            logger.warning("The broker is unreachable, so %s is skipped: %s", entry.name, error)
