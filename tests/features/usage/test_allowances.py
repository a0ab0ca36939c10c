from datetime import UTC, datetime, timedelta

import pytest
from django.contrib.auth.models import Group
from django.urls import reverse
from django.utils import timezone

from conversations.accounts import time_zones
from conversations.erasure import purging
from conversations.errors import TooFast
from conversations.features.usage import allowances
from conversations.features.usage.models import DailyUse, GroupAllowance, UserAllowance
from conversations.models import Message
from conversations.replies import generation, lifecycle
from conversations.services import chat, conversations
from tests.api.conftest import api_for
from tests.features.usage.conftest import A_REPLY


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Ten in the evening, and running."""
    real = timezone.now
    shift = [datetime(2040, 3, 5, 22, tzinfo=UTC) - real()]
    monkeypatch.setattr(timezone, "now", lambda: real() + sum(shift, timedelta()))
    return shift


@pytest.fixture
def last_reply(settings, conversation, ask):
    settings.ADVISOR_DAILY_TOKENS = 100
    return ask(conversation, "Hi")


@pytest.mark.parametrize(
    ("default", "of_groups", "own", "expected"),
    [
        (0, [], None, 0),
        (50, [None], None, 50),
        (50, [10, None, 20], None, 20),
        (50, [10, 0], None, 0),
        (0, [90, 0], 5, 5),
        (50, [10], 0, 0),
    ],
)
def test_which_allowance_applies(settings, user, outsider, default, of_groups, own, expected):
    settings.ADVISOR_DAILY_TOKENS = default
    for number, tokens in enumerate(of_groups):
        group = user.groups.create(name=str(number))
        if tokens is not None:
            GroupAllowance.objects.create(group=group, tokens=tokens)
    if own is not None:
        UserAllowance.objects.create(user=user, tokens=own)

    assert allowances.tokens_of(user.pk) == expected
    assert allowances.tokens_of(outsider.pk) == default


def test_a_refusal_gives_the_allowance_the_use_and_the_renewal(user, conversation, last_reply):
    time_zones.choose(user, "Asia/Shanghai")  # Where it is tomorrow already.

    answer = api_for(user).call("POST", f"/sessions/{conversation.pk}/messages", {"message": "Hi"})

    assert answer.status_code == 429
    assert 7000 < int(answer["Retry-After"]) <= 7200
    assert answer.json()["detail"].startswith(
        "You have used 124 tokens today, and your daily allowance is 100. "
        "It renews on 6 Mar at 08:00 (Asia/Shanghai)."
    )
    assert Message.objects.count() == 2


def test_pages_refuse_too_and_change_nothing(client, user, conversation, last_reply):
    client.force_login(user)
    before = list(Message.objects.values())

    for name, pk in [
        ("send", conversation.pk),
        ("retry", last_reply.pk),
        ("edit", conversation.messages.first().pk),
    ]:
        answer = client.post(reverse(name, args=[pk]), {"text": "Again", "last": last_reply.turn})
        assert (answer.status_code, b"daily allowance" in answer.content) == (429, True)

    assert list(Message.objects.values()) == before


def test_deleting_history_gives_nothing_back(user, outsider, conversation, last_reply, ask):
    purging.delete_conversation(conversation)

    with pytest.raises(TooFast):
        chat.send(conversations.start(user, temporary=True), "Hi")
    assert ask(conversations.start(outsider), "Hi").status == "done"


def test_it_renews_at_midnight_utc(user, conversation, last_reply, ask, clock):
    clock.append(timedelta(hours=2))

    assert ask(conversation, "Good morning").status == "done"
    assert [use.tokens for use in DailyUse.objects.all()] == [A_REPLY, A_REPLY]


def test_raising_it_takes_effect_at_once(user, conversation, last_reply, ask):
    staff = Group.objects.create(name="Staff")
    GroupAllowance.objects.create(group=staff, tokens=1000)
    user.groups.add(staff)

    assert ask(conversation, "More").status == "done"


def test_queued_messages_fail_once_it_is_used_up(settings, user, outsider, conversation, model):
    settings.ADVISOR_DAILY_TOKENS = 2 * A_REPLY
    for _ in range(4):
        chat.send(conversation, "Hi")
    chat.send(conversations.start(outsider), "Hi")

    generation.answer_waiting()

    replies = Message.objects.filter(role="assistant").order_by("pk")
    assert [reply.status for reply in replies] == ["done", "done", "failed", "failed", "done"]
    assert replies[2].error_code == lifecycle.REFUSED
    assert "You have used 248 tokens" in replies[2].error
    assert len(model.chats) == 3


def test_no_more_replies_run_at_once_than_could_fit(settings, user, outsider):
    settings.ADVISOR_MODEL_CALLS, settings.ADVISOR_MODEL_CALLS_ARE_CHOSEN = 10, True
    UserAllowance.objects.create(user=user, tokens=settings.ADVISOR_CONTEXT_TOKENS + 1)
    own = [chat.send(conversations.start(user), "Hi") for _ in range(4)]
    others = [chat.send(conversations.start(outsider), "Hi") for _ in range(4)]

    assert set(iter(lifecycle.take_next, None)) == {*own[:2], *others}

    lifecycle.finish(own[0], cut_short=False)
    assert list(iter(lifecycle.take_next, None)) == [own[2]]
