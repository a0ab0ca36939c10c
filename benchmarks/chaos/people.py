"""The users, who behave like a careful API client, and the model that they talk to."""

import json
import re
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Event
from typing import Any

import httpx

from tests.support.fragile import FragileModel
from tests.support.scripted import Say

MARK = re.compile(r"user(\d+)turn\d+")
PATIENCE_SECONDS = 180
POLL_SECONDS = 0.5
TURNS_IN_A_CONVERSATION = 5


class Stuck(Exception):
    pass


def question(mark: str) -> str:
    """All alike but for the mark, so that recall without its owner's filter would find others'."""
    return f"My savings account is called {mark}."


def answer(mark: str) -> list[str]:
    return ["I have ", "noted ", f"{mark} ", "as your ", "savings account."]


class EchoingModel(FragileModel):
    """It repeats marks in replies and facts, so that those would show in a wrong prompt too."""

    def __init__(self) -> None:
        super().__init__()
        self.awake = Event()
        self.awake.set()
        self.fallback = self._reply
        self.structured = self._remember

    def _reply(self, request: dict[str, Any]) -> Say:
        return Say(
            [step for word in answer(last_mark(request)) for step in (self.awake, word, 0.1)]
        )

    def _remember(self, request: dict[str, Any]) -> Say:
        mark = last_mark(request)
        fact = {"quote": question(mark), "subject": "savings account", "value": mark}
        return Say([json.dumps({"facts": [fact], "summary": mark})])


def last_mark(request: dict[str, Any]) -> str:
    *_, last = MARK.finditer(request["messages"][-1]["content"])
    return last[0]


@dataclass
class Person:
    number: int
    http: httpx.Client
    urls: list[str]
    accepted: list[str] = field(default_factory=list)
    shown: dict[int, str] = field(default_factory=dict)
    """The longest text that was seen of each reply."""
    statuses: Counter[int] = field(default_factory=Counter)
    messages: str = ""

    def take_turn(self) -> None:
        """Send a message, and use Retry until it has a whole reply."""
        turn = len(self.accepted)
        mark = f"user{self.number}turn{turn}"
        self.deadline = time.monotonic() + PATIENCE_SECONDS
        if turn % TURNS_IN_A_CONVERSATION == 0:
            session = self._call("POST", "/sessions", json={}).json()["sessionId"]
            self.messages = f"/sessions/{session}/messages"
        headers = {"Prefer": "respond-async", "Idempotency-Key": mark}
        body = {"message": question(mark)}
        self._call("POST", self.messages, json=body, headers=headers).raise_for_status()
        self.accepted.append(mark)
        while (reply := self._look())["status"] != "done":
            if reply["status"] == "failed":
                self._call("POST", f"{self.messages}/{reply['id']}/retry")

    def _look(self) -> dict[str, Any]:
        time.sleep(POLL_SECONDS)
        reply = self._call("GET", self.messages).json()["messages"][-1]
        self.shown[reply["id"]] = max(self.shown.get(reply["id"], ""), reply["content"], key=len)
        return reply

    def _call(self, method: str, path: str, **options: Any) -> httpx.Response:
        """Go from one web server to the next until one answers."""
        while time.monotonic() < self.deadline:
            with suppress(httpx.TransportError):
                response = self.http.request(method, f"{self.urls[0]}/api/advisor{path}", **options)
                self.statuses[response.status_code] += 1
                if response.status_code < 500:
                    return response
            self.urls.append(self.urls.pop(0))
            time.sleep(POLL_SECONDS)
        raise Stuck(f"User {self.number} had no whole reply in {PATIENCE_SECONDS} seconds.")
