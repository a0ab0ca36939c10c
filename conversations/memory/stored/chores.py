"""Working through facts and summaries while no user is waiting for the model."""

import logging

from conversations.llm import errors
from conversations.memory.stored import facts, summaries
from conversations.memory.stored.idle import Interrupted, is_quiet
from conversations.models import Backoff, Lease

logger = logging.getLogger(__name__)

Chore = facts.Extraction | summaries.Summarising

NAME = "chores"
TRIES = 5
# An absent model says nothing against the chore. This many tries take about a day.
TRIES_WITHOUT_A_MODEL = 150


def any_due() -> bool:
    return _may_work() and (facts.due().exists() or summaries.due().exists())


def do_chores() -> bool:
    """False if another worker is at them, or a user came in between."""
    with Lease.on(NAME) as lease:
        while lease and lease.renew() and _may_work() and (chore := _next()):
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
        return lease is not None


def _may_work() -> bool:
    return is_quiet() and not Backoff.delays(NAME)


def _next() -> Chore | None:
    if message := facts.due().select_related("conversation__assistant").first():
        return facts.Extraction(message)
    if record := summaries.due().select_related("reply__conversation__assistant").first():
        return summaries.Summarising(record)
    return None


def _put_off(chore: Chore, tries: int) -> None:
    if Backoff.record(NAME) >= tries:
        chore.close()
        Backoff.clear(NAME)
