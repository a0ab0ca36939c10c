"""Pinning and archiving."""

import html
import re
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from conversations import tasks
from conversations.models import Conversation
from conversations.services import chat, conversations


def sidebar(client):
    pages = [client.get("/").text.partition("<main>")[0]]
    while link := re.search(r'hx-get="(/older/[^"]+)"', pages[-1]):
        pages.append(client.get(html.unescape(link[1])).text)
    return re.findall(r'href="/c/([^/]+)/"', "".join(pages))


@pytest.mark.parametrize("pins", [2, 25, 30])
def test_the_list_pages_through_the_pinned_and_then_the_rest(client, user, pins):
    now = timezone.now()
    made = [conversations.start(user, last_active_at=now - timedelta(n)) for n in range(62)]
    pinned = made[::-2][:pins][::-1]
    for each in pinned:
        conversations.set_pinned(each, True)
    archived = made.pop(60)
    conversations.set_archived(archived, True)
    rest = [each for each in made if each not in pinned]
    assert sidebar(client) == [str(each.pk) for each in pinned + rest]


@pytest.mark.parametrize(("route", "field"), [("pin", "pinned"), ("archive", "archived")])
def test_each_can_be_undone_and_is_no_activity(client, conversation, route, field):
    url, stored = reverse(route, args=[conversation.pk]), Conversation.objects
    for data, value in [({}, True), ({}, True), ({"undo": "1"}, False)]:
        client.post(url, data)
        assert stored.values_list(field, "last_active_at").get() == (
            value,
            conversation.last_active_at,
        )


def test_an_archived_one_is_found_and_recalled_and_a_message_brings_it_back(
    client, user, conversation, ask
):
    ask(conversation, "My bees live in Porto")
    tasks.index()
    client.post(reverse("archive", args=[conversation.pk]))
    assert sidebar(client) == []
    assertContains(client.get(reverse("archived")), "My bees live in Porto")
    assertContains(client.get(reverse("search"), {"q": "bees"}), "· Archived")
    prompt, _ = chat.preview(conversations.start(user), "Where do my bees live?")
    assert "Porto" in str(prompt.recall)

    client.post(reverse("send", args=[conversation.pk]), {"text": " "})
    assert str(conversation.pk) not in sidebar(client)
    client.post(reverse("send", args=[conversation.pk]), {"text": "And my goats?"})
    assert str(conversation.pk) in sidebar(client)
    assertContains(client.get(reverse("archived")), "Nothing is archived")


def test_an_outsider_neither_sees_nor_changes_them(client, outsider):
    theirs = conversations.start(outsider, title="Secret", archived=True)
    assertNotContains(client.get(reverse("archived")), "Secret")
    for route in ["pin", "archive", "pick_model"]:
        assert client.post(reverse(route, args=[theirs.pk]), {"undo": "1"}).status_code == 404


def test_retention_deletes_a_pinned_one_as_its_dialog_says(client, user, settings):
    old = conversations.start(user, pinned=True, last_active_at=timezone.now() - timedelta(4))
    url = reverse("manage", args=[old.pk])
    assertNotContains(client.get(url), "Even if pinned")
    settings.ADVISOR_RETENTION = timedelta(days=3)
    assertContains(client.get(url), "idle for 3\xa0days")
    tasks.expire()
    assert not Conversation.objects.exists()
