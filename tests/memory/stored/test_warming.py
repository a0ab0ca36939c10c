import threading
from itertools import pairwise
from types import SimpleNamespace

import pytest
from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from conversations import tasks
from conversations.llm.beginnings import STEP_CHARACTERS
from conversations.llm.client import Endpoint
from conversations.llm.messages import ChatMessage, ToolSpec
from conversations.memory.stored import idle
from conversations.models import CachedPrompt, Fact, Lease, ModelStatus
from conversations.services import chat, conversations
from tests.support.chores import after, fill, reports, text_of
from tests.support.scripted import Refuse, Say, calling

WORK = reports(("work", "nurse", "I am a nurse"))


@pytest.fixture
def tell(client, user, monkeypatch, django_capture_on_commit_callbacks):
    """Post as a page does, and do the worker's job in this thread."""
    client.force_login(user)
    for task in [tasks.warm, tasks.warm_new]:
        monkeypatch.setattr(task, "delay", task)

    def tell(route, argument, **news):
        with django_capture_on_commit_callbacks(execute=True):
            return client.post(reverse(route, args=[argument]), news)

    return tell


def all_but_the_question(request):
    options = request["options"]
    return request["messages"][:-1], request.get("tools"), request["think"], options["num_ctx"]


def test_every_prompt_has_been_sent_ahead_across_steps_facts_and_summaries(
    conversation, ask, model
):
    model.capabilities += ["tools", "thinking"]
    ModelStatus.objects.create(name=conversation.assistant.wanted_model)
    model.structured = lambda request: (
        Say([f'{{"summary": "Summary {len(model.structured_chats)}."}}'])
        if "summary" in request["format"]["properties"]
        else WORK(request)
    )
    ask(conversation, "I am a nurse")
    for _ in range(20):
        tasks.chores()
        ask(conversation, "Tell me about saving", "Plain words fill this line. " * 50)
        assert all_but_the_question(model.warmings[-1]) == all_but_the_question(model.chats[-1])

    system = model.last_prompt()[0][1]
    assert "work: nurse" in system
    assert "Summary" in system


def test_past_calls_are_warmed_as_the_text_that_a_reply_sends(conversation, ask, model):
    model.capabilities = ["tools"]
    payoff = calling("debt_payoff", debts=[{"balance": 12000, "apr": 22}], monthly_payment=500)
    ask(conversation, "I owe 12000 at 22% and pay 500 a month", Say([payoff]), "Some years.")
    model.capabilities = []

    tasks.warm(conversation.pk)
    ask(conversation, "Thanks")

    assert all_but_the_question(model.warmings[-1]) == all_but_the_question(model.chats[-1])
    assert "tool" not in dict(model.last_prompt())


def test_opening_a_conversation_warms_it(conversation, model, tell):
    fill(conversation, 2)

    assert tell("warm", conversation.pk).status_code == 204

    assert "Turn 2 here" in text_of(model.warmings[-1])
    assert not model.embeds


def test_the_empty_page_warms_what_a_new_conversation_begins_with(user, model, tell, ask):
    earlier = conversations.start(user)
    Fact.objects.create(owner=user, assistant=earlier.assistant, subject="work", value="nurse")

    tell("warm_new", earlier.assistant.slug)

    assert user.conversations.count() == 1
    ask(conversations.start(user), "Hello")
    assert model.warmings[-1]["messages"][0] == model.chats[0]["messages"][0]
    assert "work: nurse" in text_of(model.warmings[-1])


def test_nobody_warms_anothers_conversation(conversation, outsider, client, model, tell):
    client.force_login(outsider)

    assert tell("warm", conversation.pk, typing="").status_code == 404
    assert not model.warmings


@pytest.mark.parametrize("reason", ["paid", "cloud", "switched off", "replying", "warming"])
def test_when_no_warming_is_done(conversation, model, tell, settings, reason):
    if reason == "paid":
        settings.ADVISOR_CHAT_ENDPOINT = Endpoint("openai", model.url, "key")
    elif reason == "cloud":
        settings.ADVISOR_MODEL = "gpt-oss:120b-cloud"
    elif reason == "switched off":
        settings.ADVISOR_WARMING = False
    elif reason == "replying":
        chat.send(conversation, "Hello")

    with Lease.on("warming" if reason == "warming" else "something else"):
        tasks.chores()
        tell("warm", conversation.pk, typing="")

    assert not model.requests


def test_warming_is_dropped_for_a_message(transactional_db, conversation, model):
    endless = Say([threading.Event()])
    model.warming = after(lambda: chat.send(conversation, "Hello"), lambda _: endless)

    tasks.warm(conversation.pk)

    assert model.hung_up.wait(10)


