import pytest

from conversations.models import ModelStatus
from conversations.replies.generation import answer_waiting
from conversations.services import chat, conversations
from conversations.services.errors import Refused
from tests.support.scripted import Say


@pytest.mark.parametrize(
    ("text", "cause"),
    [(" \n\x00", "empty"), ("a" * 32_001, "32,000"), ("7" * 9000, "context of 8,192")],
)
def test_unacceptable_message_is_refused_and_not_stored(conversation, text, cause):
    with pytest.raises(Refused, match=cause):
        chat.send(conversation, text)

    assert not conversation.messages.exists()


def test_limit_is_the_models_own_context_once_that_is_known(conversation):
    ModelStatus.objects.create(name="qwen3", context_tokens=1024)

    with pytest.raises(Refused, match="context of 1,024"):
        chat.send(conversation, "7" * 1000)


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


def test_only_the_last_question_can_be_edited(conversation, ask):
    ask(conversation, "First")
    ask(conversation, "Second")

    with pytest.raises(Refused, match="last message"):
        chat.edit(conversation.messages.get(content="First"), "Changed")


def test_nothing_of_one_user_is_sent_for_another(conversation, outsider, ask, model):
    ask(conversation, "My salary is 91,234")

    ask(conversations.start(outsider), "What is my salary?")

    assert "91,234" not in str(model.chats[-1])
