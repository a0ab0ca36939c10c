import re
from html import unescape
from urllib.parse import urljoin

import pytest
from django.contrib.admin.models import LogEntry
from django.urls import reverse

from conversations.memory.stored import index
from conversations.models import Assistant, AuditEntry, Conversation, Message
from conversations.services import conversations

LIST = reverse("admin:conversations_conversation_changelist")
LOG = reverse("admin:conversations_auditentry_changelist")


@pytest.fixture
def reading_urls(conversation, ask):
    reply = ask(conversation, "My <b>secret</b>")
    return [
        reverse("admin:transcript", args=[conversation.pk]),
        reverse("admin:transcript_receipt", args=[reply.pk]),
    ]


def test_reading_needs_the_permission(reading_urls, client, staff_with):
    assert [client.get(url).status_code for url in reading_urls] == [302, 302]

    staff_with("view_conversation", "delete_conversation")

    assert [client.get(url).status_code for url in reading_urls] == [403, 403]


def test_other_pages_show_none_of_the_users_words(reading_urls, conversation, staff_with):
    client = staff_with("view_conversation", "delete_conversation")

    for page in ["", f"{conversation.pk}/change/", f"{conversation.pk}/delete/"]:
        response = client.get(LIST + page)
        assert response.status_code == 200
        assert "secret" not in response.text


def test_reading_is_logged(reading_urls, conversation, staff_with, outsider):
    client = staff_with("read_transcript")

    for url in reading_urls:
        assert "My &lt;b&gt;secret" in client.get(url).text

    logged = LogEntry.objects.values_list("user", "object_id")
    assert list(logged) == [(outsider.pk, str(conversation.pk))] * 2


def test_a_transcript_lays_out_replies_as_their_reader_saw_them(conversation, staff_with):
    conversation.messages.create(turn=1, role="user", content="**Mine**")
    conversation.messages.create(turn=1, role="assistant", content="**Save** <i>")

    page = staff_with("read_transcript").get(reverse("admin:transcript", args=[conversation.pk]))

    assert "**Mine**" in page.text
    assert "<strong>Save</strong> &lt;i&gt;" in page.text


def test_purge_of_selected_conversations_asks_first(user, conversation, ask, staff_with):
    ask(conversation, "Hello")
    other = conversations.start(user)
    client = staff_with("view_conversation", "delete_conversation")
    selection = {"action": "purge", "_selected_action": [conversation.pk]}

    assert "1 conversation and 2 messages" in client.post(LIST, selection).text
    assert Message.objects.exists()
    client.post(LIST, {**selection, "confirmed": "yes"})

    assert list(Conversation.objects.all()) == [other]
    assert not Message.objects.exists()


@pytest.mark.parametrize(("permissions", "left"), [(["delete_conversation"], 1), ([], 2)])
def test_purge_of_all_a_users(conversation, user, outsider, staff_with, permissions, left):
    conversations.start(outsider)

    staff_with("view_user", *permissions).post(
        reverse("admin:auth_user_changelist"),
        {"action": "purge_conversations", "_selected_action": [user.pk], "confirmed": "yes"},
    )

    assert Conversation.objects.count() == left


def test_deleting_a_user_deletes_their_conversations(conversation, ask, admin_client):
    ask(conversation, "Hello")

    admin_client.post(
        reverse("admin:auth_user_delete", args=[conversation.owner_id]), {"post": "yes"}
    )

    assert not Message.objects.exists()


def test_edited_assistant_is_used_for_the_next_reply(conversation, ask, model, admin_client):
    admin_client.post(
        reverse("admin:conversations_assistant_change", args=[conversation.assistant_id]),
        {
            "name": "Coach",
            "system_prompt": "Be terse.",
            "model": "other",
            "temperature": "0.2",
            "default_memory": "tokens",
        },
    )

    ask(conversation, "Hello")

    assert model.last_prompt()[0] == ("system", "Be terse.")
    assert (model.chats[0]["model"], model.chats[0]["options"]["temperature"]) == ("other", 0.2)
    assert Assistant.objects.get(slug="finance").default_memory == "tokens"


@pytest.mark.parametrize("way", ["list", "page", "user's list", "account"])
def test_who_read_and_who_purged_outlives_both(
    reading_urls, conversation, staff_with, outsider, admin_client, way
):
    client = staff_with(
        "read_transcript", "view_conversation", "delete_conversation", "view_user", "delete_user"
    )
    owner = conversation.owner_id
    url, form = {
        "list": (LIST, {"action": "purge", "_selected_action": conversation.pk}),
        "page": (f"{LIST}{conversation.pk}/delete/", {}),
        "user's list": (
            "/admin/auth/user/",
            {"action": "purge_conversations", "_selected_action": owner},
        ),
        "account": (f"/admin/auth/user/{owner}/delete/", {}),
    }[way]
    client.get(reading_urls[0])
    client.post(url, form | {"confirmed": "yes", "post": "yes"})
    assert client.get(LOG).status_code == 403
    outsider.delete()

    for page in ["change", "history"]:
        log = admin_client.get(f"{LIST}{conversation.pk}/{page}/", follow=True)
        entries = [(entry.staff_name, entry.action) for entry in log.context["cl"].result_list]
        assert entries == [("outsider", "purged"), ("outsider", "read")]
        assert "secret" not in log.text
    assert admin_client.post(f"{LOG}{AuditEntry.objects.first().pk}/delete/").status_code == 403


@pytest.mark.parametrize("permissions", [[], ["read_transcript"], ["delete_conversation"]])
def test_every_link_that_is_offered_opens(user, conversation, ask, staff_with, permissions):
    ask(conversation, "I keep bees in Leeds")
    index.catch_up(lambda: True)
    assert ask(conversations.start(user), "Which city has my bees?").receipt.sources["recall"]
    client = staff_with("view_conversation", "view_auditentry", *permissions)

    seen, waiting = {"/"}, ["/admin/"]
    while waiting:
        if (url := waiting.pop()) not in seen:
            seen.add(url)
            page = client.get(url, follow=True)
            assert page.status_code == 200, url
            links = re.findall(r'<a [^>]*?href="([^"?#]+)', page.text)
            waiting += [urljoin(url, unescape(link)) for link in links]

    assert f"{LIST}{conversation.pk}/history/" in seen


def test_a_conversation_is_found_by_its_id(user, conversation, admin_client):
    conversations.start(user)
    for typed in [str(conversation.pk)[:8], str(conversation.pk).upper()]:
        found = admin_client.get(LIST, {"q": typed}).context["cl"].result_list
        assert list(found) == [conversation]


def test_a_prompt_that_leaves_no_room_for_a_message_is_refused(conversation, admin_client):
    form = {"name": "Coach", "temperature": "0.2", "default_memory": "tokens"}
    url = reverse("admin:conversations_assistant_change", args=[conversation.assistant_id])

    page = admin_client.post(url, form | {"system_prompt": "Be kind. " * 7700})

    assert "context of 8,192 has room for" in page.text
    assert not Assistant.objects.filter(name="Coach").exists()
