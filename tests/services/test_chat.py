import re
from datetime import timedelta

import pytest
from django.utils import timezone

from conversations.errors import Refused
from conversations.memory import parse_policy
from conversations.memory.stored import index
from conversations.models import Message, ModelStatus, Passage
from conversations.replies import lifecycle, prompt_records
from conversations.replies.generation import answer_waiting
from conversations.services import chat, conversations
from tests.support.scripted import Refuse, Say


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n\x00", "empty"),
        ("7" * 32_001, "context of 8,192 tokens has room for about"),
        ("7" * 9000, "context of 8,192"),
    ],
)
def test_unacceptable_message_is_refused_and_not_stored(conversation, text, cause):
    with pytest.raises(Refused, match=cause):
        chat.send(conversation, text)

    assert not conversation.messages.exists()


def test_the_limit_that_a_refusal_names_is_the_one_that_binds(conversation):
    with pytest.raises(Refused) as refusal:
        chat.send(conversation, "7" * 32_001)
    named = int(re.search(r"about ([\d,]+)", str(refusal.value))[1].replace(",", ""))

    assert chat.preview(conversation, "7" * (named - 10))
    with pytest.raises(Refused):
        chat.preview(conversation, "7" * (named + 10))


def test_limit_is_the_models_own_context_once_that_is_known(conversation):
    ModelStatus.objects.create(name="qwen3", context_tokens=1024)

    with pytest.raises(Refused, match="context of 1,024"):
        chat.send(conversation, "7" * 1000)


def test_a_large_context_leaves_the_limit_on_characters(conversation, settings):
    settings.ADVISOR_CONTEXT_TOKENS = 100_000

    with pytest.raises(Refused, match="the limit is 32,000"):
        chat.send(conversation, "7" * 32_001)


def test_instructions_that_fill_the_context_are_not_blamed_on_the_message(conversation):
    conversation.assistant.system_prompt = "Be kind. " * 8000

    with pytest.raises(Refused, match="instructions fill"):
        chat.send(conversation, "hi")


def test_first_message_gives_the_title(conversation):
    chat.send(conversation, "Help me\nbudget")
    chat.send(conversation, "Please")

    conversation.refresh_from_db()
    assert conversation.title == "Help me budget"


def test_regenerated_reply_stays_in_history_and_leaves_memory(conversation, ask, model):
    first = ask(conversation, "Advice?", "Old")
    model.will("New")

    chat.retry(first)
    ask(conversation, "More?")

    assert [text for _, text in model.last_prompt()[1:]] == ["Advice?", "New", "More?"]
    assert conversation.messages.filter(content="Old").exists()


@pytest.mark.parametrize("fault", ["refused", "cut off", "stopped", "abandoned"])
def test_a_regenerate_that_comes_to_nothing_leaves_the_good_reply(conversation, ask, model, fault):
    good = ask(conversation, "Advice?", "Save a tenth")
    index.catch_up(lambda: True)

    for _ in range(2):
        attempt = chat.retry(good)
        if fault == "stopped":
            chat.stop(attempt)
        elif fault == "abandoned":
            lifecycle.take_next()
            Message.objects.update(heartbeat_at=timezone.now() - timedelta(hours=1))
            lifecycle.fail_abandoned()
        else:
            model.will(Refuse(400, "No") if fault == "refused" else Say(["Half"], None))
            answer_waiting()
    ask(conversation, "More?")

    assert [text for _, text in model.last_prompt()[1:]] == ["Advice?", "Save a tenth", "More?"]
    index.catch_up(lambda: True)
    assert Passage.objects.filter(message=good).exists()


def test_a_reply_to_an_edited_question_never_comes_back(conversation, ask, model):
    ask(conversation, "Old question", "Old reply")
    model.will(Say([]))

    failed = chat.edit(conversation.messages.get(role="user"), "New question")
    answer_waiting()

    assert list(conversation.messages.current().filter(role="assistant")) == [failed]


@pytest.mark.parametrize(
    "memory", [{"policy": "messages", "maxMessages": 2}, {"policy": "tokens", "maxTokens": 5}]
)
def test_continue_is_sent_with_all_that_it_continues(conversation, ask, model, memory):
    conversations.set_policy(conversation, parse_policy(memory))
    ask(conversation, "Earlier")
    ask(conversation, "Plan?", Say(["One"], "length"))
    ask(conversation, chat.CONTINUE, Say(["Two"], "length"))

    reply = ask(conversation, chat.CONTINUE)

    sent = ["Plan?", "One", chat.CONTINUE, "Two", chat.CONTINUE]
    assert [text for _, text in model.last_prompt()[1:]] == sent
    assert [m.content for m in prompt_records.read(reply.receipt).prompt.messages()[1:]] == sent


def test_continue_shortens_what_the_context_cannot_hold(conversation, ask, model):
    conversations.set_policy(conversation, parse_policy({"policy": "tokens"}))
    ask(conversation, "Plan?", Say(["1234 " * 3000 + "and then"], "length"))

    ask(conversation, chat.CONTINUE)

    question, reply, _ = [text for _, text in model.last_prompt()[1:]]
    assert (question, reply[-8:], "shortened" in reply) == ("Plan?", "and then", True)


def test_retry_of_an_earlier_failure_sees_only_what_came_before(conversation, ask, model):
    failed = ask(conversation, "First", Say([]))
    ask(conversation, "Second")

    chat.retry(failed)
    answer_waiting()

    assert model.last_prompt()[1:] == [("user", "First")]


def test_a_reply_is_retried_only_once_it_has_finished_and_only_once(conversation, ask):
    reply = ask(conversation, "Hello")
    again = chat.retry(reply)

    for refused in [reply, again]:
        with pytest.raises(Refused, match="finished, current"):
            chat.retry(refused)


def test_edit_replaces_the_last_question_and_stops_its_reply(conversation, model):
    old_reply = chat.send(conversation, "I owe 1200")

    chat.edit(conversation.messages.get(role="user"), "I owe 12,000")
    answer_waiting()

    old_reply.refresh_from_db()
    assert old_reply.status == "stopped"
    assert [request["messages"][1]["content"] for request in model.chats] == ["I owe 12,000"]
    assert conversation.messages.count() == 4


def test_only_a_current_question_can_be_edited(conversation, ask):
    ask(conversation, "First")
    first = conversation.messages.first()
    reply = chat.edit(first, "Second")

    for refused in [first, reply]:
        with pytest.raises(Refused, match="current message of your own"):
            chat.edit(refused, "Changed")


def test_nothing_of_one_user_is_sent_for_another(conversation, outsider, ask, model):
    ask(conversation, "My salary is 91,234")

    ask(conversations.start(outsider), "What is my salary?")

    assert "91,234" not in str(model.chats[-1])
