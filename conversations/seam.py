"""All that a feature can add. The core walks `features()`, and imports none of them.

A feature is an installed app with a module `feature`, whose `FEATURE` declares it. Django finds the
app's models, admin, templates and static files. The core reads the declarations while it is itself
being imported, so `feature` must not import `services`, `tasks` or `tools.registry`.
"""

from __future__ import annotations

from collections.abc import AsyncIterable, Iterable, Mapping, Sequence
from datetime import date
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from django.apps import apps
from django.utils.module_loading import module_has_submodule

if TYPE_CHECKING:
    from django.contrib.auth.models import User
    from pydantic import BaseModel

    from conversations.erasure.repeats import Repeat, Search
    from conversations.files.reader import Reader
    from conversations.finance.standing import Projection, Standing
    from conversations.llm.messages import ChatRequest
    from conversations.memory.notes import Quotation
    from conversations.memory.policy import Query
    from conversations.models import Conversation, Message
    from conversations.models.message import MessageQuerySet
    from conversations.replies.figures.sources import Source
    from conversations.replies.spending import Cost
    from conversations.tools.tool import Tool
    from conversations.transfer.entries import CardEntry, CardText


class Feature:
    tools: Sequence[type[Tool]] = ()
    sources: Sequence[Source] = ()
    """What a figure in a reply may be traced to."""
    readers: Sequence[Reader] = ()
    """The kinds of file that it reads."""
    urls = ""
    """The module of its pages' routes. Like `api`, it is loaded only by the web server."""
    api = ""
    """The module of its API's `router`."""
    slots: Mapping[str, str] = {}
    """The template that it adds at each `{% slot %}`."""
    card: type[CardEntry] | None = None
    """The core exports, imports, moves and forgets the rows of this entry's table."""

    def prompt_note(self, conversation: Conversation, today: date) -> str:
        """What goes into every prompt of the conversation, whatever the window."""
        return ""

    def admit(self, user_id: int) -> None:
        """A reply is about to be queued for this user. Raise `Refused` to prevent it."""

    def may_begin(self, user_id: int) -> bool:
        """One of this user's replies is next. False leaves it queued; `Refused` fails it.

        All workers wait for the answer, so it must be quick.
        """
        return True

    def spent(self, cost: Cost) -> None:
        """A call to the model for a reply has ended. The reply or its user may be gone."""

    def ended(self, status: str, error_code: str) -> None:
        """A reply has been stored as done, stopped or failed."""

    def adjusted(self, reply: Message, request: ChatRequest) -> ChatRequest:
        """What the model is asked for a reply. The messages must stay as they are."""
        return request

    def recall(self, conversation: Conversation, query: Query) -> Iterable[Quotation]:
        """Its passages that bear on a question, best first. They share recall's budget."""
        return ()

    def standing(self, owner_id: int, *, with_facts: bool) -> Standing | None:
        """What it knows of a user's money, for another feature to start from."""
        return None

    def projection(self, user: User, card_id: int) -> Projection | None:
        """What one of the user's cards expects, for another feature to follow."""
        return None

    def keeps_from_memory(self, turn: MessageQuerySet) -> bool:
        """Whether a turn's figures are this feature's business, and no facts about the user."""
        return False

    def as_text(self, conversation: Conversation) -> Iterable[CardText]:
        """What it shows in a conversation, for Markdown and for admin's transcript."""
        return ()

    def export(self, user: User) -> Mapping[str, AsyncIterable[BaseModel]]:
        """Further lists for the top of the user's export."""
        return {}

    def take_back(self, messages: MessageQuerySet) -> None:
        """These have left the view, by an edit or a step, or are about to be deleted."""

    def forget(self, messages: MessageQuerySet) -> None:
        """These have been forgotten."""

    def repeats(self, search: Search) -> Iterable[Repeat]:
        """Its rows that hold the value of a fact which is to be forgotten."""
        return ()

    def tend(self) -> None:
        """Twice a minute, on a worker: pick up what a lost task or an outage has left undone."""

    def close_account(self, user: User) -> None:
        """The account is about to be deleted, along with every row that cascades from it."""


@cache
def features() -> list[Feature]:
    declaring = (
        app for app in apps.get_app_configs() if module_has_submodule(app.module, "feature")
    )
    return [import_module(f"{app.name}.feature").FEATURE for app in declaring]


@cache
def cards() -> dict[str, type[CardEntry]]:
    """By the name that a tool call knows its card by."""
    entries = filter(None, (feature.card for feature in features()))
    return {str(entry.table._meta.model_name): entry for entry in entries}
