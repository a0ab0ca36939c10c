import pytest

from conversations.memory.stored import facts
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


@pytest.fixture
def tell(conversation, ask):
    """Take a turn that states a fact, and return the fact."""

    def tell(subject, value):
        text = f"My {subject} is {value}"
        question = conversation.messages.get(turn=ask(conversation, text).turn, role="user")
        conversation.messages.update(read_for_facts=True)
        question.facts.all().delete()  # Whatever code has read in it.
        whose = conversation.owner_id, conversation.assistant_id
        return facts.state(*whose, subject, value, source=question, quote=text)

    return tell
