"""Who set each field of a claim, and what its card therefore holds. Call these in a transaction.

The user's latest word on a field stands, whether typed into the card or written in a message.
Regenerating a reply says nothing new, and neither does the part of an edit that stays the same.
"""

from collections.abc import Iterable, Mapping
from copy import copy
from datetime import UTC, date, datetime

from django.db.models import Min
from django.utils import timezone

from conversations.models import Message
from conversations.models.message import MessageQuerySet, turn_of
from conversations.text import storable

from .forms import fill
from .models import Claim, ExpensePolicy, ExpenseRate, FieldEntry, Report, Status
from .models.claims import plain, rounded

Standing = dict[str, FieldEntry]

# These are inferred from a message rather than quoted, so they never replace what was typed.
INFERRED = ("category", "purpose")
# What was read on a receipt counts as said before all else, so the user's every word replaces it.
SCANNED_AT = datetime(1970, 1, 1, tzinfo=UTC)
# The field of an entry that asks for the whole draft to go.
DROPPED = "dropped"


def standing(entries: Iterable[FieldEntry]) -> Standing:
    """The entry that holds for each field."""

    def rank(entry: FieldEntry) -> tuple[object, ...]:
        is_by_hand = entry.is_typed and entry.said_at != SCANNED_AT
        is_firm = is_by_hand and entry.field in INFERRED and bool(entry.text)
        return is_firm, entry.said_at, entry.pk

    return {entry.field: entry for entry in sorted(entries, key=rank) if entry.field != DROPPED}


def on_card(claim: Claim) -> Standing:
    return standing(claim.entries.current())


def filled(claim: Claim, entries: Standing) -> Claim:
    """An unsaved copy, with these entries in it. One that could not be read empties its field."""
    claim = copy(claim)
    for name, entry in entries.items():
        setattr(claim, name, entry.value)
    _price(claim)
    return claim


def _price(claim: Claim) -> None:
    """A rate gives the amount, whatever was written."""
    rate = ExpenseRate.objects.filter(name=claim.rate).first() if claim.rate else None
    claim.unit_price = rate.price if rate else None
    if rate:
        amount = rounded(rate.price * (claim.quantity or 0), rate.currency)
        claim.amount = amount if 0 < amount < Claim.AMOUNT_LIMIT else None
        claim.currency, claim.category = rate.currency, rate.category


def problems(entries: Standing) -> dict[str, str]:
    return {name: entry.problem for name, entry in entries.items() if entry.problem}


def type_in(claim: Claim, written: Mapping[str, str], today: date) -> None:
    """Keep what the user changed by hand, even where it cannot be read."""
    entries = on_card(claim)
    before = filled(claim, entries)
    after = copy(before)
    unclear = fill(after, written, today)
    mended = problems(entries).keys() & written.keys()
    for name in _changed(before, after) | mended | unclear.keys():
        text = storable(written.get(name, "")) if name in unclear else _text(after, name)
        entry = {"text": text, "problem": unclear.get(name, ""), "said_at": timezone.now()}
        claim.entries.update_or_create(field=name, source=None, defaults=entry)
    if claim.status == Status.DRAFT:  # A filed claim stays as it was filed until it is sent again.
        _settle(claim, on_card(claim))


def take_scan(claim: Claim, written: Mapping[str, str]) -> None:
    """Keep what is clear on a receipt, beneath whatever the user has said or will say."""
    read = Claim()
    fill(read, written, claim.profile.today())
    for name in _changed(Claim(), read):
        entry = {"text": _text(read, name), "said_at": SCANNED_AT}
        claim.entries.get_or_create(field=name, source=None, defaults=entry)
    if claim.status == Status.DRAFT:
        _settle(claim, on_card(claim))


