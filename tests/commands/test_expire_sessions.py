from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from conversations import tasks
from conversations.erasure import purging
from conversations.models import Conversation, PromptRecord
from conversations.services import chat, conversations


def expire(*arguments):
    return call_command("expire_sessions", *arguments, stdout=(out := StringIO())) or out.getvalue()


def idle(conversation, **duration):
    moment = timezone.now() - timedelta(**duration)
    Conversation.objects.filter(pk=conversation.pk).update(last_active_at=moment)
    return conversation


def test_only_idle_conversations_go(user, conversation, ask):
    ask(conversation, "Hello")
    idle(conversation, hours=13)
    recent = idle(conversations.start(user, created_at=timezone.now() - timedelta(99)), hours=11)

    assert "Deleted 1 conversation and 2 messages" in expire("--older-than", "12h")
    assert list(Conversation.objects.all()) == [recent]
    assert not PromptRecord.objects.exists()


def test_dry_run_deletes_nothing(conversation):
    idle(conversation, days=2)

    assert "Would delete 1 conversation" in expire("--older-than", "P1D", "--dry-run")
    assert Conversation.objects.exists()


def test_one_user_in_several_batches(user, outsider, monkeypatch):
    monkeypatch.setattr(purging, "CONVERSATIONS_PER_BATCH", 2)
    for owner in [user] * 5 + [outsider]:
        idle(conversations.start(owner), days=2)

    assert "Deleted 5 conversations" in expire("--older-than", "1d", "--user", user.username)
    assert Conversation.objects.get().owner == outsider


def test_conversation_that_is_being_answered_stays(conversation):
    chat.send(conversation, "Hello")
    idle(conversation, days=2)

    assert "Deleted 0" in expire("--older-than", "1d")


@pytest.mark.parametrize(
    ("arguments", "cause"), [(["--older-than", "90"], "90d"), (["--user", "nobody"], "nobody")]
)
def test_bad_arguments_name_the_cause(db, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        expire(*arguments)


def test_schedule_expires_temporary_conversations_and_then_by_retention(user, settings):
    idle(conversations.start(user, temporary=True), minutes=31)
    young = idle(conversations.start(user, temporary=True), minutes=29)
    old = idle(conversations.start(user), days=400)

    tasks.expire()
    assert set(Conversation.objects.all()) == {young, old}

    settings.ADVISOR_RETENTION = timedelta(days=90)
    tasks.expire()
    assert set(Conversation.objects.all()) == {young}
