"""The three tools. A client's model reads their docstrings."""

from datetime import date
from itertools import chain, zip_longest
from typing import Annotated, Self

from django.contrib.auth.models import User
from django.http import Http404
from pydantic import BaseModel, Field

from conversations.accounts import access
from conversations.erasure import forgetting
from conversations.errors import Refused
from conversations.memory.policy import Query
from conversations.memory.reading.words import terms
from conversations.memory.stored.past import excerpts
from conversations.memory.stored.search import QUESTION_CHARACTERS, search
from conversations.models import Assistant, Conversation, Fact, Profile
from conversations.models.accounts import Scope
from conversations.models.memory import scope_of
from conversations.services import conversations, memory, ownership
from conversations.text import storable

MEMORY_IS_OFF = "The user has turned long-term memory off. They can turn it on on the Memory page."


class Remembered(BaseModel):
    id: int
    assistant: str
    subject: str
    value: str
    stated_on: date

    @classmethod
    def of(cls, fact: Fact, profile: Profile) -> Self:
        day = profile.day_of(fact.stated_at)
        return cls(**vars(fact), assistant=fact.assistant.slug, stated_on=day)


class Said(BaseModel):
    role: str
    text: str
    said_on: date


class Found(BaseModel):
    facts: list[Remembered]
    passages: list[Said]


class Memories:
    def __init__(self, secret: str) -> None:
        self._secret = secret

    def search_memory(
        self,
        query: Annotated[str, Field(min_length=1, max_length=QUESTION_CHARACTERS)],
        assistant: Annotated[str, Field(description="Leave it out to search them all.")] = "",
        limit: Annotated[int, Field(ge=1, le=50)] = 10,
    ) -> Found:
        """Find facts about the user, and passages of their earlier conversations, best first.

        Where they differ, go by the fact: a passage may have been corrected since.
        """
        user = self._user(only_reading=True)
        if not (profile := Profile.of(user.pk)).remembers:
            raise Refused(MEMORY_IS_OFF)
        among = [conversations.assistant_named(assistant)] if assistant else Assistant.objects.all()
        query = storable(query)
        facts = _facts(user, list(among), query)[:limit]
        passages = excerpts(_passages(user, list(among), query)[:limit])
        return Found(
            facts=[Remembered.of(fact, profile) for fact in facts],
            passages=[Said(role=p.role, text=p.text, said_on=p.day) for p in passages],
        )

    def add_memory(
        self,
        subject: Annotated[str, Field(description="What it is about, such as `rent`.")],
        value: Annotated[str, Field(description="Such as `1,450 EUR a month`.")],
        assistant: Annotated[str, Field(description="Who is to know it.")] = Assistant.DEFAULT_SLUG,
    ) -> Remembered:
        """Remember a fact about the user. It replaces an earlier one with the same subject."""
        user = self._user()
        fact = memory.add_fact(user, conversations.assistant_named(assistant), subject, value)
        return Remembered.of(fact, Profile.of(user.pk))

    def forget_memory(self, id: Annotated[int, Field(description="A fact's id.")]) -> str:
        """Forget a fact for good, with its earlier values and the messages that repeat them."""
        try:
            forgetting.forget_fact(ownership.fact(self._user(), id))
        except Http404:
            raise Refused("There is no fact with that id. Find it with search_memory.") from None
        return "It is forgotten."

    def _user(self, *, only_reading: bool = False) -> User:
        user = access.user_with_token(self._secret, Scope.MEMORY, only_reading=only_reading)
        if not user:
            raise Refused("The token has been revoked.")
        memory.count_request(user)
        return user


def _facts(user: User, assistants: list[Assistant], query: str) -> list[Fact]:
    """Facts have no vectors, so one that shares no word with the query may still answer it."""
    asked = set(terms(query))
    current = user.facts.filter(assistant__in=assistants).current().select_related("assistant")

    def fit(fact: Fact) -> tuple[int, bool]:
        return len(asked.intersection(terms(f"{fact.subject} {fact.value}"))), fact.pinned

    return sorted(current, key=fit, reverse=True)


def _passages(user: User, assistants: list[Assistant], text: str) -> list[int]:
    """Scores of two assistants cannot be compared, so their passages take turns."""
    query = Query(text)
    scopes = [scope_of(Conversation(owner=user, assistant=each)) for each in assistants]
    by_rank = zip_longest(*(search(scope, query, set()) for scope in scopes))
    return [pk for pk in chain.from_iterable(by_rank) if pk]
