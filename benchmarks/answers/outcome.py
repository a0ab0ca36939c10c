"""What the user ends up with, in the same shape for either way of answering."""

from dataclasses import dataclass, field
from typing import Any

from benchmarks.answers.cases import Draft


@dataclass
class Turn:
    reply: str = ""
    failure: str = ""
    question: str = ""
    """What code asked for, in place of running a tool."""
    cards: list[dict[str, Any]] = field(default_factory=list)
    """The kind and inputs of those that it made or changed."""
    asked_the_ledger: bool = False
    drafts: list[Draft] = field(default_factory=list)
    """The open ones, oldest first."""
    sourced: list[tuple[str, str]] = field(default_factory=list)
    """Each figure that is shown with a source, and what is quoted from that."""
    seconds: float = 0


@dataclass
class Outcome:
    turns: list[Turn]
    facts: list[tuple[str, str]] = field(default_factory=list)
    """The subject and value of each current one."""
