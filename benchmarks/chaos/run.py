"""One run: a share of the turns begins, a fault strikes and is mended, and so on."""

import json
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Any

import httpx

from benchmarks.chaos import promises
from benchmarks.chaos.faults import faults_of
from benchmarks.chaos.people import EchoingModel, Person
from tests.support.fragile import FragileCluster
from tests.support.waiting import eventually

# Short, so that a fault can outlast each of them.
SETTINGS = {"ADVISOR_LEASE": "3s", "ADVISOR_GRACE": "1s", "ADVISOR_TIMEOUT": "4s"}
LONGEST_FAULT_SECONDS = 6
FAULTS_BETWEEN_LULLS = 10

MAKE_TOKENS = """
from conversations.services.accounts import create_token
users = [User.objects.create(username=f"user{{number}}") for number in range({})]
print(*(create_token(user, "Chaos") for user in users))
"""
DUMP_MESSAGES = """
import json
rows = Message.objects.values("id", "conversation", "turn", "role", "status", "content")
print(json.dumps(list(rows), default=str))
"""


class Run:
    def __init__(self, folder: Path, on_postgres: bool, seed: int, copies: int = 2) -> None:
        """`copies` is the number of web servers, and of workers."""
        self.random = Random(seed)
        self.model = EchoingModel()
        self.cluster = FragileCluster(
            folder,
            on_postgres,
            webs=copies,
            workers=copies,
            OLLAMA_HOST=self.model.url,
            ADVISOR_MODEL_CALLS="8",
            ADVISOR_RATE_LIMIT="0",
            **SETTINGS,
        )
        self.struck: Counter[str] = Counter()
        self.turns: list[Future[None]] = []

    def play(self, turns: int, users: int, faults: int) -> dict[str, Any]:
        with self.model, self.cluster, ExitStack() as threads:
            people = self._people(users)
            # A thread each, so that a person's turns come one after another.
            queues = [threads.enter_context(ThreadPoolExecutor(1)) for _ in people]
            speakers = cycle(zip(people, queues, strict=True))
            for number in range(1, faults + 1):
                share = turns * number // faults - len(self.turns)
                self.turns += [queue.submit(p.take_turn) for p, queue in islice(speakers, share)]
                self._strike()
                eventually(lambda: sum(not turn.done() for turn in self.turns) <= users, 600)
                if number % FAULTS_BETWEEN_LULLS == 0 or number == faults:
                    self._lull()
            return self._report(people)

    def _people(self, count: int) -> list[Person]:
        people = []
        for number, token in enumerate(self._shell(MAKE_TOKENS.format(count)).split()):
            headers = {"Authorization": f"Bearer {token}"}
            http = httpx.Client(headers=headers, timeout=60, trust_env=False)
            urls = self.random.sample(self.cluster.urls, len(self.cluster.urls))
            people.append(Person(number, http, urls))
        return people

    def _strike(self) -> None:
        faults = faults_of(self.cluster, self.model, self.random)
        name, asked = self.random.choice(list(faults)), len(self.model.chats)
        # Strike while a reply is being written.
        eventually(lambda: len(self.model.chats) > asked or all(map(Future.done, self.turns)), 600)
        time.sleep(self.random.uniform(0, 0.5))
        with faults[name]():
            time.sleep(self.random.uniform(0, LONGEST_FAULT_SECONDS))
        self.struck[name] += 1
        eventually(self.cluster.is_healthy, 120)

    def _lull(self) -> None:
        """Background work waits for a time when nobody is chatting."""
        wait(self.turns)
        end = time.monotonic() + 10
        while time.monotonic() < end and len(self.model.structured_chats) < len(self.turns):
            time.sleep(0.1)

    def _report(self, people: list[Person]) -> dict[str, Any]:
        rows = json.loads(self._shell(DUMP_MESSAGES))
        statuses = sum((person.statuses for person in people), Counter())
        violations = [
            *(repr(error) for turn in self.turns if (error := turn.exception())),
            *promises.broken_in_storage(people, rows),
            *promises.broken_in_prompts(self.model.chats + self.model.structured_chats),
        ]
        if statuses[500]:
            violations.append(f"Unexplained: {statuses[500]} requests got a 500.")
        return {
            "faults": dict(self.struck.most_common()),
            "accepted": sum(len(person.accepted) for person in people),
            "failed and retried": sum(row["status"] == "failed" for row in rows),
            "reply prompts": len(self.model.chats),
            "background prompts": len(self.model.structured_chats),
            "responses": dict(sorted(statuses.items())),
            "violations": violations,
        }

    def _shell(self, code: str) -> str:
        return self.cluster.run("shell", "--verbosity=0", "--command", code, check=True).stdout
