"""The expense assistant's tools. None of them submits a claim: only the user does."""

import datetime
from copy import copy
from dataclasses import replace

from django.db.models import Q
from pydantic import Field

from conversations.intent.words import Words
from conversations.models import Conversation, Message
from conversations.text import listed
from conversations.tools.tool import Context, Proposal, Tool

from . import checks, claims, entries, reports
from .forms import fill
from .intent import asks_after_claims, checked_expense, corrects, expense_in, kind_of_claim
from .models import Category, Claim, Status

CLAIMS_LISTED = 5
SEARCH_WORDS = 8
ONE_AT_A_TIME = (
    "That looks like another expense, and I take one at a time. "
    "Submit or discard the open draft, and then tell me again."
)
REMEDIES: dict[str, str] = {
    Status.SUBMITTED: "To correct it, press Withdraw below, mend it and submit it again.",
    Status.APPROVED: "To have it corrected, ask whoever approved it.",
    Status.PAID: "To have it corrected, ask whoever approved it.",
    Status.REJECTED: "To correct it, open it below, mend it and submit it again.",
    Status.WITHDRAWN: "To correct it, open it below, mend it and submit it again.",
}


class ExpenseTool(Tool):
    @staticmethod
    def propose(reply: Message, words: Words) -> list[Proposal]:
        if asks_after_claims(words):
            return [Proposal.of(FindClaims.tool_name, {"about": kind_of_claim(words)})]
        proposal = _read(reply, words)
        return [proposal] if proposal else []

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
        if filed := _filed_from(reply):
            return f"Nothing was saved. The user has already submitted this. {_standing(filed)}"
        draft = claims.open_draft(conversation)
        question = _question(reply)
        # Its "yesterday" is the same day, however late it is answered again.
        entries.take_from(question, draft, self.written, draft.profile.day_of(question.created_at))
        # Its question too, which still marks the turn if the reply is deleted.
        draft.filled_by.add(question, reply)
        progress = _progress(draft, self._review(draft, context))
        if typed := listed(entries.overruled(question, draft)):
            return f"{progress}\nThe user typed the {typed} into the card, and that stands."
        return progress

    def checked(self, reply: Message, words: Words) -> Proposal:
        if (proposal := _read(reply, words)) and not proposal.runs:
            return proposal
        # A model repeats earlier messages, which would undo what has been put right since.
        draft = Claim.objects.filter(conversation=reply.conversation).first()
        settled = entries.on_card(draft) if draft else {}
        said = checked_expense(self.written, words)
        said_now = checked_expense(self.written, replace(words, earlier=()))
        fields = {name: text for name, text in said.items() if name not in settled} | said_now
        return Proposal.of(self.tool_name, fields)

    def report(self, context: Context) -> str:
        reply = context.call.reply
        if filed := _filed_from(reply):
            return _unchanged(filed)
        draft = Claim.objects.filter(conversation=context.conversation).first()
        if not draft:
            return "The draft has been discarded."
        review = self._review(draft, context)
        typed = listed(entries.overruled(_question(reply), draft))
        needed = listed([f"the {name}" for name in review.missing])
        sentences = [
            "I have put that in the draft below." if self.written else "",
            f"I kept the {typed} that you typed." if typed else "",
            *review.objections.values(),
            f"Can you tell me {needed}?" if needed else "",
            review.warning,
            "Check it, and press Submit to file it." if review.passes else "",
        ]
        return " ".join(filter(None, sentences))

    def _review(self, draft: Claim, context: Context) -> checks.Review:
        unclear = fill(copy(draft), self.written, context.today)
        return checks.review(draft, context.today, unclear)


class FindClaims(ExpenseTool):
    """Look up the user's submitted claims and their status."""

    tool_name = "find_claims"
    about: str | None = Field(None, description="A word from the claim")

    def run(self, context: Context) -> str:
        filed = Claim.objects.filed().filter(owner=context.conversation.owner_id)
        matching = Q()
        for word in (self.about or "").lower().split()[:SEARCH_WORDS]:
            matching |= Q(purpose__icontains=word) | Q(category=word) | Q(status=word)
        heading, found = "Matching claims", filed.filter(matching)
        if not found.exists():
            heading, found = "None matches. Other claims", filed
        if not (count := found.count()):
            return "The user has submitted no claims."
        lines = map(_standing, found[:CLAIMS_LISTED])
        return "\n".join([f"{heading}, newest first ({count} in all):", *lines])

    def report(self, context: Context) -> str:
        heading, *lines = self.run(context).splitlines()
        return "\n- ".join([heading, *lines]) if lines else "You have submitted no claims."


def draft_note(conversation: Conversation, today: datetime.date) -> str:
    draft = Claim.objects.filter(conversation=conversation).first()
    work = _progress(draft, checks.review(draft, today)) if draft else "No draft claim is open."
    return f"Today is {today:%A}, {today}.\n{work}"


def _read(reply: Message, words: Words) -> Proposal | None:
    """What a message means for the draft."""
    claim = Claim.objects.of_conversation(reply.conversation).first()
    draft = None
    if claim and claim.status == Status.DRAFT:
        draft = entries.before_turn(claim, reply.turn).as_text()
    elif claim and not _filed_from(reply) and corrects(words, claim.as_text()):
        return _refusal(_unchanged(claim))
    if not (expense := expense_in(words, draft)):
        return None
    if expense.is_another:
        return _refusal(ONE_AT_A_TIME)
    return Proposal.of(DraftClaim.tool_name, expense.fields, question=expense.question)


def _refusal(why: str) -> Proposal:
    return Proposal.of(DraftClaim.tool_name, {}, question=why, runs=False)


def _filed_from(reply: Message) -> Claim | None:
    """The claim that its turn filled in, once that has been submitted."""
    filed = Claim.objects.filed()
    return filed.filter(
        filled_by__conversation=reply.conversation, filled_by__turn=reply.turn
    ).first()


def _question(reply: Message) -> Message:
    return reply.conversation.messages.current().get(turn=reply.turn, role=Message.Role.USER)


def _unchanged(claim: Claim) -> str:
    return (
        f"{claim} is already {claim.status}, so it has not been changed. "
        f"{REMEDIES[claim.status]} For another expense, press New claim."
    )


def _progress(draft: Claim, review: checks.Review) -> str:
    lines = [
        f"Draft claim, not submitted: {reports.describe(draft) or 'empty'}",
        *(f"Ask about the {name}: {why}" for name, why in review.objections.items()),
        f"Ask for: {', '.join(review.missing)}." if review.missing else "",
        review.warning,
        "It is complete. The user can press Submit on its card." if review.passes else "",
    ]
    return "\n".join(filter(None, lines))


def _standing(claim: Claim) -> str:
    step = claim.steps.last() if claim.status == Status.REJECTED else None
    reason = f" Reason: {step.note}" if step else ""
    return f"{claim} is {claim.status} ({reports.describe(claim)}).{reason}"
