import json

import pytest

from conversations.erasure import forgetting
from conversations.memory import MessageWindow
from conversations.memory.budget import cautious
from conversations.memory.stored import summaries
from conversations.memory.stored.chores import any_due, do_chores
from conversations.memory.stored.prompts import budget_for, window_start
from conversations.models import Backoff, Summary
from conversations.services import chat, conversations
from tests.support.chores import after, fill, text_of
from tests.support.scripted import Refuse, Say


def says(summary):
    return lambda request: Say([json.dumps({"summary": summary})])


@pytest.fixture
def long(conversation, ask, model):
    fill(conversation, 16)
    ask(conversation, "Go on")
    model.structured = lambda request: says(f"Gist {len(model.structured_chats)}.")(request)
    return conversation


def test_what_left_the_window_is_summarised_piece_by_piece_and_sent(long, ask, model):
    start = window_start(long)

    do_chores()
    ask(long, "Go on")

    calls = [text_of(call) for call in model.structured_chats]
    assert all(f"Turn {turn} here" in "".join(calls) for turn in range(1, start))
    assert f"Turn {start} here" not in "".join(calls)
    assert "Gist 1." in calls[1]
    assert long.summaries.first().through_turn == start - 1
    assert f"Gist {len(calls)}." in model.last_prompt()[0][1]


def test_a_summary_that_comes_when_the_window_is_nearly_full_waits_for_its_step(long, ask, model):
    start = window_start(long)
    while ask(long, "word " * 100).receipt.layer_tokens["window"] < 2200:
        pass
    before = model.last_prompt()[0]

    do_chores()
    ask(long, "Go on")
    assert (window_start(long), model.last_prompt()[0]) == (start, before)

    ask(long, "word " * 900)
    ask(long, "Go on")
    assert window_start(long) > start
    assert "Gist" in model.last_prompt()[0][1]


def test_a_long_backlog_takes_only_a_few_calls(conversation, ask, model):
    fill(conversation, 300)
    assert not any_due()
    ask(conversation, "Go on")
    model.structured = says("word " * 1000)

    do_chores()

    assert len(model.structured_chats) == summaries.CATCH_UP_PIECES
    assert conversation.summaries.first().through_turn == window_start(conversation) - 1
    assert 0 < cautious(conversation.summaries.first().text) <= summaries.SUMMARY_TOKENS
    assert not any_due()


def test_long_messages_are_clipped_to_fit_a_small_context(long, model):
    model.context_tokens = 2048
    long.messages.filter(turn__lt=5).update(content="9 " * 16_000)
    model.structured = says("word " * 1000)

    do_chores()

    longest = max(cautious(text_of(call)) for call in model.structured_chats)
    assert longest <= budget_for(2048).for_prompt


def test_a_temporary_conversation_is_summarised_and_a_plain_window_is_not(user, ask, model):
    temporary = conversations.start(user, temporary=True)
    for conversation in [temporary, conversations.start(user, policy=MessageWindow())]:
        fill(conversation, 16)
        ask(conversation, "Go on")
    model.structured = says("Gist.")

    do_chores()

    assert {summary.conversation for summary in Summary.objects.all()} == {temporary}


def test_forgotten_turns_are_not_read(long, model):
    long.messages.filter(turn=2).update(forgotten=True)

    do_chores()

    read = "".join(map(text_of, model.structured_chats))
    assert "Turn 1 here" in read
    assert "Turn 2 here" not in read


def test_a_refused_piece_is_not_tried_again(long, ask, model):
    model.structured = lambda request: Refuse(400, "no")
    do_chores()
    calls = len(model.structured_chats)

    ask(long, "Go on")
    do_chores()

    assert len(model.structured_chats) == calls > 0


def test_regenerating_an_old_reply_drops_the_summaries_that_cover_it(long):
    do_chores()
    *_, earliest = long.summaries.all()

    chat.retry(long.messages.get(turn=earliest.through_turn + 1, role="assistant"))

    assert list(long.summaries.all()) == [earliest]


@pytest.mark.parametrize("during_call", [1, 2])
def test_a_summary_does_not_outlive_a_deletion_during_its_call(
    transactional_db, long, model, during_call
):
    def delete():
        if len(model.structured_chats) == during_call:
            forgetting.delete_message(long.messages.get(turn=1, role="user"))

    def echo(request):
        tainted = "Turn 1 here" in text_of(request)
        return says("Turn 1 here" if tainted else "Clean")(request)

    model.structured = after(delete, echo)

    do_chores()

    assert {summary.text for summary in long.summaries.all()} == {"Clean"}
    assert not Backoff.objects.exists()
