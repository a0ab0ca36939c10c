"""Run by `test_seam.py`, in a process that has this feature installed."""

from django.test import Client

from conversations.erasure import forgetting, purging
from conversations.models import Assistant
from conversations.services import conversations
from tests.support.scripted import Say, calling
from tests.transfer.conftest import exported, imported

from .models import Tally


def test_the_toy_works_as_any_feature_does(user, outsider, client, model, ask):
    model.capabilities.append("tools")
    Assistant.objects.create(slug="shepherd", name="Shepherd", tools=["count_one"])
    conversation = conversations.start(user, "shepherd")

    ask(conversation, "There is one", Say([calling("count_one", thing="sheep")]), "Noted.")
    ask(conversation, "How many?")
    assert "Counted so far: 1" in str(model.last_prompt())

    client.force_login(user)
    page = client.get(conversation.get_absolute_url()).text
    assert "My tallies" in page
    assert "One more sheep" in page
    assert client.get("/tallies/").text == "sheep"
    assert Client().get("/tallies/").url == "/login?next=/tallies/"

    imported(outsider, exported(user))
    assert Tally.objects.get(conversation__owner=outsider).call.name == "count_one"

    forgetting.forget_everything(outsider)
    assert Tally.objects.get(conversation__owner=outsider).forgotten

    purging.delete_accounts([user, outsider])
    assert not Tally.objects.exists()
