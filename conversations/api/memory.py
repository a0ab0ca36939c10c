"""What is remembered about the user."""

from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import Any
from uuid import UUID

from ninja import Status
from pydantic import Field

from conversations.api.shapes import Request, Shape, answers, router_for
from conversations.erasure import forgetting
from conversations.memory.stored import index
from conversations.models import Assistant, Profile
from conversations.models.accounts import Scope
from conversations.models.memory import FactQuerySet
from conversations.services import conversations, memory, ownership

router = router_for("memory", Scope.MEMORY)


class Source(Shape):
    session_id: UUID = Field(validation_alias="conversation_id")
    message_id: int = Field(validation_alias="id")


class FactVersion(Shape):
    value: str
    quote: str
    stated_at: datetime
    source: Source | None


class CurrentFact(FactVersion):
    id: int
    assistant: str
    subject: str
    pinned: bool
    earlier: list[FactVersion]


class Memory(Shape):
    facts: list[CurrentFact]
    remembers: bool
    unindexed: int


class NewFact(Shape):
    subject: str
    value: str = Field(coerce_numbers_to_str=True)
    assistant: str = Assistant.DEFAULT_SLUG


class FactChange(Shape):
    value: str | None = Field(None, coerce_numbers_to_str=True)
    pinned: bool | None = None


@router.get("/memory", response=answers({200: Memory}))
def get_memory(request: Request) -> dict[str, Any]:
    """`unindexed` is 0 once every message can be recalled."""
    return {
        "facts": _current(request.auth.facts.all()),
        "remembers": Profile.of(request.auth.pk).remembers,
        "unindexed": index.unindexed(request.auth),
    }


@router.post("/memory", response=answers({201: CurrentFact}))
def add_fact(request: Request, body: NewFact) -> Status:
    """It becomes the newest value of the fact about the same thing, if there is one."""
    memory.count_request(request.auth)
    assistant = conversations.assistant_named(body.assistant)
    fact = memory.add_fact(request.auth, assistant, body.subject, body.value)
    return Status(201, _current(fact.versions())[0])


@router.patch("/memory/{fact_id}", response=answers({200: CurrentFact}))
def change_fact(request: Request, fact_id: int, body: FactChange) -> dict[str, Any]:
    """A new value gives the fact a new id."""
    fact = ownership.fact(request.auth, fact_id)
    memory.count_request(request.auth)
    if body.value is not None:
        memory.edit_fact(fact, body.value)
    if body.pinned is not None:
        memory.pin_fact(fact, body.pinned)
    return _current(fact.versions())[0]


@router.delete("/memory/{fact_id}", response=answers({204: None}))
def forget_fact(request: Request, fact_id: int) -> Status:
    """With its earlier values, and the messages that repeat them."""
    fact = ownership.fact(request.auth, fact_id)
    memory.count_request(request.auth)
    forgetting.forget_fact(fact)
    return Status(204, None)


def _current(facts: FactQuerySet) -> list[dict[str, Any]]:
    rows = facts.select_related("assistant", "source")
    by_subject = rows.order_by("assistant", "subject", "-stated_at", "-id")
    return [
        {**vars(fact), "assistant": fact.assistant.slug, "source": fact.source, "earlier": earlier}
        for _, (fact, *earlier) in groupby(by_subject, attrgetter("assistant_id", "subject"))
    ]
