"""How long another user's writes wait while a large file is imported, and then indexed."""

import argparse
import io
import json
import multiprocessing
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction

from benchmarks.sandbox import sandbox
from benchmarks.synthetic import MESSAGES_PER_CONVERSATION, Writer

WRITE_EVERY_SECONDS = 0.05


def file_of(megabytes: int, messages_each: int) -> bytes:
    writer = Writer(seed=1)
    texts = [writer.text(20, 40) for _ in range(500)]
    count = megabytes * 2**20 // (35 + sum(map(len, texts)) // len(texts))
    messages = [
        {"role": ["user", "assistant"][n % 2], "content": texts[n % len(texts)]}
        for n in range(count)
    ]
    conversations = [
        {"sessionId": start, "messages": messages[start : start + messages_each]}
        for start in range(0, count, messages_each)
    ]
    return json.dumps({"conversations": conversations}).encode()


def write(stop: Any, results: Any) -> None:
    from django.contrib.auth.models import User

    waits = []
    while not stop.wait(WRITE_EVERY_SECONDS):
        began = time.perf_counter()
        with transaction.atomic():
            waits.append(time.perf_counter() - began)
            User.objects.filter(username="other").update(first_name=str(len(waits)))
    results.put(waits)


@contextmanager
def row(name: str) -> Iterator[None]:
    """Meanwhile another process writes."""
    connection.close()
    processes = multiprocessing.get_context("fork")
    stop, results = processes.Event(), processes.Queue()
    processes.Process(target=write, args=[stop, results], daemon=True).start()
    began = time.perf_counter()
    yield
    seconds = time.perf_counter() - began
    stop.set()
    waits = results.get(timeout=60)
    usual = statistics.quantiles(waits, n=20, method="inclusive")[-1]
    print(f"| {name} | {seconds:.0f} s | {usual:.2f} s | {max(waits):.2f} s |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=44)
    parser.add_argument("--messages-each", type=int, default=MESSAGES_PER_CONVERSATION)
    options = parser.parse_args()
    data = file_of(options.megabytes, options.messages_each)

    with sandbox():
        from django.conf import settings
        from django.contrib.auth.models import User

        from conversations.memory.stored import index
        from conversations.models import Message
        from conversations.services import transfer

        settings.ADVISOR_EMBED_MODEL = ""
        user, _ = (User.objects.create(username=name) for name in ["importer", "other"])
        print("| Step | Time | Another writer's wait, p95 | Its longest |\n|---|---|---|---|")
        with row("Importing"):
            transfer.import_file(user, io.BytesIO(data))
        with row("The same file again"):
            transfer.import_file(user, io.BytesIO(data))
        with row("Indexing its words"):
            index.catch_up()
        print(f"\n{Message.objects.count():,} messages in {len(data) / 2**20:.0f} MB")


if __name__ == "__main__":
    main()
