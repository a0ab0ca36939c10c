"""What the user is told of a plan, before it is carried out and after."""

from datetime import datetime
from typing import Any

from django.template.defaultfilters import pluralize
from django.utils.text import get_text_list

from conversations.models.import_job import State
from conversations.transfer.planning import Arrival, Plan

NAMES_SHOWN = 20


def question(plan: Plan) -> list[dict[str, Any]]:
    """What the plan adds that may have been here before, in groups.

    Deleting leaves no record. But a thing can have been here only if it is no older than the
    account, or came with an earlier import.
    """
    has_imported = plan.user.imports.filter(state=State.DONE).exists()

    def may_be_back(date: datetime) -> bool:
        return has_imported or plan.user.date_joined <= date < plan.begun_at

    conversations = [
        _name(arrival)
        for arrival in plan.arrivals
        if (arrival.messages or arrival.cards)
        and (arrival.stored or may_be_back(arrival.holder.last_active_at))
    ]
    facts = plan.facts_by_hand if any(may_be_back(f.stated_at) for f in plan.facts_by_hand) else []
    groups = {
        "Conversations": conversations,
        "Facts written by hand": [f"{fact.subject}: {fact.value}" for fact in facts],
    }
    return [
        {"heading": heading, "names": names[:NAMES_SHOWN], "more": len(names[NAMES_SHOWN:])}
        for heading, names in groups.items()
        if names
    ]


def outcome(plan: Plan) -> str:
    messages = [message for arrival in plan.arrivals for message in arrival.messages]
    counts = {
        "message": len(messages),
        "fact": len(plan.facts_by_hand) + sum(len(message.facts) for message in messages),
        "card": sum(len(arrival.cards) for arrival in plan.arrivals),
    }
    added = get_text_list([_counted(n, noun) for noun, n in counts.items() if n], "and")
    new = sum(not arrival.stored for arrival in plan.arrivals)
    sentences = [f"Imported {_counted(new, 'conversation')}."] if new else []
    if added or not new:
        sentences.append(f"Added {added}." if added else "Nothing was added.")
    if known := len(plan.ids) - new:
        sentences.append(f"You already had {_counted(known, 'conversation')} of this file.")
    if retired := sum(arrival.changes.retires for arrival in plan.arrivals):
        sentences.append(f"It marked {_counted(retired, 'message')} as replaced or forgotten.")
    return " ".join(sentences)


def _name(arrival: Arrival) -> str:
    parts = {"message": len(arrival.messages), "card": len(arrival.cards)}
    more = "more " if arrival.stored else ""
    size = ", ".join(_counted(n, more + noun) for noun, n in parts.items() if n)
    return f"{arrival.holder.title or 'Untitled'} ({size})"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{pluralize(count)}"
