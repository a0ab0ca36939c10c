"""What is remembered about the user."""

from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import Any
from uuid import UUID

from pydantic import Field

from conversations.api.shapes import Request, Shape, answers, router_for
from conversations.memory.stored import index
from conversations.models import Profile
from conversations.models.accounts import Scope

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


@router.get("/memory", response=answers({200: Memory}))
def get_memory(request: Request) -> dict[str, Any]:
    """`unindexed` is 0 once every message can be recalled."""
    rows = request.auth.facts.select_related("assistant", "source")
    by_subject = rows.order_by("assistant", "subject", "-stated_at", "-id")
    facts = [
        {**vars(fact), "assistant": fact.assistant.slug, "source": fact.source, "earlier": earlier}
        for _, (fact, *earlier) in groupby(by_subject, attrgetter("assistant_id", "subject"))
    ]
    return {
        "facts": facts,
        "remembers": Profile.of(request.auth.pk).remembers,
        "unindexed": index.unindexed(request.auth),
    }
