"""The expense assistant's tools. None of them submits a claim: only the user does."""

import datetime
from dataclasses import replace

from django.db.models import Q
from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from conversations.errors import Refused
from conversations.intent.words import Words
from conversations.models import Conversation, Message
from conversations.tools.tool import Arguments, Context, Proposal, Tool, ToolError

from . import entries, reports, wording
from .drafting import Turn
from .intent.expense import FIGURES, asks_after_claims, category_in, corrects
from .intent.plan import MOST_EXPENSES, Change
from .intent.vouching import checked_expense
from .models import Category, Claim, Report, Status

CLAIMS_LISTED = 5
SEARCH_WORDS = 8


class ExpenseTool(Tool):
    @staticmethod
    def propose(reply: Message, words: Words) -> list[Proposal]:
        if asks_after_claims(words):
            return [Proposal.of(FindClaims.tool_name, {"about": category_in(words.message)})]
        proposal = _read(reply, words)
        return [proposal] if proposal else []

    @classmethod
    def is_offered(cls, question: str, *, to_a_small_model: bool) -> bool:
        return not to_a_small_model


class Expense(Arguments):
    category: str | None = Field(None, json_schema_extra={"enum": [*Category.values]})
    amount: str | None = Field(None, description="As the user wrote it")
    currency: str | None = None
    date: str | None = Field(None, description="As the user wrote it")
    purpose: str | None = None
    drafts: list[int] | None = Field(None, description="Numbers of drafts to change")
    # Only code gives these. `checked` leaves them out of a model's call.
    details: SkipJsonSchema[dict[str, str]] = {}
    drop: SkipJsonSchema[bool] = False

    @property
    def change(self) -> Change:
        """Models often send an empty value for what they do not know."""
        fields = {name: text for name in Claim.FIELDS if (text := getattr(self, name))}
        return Change(fields | self.details, self.drafts or [], self.drop)


class DraftClaim(ExpenseTool, Expense):
    """Save details of expenses to draft claims. Give only what the user said."""

    tool_name = "draft_claim"
    others: list[Expense] | None = Field(None, max_length=Report.MOST_CLAIMS)
    remarks: SkipJsonSchema[list[str]] = []

    @property
    def changes(self) -> list[Change]:
        return [each.change for each in [self, *(self.others or [])]]

    def run(self, context: Context) -> str:
        turn = Turn(context.call.reply)
        if filed := turn.filed():
            return f"Nothing was saved. The user has already submitted this. {_standing(filed)}"
        try:
            turn.carry_out(self.changes)
        except Refused as refusal:
            raise ToolError(f"Nothing was saved. {refusal}") from None
        typed = turn.overruled()
        kept = [f"The user typed the {typed} into the card, and that stands."] if typed else []
        progress = wording.progress(turn.reviews(self.changes, context.today))
        return "\n".join([*self._remarks(turn), *kept, progress])

    def checked(self, reply: Message, words: Words) -> Proposal:
        if (proposal := _read(reply, words)) and not proposal.runs:
            return proposal
        turn = Turn(reply)
        return _proposal([_vouched(each, turn, words) for each in self.changes[:MOST_EXPENSES]], [])

    def report(self, context: Context) -> str:
        turn = Turn(context.call.reply)
        if filed := turn.filed():
            return wording.unchanged(filed)
        typed = turn.overruled()
        kept = [f"I kept the {typed} that you typed."] if typed else []
        written = list(turn.written()) if any(each.fields for each in self.changes) else []
        reviews = turn.reviews(self.changes, context.today)
        return wording.reply(written, [*self._remarks(turn), *kept], reviews)

    def _remarks(self, turn: Turn) -> list[str]:
        if turn.is_repeated() and any(each.drop for each in self.changes):
            return ["This message has been answered before, so nothing more was removed."]
        return self.remarks


class FindClaims(ExpenseTool):
    """Look up the user's submitted claims and their status."""

    tool_name = "find_claims"
    about: str | None = Field(None, description="A word from the claim")

    def run(self, context: Context) -> str:
        filed = Claim.objects.filed().filter(owner=context.conversation.owner_id)
        matching = Q()
        for word in (
            (self.about or "").lower().replace("sent back", Status.RETURNED).split()[:SEARCH_WORDS]
        ):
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
    drafts = Claim.objects.filter(conversation=conversation).order_by("pk")
    work = wording.progress({draft: reports.review_of(draft) for draft in drafts})
    return f"Today is {today:%A}, {today}.\n{work}"


def _read(reply: Message, words: Words) -> Proposal | None:
    """What a message means for the drafts."""
    turn = Turn(reply)
    plan = turn.plan(words)
    if not plan.drafts and len(plan.changes) <= 1 and not turn.filed():
        for claim in turn.last_filed():
            if corrects(words, claim.as_text()):
                return _refusal(wording.unchanged(claim))
    if plan.changes:
        return _proposal(plan.changes, plan.remarks)
    return _refusal(" ".join(plan.remarks)) if plan.remarks else None


def _vouched(change: Change, turn: Turn, words: Words) -> Change:
    """A model repeats earlier messages, which would undo what has been put right since."""
    written = {name: text for name, text in change.fields.items() if name in Claim.FIELDS}
    said = checked_expense(written, words)
    said_now = checked_expense(written, replace(words, earlier=()))
    if not (drafts := turn.likeliest(replace(change, fields=said), said_now)):
        return Change(said)
    cards = [entries.on_card(draft) for draft in drafts]
    # What code has read from this message stands too: a model takes a night's price for the total.
    read = {n for card in cards for n in card.keys() & FIGURES if card[n].source == turn.question}
    fields = {name: text for name, text in said.items() if not any(name in card for card in cards)}
    fields |= {name: text for name, text in said_now.items() if name not in read}
    return Change(fields, [draft.pk for draft in drafts])


def _proposal(changes: list[Change], remarks: list[str]) -> Proposal:
    first, *others = map(_arguments, changes)
    return Proposal.of(DraftClaim.tool_name, first | _given(others=others, remarks=remarks))


def _arguments(change: Change) -> dict[str, object]:
    details = _given(**{name: change.fields.get(name) for name in Claim.DETAILS})
    fields = {name: change.fields.get(name) for name in Claim.FIELDS}
    return _given(**fields, details=details, drafts=change.drafts, drop=change.drop)


def _given(**arguments: object) -> dict[str, object]:
    return {name: value for name, value in arguments.items() if value}


def _refusal(why: str) -> Proposal:
    return Proposal.of(DraftClaim.tool_name, {}, question=why, runs=False)


def _standing(claim: Claim) -> str:
    step = claim.steps.last() if claim.status in (Status.REJECTED, Status.RETURNED) else None
    reason = f" Reason: {step.note}" if step else ""
    return f"{claim} is {wording.status_of(claim)} ({reports.describe(claim)}).{reason}"
