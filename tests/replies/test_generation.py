import logging
from datetime import timedelta

import pytest

from conversations.memory import MessageWindow, TokenWindow
from conversations.models import Assistant, ModelStatus
from conversations.services import conversations
from tests.support.scripted import Refuse, Say, thinking
from tests.support.stack import free_port

TOO_LONG = Refuse(400, "the input length exceeds the context length")


def test_model_is_sent_the_system_prompt_the_history_and_the_question(conversation, ask, model):
    ask(conversation, "I earn 95,000", "Good.")

    reply = ask(conversation, "And now?", Say(["Save ", "10%"]))

    assert (reply.status, reply.content) == ("done", "Save 10%")
    assert model.last_prompt() == [
        ("system", conversation.assistant.system_prompt),
        ("user", "I earn 95,000"),
        ("assistant", "Good."),
        ("user", "And now?"),
    ]


def test_ollama_is_told_not_to_truncate(conversation, ask, model):
    model.context_tokens = 2048

    ask(conversation, "Hello")

    sent = model.chats[0]
    assert (sent["truncate"], sent["shift"], sent["think"]) == (False, False, False)
    assert sent["options"] == {"num_ctx": 2048, "num_predict": 512, "temperature": 0.7}


@pytest.mark.parametrize(("capabilities", "think"), [(["thinking"], True), ([], False)])
def test_thinking_is_asked_only_of_a_model_that_can(conversation, ask, model, capabilities, think):
    Assistant.objects.update(thinking=True)
    model.capabilities = capabilities

    ask(conversation, "Hello")

    assert model.chats[0]["think"] is think


@pytest.mark.parametrize(
    "steps",
    [
        ["<th", "ink>hm</think>", "Save 10%"],
        ["hm", 0.1, "</think>Save 10%"],
        [thinking("hm"), "Save 10%"],
    ],
)
def test_reasoning_is_kept_apart_and_never_sent_back(conversation, ask, model, steps):
    reply = ask(conversation, "Advice?", Say(steps))
    ask(conversation, "More?")

    assert (reply.reasoning, reply.content) == ("hm", "Save 10%")
    assert model.last_prompt()[2] == ("assistant", "Save 10%")


@pytest.mark.parametrize(
    ("script", "kept", "cause"),
    [
        (Say([]), "", "empty reply"),
        (Say(["<think>hm</think>"]), "", "empty reply"),
        (Say(["Half"], done_reason=None), "Half", "cut off"),
        (Say(["Half", {"error": "runner unexpectedly stopped"}]), "Half", "unexpectedly stopped"),
        (Refuse(500, "model requires more system memory (9 GiB)"), "", "enough memory"),
        (Refuse(400, "x does not support chat"), "", "does not support chat"),
        (Say([{"message": "not an object"}]), "", "expected format"),
        (TOO_LONG, "", "context of 8,192 tokens"),
    ],
)
def test_failed_reply_says_why_and_keeps_its_text(conversation, ask, model, script, kept, cause):
    reply = ask(conversation, "Advice?", script)

    assert (reply.status, reply.content) == ("failed", kept)
    assert cause in reply.error
    assert len(model.chats) == 1


def test_missing_model_names_the_remedy(conversation, ask, model):
    model.missing = {"qwen3"}

    assert "ollama pull qwen3" in ask(conversation, "Hello").error


def test_model_server_that_is_down(conversation, ask, settings):
    settings.OLLAMA_URL = f"http://127.0.0.1:{free_port()}"

    assert "cannot be reached" in ask(conversation, "Hello").error


def test_silence_is_timed_but_a_slow_reply_is_not(conversation, ask, settings):
    settings.ADVISOR_TIMEOUT = timedelta(seconds=1)

    slow = ask(conversation, "One", Say(["a", 0.3] * 5))
    silent = ask(conversation, "Two", Say(["Half", 30]))

    assert slow.status == "done"
    assert (silent.error_code, silent.content) == ("timeout", "Half")


def test_passing_faults_are_retried(conversation, ask):
    reply = ask(conversation, "Hello", Refuse(503, "server busy"), Say([], None), "Here I am")

    assert reply.content == "Here I am"


def test_retries_come_to_an_end(conversation, ask, model):
    model.fallback = lambda request: Refuse(503, "server busy")

    assert "server busy" in ask(conversation, "Hello").error
    assert len(model.chats) == 4


def test_reply_that_hit_the_length_limit_is_marked(conversation, ask):
    reply = ask(conversation, "Hello", Say(["First"], done_reason="length"))

    assert (reply.status, reply.cut_short) == ("done", True)


def test_overflow_shrinks_the_window_until_the_server_accepts(conversation, ask, model):
    conversations.set_policy(conversation, MessageWindow())
    for number in range(8):
        ask(conversation, f"Question {number}")

    reply = ask(conversation, "Last", TOO_LONG, TOO_LONG, "Fits")

    assert reply.content == "Fits"
    assert [len(chat["messages"]) for chat in model.chats[-3:]] == [18, 10, 6]
    assert reply.receipt.window_messages == 4


def test_changed_limit_applies_at_once_and_brings_messages_back(conversation, ask, model):
    conversations.set_policy(conversation, TokenWindow(max_tokens=1))
    ask(conversation, "First")
    ask(conversation, "Second")
    assert model.last_prompt()[1:] == [("user", "Second")]

    conversations.set_policy(conversation, MessageWindow(max_messages=5))
    ask(conversation, "Third")

    assert model.last_prompt()[1] == ("user", "First")


def test_history_longer_than_one_query_is_read_whole(conversation, ask, model):
    conversations.set_policy(conversation, MessageWindow(max_messages=1000))

    for number in range(40):
        ask(conversation, f"Q{number}")

    assert [text for _, text in model.last_prompt()[1::2]] == [f"Q{n}" for n in range(40)]


def test_unanswered_question_is_joined_to_the_next(conversation, ask, model):
    ask(conversation, "First", Say([]))
    ask(conversation, "Second")

    assert model.last_prompt()[1:] == [("user", "First\n\nSecond")]


def test_awkward_characters_in_a_reply_are_stored(conversation, ask):
    assert ask(conversation, "a\x00b", "c\x00d\ud800\x85e").content == "cd\x85e"


def test_starter_model_stands_in(conversation, ask, model):
    ModelStatus.objects.create(name="qwen3", starter="hf:Owner/Small")

    assert ask(conversation, "Hello").receipt.model == "hf:Owner/Small"
    assert model.chats[0]["model"] == "owner/small"


def test_log_has_counts_and_no_text(conversation, ask, caplog):
    caplog.set_level(logging.DEBUG)

    ask(conversation, "My secret", "Their secret")
    ask(conversation, "My secret", Refuse(400, "cannot read: My secret"))

    assert "prompt_tokens=123" in caplog.text
    assert "secret" not in caplog.text
