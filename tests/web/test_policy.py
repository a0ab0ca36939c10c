import pytest
from django.urls import reverse
from pytest_django.asserts import assertContains

from conversations.memory import POLICIES, MessageWindow, TokenWindow
from conversations.models import PromptRecord
from conversations.services import conversations
from conversations.templatetags.prompt_records import budget_segments


@pytest.fixture
def url(conversation):
    return reverse("choose_policy", args=[conversation.pk])


def test_the_form_has_every_option_of_every_policy(client, url):
    response = client.get(url)
    for name, kind in POLICIES.items():
        for option in kind.model_fields.keys() - {"policy"}:
            assertContains(response, f'name="{name}-{option}"')


def test_a_policy_without_options_can_be_chosen(client, conversation, url):
    conversations.set_policy(conversation, MessageWindow())
    assertContains(client.post(url, {"policy": "layered"}), "only in summary")
    conversation.refresh_from_db()
    assert conversation.memory == {"policy": "layered"}


@pytest.mark.parametrize("typed", ["4096", " 4,096 ", "4 096", "4.096", "４０９６"])
def test_a_limit_is_read_as_people_type_it(client, conversation, url, typed):
    client.post(url, {"policy": "tokens", "tokens-max_tokens": typed})
    conversation.refresh_from_db()
    assert conversation.policy == TokenWindow(max_tokens=4096)


@pytest.mark.parametrize("typed", ["", "0", "2.5", "many", "9" * 30])
def test_a_bad_limit_is_refused_by_name(client, url, typed):
    response = client.post(url, {"policy": "messages", "messages-max_messages": typed})
    assertContains(response, "Messages to send", status_code=422)


def test_the_mark_follows_the_limit_both_ways(client, conversation, fill, url):
    fill(conversation, 10)
    for limit, position in [(5, "8.5"), (1, "10.5"), (99, "0.5")]:
        response = client.post(url, {"policy": "messages", "messages-max_messages": limit})
        assertContains(response, f'data-position="{position}"')


@pytest.mark.parametrize("headers", [{}, {"HX-Request": "true"}])
def test_a_receipt_shows_what_was_sent_and_counts_the_rest(client, conversation, ask, headers):
    conversations.set_policy(conversation, MessageWindow(max_messages=3))
    for text in ["First", "<b>Second"]:
        ask(conversation, text)
    response = client.get(reverse("receipt", args=[ask(conversation, "Third").pk]), headers=headers)
    for text in ["&lt;b&gt;Second", "2 earlier messages", "<dd>123</dd>", "Last messages (3)"]:
        assertContains(response, text)
    assert ("<html" in response.text) == (not headers)


def test_the_bar_fills_the_context_whatever_the_layers():
    receipt = PromptRecord(
        context_tokens=1000,
        reply_reserve=250,
        margin=50,
        layer_tokens={"system": 100, "facts": 200},
    )
    assert [(part.label, part.x, part.width) for part in budget_segments(receipt)] == [
        ("Instructions", "0.00%", "10.00%"),
        ("Facts about you", "10.00%", "20.00%"),
        ("Free", "30.00%", "40.00%"),
        ("Kept for the reply", "70.00%", "25.00%"),
        ("Safety margin", "95.00%", "5.00%"),
    ]
