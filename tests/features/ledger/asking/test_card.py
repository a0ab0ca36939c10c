import re
from html import unescape

import pytest
from asgiref.sync import async_to_sync
from django.urls import reverse

from conversations.erasure import forgetting
from conversations.features.ledger.asking.models import LedgerAnswer
from conversations.features.ledger.models import Transaction
from conversations.markup.rendering import markdown
from conversations.replies import figures
from conversations.transfer.exporting import as_markdown
from tests.transfer.conftest import exported, imported

COFFEE = "How much did I spend on coffee in March?"


@pytest.fixture
def owner_client(client, user):
    client.force_login(user)
    return client


def sources_of(reply):
    figures.attach([reply], reply.conversation.owner_id)
    return {f.text: f.source and f.source.source.kind for f in reply.figures}


def test_a_figure_opens_its_rows(ledger, say, owner_client, conversation):
    say(COFFEE)
    page = owner_client.get(conversation.get_absolute_url()).text
    [address] = re.findall(r'<dd><a href="([^"]+)">9.00 USD', page)
    rows = owner_client.get(unescape(address)).text
    assert "4.50" in rows
    assert "5.25" not in rows
    assert "60.25" not in rows


def test_the_replys_figures_link_to_the_card_until_it_is_forgotten(ledger, say, user):
    reply = say("Why was May dearer than April?")
    assert {"834.75 USD", "2,370.00 USD", "900.00 USD"} <= sources_of(reply).keys()
    assert set(sources_of(reply).values()) == {"ledger"}
    forgetting.forget_everything(user)
    assert "ledger" not in sources_of(reply).values()


def test_a_larger_models_figures_are_checked(ledger, ask, conversation):
    reply = ask(conversation, COFFEE, "Your coffee came to $9.00, and tea to $14.20.")
    assert sources_of(reply) == {"$9.00": "ledger", "$14.20": None}


def test_the_card_follows_a_correction_and_an_undo(ledger, say, owner_client):
    say(COFFEE)
    address = reverse("ledger_answer", args=[LedgerAnswer.objects.get().pk])
    assert owner_client.get(address).status_code == 204
    Transaction.objects.filter(merchant="Safeway").update(category="coffee")
    assert re.search("(?s)Changed since the reply.*69.25 USD", owner_client.get(address).text)
    ledger.delete()
    assert "I have no bank statements" in owner_client.get(address).text


def test_another_user_cannot_see_it(ledger, say, client, outsider):
    say(COFFEE)
    client.force_login(outsider)
    address = reverse("ledger_answer", args=[LedgerAnswer.objects.get().pk])
    assert client.get(address).status_code == 404


def test_a_merchants_name_stays_text(ledger, say, owner_client, conversation):
    name = r"[a](https://x.example) <b> *c* `d` $x^2$ \(y\) &lt; <https://x.example>"
    Transaction.objects.filter(category="coffee").update(merchant=name)
    html = markdown(say("Which merchants did I spend most at in March?").content)
    assert name in unescape(html)
    assert set(re.findall(r"<(\w+)", html)) == {"p", "ul", "li"}
    assert "<b> *c*" not in owner_client.get(conversation.get_absolute_url()).text


def test_it_is_exported_and_imported(ledger, say, user, outsider, conversation):
    async def download():
        return "".join([piece async for piece in as_markdown(conversation)])

    say(COFFEE)
    assert "### Coffee: March 2025\n\n- 9.00 USD: Coffee" in async_to_sync(download)()
    imported(outsider, {"conversations": exported(user)["conversations"]})
    ours, theirs = LedgerAnswer.objects.all()
    assert (theirs.conversation.owner, theirs.as_given) == (outsider, ours.as_given)
