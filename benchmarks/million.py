"""What pages and expiry cost with a million stored messages, a fifth in one conversation."""

import argparse
import io
import resource
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from django.core.management import call_command
from django.db import connection, transaction
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from benchmarks.sandbox import add_postgres_option, sandbox
from benchmarks.synthetic import MESSAGES_PER_CONVERSATION, Writer

if TYPE_CHECKING:
    from django.contrib.auth.models import User

    from conversations.models import Conversation


def store(user: "User", lengths: list[int]) -> list["Conversation"]:
    """Idle conversations of these lengths. The database itself copies one message into them."""
    from conversations.models import Assistant, Conversation, Message
    from conversations.transfer.storing import FIELDS

    shared = {
        "owner": user,
        "assistant": Assistant.objects.get(slug=Assistant.DEFAULT_SLUG),
        "memory": {"policy": "layered"},
        "last_active_at": timezone.now() - timedelta(days=2),
    }
    conversations = Conversation.objects.bulk_create(Conversation(**shared) for _ in lengths)
    text = Writer(seed=1).text(40, 40)
    original = conversations[0].messages.create(
        turn=0, content=text, indexed=True, read_for_facts=True
    )
    copied = {field.column: field.column for field in FIELDS} | {
        "turn": "(n + 1) / 2",
        "role": "CASE n %% 2 WHEN 1 THEN 'user' ELSE 'assistant' END",
        "conversation_id": "%s",
    }
    table, key = Message._meta.db_table, Conversation._meta.pk
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.executemany(
            f"""INSERT INTO {table} ({", ".join(copied)})
            WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < %s)
            SELECT {", ".join(copied.values())} FROM numbers, {table} WHERE id = {original.pk}""",
            [
                (length, key.get_db_prep_value(conversation.pk, connection))
                for conversation, length in zip(conversations, lengths, strict=True)
            ],
        )
    original.delete()
    return conversations


def pages(conversation: "Conversation") -> dict[str, str]:
    transcript = reverse("admin:transcript", args=[conversation.pk])
    return {
        "Chat page": conversation.get_absolute_url(),
        "Admin's list": reverse("admin:conversations_conversation_changelist"),
        "Admin's transcript, first page": transcript,
        "Admin's transcript, last page": f"{transcript}?page=0",
    }


@contextmanager
def row(name: str) -> Iterator[None]:
    queries = 0

    def counted(execute: Callable, *arguments: Any) -> Any:
        nonlocal queries
        queries += 1
        return execute(*arguments)

    began = time.perf_counter()
    with connection.execute_wrapper(counted):
        yield
    seconds = time.perf_counter() - began
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"| {name} | {queries:,} | {seconds:.2f} s | {megabytes:.0f} MB |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=1_000_000)
    add_postgres_option(parser)
    options = parser.parse_args()
    longest = options.messages // 5
    others = (options.messages - longest) // MESSAGES_PER_CONVERSATION

    with sandbox(database_url=options.postgres):
        from django.contrib.auth.models import User

        user = User.objects.create_superuser("reader")
        conversation = store(user, [longest] + [MESSAGES_PER_CONVERSATION] * others)[0]
        client = Client(SERVER_NAME="localhost")
        client.force_login(user)
        print("| Step | Queries | Time | The process's peak memory so far |\n|---|---|---|---|")
        for name, path in pages(conversation).items():
            client.get(path)  # The first time also loads templates.
            with row(name):
                assert client.get(path).status_code == 200
        with row("`expire_sessions`, of everything"):
            call_command("expire_sessions", older_than="1d", stdout=(said := io.StringIO()))
        print(f"\n{said.getvalue()}", end="")


if __name__ == "__main__":
    main()