def characters(request):
    return "".join(message["content"] for message in request["messages"])


def test_a_long_prompt_is_read_in_small_steps(conversation, model):
    fill(conversation, 6)

    tasks.warm(conversation.pk)

    sent = ["", *map(characters, model.warmings)]
    assert "Turn 6 here" in sent[-1]
    for shorter, longer in pairwise(sent):
        assert longer.startswith(shorter)
        assert len(longer) - len(shorter) <= STEP_CHARACTERS


def test_a_cached_prompt_is_not_read_again_until_the_model_has_been_unloaded(
    conversation, ask, model
):
    ask(conversation, "Hello", "Plain words fill this line. " * 100)

    tasks.warm(conversation.pk)
    assert len(model.warmings) == 1

    CachedPrompt.objects.update(read_at=timezone.now() - CachedPrompt.KEPT_FOR)
    tasks.warm(conversation.pk)
    assert len(characters(model.warmings[1])) == STEP_CHARACTERS


def test_no_step_follows_a_message(transactional_db, conversation, model):
    fill(conversation, 6)
    model.warming = after(lambda: chat.send(conversation, "Hello"), model.warming)

    tasks.warm(conversation.pk)

    assert len(model.warmings) == 1


def test_a_chore_is_dropped_for_someone_typing(transactional_db, conversation, ask, model):
    ask(conversation, "I am a nurse")
    model.structured = after(idle.expect_a_message, lambda _: Say([threading.Event()]))

    tasks.chores()

    assert model.hung_up.wait(10)


def test_chores_wait_while_someone_types_but_not_while_they_look(conversation, ask, model, tell):
    ask(conversation, "I am a nurse")
    model.structured = WORK
    tell("warm", conversation.pk)
    assert not model.warmings

    tell("warm", conversation.pk, typing="")
    tasks.chores()
    assert (len(model.warmings), Fact.objects.count()) == (1, 0)

    chat.send(conversation, "Thanks")
    tasks.answer()
    tasks.chores()
    assert Fact.objects.count() == 1
    assert "Thanks" in text_of(model.warmings[-1])


@pytest.mark.parametrize(("turns", "waits"), [(0, False), (5, True)])
def test_chores_leave_a_long_prompt_in_the_cache_while_its_user_reads(
    conversation, model, turns, waits
):
    fill(conversation, turns)
    model.structured = WORK
    chat.send(conversation, "I am a nurse")

    tasks.answer()
    tasks.chores()
    assert Fact.objects.exists() != waits

    Lease.objects.update(until=F("until") - idle.READING_LASTS)
    tasks.chores()
    assert Fact.objects.exists()


def test_a_failure_is_left_for_the_reply_to_report(conversation, model, tell):
    model.warming = lambda request: Refuse(500, "busy")

    assert tell("warm", conversation.pk).status_code == 204
    assert len(model.warmings) == 1


def test_the_system_message_is_never_cut_where_tools_follow_it(conversation, model):
    model.capabilities = ["tools"]
    long = "Be brief and kind. " * 100
    messages = [ChatMessage("system", long), ChatMessage("user", long)]
    prompt = SimpleNamespace(messages=lambda: messages, tools=(ToolSpec("add", "Adds.", {}),))

    with Lease.on("warming") as lease:
        idle.IdleModel(conversation.assistant, lease).read(prompt)

    assert len(model.warmings) > 1
    assert {request["messages"][0]["content"] for request in model.warmings} == {long}


def test_a_server_that_stops_when_we_hang_up_gets_the_whole_prompt(conversation, model):
    model.version = "0.30.0-rc1"
    fill(conversation, 6)

    tasks.warm(conversation.pk)

    (only,) = model.warmings
    assert "Turn 6 here" in characters(only)


def test_a_thinking_models_reply_is_read_again_in_steps(conversation, ask, model):
    model.capabilities = ["thinking"]
    conversation.assistant.thinking = False
    conversation.assistant.save()
    ask(conversation, "Hello", "Plain words fill this line. " * 100)

    tasks.warm(conversation.pk)

    assert len(model.warmings) > 4


def test_the_loading_of_a_model_is_not_dropped_for_a_message(transactional_db, conversation, model):
    model.loaded = []
    model.warming = after(lambda: chat.send(conversation, "Hello"), lambda _: Say([0.3]))

    tasks.warm(conversation.pk)

    (load,) = model.warmings
    assert (load["messages"], load["options"]["num_ctx"], load["shift"]) == ([], 8192, False)
    assert not model.hung_up.is_set()
