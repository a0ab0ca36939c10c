"""Celery tasks. The database says what is to be done; a task only wakes a worker to look."""

import logging
from typing import Any

from celery import shared_task
from celery.signals import worker_ready
from django.conf import settings

from conversations.erasure import purging
from conversations.files import reading, store
from conversations.inference import slots
from conversations.memory.stored import expecting, idle, search, warming
from conversations.memory.stored import index as recall_index
from conversations.memory.stored.chores import any_due, do_chores
from conversations.models import Assistant, Conversation, Message, WorkerHeartbeat
from conversations.replies import generation, lifecycle
from conversations.seam import features
from conversations.transfer import importing
from conversations.waking import wake

logger = logging.getLogger(__name__)


@shared_task
def answer() -> None:
    generation.answer_waiting()
    wake(index)
    if not idle.is_idle():
        return  # The last to finish does the rest.
    if warming.worth_keeping():
        idle.expect_a_message(idle.READING_LASTS)
    else:
        idle.expect_no_message()
    wake(chores)


@shared_task
def chores() -> None:
    """With one slot, a chore would displace a warmed prompt. With more, warming is more urgent."""
    if slots.count() > 1:
        warming.warm_latest()
    do_chores()
    if lifecycle.ready().exists():  # They may have waited for the call that chores had.
        wake(answer)
    if not any_due():
        warming.warm_latest()


@shared_task
def warm(conversation_id: str) -> None:
    if conversation := Conversation.objects.filter(pk=conversation_id).first():
        warming.warm(conversation)


@shared_task
def warm_new(owner_id: int, assistant_id: int) -> None:
    if assistant := Assistant.objects.filter(pk=assistant_id).first():
        warming.warm(expecting.unbegun(owner_id, assistant))


@shared_task
def index() -> None:
    """A backlog yields the processor to replies."""
    recall_index.catch_up(lambda: not Message.objects.unfinished().exists())


@shared_task
def imports() -> None:
    importing.attend()
    wake(index)
    store.discard_due()


@shared_task
def files() -> None:
    store.discard_due()
    reading.attend()


@shared_task
def tidy() -> None:
    search.candidates.tidy()


@shared_task
def sweep() -> None:
    """Pick up what a dead worker or a lost task left behind."""
    WorkerHeartbeat.beat()
    if interrupted := lifecycle.fail_abandoned():
        logger.warning("interrupted_replies=%s", interrupted)
    for _ in lifecycle.ready().values("pk")[: lifecycle.free_calls()]:
        answer.delay()
    if recall_index.is_behind():
        index.delay()
    if any_due():
        chores.delay()
    if importing.need_attention():
        imports.delay()
    if reading.waiting().exists() or store.due().exists():
        files.delay()


@shared_task
def expire() -> None:
    purging.purge(Conversation.objects.expired(settings.ADVISOR_RETENTION))
    store.expired(settings.ADVISOR_RETENTION).delete()
    purging.empty_the_log()
    for feature in features():
        feature.tend()


@worker_ready.connect
def sweep_at_start(**kwargs: Any) -> None:
    wake(sweep)
