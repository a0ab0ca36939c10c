"""What the user is asked before an import, and told after it."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.template.defaultfilters import pluralize

from conversations.models.import_job import State
from conversations.text import listed
from conversations.transfer.planning import Arrival, Plan
from conversations.transfer.products.chat import LeftOut

NAMES_SHOWN = 20
LEFT_OUT = {
    LeftOut.IMAGES: ("image", "images"),
    LeftOut.ATTACHMENTS: ("attachment", "attachments"),
    LeftOut.TOOLS: ("tool call or result", "tool calls and results"),
    LeftOut.ARTIFACTS: ("artifact or canvas", "artifacts and canvases"),
    LeftOut.BRANCHES: ("message on another branch", "messages on other branches"),
    LeftOut.OTHER: ("part that is not text", "parts that are not text"),
    LeftOut.EMPTY: ("conversation without text", "conversations without text"),
    LeftOut.FILES: ("other file of the ZIP", "other files of the ZIP"),
}


class Summary:
    """Of a plan's arrivals, which are too many to keep."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._has_imported = plan.user.imports.filter(state=State.DONE).exists()
        self._counts: Counter[str] = Counter()
        self._returning: list[str] = []

    def add(self, arrival: Arrival) -> None:
        self._counts.update(
            new=int(not arrival.stored),
            message=len(arrival.messages),
            fact=sum(len(message.facts) for message in arrival.messages),
            card=len(arrival.cards),
            retired=arrival.changes.retires,
        )
        is_doubtful = arrival.stored or self._may_be_back(arrival.holder.last_active_at)
        if is_doubtful and (arrival.messages or arrival.cards):
            self._counts["returning"] += 1
            if len(self._returning) < NAMES_SHOWN:
                self._returning.append(_name(arrival))

    def _may_be_back(self, date: datetime) -> bool:
        """Deleting leaves no record. But a thing can have been here only if it is no older than
        the account, or came with an earlier import."""
        return self._has_imported or self._plan.user.date_joined <= date < self._plan.begun_at

    def question(self) -> list[dict[str, Any]]:
        """What the plan adds that may have been here before, in groups."""
        facts = self._plan.facts_by_hand
        if not any(self._may_be_back(fact.stated_at) for fact in facts):
            facts = []
        stated = [f"{fact.subject}: {fact.value}" for fact in facts[:NAMES_SHOWN]]
        groups = [
            ("Conversations", self._returning, self._counts["returning"]),
            ("Facts written by hand", stated, len(facts)),
        ]
        return [
            {"heading": heading, "names": names, "more": count - len(names)}
            for heading, names, count in groups
            if count
        ]

    def outcome(self, skipped: Mapping[LeftOut, int]) -> str:
        counts = self._counts + Counter(fact=len(self._plan.facts_by_hand))
        nouns = [noun for noun in ["message", "fact", "card"] if counts[noun]]
        added, new = listed([_counted(counts[noun], noun) for noun in nouns]), counts["new"]
        sentences = [f"Imported {_counted(new, 'conversation')}."] if new else []
        if added or not new:
            sentences.append(f"Added {added}." if added else "Nothing was added.")
        if known := len(self._plan.ids) - new:
            sentences.append(f"You already had {_counted(known, 'conversation')} of this file.")
        if retired := counts["retired"]:
            sentences.append(f"It marked {_counted(retired, 'message')} as replaced or forgotten.")
        if left_out := [f"{n:,} {LEFT_OUT[kind][n > 1]}" for kind, n in skipped.items()]:
            sentences.append(f"Left out: {'; '.join(left_out)}.")
        return " ".join(sentences)


def _name(arrival: Arrival) -> str:
    parts = {"message": len(arrival.messages), "card": len(arrival.cards)}
    more = "more " if arrival.stored else ""
    size = ", ".join(_counted(n, more + noun) for noun, n in parts.items() if n)
    return f"{arrival.holder.title or 'Untitled'} ({size})"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{pluralize(count)}"
