from threading import Event

import pytest

from conversations.features.usage.models import DailyUse
from conversations.services import chat
from tests.admin.conftest import staff_with  # noqa: F401
from tests.support.scripted import Say
from tests.support.worker import in_background, once_saved

A_REPLY = 124
"""What the scripted server counts for a reply of one step."""


def counts(user):
    return list(DailyUse.objects.filter(user=user).values_list("prompt_tokens", "reply_tokens"))


@pytest.fixture
def cut_in(transactional_db, model, conversation):
    """Act on a reply of three tokens while it is being written, and give its prompt's estimate."""

    def cut_in(act):
        model.will(Say(["One two three", Event()]))
        reply = chat.send(conversation, "Count")
        with in_background():
            once_saved(reply, content="One two three")
            estimate = reply.receipt.estimated_tokens
            act(reply)
        return estimate

    return cut_in
