"""Picking a model, and choosing before the first message."""

import html
import re

import pytest
from django import forms
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from conversations import tasks
from conversations.admin.assistants import AssistantForm
from conversations.errors import Refused
from conversations.inference.preparation import wanted_models
from conversations.memory import MessageWindow
from conversations.models import Assistant, Conversation, ModelStatus
from conversations.services import chat, conversations


@pytest.fixture(autouse=True)
def other_models(db):
    Assistant.objects.update(other_models="big\r\n\r\n hf:maker/small ")


@pytest.fixture
def picked(user):
    return conversations.start(user, model="big")


def named_in(response):
    return re.search(r'id="model-name"[^>]*>([^<]*)', response.text)[1]


def test_the_header_names_the_stand_in_and_has_no_picker_without_a_choice(client, conversation):
    Assistant.objects.update(other_models="qwen3")
    ModelStatus.objects.create(name="qwen3", starter="hf:maker/tiny")
    for url in ["/", conversation.get_absolute_url()]:
        page = client.get(url)
        assertContains(page, f"{conversation.assistant.name} ·")
        assertNotContains(page, "pick-model")
        assert named_in(page) == "tiny"
    ModelStatus.objects.update(starter="")
    assert named_in(client.get(reverse("model_notice", args=["finance"]))) == "qwen3"


def test_a_pick_answers_until_it_is_no_longer_allowed(client, conversation, ask, model):
    url = reverse("pick_model", args=[conversation.pk])
    assertContains(client.get(url), 'value="hf:maker/small"')
    assertContains(client.post(url, {"model": "huge"}), "qwen3, big", status_code=422)
    client.post(url, {"model": "big"})
    ask(conversation, "Hello")
    assert named_in(client.get(conversation.get_absolute_url())) == "big"
    Assistant.objects.update(other_models="")
    ask(conversation, "Hello again")
    assert named_in(client.get(conversation.get_absolute_url())) == "qwen3"
    assert [request["model"] for request in model.chats] == ["big", "qwen3"]


def test_picking_the_default_goes_on_following_the_assistant(picked):
    conversations.set_model(picked, "qwen3")
    Assistant.objects.update(model="newer", other_models="qwen3")
    assert Conversation.objects.get().wanted_model == "newer"


def test_allowed_models_are_prepared():
    assert wanted_models().keys() >= {"qwen3", "big", "hf:maker/small"}


def test_the_notice_follows_the_pick(client, picked):
    ModelStatus.objects.create(name="big", state="preparing", percent=40)
    assertNotContains(client.get("/"), "Getting the model ready")
    for url in ["/?model=big", picked.get_absolute_url()]:
        poll = re.search(r'id="model-notice" hx-get="([^"]+)"', client.get(url).text)[1]
        assertContains(client.get(poll), 'value="40"')


def test_the_header_keeps_the_pick_after_a_reply(client, picked, ask):
    reply = ask(picked, "Hello")
    assert named_in(client.get(reverse("poll", args=[reply.pk]), {"seen": 0})) == "big"


def test_a_preview_has_the_context_of_the_pick(picked):
    ModelStatus.objects.create(name="big", context_tokens=2048)
    assert chat.preview(picked, "Hello")[1].context == 2048


@pytest.mark.parametrize(("state", "reader"), [("ready", "big"), ("unavailable", "qwen3")])
def test_chores_use_the_pick_but_do_not_wait_for_it(picked, ask, model, state, reader):
    ask(picked, "I am a nurse")
    ModelStatus.objects.create(name="big", state=state)
    tasks.chores()
    assert {request["model"] for request in model.structured_chats} == {reader}


def test_the_pick_is_warmed(picked, model):
    tasks.warm(picked.pk)
    assert {request["model"] for request in model.warmings} == {"big"}


def choose_on_the_empty_page(client):
    """Returns the fields that the page then sends with a first message."""
    page = client.get("/?assistant=expenses")
    for route, data in [
        ("choose_first_policy", {"policy": "messages", "messages-max_messages": "1,000"}),
        ("pick_first_model", {"model": "big"}),
    ]:
        link = re.search(f'hx-get="({reverse(route, args=["expenses"])}[^"]*)"', page.text)[1]
        action = re.search(r'hx-post="([^"]+)"', client.get(html.unescape(link)).text)[1]
        page = client.post(html.unescape(action), data, follow=True)
    assertContains(page, "What is sent: Last messages")
    return dict(re.findall(r'name="([^"]+)" value="([^"]*)" data-choice', page.text))


@pytest.mark.parametrize("way", ["message", "file", "claim", "calculator"])
def test_every_way_to_start_honours_the_choices(client, way):
    loan = {"amount": "1000", "apr": "5", "years": "1"}
    url, data = {
        "message": (reverse("start"), {"text": "Hello"}),
        "file": (reverse("start_with_file"), {"file": SimpleUploadedFile("a.txt", b"Milk")}),
        "claim": (reverse("start_claim", args=["expenses"]), {}),
        "calculator": (reverse("start_calculation", args=["finance"]) + "?kind=loan_payment", loan),
    }[way]
    client.post(url, data | choose_on_the_empty_page(client))
    started = Conversation.objects.get()
    assert (started.policy, started.model) == (MessageWindow(max_messages=1000), "big")


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ({"model": "huge"}, "no model"),
        ({"policy": "all"}, "kinds of memory"),
        ({"policy": "messages", "messages-max_messages": "0"}, "Messages to send"),
    ],
)
def test_a_bad_first_choice_starts_nothing(client, choice, cause):
    response = client.post(reverse("start"), {"text": "Hello", **choice})
    assertContains(response, cause, status_code=422)
    assert not Conversation.objects.exists()


def test_another_assistants_model_is_refused(user):
    Assistant.objects.filter(slug="general").update(other_models="")
    with pytest.raises(Refused, match=r"Choose one of: qwen3\."):
        conversations.start(user, "general", model="big")


@pytest.mark.parametrize("names", ["big, small", "x" * 201, "embedder"])
def test_admin_refuses_what_cannot_be_a_chat_models_name(settings, names):
    settings.ADVISOR_EMBED_MODEL = "embedder"
    form = forms.modelform_factory(Assistant, AssistantForm, fields=["other_models"])
    assert "other_models" in form({"other_models": names}).errors


def test_the_general_assistant_has_no_money_matters(client, user, ask, model):
    model.capabilities.append("tools")
    conversation = conversations.start(user, "general")
    ask(conversation, "How long to clear 12,000 at 22%, paying 500?")
    assert not model.chats[-1].get("tools")
    for url in ["/?assistant=general", conversation.get_absolute_url()]:
        main = client.get(url).text.partition("<main>")[2]
        assert "General assistant" in main
        assert not re.search("Calculators|New claim|Where you stand|Debt payoff", main)