def take_from(question: Message, draft: Claim, written: Mapping[str, str], today: date) -> None:
    """Keep what is clear in a message."""
    after, alone = copy(draft), Claim()
    fill(after, written, today)
    fill(alone, written, today)
    quoted = _changed(Claim(), alone).difference(INFERRED)
    for name in _changed(draft, after) | quoted:
        text = _text(after, name)
        repeated = draft.entries.filter(source__in=turn_of(question), field=name, text=text)
        said_at = repeated.aggregate(first=Min("said_at"))["first"] or question.created_at
        entry = {"text": text, "said_at": said_at}
        draft.entries.update_or_create(field=name, source=question, defaults=entry)
    _settle(draft, on_card(draft))


def overruled(question: Message, draft: Claim) -> list[str]:
    """The fields in which something typed stands against this message."""
    entries = on_card(draft)
    said = {entry.field: entry.text for entry in draft.entries.filter(source=question)}
    return [
        name
        for name in Claim.ON_CARD
        if name in said and entries[name].is_typed and entries[name].text != said[name]
    ]


def before_turn(draft: Claim, turn: int) -> Claim | None:
    """The draft as a turn first found it, so that it reads the same when it is answered again."""
    versions = Message.objects.in_view().filter(conversation=draft.conversation_id, turn=turn)
    began = versions.order_by("created_at").values("created_at")[:1]
    earlier = draft.entries.current().exclude(source__turn__gte=turn)
    earlier = earlier.exclude(source=None, said_at__gt=began)
    receipts = draft.receipts.filter(file__created_at__lte=began)
    if not (earlier.exclude(said_at=SCANNED_AT).exists() or receipts.exists()):
        return None
    blank = Claim(pk=draft.pk, owner_id=draft.owner_id, report_id=draft.report_id)
    blank.home_currency = draft.home_currency
    return filled(blank, standing(earlier))


def drop(question: Message, draft: Claim) -> None:
    """The message asks for the draft to go. It is back if the message is edited or deleted."""
    draft.entries.create(field=DROPPED, source=question, said_at=question.created_at)
    _derive(draft, list(draft.entries.current()))


def withdraw(messages: MessageQuerySet) -> None:
    """Derive the conversation's drafts again: without these, and with any now in their place."""
    drafts = Claim.even_set_aside.drafts()
    theirs = messages.values("conversation")
    drafts.filter(conversation__in=theirs, set_aside=True, entries=None).delete()
    said = FieldEntry.objects.filter(source__conversation__in=theirs)
    for draft in drafts.filter(pk__in=said.values("claim")).order_by("pk"):
        _derive(draft, list(draft.entries.current().exclude(source__in=messages)))


def _derive(draft: Claim, left: list[FieldEntry]) -> None:
    """One with nothing left, nor a receipt, is set aside until its messages are back in view."""
    is_dropped = any(entry.field == DROPPED for entry in left)
    is_aside = (is_dropped or not left) and not draft.receipts.exists()
    if is_aside != draft.set_aside:
        reports = Report.objects.filter(status=Status.DRAFT)
        place = {"owner_id": draft.owner_id, "conversation_id": draft.conversation_id}
        draft.set_aside = is_aside
        draft.report = (
            None if is_aside else reports.filter(**place).first() or reports.create(**place)
        )
        draft.save(update_fields=["set_aside", "report"])
    blank = {name: FieldEntry(field=name) for name in Claim.ON_CARD}
    blank["home_currency"].text = ExpensePolicy.current().currency
    _settle(draft, blank | standing(left))


def drop_drafts(messages: MessageQuerySet) -> None:
    """The drafts that these messages filled in. A submitted claim stays."""
    Claim.even_set_aside.drafts().filter(filled_by__in=messages).delete()


def _settle(draft: Claim, entries: Standing) -> None:
    for name, entry in entries.items():
        setattr(draft, name, entry.value)
    _price(draft)
    draft.save(update_fields=[*Claim.ON_CARD, "unit_price"])


def _changed(before: Claim, after: Claim) -> set[str]:
    return {name for name in Claim.ON_CARD if getattr(before, name) != getattr(after, name)}


def _text(claim: Claim, name: str) -> str:
    return plain(getattr(claim, name))
