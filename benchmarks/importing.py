"""The time and memory that a large ChatGPT export takes, and how long others' writes wait."""

import argparse
import json
import multiprocessing
import resource
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import UUID

from django.core.files import File
from django.db import connection, transaction

from benchmarks.sandbox import sandbox
from benchmarks.synthetic import MESSAGES_PER_CONVERSATION, Writer

WRITE_EVERY_SECONDS = 0.05


def conversation(number: int, length: int, writer: Writer) -> dict[str, Any]:
    keys = [str(UUID(int=number * length + n)) for n in range(length)]
    began, mapping = 1_700_000_000.5 + 3600 * number, {}
    for n, key in enumerate(keys):
        role, words = [("user", (6, 60)), ("assistant", (40, 400))][n % 2]
        message = {
            "id": key,
            "author": {"role": role, "name": None, "metadata": {}},
            "create_time": began + n,
            "update_time": None,
            "content": {"content_type": "text", "parts": [writer.text(*words)]},
            "status": "finished_successfully",
            "end_turn": True,
            "weight": 1.0,
            "metadata": {"citations": [], "model_slug": "gpt-4o", "request_id": key},
            "recipient": "all",
        }
        parent = keys[n - 1] if n else None
        mapping[key] = {"message": message, "parent": parent, "children": keys[n + 1 : n + 2]}
    heading = {"id": keys[0], "title": writer.text(2, 6), "create_time": began}
    return heading | {"mapping": mapping, "current_node": keys[-1]}


def write_export(path: Path, megabytes: int, messages_each: int) -> None:
    writer = Writer(seed=1)
    with path.open("w") as file:
        for number in count():
            file.write("," if number else "[")
            file.write(json.dumps(conversation(number, messages_each, writer)))
            if file.tell() >= megabytes * 2**20:
                break
        file.write("]")


def peak_megabytes() -> int:
    """Of this whole process, since it began."""
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit // 2**20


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
    began, used = time.perf_counter(), time.process_time()
    yield
    times = f"{time.perf_counter() - began:.0f} s | {time.process_time() - used:.0f} s"
    stop.set()
    waits = results.get(timeout=60)
    usual = statistics.quantiles(waits, n=20, method="inclusive")[-1]
    figures = f"{times} | {peak_megabytes()} MB | {usual:.2f} s | {max(waits):.2f} s"
    print(f"| {name} | {figures} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=500)
    parser.add_argument("--messages-each", type=int, default=MESSAGES_PER_CONVERSATION)
    parser.add_argument("--no-indexing", action="store_true", help="leave out the longest step")
    options = parser.parse_args()

    with sandbox(), TemporaryDirectory() as folder:
        from django.conf import settings
        from django.contrib.auth.models import User

        from conversations.memory.stored import index
        from conversations.models import Message
        from conversations.services import search, transfer

        path = Path(folder, "conversations.json")
        write_export(path, options.megabytes, options.messages_each)
        settings.ADVISOR_EMBED_MODEL = ""
        user, _ = (User.objects.create(username=name) for name in ["importer", "other"])
        print(f"{path.stat().st_size / 2**20:.0f} MB. Memory before: {peak_megabytes()} MB\n")
        print(
            "| Step | Time | Processor | Peak memory | Another writer's wait, p95 | Its longest |"
        )
        print("|---|---|---|---|---|---|", flush=True)
        with path.open("rb") as file:
            with row("Importing"):
                transfer.import_file(user, File(file))
            with row(f"A search of its {Message.objects.count():,} messages"):
                search.messages_with(user, [Writer(seed=1).words[-1]]).count()
            with row("The same file again"):
                transfer.import_file(user, File(file))
        if not options.no_indexing:
            with row("Indexing its words for recall"):
                index.catch_up()


if __name__ == "__main__":
    main()
