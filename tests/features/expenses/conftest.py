import pytest

from conversations.features.expenses import claims
from conversations.models import Profile
from conversations.services import conversations

TAXI = {
    "category": "transport",
    "amount": "128",
    "currency": "RMB",
    "date": "yesterday",
    "purpose": "Taxi to the airport",
}


@pytest.fixture
def conversation(user, model):
    model.capabilities.append("tools")
    return conversations.start(user, "expenses")


@pytest.fixture
def today(user):
    return Profile.of(user.pk).today()


@pytest.fixture
def file(conversation):
    """Submit a claim, which is for a taxi unless told otherwise."""

    def file(**fields):
        claim = claims.open_draft(conversation)
        assert claims.submit(claim, TAXI | fields, 0).passes
        return claim

    return file
