"""Scripting the model's answers to background work."""

import json

from django.db import connection

from conversations.models import Message
from tests.support.scripted import Say


def reports(*facts):
    """An extractor's answer. Each fact is a subject, a value and a quote."""
    listed = [dict(zip(["subject", "value", "quote"], fact, strict=True)) for fact in facts]
    return lambda request: Say([json.dumps({"facts": listed})])


def text_of(request):
    return "\n".join(message["content"] for message in request["messages"])


def is_for_a_summary(request):
    return "summary" in request["format"]["properties"]


def after(action, answer):
    """Do something while the model is being asked. Needs a transactional database."""

    def respond(request):
        try:
            action()
        finally:
            connection.close()
        return answer(request)

    return respond


def fill(conversation, turns):
    """Add turns as an import would, each about 250 tokens long."""
    first = conversation.messages.count() // 2 + 1
    Message.objects.bulk_create(
        Message(
            conversation=conversation,
            turn=turn,
            role=role,
            content=f"Turn {turn} here. " + "Plain words fill this line. " * 20,
            read_for_facts=True,
        )
        for turn in range(first, first + turns)
        for role in ["user", "assistant"]
    )
