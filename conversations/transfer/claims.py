"""Claims in an export. Import never reads them, so a file cannot forge an approval."""

import datetime
from typing import Self
from uuid import UUID

from django.contrib.auth.models import User
from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from conversations.models.claim import Claim, ClaimQuerySet


class StepEntry(BaseModel):
    status: str
    by: str
    at: datetime.datetime
    note: str


class ClaimEntry(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True
    )

    id: int
    session_id: UUID | None
    status: str
    category: str
    amount: str
    currency: str
    date: str
    purpose: str
    steps: list[StepEntry]

    @classmethod
    def of_claim(cls, claim: Claim) -> Self:
        others = {"session_id": claim.conversation_id, "steps": [*map(vars, claim.steps.all())]}
        return cls.model_validate(vars(claim) | claim.as_text() | others)


def claims_of(user: User) -> ClaimQuerySet:
    return Claim.objects.filter(owner=user).prefetch_related("steps")
