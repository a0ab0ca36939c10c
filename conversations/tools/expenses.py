"""The expense assistant's tools. None of them submits a claim: only the user does."""

import datetime

from django.db.models import Q
from pydantic import Field

from conversations.expenses import checks
from conversations.expenses.filling import fill
from conversations.expenses.workflow import describe
from conversations.models import Claim, Conversation
from conversations.models.claim import Category, Status
from conversations.tools.tool import Context, Tool

CLAIMS_LISTED = 5
SEARCH_WORDS = 8


class DraftClaim(Tool):
    """Save details of an expense to the draft claim. Give only what the user said."""

    tool_name = "draft_claim"
    category: str | None = Field(None, json_schema_extra={"enum": [*Category.values]})
    amount: str | None = Field(None, description="As the user wrote it, such as 128 RMB")
    currency: str | None = None
    date: str | None = Field(None, description="As the user wrote it, such as yesterday")
    purpose: str | None = None

    def run(self, context: Context) -> str:
        conversation, reply = context.conversation, context.call.reply
        claims = Claim.objects.filter(owner=conversation.owner_id)
        of_this_turn = Q(filled_by__conversation=conversation, filled_by__turn=reply.turn)
        if filed := claims.filed().filter(of_this_turn).first():
            return f"Nothing was saved. The user has already submitted this. {_standing(filed)}"
        draft, _ = claims.get_or_create(conversation=conversation, owner_id=conversation.owner_id)
        # Models often send an empty value for what they do not know.
        unclear = fill(draft, {name: text for name, text in self if text}, context.today)
        draft.save(update_fields=Claim.FIELDS)
        # Its question too, which still marks the turn if the reply is deleted.
        draft.filled_by.add(*conversation.messages.current().filter(turn=reply.turn))
        return _progress(draft, checks.review(draft, context.today, unclear))

    @staticmethod
    def open_work(conversation: Conversation, today: datetime.date) -> str:
        draft = Claim.objects.filter(conversation=conversation).first()
        work = _progress(draft, checks.review(draft, today)) if draft else "No draft claim is open."
        return f"Today is {today:%A}, {today}.\n{work}"


class FindClaims(Tool):
    """Look up the user's submitted claims and their status."""

    tool_name = "find_claims"
    about: str | None = Field(None, description="A word such as taxi")

    def run(self, context: Context) -> str:
        claims = Claim.objects.filed().filter(owner=context.conversation.owner_id)
        matching = Q()
        for word in (self.about or "").lower().split()[:SEARCH_WORDS]:
            matching |= Q(purpose__icontains=word) | Q(category=word) | Q(status=word)
        heading, found = "Matching claims", claims.filter(matching)
        if not found.exists():
            heading, found = "None matches. Other claims", claims
        if not (count := found.count()):
            return "The user has submitted no claims."
        lines = map(_standing, found[:CLAIMS_LISTED])
        return "\n".join([f"{heading}, newest first ({count} in all):", *lines])


def _progress(draft: Claim, review: checks.Review) -> str:
    lines = [
        f"Draft claim, not submitted: {describe(draft) or 'empty'}",
        *(f"Ask about the {name}: {why}" for name, why in review.objections.items()),
        f"Ask for: {', '.join(review.missing)}." if review.missing else "",
        review.warning,
        "It is complete. The user can press Submit on its card." if review.passes else "",
    ]
    return "\n".join(filter(None, lines))


def _standing(claim: Claim) -> str:
    step = claim.steps.last() if claim.status == Status.REJECTED else None
    reason = f" Reason: {step.note}" if step else ""
    return f"{claim} is {claim.status} ({describe(claim)}).{reason}"
