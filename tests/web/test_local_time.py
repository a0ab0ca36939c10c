"""07:00 on 6 March in Tokyo is still 5 March in UTC."""

from datetime import UTC, datetime

import pytest
from asgiref.sync import async_to_sync
from django.urls import reverse

from conversations.accounts import time_zones
from conversations.memory.stored import index, search
from conversations.memory.stored.index import index_term
from conversations.models import Conversation, Fact, Message, Passage
from conversations.services import conversations
from conversations.transfer.exporting import as_markdown

MORNING = datetime(2026, 3, 5, 22, tzinfo=UTC)


@pytest.fixture(autouse=True)
def said_in_tokyo(tell, ask, conversation, user):
    tell("rent", "1450")
    ask(conversation, "The ferry to Oshima was lovely")
    Message.objects.update(created_at=MORNING)
    Fact.objects.update(stated_at=MORNING)
    Conversation.objects.update(last_active_at=MORNING)
    index.catch_up()
    time_zones.choose(user, "Asia/Tokyo")


@pytest.mark.parametrize("path", ["/search/?q=rent", "/memory/", "/"])
def test_pages_show_the_users_day(client, path):
    page = client.get(path).text
    assert "6 Mar" in page
    assert "5 Mar" not in page


def test_the_model_and_the_receipt_are_told_the_users_day(client, ask, model, user):
    reply = ask(conversations.start(user), "Tell me about the ferry to Oshima")
    sent = " ".join(text for _, text in model.last_prompt())
    assert "rent: 1450 (6 March 2026)" in sent
    assert "[6 March 2026]" in sent
    receipt = client.get(reverse("receipt", args=[reply.pk])).text
    assert "6 Mar 2026" in receipt
    assert "5 Mar" not in sent + receipt


def test_a_passage_is_found_by_its_day_in_the_new_zone():
    index.catch_up()
    passages = Passage.objects.all()
    found = [len(search.candidates.holding(index_term(passages[0].scope, day))) for day in "56"]
    assert found == [0, len(passages)]


def test_downloads_are_dated_by_the_users_clock(client, conversation, monkeypatch):
    async def written():
        return "".join([piece async for piece in as_markdown(conversation)])

    assert "## You, 2026-03-06 07:00 JST" in async_to_sync(written)()
    monkeypatch.setattr("django.utils.timezone.now", lambda: MORNING)
    assert "advisor-2026-03-06.json" in client.get(reverse("export_json"))["Content-Disposition"]


def test_one_users_zone_is_not_the_next_ones(client, outsider):
    client.get("/")
    theirs = conversations.start(outsider)
    theirs.messages.create(turn=1, role="user", content="rent", created_at=MORNING)
    client.force_login(outsider)
    assert "5 Mar 2026" in client.get("/search/?q=rent").text
