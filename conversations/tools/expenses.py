"""The expense assistant's tools. None of them submits a claim: only the user does."""

import datetime

from django.db.models import Q
from pydantic import Field

from conversations.expenses import checks
from conversations.expenses.filling import fill
from conversations.expenses.workflow import describe
from conversations.intent.checking import checked_expense
from conversations.intent.expenses import Expense, asks_after_claims, expense_in, kind_of_claim
from conversations.intent.words import Words
from conversations.models import Claim, Conversation, Message
from conversations.models.claim import Category, Status
from conversations.text import listed
from conversations.tools.tool import Context, Proposal, Tool

CLAIMS_LISTED = 5
SEARCH_WORDS = 8
ONE_AT_A_TIME = (
    "That looks like another expense, and I take one at a time. "
    "Submit or discard the open draft, and then tell me again."
)
ALREADY_FILED = "{} is already submitted, so it has not been changed."


class ExpenseTool(Tool):
    @staticmethod
    def propose(reply: Message, words: Words) -> list[Proposal]:
        if asks_after_claims(words):
            return [Proposal.of(FindClaims.tool_name, {"about": kind_of_claim(words)})]
        draft = Claim.objects.filter(conversation=reply.conversation).first()
        expense = expense_in(words, draft.as_text() if draft else None)
        if not expense:
            return []
        if refusal := _refusal(expense, reply, has_draft=bool(draft)):
            return [Proposal.of(DraftClaim.tool_name, {}, question=refusal, runs=False)]
        return [Proposal.of(DraftClaim.tool_name, expense.fields, question=expense.question)]

    @classmethod
    def is_offered(cls, question: str, *, to_a_small_model: bool) -> bool:
        return not to_a_small_model


class DraftClaim(ExpenseTool):
    """Save details of an expense to the draft claim. Give only what the user said."""

    tool_name = "draft_claim"
    category: str | None = Field(None, json_schema_extra={"enum": [*Category.values]})
    amount: str | None = Field(None, description="As the user wrote it")
    currency: str | None = None
    date: str | None = Field(None, description="As the user wrote it")
    purpose: str | None = None

    @property
    def written(self) -> dict[str, str]:
        """Models often send an empty value for what they do not know."""
        return {name: text for name, text in self if text}

    def run(self, context: Context) -> str:
        conversation, reply = context.conversation, context.call.reply
        claims = Claim.objects.filter(owner=conversation.owner_id)
        of_this_turn = Q(filled_by__conversation=conversation, filled_by__turn=reply.turn)
        if filed := claims.filed().filter(of_this_turn).first():
            return f"Nothing was saved. The user has already submitted this. {_standing(filed)}"
        draft, _ = claims.get_or_create(conversation=conversation, owner_id=conversation.owner_id)
        unclear = fill(draft, self.written, context.today)
        draft.save(update_fields=Claim.FIELDS)
        # Its question too, which still marks the turn if the reply is deleted.
        draft.filled_by.add(*conversation.messages.current().filter(turn=reply.turn))
        return _progress(draft, checks.review(draft, context.today, unclear))

    def checked(self, reply: Message, words: Words) -> Proposal:
        return Proposal.of(self.tool_name, checked_expense(self.written, words))

    def report(self, context: Context) -> str:
        draft = Claim.objects.filter(conversation=context.conversation).first()
        if not draft:
            return ALREADY_FILED.format("This claim")
        review = checks.review(draft, context.today, fill(draft, self.written, context.today))
        needed = listed([f"the {name}" for name in review.missing])
        sentences = [
            "I have put that in the draft below." if self.written else "",
            *review.objections.values(),
            f"Can you tell me {needed}?" if needed else "",
            review.warning,
            "Check it, and press Submit to file it." if review.passes else "",
        ]
        return " ".join(filter(None, sentences))

    @staticmethod
    def open_work(conversation: Conversation, today: datetime.date) -> str:
        draft = Claim.objects.filter(conversation=conversation).first()
        work = _progress(draft, checks.review(draft, today)) if draft else "No draft claim is open."
        return f"Today is {today:%A}, {today}.\n{work}"


class FindClaims(ExpenseTool):
    """Look up the user's submitted claims and their status."""

    tool_name = "find_claims"
    about: str | None = Field(None, description="A word from the claim")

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

    def report(self, context: Context) -> str:
        heading, *lines = self.run(context).splitlines()
        return "\n- ".join([heading, *lines]) if lines else "You have submitted no claims."


def _refusal(expense: Expense, reply: Message, *, has_draft: bool) -> str:
    if has_draft:
        return ONE_AT_A_TIME if expense.is_another else ""
    filed = Claim.objects.filed().filter(
        filled_by__conversation=reply.conversation, filled_by__turn__lt=reply.turn
    )
    claim = filed.first() if expense.is_correction else None
    return ALREADY_FILED.format(claim) if claim else ""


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
