"""A large statement on a real `advisor serve`: time, memory, and what it does to others' chat."""

import argparse
import random
import statistics
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import date, timedelta
from typing import Any

import httpx
import psutil

from benchmarks.overhead.stage import Stage
from tests.support.stack import send, start_conversation

QUIET_SECONDS = 10
SEND_EVERY_SECONDS = 0.25
LOOK_SECONDS = 0.1
DAYS = 3650
BRANDS = ["STARBUCKS STORE", "TESCO STORES", "UBER *TRIP", "AMZN MKTP", "SHELL OIL", "CVS"]
TRADES = ["CAFE", "MARKET", "PIZZA", "BOOKS", "TAXI", "TRADING"]
SUMS = """
import time
from django.db.models import Sum
from conversations.features.ledger.selection import Selection
owner = User.objects.get(username="importer").pk
for name, selection in {
    "one month": Selection(first="2020-03-01", last="2020-03-31", flow="spending"),
    "one category": Selection(category="coffee"),
    "one merchant": Selection(merchant="Starbucks"),
    "all spending": Selection(flow="spending"),
}.items():
    times = []
    for _ in range(9):
        began = time.perf_counter()
        list(selection.rows(owner).values("currency").annotate(Sum("mills")))
        times.append(time.perf_counter() - began)
    print(f"| {name} | {sorted(times)[4] * 1000:.0f} ms |")
"""


def statement_of(rows: int) -> bytes:
    """Ten years at 2,000 small shops and a few brands. No two descriptions are alike."""
    chance = random.Random(1)
    names = ["".join(chance.choices("ABDEGIKLMNORSTU", k=7)) for _ in range(2000)]
    shops = [f"SQ *{name} {chance.choice(TRADES)}" for name in names]
    lines, cents = ["Date,Description,Amount,Currency,Balance"], 0
    for number in range(rows):
        payee, amount = chance.choice(chance.choice([shops, BRANDS])), -chance.randint(100, 9000)
        if number % 100 == 0:
            payee, amount = "ACME PAYROLL", 460_000
        cents += amount
        day = date(2016, 1, 1) + timedelta(number * DAYS // rows)
        lines.append(f"{day},{payee} #{number} DENVER CO,{amount / 100:.2f},USD,{cents / 100:.2f}")
    return "\n".join(lines).encode()


def megabytes(server: psutil.Process) -> float:
    """Resident in all of its processes, the parser's included."""
    processes = [server, *server.children(recursive=True)]
    memory = []
    for process in processes:
        try:
            memory.append(process.memory_info().rss)
        except psutil.NoSuchProcess:
            continue
    return float(sum(memory) / 2**20)


def chat_during(work: Future[Any], api: httpx.Client) -> list[float]:
    """The milliseconds from each send to its whole reply."""
    messages, waits = start_conversation(api), list[float]()
    while not work.done() or len(waits) < 2:
        began = time.perf_counter()
        send(api, messages, "Hello there")
        waits.append((time.perf_counter() - began) * 1000)
        time.sleep(SEND_EVERY_SECONDS)
    return waits


def measure(name: str, step: Callable[[], Any], server: psutil.Process, other: httpx.Client) -> Any:
    before = peak = megabytes(server)
    began = time.perf_counter()
    with ThreadPoolExecutor() as threads:
        work = threads.submit(step)
        chat = threads.submit(chat_during, work, other)
        while not work.done():
            peak = max(peak, megabytes(server))
            time.sleep(LOOK_SECONDS)
        seconds = time.perf_counter() - began
    waits = chat.result()
    print(
        f"| {name} | {seconds:.1f} s | {before:.0f} MB | +{peak - before:.0f} MB "
        f"| {statistics.median(waits):.0f} ms | {max(waits):.0f} ms |",
        flush=True,
    )
    return work.result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    rows = parser.parse_args().rows
    data = statement_of(rows)

    with Stage() as stage:
        site = stage.new_site()
        site.environment["ADVISOR_RATE_LIMIT"] = "0"
        stage.enter_context(site)
        importer, other = (stage.enter_context(site.api(name)) for name in ["importer", "other"])
        server = psutil.Process(site.process.pid)

        def add(new_rows: int) -> int:
            answer = importer.post("/statements", files={"file": ("large.csv", data)}).json()
            if (answer.get("rows"), answer.get("added")) != (rows, new_rows):
                raise SystemExit(f"The import went wrong: {answer}")
            return int(answer["statementId"])

        def undo(statement_id: int) -> None:
            importer.delete(f"/statements/{statement_id}").raise_for_status()

        send(other, start_conversation(other), "The first reply loads what the rest need.")
        print("| Step | Time | Memory before | At its peak | Another's send, median | Longest |")
        print("|---|---|---|---|---|---|")
        measure("Quiet", lambda: time.sleep(QUIET_SECONDS), server, other)
        first = measure(f"Importing {rows:,} rows", lambda: add(rows), server, other)
        second = measure("The same file again", lambda: add(0), server, other)
        measure("Undoing the first", lambda: undo(first), server, other)
        sums = site.python(SUMS)
        measure("Undoing the second", lambda: undo(second), server, other)
        print(f"\n| Sum over | Median of 9 |\n|---|---|\n{sums}")


if __name__ == "__main__":
    main()
