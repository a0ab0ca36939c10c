"""The user's words in a prompt, which are all that a tool's arguments may come from."""

import logging
from functools import lru_cache

from conversations.intent.words import Words
from conversations.llm.errors import ModelError
from conversations.memory import Prompt
from conversations.recall import embedding
from conversations.recall.search import EMBED_SECONDS, QUESTION_CHARACTERS

logger = logging.getLogger(__name__)


def words_of(prompt: Prompt) -> Words:
    window = [message for turn in prompt.turns for message in turn.messages]
    facts = sorted(prompt.facts + prompt.new_facts, key=lambda fact: (fact.day, fact.id))
    passages = [excerpt for excerpt in sorted(prompt.recall) if excerpt.role == "user"]
    return Words(
        prompt.question,
        earlier=[message.content for message in reversed(window) if message.role == "user"],
        facts=[f"{fact.subject}: {fact.value}" for fact in reversed(facts)],
        recalled=[excerpt.text for excerpt in reversed(passages)],
        today=prompt.today,
        nearest=_nearest,
    )


def _nearest(text: str, examples: dict[str, str]) -> str | None:
    if not (model := embedding.embedder()):
        return None
    try:
        [vector] = embedding.embed(model, [text[:QUESTION_CHARACTERS]], "query", EMBED_SECONDS)
        return max(examples, key=lambda name: (_vectors(model, examples[name]) @ vector).max())
    except ModelError as error:
        logger.warning("intent=words_only embedding failed=%s", error.code)
        return None


@lru_cache(maxsize=32)
def _vectors(model: str, examples: str) -> embedding.Vectors:
    return embedding.embed(model, examples.splitlines(), "query", EMBED_SECONDS)
