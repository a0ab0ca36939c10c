"""Many users with replies in flight at once, against real processes and a scripted model."""

import argparse
import asyncio
import re
import time
from collections import defaultdict
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any, ClassVar

import httpx

from benchmarks.accounts import Account, create_accounts
from tests.support.scripted import Say, ScriptedModel
from tests.support.stack import Stack

WAITING_CALLS = 100

seconds: dict[str, list[float]] = defaultdict(list)


class Visitor:
    in_flight: ClassVar[set["Visitor"]] = set()
    most_in_flight = 0

    def __init__(self, url: str, account: Account) -> None:
        self.conversation = account.conversation
        self.http = httpx.AsyncClient(
            base_url=url,
            **account.credentials,
            limits=httpx.Limits(keepalive_expiry=2),
            timeout=300,
            verify=False,  # Plain HTTP; loading certificates for each visitor would take seconds.
        )

    async def timed(self, kind: str, method: str, path: str, **options: Any) -> str:
        began = time.perf_counter()
        response = await self.http.request(method, path, **options)
        seconds[kind].append(time.perf_counter() - began)
        return response.raise_for_status().text

    async def chat(self, after: float) -> None:
        """As the page does: send, then poll until the reply has ended."""
        await asyncio.sleep(after)
        form = {"text": "How should I budget?", "last": 0}
        page = await self.timed("send", "POST", f"/c/{self.conversation}/send/", data=form)
        while poll := re.search(r'data-poll="([^"]+)"', page):
            page = await self.timed("poll", "GET", poll[1])
            if 'data-status="streaming"' in page:
                Visitor.in_flight.add(self)
                Visitor.most_in_flight = max(Visitor.most_in_flight, len(Visitor.in_flight))
        Visitor.in_flight.discard(self)
        assert 'data-status="done"' in page, "A reply failed."

    async def call_and_wait(self) -> None:
        path = f"/api/advisor/sessions/{self.conversation}/messages"
        await self.timed("waiting call", "POST", path, json={"message": "Hello"})

    async def browse(self, kind: str) -> None:
        for _ in range(20):
            await self.timed(kind, "GET", f"/c/{self.conversation}/")


async def run(visitors: list[Visitor], model: ScriptedModel) -> None:
    reader, users = visitors[-1], visitors[:-1]
    await reader.browse("page, idle")

    # Ten users arrive a second, and a reply lasts long enough for all to be in flight together.
    model.fallback = lambda request: Say(["word ", 0.1] * (len(users) + 150))
    await asyncio.gather(*(user.chat(after=n / 10) for n, user in enumerate(users)))
    print(f"At most {Visitor.most_in_flight} replies were being written at once.\n")

    model.fallback = lambda request: Say([20.0, "Hello"])
    callers = [users[n % len(users)] for n in range(WAITING_CALLS)]
    calls = asyncio.gather(*(caller.call_and_wait() for caller in callers))
    await asyncio.sleep(10)
    await reader.browse(f"page, {WAITING_CALLS} API calls waiting")
    await calls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=50)
    users = parser.parse_args().users
    with TemporaryDirectory() as folder, ScriptedModel() as model:
        with Stack(Path(folder), OLLAMA_HOST=model.url, ADVISOR_MODEL_CALLS=str(users)) as stack:
            visitors = [Visitor(stack.url, each) for each in create_accounts(stack, users + 1)]
            started = len(stack.log)
            asyncio.run(run(visitors, model))
        errors = re.findall(".*(?:ERROR|database is locked).*", stack.log[started:])
    print("| Request | Count | Median | 95th percentile |\n|---|---|---|---|")
    for kind, times in seconds.items():
        middle, slow = median(times) * 1000, quantiles(times, n=20)[-1] * 1000
        print(f"| {kind} | {len(times):,} | {middle:,.0f} ms | {slow:,.0f} ms |")
    if errors:
        raise SystemExit(f"{len(errors)} errors were logged. The first: {errors[0]}")


if __name__ == "__main__":
    main()
