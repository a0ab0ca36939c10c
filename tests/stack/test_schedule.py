from datetime import timedelta

import pytest

from advisor_site.celery import app
from advisor_site.stack import schedule
from advisor_site.stack.schedule import Scheduler, waiting_tasks


@pytest.fixture
def empty_queue():
    app.control.purge()
    yield
    app.control.purge()


def test_tasks_do_not_pile_up_while_no_worker_runs(empty_queue, monkeypatch):
    monkeypatch.setattr(schedule, "BACKLOG", 3)
    scheduler = Scheduler(app)
    assert waiting_tasks() == 0

    for _ in range(10):
        scheduler.apply_entry(scheduler.schedule["sweep"])

    assert waiting_tasks() == 3


def test_by_default_a_dead_workers_reply_is_marked_within_30_seconds(settings):
    between_sweeps = timedelta(seconds=settings.CELERY_BEAT_SCHEDULE["sweep"]["schedule"])
    assert settings.ADVISOR_LEASE + between_sweeps < timedelta(seconds=30)
