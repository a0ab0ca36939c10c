import re
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from conversations.models import Fact
from conversations.services import chat
from conversations.templatetags.turns import PAUSE_SECONDS


def next_check(response):
    return (found := re.search(r'hx-get="([^"]+/note/[^"]+)"', response.text)) and found[1]


def test_checks_for_facts_come_to_an_end(client, conversation, fill):
    fill(conversation, 1)
    response, checks = client.get(conversation.get_absolute_url()), 0
    while (url := next_check(response)) and checks < 20:
        response, checks = client.get(url), checks + 1
    assert checks == len(PAUSE_SECONDS)


@pytest.mark.parametrize(
    "change",
    [
        {"read_for_facts": True},
        {"recallable": False},
        {"forgotten": True},
        {"created_at": timezone.now() - timedelta(hours=1)},
    ],
)
def test_a_page_makes_no_check_when_no_fact_can_come(client, conversation, fill, change):
    fill(conversation, 1)
    conversation.messages.update(**change)
    assert not next_check(client.get(conversation.get_absolute_url()))


def test_checks_wait_for_the_reply(client, conversation):
    chat.send(conversation, "My rent is 1200")
    assert not next_check(client.get(conversation.get_absolute_url()))


def test_undo_brings_back_the_value_before_and_marks_the_turn(client, conversation, tell):
    old, new = tell("rent", "1200"), tell("rent", "<b>1450")
    assertContains(client.get(conversation.get_absolute_url()), "<bdi>&lt;b&gt;1450</bdi>")
    response = client.post(reverse("undo_fact", args=[new.pk]))
    assert Fact.objects.get() == old
    assertContains(response, "Forgotten:")
    for gone in ["Remembered", "Regenerate", "Edit"]:
        assertNotContains(response, gone)
