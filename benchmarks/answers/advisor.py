"""A case as Advisor answers it, with this process doing the workers' jobs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from typing import Any
from unittest.mock import patch

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.test import Client
from django.utils import timezone

from benchmarks.answers import statement
from benchmarks.answers.cases import Case, Draft, acknowledged
from benchmarks.answers.outcome import Outcome, Turn
from benchmarks.sandbox import index_everything, user_with
from conversations.accounts import access
from conversations.features.expenses.models import Claim, ExpensePolicy
from conversations.files import reading
from conversations.memory.stored import chores, facts
from conversations.models import Conversation, Message, Profile
from conversations.replies import generation
from conversations.services import chat, conversations


def play(case: Case, clock: Callable[[], float]) -> Outcome:
    _set_policy(case)
    user = _user_with_a_past(case)
    known = list(user.facts.current().values_list("subject", "value"))
    conversation = conversations.start(user, case.assistant)
    with _statement_of(user) if case.kind == "ledger" else nullcontext():
        turns = [_answer(conversation, text, clock) for text in case.say]
    # Or the next case's chores would spend the model on them.
    Message.objects.update(read_for_facts=True)
    return Outcome(turns, known)


def _set_policy(case: Case) -> None:
    policy = ExpensePolicy.current()
    policy.currency = case.home
    policy.save()
    policy.rates.all().delete()
    for rate in case.rates:
        policy.rates.create(**dict(rate))


def _user_with_a_past(case: Case) -> User:
    """The earlier conversations are a day apart, and have been indexed and read for facts."""
    past = [
        {
            "assistant": case.assistant,
            "createdAt": (timezone.now() + timedelta(days)).isoformat(),
            "messages": acknowledged(texts),
        }
        for days, texts in enumerate(case.earlier, -len(case.earlier))
    ]
    user = user_with(f"{case.kind}-{case.name}", past)
    if past:
        Message.objects.owned_by(user).update(read_for_facts=False)
        index_everything()
        chores.do_chores()
        if facts.due().exists():
            raise SystemExit("Some messages were not read for facts. Check the chat model.")
    return user


@contextmanager
def _statement_of(user: User) -> Iterator[None]:
    """It is uploaded, and the user's calendar stands at a few days after its end."""
    upload = {"file": ContentFile(statement.as_csv().encode(), "checking.csv"), "currency": "USD"}
    _client(user).post("/api/advisor/statements", upload, headers={"Prefer": "respond-async"})
    reading.attend()
    if not user.statements.exists():
        raise SystemExit("The statement was not imported.")
    with patch.object(Profile, "today", return_value=statement.TODAY):
        yield


def _answer(conversation: Conversation, text: str, clock: Callable[[], float]) -> Turn:
    cards_before, began = _cards(conversation), clock()
    reply = chat.send(conversation, text)
    generation.answer_waiting()
    seconds = clock() - began
    reply.refresh_from_db()
    claims = Claim.objects.filter(conversation=conversation).order_by("pk")
    return Turn(
        reply=reply.content,
        failure="" if reply.status == Message.Status.DONE else reply.error_code or reply.status,
        question=" ".join(reply.tool_calls.values_list("question", flat=True)).strip(),
        cards=[card for pk, card in _cards(conversation).items() if card != cards_before.get(pk)],
        asked_the_ledger=reply.tool_calls.filter(name="ask_ledger").exists(),
        drafts=[Draft.model_validate(claim, from_attributes=True) for claim in claims],
        sourced=[
            (figure["text"], figure["source"]["quote"])
            for figure in _figures(reply)
            if figure["source"]
        ],
        seconds=seconds,
    )


def _cards(conversation: Conversation) -> dict[int, dict[str, Any]]:
    return {card.pk: {"kind": card.kind, **card.inputs} for card in conversation.calculations.all()}


def _client(user: User) -> Client:
    token = access.create_token(user, "benchmark")
    return Client(headers={"Authorization": f"Bearer {token}", "Host": "localhost"})


def _figures(reply: Message) -> list[dict[str, Any]]:
    client = _client(reply.conversation.owner)
    page = client.get(f"/api/advisor/sessions/{reply.conversation_id}/messages").json()
    return page["messages"][-1]["figures"]
