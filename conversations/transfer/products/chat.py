"""What the products have in common: a tree of messages, of which the user saw one branch."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from conversations.models import Message
from conversations.text import storable
from conversations.transfer.format import ConversationEntry, MessageEntry

ASSISTANT = "general"

Json = dict[str, Any]


class LeftOut(StrEnum):
    IMAGES = "images"
    ATTACHMENTS = "attachments"
    TOOLS = "tools"
    ARTIFACTS = "artifacts"
    BRANCHES = "branches"
    OTHER = "other"
    EMPTY = "empty"
    FILES = "files"


class Chat(ConversationEntry):
    elsewhere: frozenset[str] = frozenset()
    """What was said on its other branches, which an earlier export may have shown."""


@dataclass
class Said:
    """What a product's message comes to."""

    role: str | None
    date: Any
    texts: list[str] = field(default_factory=list)
    thoughts: list[str] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    is_unfinished: bool = False

    @property
    def text(self) -> str:
        return _joined(self.texts) if self.role in Message.Role.values else ""


def _joined(texts: Iterable[str]) -> str:
    return "\n\n".join(text for text in map(storable, texts) if text.strip()).strip("\n")


def in_a_row(messages: list[Json], parent: str) -> dict[int, Json]:
    """A tree with one branch, keyed by place."""
    return {n: message | {parent: n - 1} for n, message in enumerate(messages)}


def _branch(parents: Mapping[Any, Any], last_seen: Any) -> list[Any]:
    """From the root to the last seen. If that is unknown, to the last in `parents` to end one."""
    if last_seen not in parents:
        inner = set(parents.values())
        last_seen = [key for key in parents if key not in inner][-1] if parents else None
    path: list[Any] = []
    while last_seen in parents:
        if len(path) == len(parents):
            raise ValueError("A message is its own ancestor")
        path.append(last_seen)
        last_seen = parents[last_seen]
    return path[::-1]


def _by_date(keys: Iterable[Any], said: Mapping[Any, Said]) -> list[Any]:
    """A product's dates are all numbers, or all text that sorts."""
    return sorted(keys, key=lambda key: (bool(said[key].date), said[key].date or 0))


def chat(
    nodes: Mapping[Any, Json],
    read: Callable[[Json], Said],
    parent: str,
    last_seen: Any,
    skipped: Counter[LeftOut],
    **heading: Any,
) -> Chat:
    """`parent` is the field of a node that holds its parent's key."""
    said = {key: read(node) for key, node in nodes.items()}
    keys = nodes if last_seen in nodes else _by_date(nodes, said)
    parents = {key: nodes[key].get(parent) for key in keys}
    seen = [said.pop(key) for key in _branch(parents, last_seen)]
    elsewhere = [text for each in said.values() if (text := each.text)]
    skipped[LeftOut.BRANCHES] += len(elsewhere)
    skipped.update(kind for each in seen for kind in each.left_out)
    return Chat(
        assistant=ASSISTANT, messages=_messages(seen), elsewhere=frozenset(elsewhere), **heading
    )


def _messages(seen: list[Said]) -> tuple[MessageEntry, ...]:
    """Reasoning that stands alone goes with the reply that it led to."""
    messages = []
    thoughts: list[str] = []
    for said in seen:
        if said.role == Message.Role.USER:
            thoughts = []
        thoughts += said.thoughts
        if text := said.text:
            status = Message.Status.STOPPED if said.is_unfinished else Message.Status.DONE
            fields = {"role": said.role, "content": text, "created_at": said.date or None}
            fields |= {"reasoning": _joined(thoughts), "status": status}
            messages.append(MessageEntry.model_validate(fields))
            thoughts = []
    return tuple(messages)
