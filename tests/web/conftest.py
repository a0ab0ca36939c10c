import pytest

from conversations.models import Message


@pytest.fixture
def client(client, user):
    client.force_login(user)
    return client


@pytest.fixture
def fill():
    """Give a conversation finished turns."""

    def fill(conversation, turns):
        Message.objects.bulk_create(
            Message(conversation=conversation, turn=turn, role=role, content=f"{role} {turn}.")
            for turn in range(1, turns + 1)
            for role in ["user", "assistant"]
        )

    return fill
