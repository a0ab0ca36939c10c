"""The ways of filling a prompt that the recall benchmark compares: one prompt a question."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from django.conf import settings
from django.contrib.auth.models import User
from django.test import override_settings

from benchmarks.datasets import History
from benchmarks.sandbox import user_with
from conversations.erasure import purging
from conversations.inference import embedding
from conversations.memory import MessageWindow, Policy, TokenWindow, parse_policy
from conversations.models import Conversation, Passage
from conversations.services import chat, conversations


def previews(conversation: Conversation, history: History) -> Iterator[str]:
    for question in history.questions:
        prompt, _ = chat.preview(conversation, question.text)
        yield "\n".join(message.content for message in prompt.messages())


def layered(history: History, **changed_settings: object) -> Iterator[str]:
    user = User.objects.get(username=history.name)
    empty = conversations.start(user, policy=parse_policy({"policy": "layered"}))
    with override_settings(**changed_settings):
        yield from previews(empty, history)
    purging.delete_conversation(empty)


def window(history: History, policy: Policy) -> Iterator[str]:
    """A window sees only its own conversation, so it gets the whole history as one."""
    messages = [message for each in history.conversations for message in each["messages"]]
    whole = {"messages": messages, "memory": policy.to_json(), "temporary": True}
    user = user_with(f"{history.name}-{policy.policy}", [whole])
    yield from previews(user.conversations.get(), history)


def nearest_vectors(history: History, tokens: int) -> Iterator[str]:
    """The product's passages and their vectors, in order of cosine and nothing else."""
    owned = Passage.objects.filter(conversation__owner__username=history.name)
    texts, rows = [], []
    for passage in owned.select_related("message"):
        if passage.vector:
            message = passage.message
            text = message.content[passage.start : passage.end]
            texts.append(f"{message.created_at:%d %B %Y}: {text}")
            rows.append(bytes(passage.vector))
    if not rows:
        raise SystemExit("No passage has a vector. Set ADVISOR_EMBED_MODEL.")
    vectors = embedding.unpacked(rows)
    costs = np.array([settings.ADVISOR_TOKEN_COUNTER(text) for text in texts])
    for question in history.questions:
        (query,) = embedding.embed(embedding.embedder(), [question.text], "query", seconds=60)
        order = np.argsort(-vectors @ query)
        yield "\n".join(texts[n] for n in order[costs[order].cumsum() <= tokens])


CONTENDERS: dict[str, Callable[[History], Iterator[str]]] = {
    "layered-2048": partial(layered, ADVISOR_RECALL_TOKENS=2048),
    "layered-1024": partial(layered, ADVISOR_RECALL_TOKENS=1024),
    "layered-512": partial(layered, ADVISOR_RECALL_TOKENS=512),
    "words-2048": partial(layered, ADVISOR_RECALL_TOKENS=2048, ADVISOR_EMBED_MODEL=""),
    "last-messages": partial(window, policy=MessageWindow(max_messages=20)),
    "last-tokens": partial(window, policy=TokenWindow(max_tokens=2048)),
    "nearest-vectors": partial(nearest_vectors, tokens=2048),
}
