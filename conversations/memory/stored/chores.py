"""Working through facts and summaries: while the model is idle, or else once they are overdue."""

import logging
import time
from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from conversations.llm import errors
from conversations.memory.stored import facts, share, summaries
from conversations.memory.stored.idle import Interrupted, is_quiet
from conversations.models import Backoff, Lease, Message, PromptRecord

logger = logging.getLogger(__name__)

Chore = facts.Extraction | summaries.Summarising

NAME = share.CHORES
TRIES = 5
# An absent model says nothing against the chore. This many tries take about a day.
TRIES_WITHOUT_A_MODEL = 150
FACTS_OVERDUE = timedelta(seconds=20)
SUMMARIES_OVERDUE = timedelta(minutes=5)
SHARE_SECONDS = 10


def any_due() -> bool:
    return bool(_next()) or _needs_its_share()


def _needs_its_share() -> bool:
    return not is_quiet() and not share.is_used_up() and bool(_overdue())


def do_chores() -> bool:
    """False if another worker is at them, or a user came in between."""
    with Lease.on(NAME) as lease:
        if not lease:
            return False
        if _needs_its_share():
            with share.taken(lease):
                end = time.monotonic() + SHARE_SECONDS
                while time.monotonic() < end and lease.renew() and (chore := _overdue()):
                    _do(chore, lease)
        while lease.renew() and (chore := _next()):
            if not _do(chore, lease):
                return False
        return True


def _do(chore: Chore, lease: Lease) -> bool:
    """False if it had to give way."""
    try:
        chore.run(lease)
    except Interrupted:
        return False
    except (errors.Unreachable, errors.ModelMissing, errors.Misconfigured) as error:
        logger.warning("chore=%s failed=%s", type(chore).__name__, error.code)
        _put_off(chore, TRIES_WITHOUT_A_MODEL)
    except errors.ModelError as error:
        logger.warning("chore=%s failed=%s", type(chore).__name__, error.code)
        _put_off(chore, TRIES)
    except Exception:
        logger.exception("chore=%s failed=internal", type(chore).__name__)
        _put_off(chore, TRIES)
    else:
        Backoff.clear(NAME)
    return True


def _next() -> Chore | None:
    return _oldest(facts.due(), summaries.due()) if is_quiet() else None


def _overdue() -> Chore | None:
    """A question waits for its reply, which may show it to be a claim and not a fact."""
    now = timezone.now()
    unanswered = Message.objects.unfinished().filter(
        conversation=OuterRef("conversation"), turn__lte=OuterRef("turn")
    )
    return _oldest(
        facts.due().filter(~Exists(unanswered), created_at__lt=now - FACTS_OVERDUE),
        summaries.due().filter(created_at__lt=now - SUMMARIES_OVERDUE),
    )


def _oldest(messages: QuerySet[Message], records: QuerySet[PromptRecord]) -> Chore | None:
    if Backoff.delays(NAME):
        return None
    if message := messages.select_related("conversation__assistant").first():
        return facts.Extraction(message)
    if record := records.select_related("reply__conversation__assistant").first():
        return summaries.Summarising(record)
    return None


def _put_off(chore: Chore, tries: int) -> None:
    if Backoff.record(NAME) >= tries:
        chore.close()
        Backoff.clear(NAME)
