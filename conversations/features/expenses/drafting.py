"""What one turn of a conversation does to its drafts, however often it is answered."""

from copy import copy
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from django.db.models import Max, Q

from conversations.erasure import derived
from conversations.finance.figures import find_figures
from conversations.intent.words import Words
from conversations.models import Message, Profile, ToolCall
from conversations.models.message import turn_of
from conversations.text import listed

from . import checks, claims, entries, reports
from .forms import fill
from .intent.plan import Change, Plan
from .intent.references import Draft
from .models import Claim, ClaimQuerySet, ExpensePolicy, ExpenseRate
from .models.claims import plain


@dataclass
class Turn:
    reply: Message

    @cached_property
    def question(self) -> Message:
        messages = self.reply.conversation.messages.current()
        return messages.get(turn=self.reply.turn, role=Message.Role.USER)

    @property
    def drafts(self) -> ClaimQuerySet:
        return Claim.objects.filter(conversation=self.reply.conversation).order_by("pk")

    def written(self) -> ClaimQuerySet:
        return self.drafts.filter(filled_by=self.question)

    def filed(self) -> Claim | None:
        """A claim that it filled in, once that has been submitted."""
        return Claim.objects.filed().filter(filled_by__in=turn_of(self.reply)).first()

    def last_filed(self) -> ClaimQuerySet:
        filed = Claim.objects.of_conversation(self.reply.conversation).filed()
        return filed.filter(report__in=filed.values("report")[:1])

    def is_repeated(self) -> bool:
        """Whether another reply has acted on the same message."""
        replies = self.reply.conversation.messages.in_view().filter(
            turn=self.reply.turn, pk__gt=self.question.pk, pk__lt=self.reply.pk
        )
        calls = ToolCall.objects.filter(reply__in=replies, name="draft_claim")
        return calls.filter(failed=False, question="").exists()

    def plan(self, words: Words) -> Plan:
        earlier = Q(filled_by__turn__lt=self.reply.turn, filled_by__set_aside_at=None)
        found = [
            (before, draft.spoken_of)
            for draft in self.drafts.annotate(spoken_of=Max("filled_by__turn", filter=earlier))
            if (before := entries.before_turn(draft, self.reply.turn))
        ]
        latest = max((turn or 0 for _, turn in found), default=0)
        drafts = []
        for claim, turn in found:
            review = checks.review(claim, words.today)
            lacks = frozenset([*review.missing, *review.objections])
            drafts.append(Draft(claim, lacks, is_in_focus=turn in (None, latest)))
        takes_reasons = ExpensePolicy.current().on_breach == ExpensePolicy.OnBreach.ASK
        return Plan(drafts, list(ExpenseRate.objects.all()), takes_reasons).read(words)

    def carry_out(self, changes: list[Change]) -> None:
        is_repeated = self.is_repeated()
        new = [change for change in changes if change.fields and not change.drafts]
        again = self._made_before(new)
        for change in changes:
            drafts = list(self.drafts.filter(pk__in=change.drafts))
            if change.drop:
                for draft in [] if is_repeated else drafts:
                    self._drop(draft)
                continue
            if id(change) in again:
                drafts = [again[id(change)]]
            elif change in new and not (is_repeated and again):  # Or it has been discarded since.
                drafts = [self._blank()]
            for draft in drafts if change.fields else []:
                self._write(draft, change)

    def likeliest(self, change: Change, said_now: dict[str, str]) -> list[Claim]:
        """The drafts that a model's call is about. None if it is plainly a new expense."""
        if numbered := list(self.drafts.filter(pk__in=change.drafts)):
            return numbered
        drafts = [*reversed(self.written()), *reversed(self.drafts)]
        figures = find_figures(change.fields.get("amount", ""))
        paid = {reading for figure in figures for reading in figure.readings}
        category = change.fields.get("category", "").lower()
        alike = [draft for draft in drafts if draft.category == category]
        same = [draft for draft in [*alike, *drafts] if paid & Draft(draft).prices]
        if "amount" in said_now and category:
            drafts = [draft for draft in drafts if not (draft.amount and draft.category)]
        return [*same, *alike, *drafts][:1]

    def overruled(self) -> str:
        names = [name for d in self.written() for name in entries.overruled(self.question, d)]
        return listed([name.replace("_", " ") for name in dict.fromkeys(names)])

    def reviews(self, changes: list[Change], today: date) -> dict[Claim, checks.Review]:
        """Of every open draft, with what could not be read in these changes."""
        new = [change for change in changes if change.fields and not change.drafts]
        made = {claim.pk: key for key, claim in self._made_before(new).items()}
        reviews = {}
        for draft in self.drafts:
            unclear = entries.problems(entries.on_card(draft))
            for change in changes:
                if draft.pk in change.drafts or made.get(draft.pk) == id(change):
                    unclear |= fill(copy(draft), change.fields, today)
            reviews[draft] = checks.review(draft, today, unclear)
        return reviews

    def _made_before(self, new: list[Change]) -> dict[int, Claim]:
        """By the `id` of a change, the draft that this turn, or an earlier wording, made for it."""
        said = {
            draft: set(
                draft.entries.filter(source__turn=self.reply.turn).values_list("field", "text")
            )
            for draft in self.drafts.filter(filled_by__turn=self.reply.turn).distinct()
            if not entries.before_turn(draft, self.reply.turn)
        }
        pairs = []
        for change in new:
            told = Claim()
            fill(told, change.fields, self._day)
            values = {(name, plain(getattr(told, name))) for name in Claim.ON_CARD}
            for draft, entered in said.items():
                common = {name for name, _ in values & entered}
                is_reworded = len(new) == 1 and draft not in self.written()
                if common - {"currency", "date"} or is_reworded:
                    pairs.append((len(common), id(change), draft))
        made: dict[int, Claim] = {}
        for _, key, draft in sorted(pairs, key=lambda pair: -pair[0]):
            if key not in made and draft not in made.values():
                made[key] = draft
        return made

    def _drop(self, draft: Claim) -> None:
        if draft.receipts.exists():  # The user expects its files to be gone.
            claims.discard(draft)
        else:
            derived.drop_notes(self.reply.conversation_id)
            entries.drop(self.question, draft)

    def _blank(self) -> Claim:
        conversation = self.reply.conversation
        unused = self.drafts.filter(entries=None, receipts=None, filled_by=None).first()
        return unused or reports.add_draft(reports.open_for(conversation.owner, conversation))

    def _write(self, draft: Claim, change: Change) -> None:
        entries.take_from(self.question, draft, change.fields, self._day)
        # Its question too, which still marks the turn if the reply is deleted.
        draft.filled_by.add(self.question, self.reply)

    @cached_property
    def _day(self) -> date:
        """Its "yesterday" is the same day, however late it is answered again."""
        return Profile.of(self.reply.conversation.owner_id).day_of(self.question.created_at)
