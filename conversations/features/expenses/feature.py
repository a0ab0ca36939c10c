from collections.abc import AsyncIterator, Iterator
from datetime import date
from functools import partial

from django.contrib.auth.models import User
from django.db.models import Max
from django.forms.utils import pretty_name
from django.template.defaultfilters import pluralize

from conversations.erasure.repeats import Repeat, Search
from conversations.models import Conversation
from conversations.models.message import MessageQuerySet
from conversations.seam import Feature
from conversations.transfer.entries import CardText
from conversations.waking import wake

from . import entries, notices, trail
from .export import ClaimEntry, claims_of
from .figures import Claims
from .models import Claim, Report, Status
from .receipts import ReceiptReader
from .reports import describe
from .tools import DraftClaim, FindClaims, draft_note

SLOTS = ["head", "menu", "buttons", "below", "changes", "deleting_a_message", "deleting_an_account"]
ROWS_PER_QUERY = 200


class Expenses(Feature):
    tools = [DraftClaim, FindClaims]
    sources = [Claims()]
    readers = [ReceiptReader()]
    urls = "conversations.features.expenses.urls"
    api = "conversations.features.expenses.api"
    slots = {name: f"expenses/slots.html#{name}" for name in SLOTS}

    def prompt_note(self, conversation: Conversation, today: date) -> str:
        drafts = DraftClaim.tool_name in conversation.assistant.tools
        return draft_note(conversation, today) if drafts else ""

    def keeps_from_memory(self, turn: MessageQuerySet) -> bool:
        return Claim.objects.filter(filled_by__in=turn).exists()

    def as_text(self, conversation: Conversation) -> Iterator[CardText]:
        claims = Claim.objects.of_conversation(conversation).select_related("report")
        for claim in claims.annotate(turn=Max("filled_by__turn")).order_by("pk"):
            card = claim.as_card() | ({} if claim.is_foreign else {"home_currency": ""})
            card["report"] = claim.report.title if claim.report else ""
            lines = [f"{pretty_name(name)}: {text}" for name, text in card.items() if text]
            yield CardText(f"{claim} ({claim.status})", lines, after_turn=claim.turn)

    def export(self, user: User) -> dict[str, AsyncIterator[ClaimEntry]]:
        claims = claims_of(user).aiterator(ROWS_PER_QUERY)
        return {"claims": (ClaimEntry.of_claim(claim) async for claim in claims)}

    def take_back(self, messages: MessageQuerySet) -> None:
        entries.withdraw(messages)

    def forget(self, messages: MessageQuerySet) -> None:
        entries.drop_drafts(messages)

    def repeats(self, search: Search) -> Iterator[Repeat]:
        owned = Claim.even_set_aside.filter(owner=search.owner)
        drafts = [
            draft
            for draft in owned.drafts().prefetch_related("filled_by")
            if search.holds(describe(draft)) or search.asked & {m.pk for m in draft.filled_by.all()}
        ]
        if drafts:
            yield Repeat(
                f"{len(drafts)} draft claim{pluralize(drafts, ' is,s are')} deleted.",
                {draft.conversation_id for draft in drafts if draft.conversation_id},
                owned.drafts().filter(pk__in=[draft.pk for draft in drafts]).delete,
            )
        if filed := sum(search.holds(describe(claim)) for claim in owned.filed()):
            yield Repeat(
                f"{filed} filed {pluralize(filed, 'claim,claims')} with this value "
                f"stay{pluralize(filed, 's,')}, and the assistant can still look "
                f"{pluralize(filed, 'it,them')} up."
            )
        yield from _titles(search)

    def tend(self) -> None:
        if notices.due().exists():
            wake(notices.mail)

    def close_account(self, user: User) -> None:
        """Claims on record stay, under the name and with their receipts, and the rest go."""
        user.files.filter(receipt__claim__in=user.claims.on_record()).update(owner=None)
        user.claims.on_record().update(owner=None, owner_name=user.get_username())
        user.claims.all().delete()
        user.reports.filter(claims=None).delete()
        for report in user.reports.all():
            trail.settle(report)


def _titles(search: Search) -> Iterator[Repeat]:
    owned = Report.objects.filter(owner=search.owner)
    titled = [report for report in owned.exclude(title="") if search.holds(report.title)]
    if drafts := [report for report in titled if report.status == Status.DRAFT]:
        yield Repeat(
            f"{len(drafts)} draft report{pluralize(drafts, ' loses its,s lose their')} title.",
            {draft.conversation_id for draft in drafts if draft.conversation_id},
            partial(owned.filter(pk__in=[draft.pk for draft in drafts]).update, title=""),
        )
    if filed := len(titled) - len(drafts):
        yield Repeat(
            f"{filed} filed report{pluralize(filed, ' keeps,s keep')} a title with this value."
        )


FEATURE = Expenses()
