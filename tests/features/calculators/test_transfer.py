"""Cards are part of a conversation wherever it is read."""

import pytest
from asgiref.sync import async_to_sync
from django.urls import reverse

from conversations.features.calculators import calculations
from conversations.features.calculators.kinds.loan import LoanPayment
from conversations.features.calculators.models import Calculation
from conversations.features.expenses import claims
from conversations.features.expenses.models import Claim
from conversations.services import conversations
from conversations.transfer.exporting import as_markdown
from tests.features.expenses.conftest import TAXI


@pytest.fixture(params=["download", "transcript"])
def read(request, admin_client):
    async def download(conversation):
        return "".join([piece async for piece in as_markdown(conversation)])

    def transcript(conversation):
        return admin_client.get(reverse("admin:transcript", args=[conversation.pk])).text

    return async_to_sync(download) if request.param == "download" else transcript


def is_in_order(text, *pieces):
    places = [text.index(piece) for piece in pieces]
    return places == sorted(places)


def test_calculators_are_in_their_places_as_last_changed(read, ask, conversation):
    calculations.add(conversation, LoanPayment(amount=1200, apr=0, years=1))
    ask(conversation, "Payment on a 300k mortgage at 6.5% over 30 years?", "See the card.")
    calculations.change(Calculation.objects.last(), LoanPayment(amount=300000, apr=6.5, years=15))
    ask(conversation, "Goodbye")
    text = read(conversation)
    assert is_in_order(text, "100.00 a month", "See the card.", "2,613.32 a month", "Goodbye")


def test_filed_and_draft_claims_are_there_as_last_changed(read, ask, user):
    conversation = conversations.start(user, "expenses")
    ask(conversation, "taxi $33")
    claims.submit(Claim.objects.get(), TAXI | {"amount": "38"}, 0)
    ask(conversation, "Goodbye")
    claims.save_draft(claims.open_draft(conversation), {"purpose": "Trade fair"})
    text = read(conversation)
    assert is_in_order(text, "(submitted)", "Amount: 38.00", "Goodbye", "(draft)", "Trade fair")
