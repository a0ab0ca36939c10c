"""People who talk to a running stack at a human pace, and how long they waited."""

import json
import time
from collections.abc import Iterable
from typing import Any, NamedTuple

import httpx

from benchmarks.accounts import Account
from tests.support.stack import Stack

RECEIPTS = """
import json
print(json.dumps({
    r.pk: [
        (r.queued_for + r.first_token_after).total_seconds(),
        r.prompt_tokens, r.layer_tokens.get("recall", 0), r.first_turn,
    ]
    for r in PromptRecord.objects.filter(first_token_after__isnull=False)
}))
"""


class Wait(NamedTuple):
    seconds: float
    """From the message being stored until the reply's first text was."""
    prompt_tokens: int
    recalled_tokens: int
    window_start: int


class Talker:
    def __init__(self, stack: Stack, account: Account, pause: float) -> None:
        self.stack = stack
        self.http = httpx.Client(base_url=stack.url, timeout=300, **account.credentials)
        self.conversation = account.conversation
        self.pause = pause

    def call(self, path: str, **options: Any) -> Any:
        return self.http.post(f"/api/advisor{path}", **options).raise_for_status().json()

    def start(self, **options: Any) -> None:
        self.conversation = self.call("/sessions", json=options)["sessionId"]

    def copy(self, other: "Talker") -> None:
        exported = other.http.get("/api/advisor/export").raise_for_status().content
        (self.conversation,) = self.call("/import", content=exported)["sessionIds"]

    def start_typing(self) -> None:
        self.http.post(f"/c/{self.conversation}/warm/", data={"typing": ""}).raise_for_status()

    def send(self, text: str) -> int:
        path = f"/sessions/{self.conversation}/messages"
        return int(self.call(path, json={"message": text})["messageId"])

    def talk(self, texts: Iterable[str], after: float = 0) -> list[Wait]:
        """Half of each pause goes to reading, and half to typing."""
        time.sleep(after)
        replies = []
        for text in texts:
            time.sleep(self.pause / 2)
            self.start_typing()
            time.sleep(self.pause / 2)
            replies.append(self.send(text))
        return self.waits(replies)

    def waits(self, replies: list[int]) -> list[Wait]:
        receipts = json.loads(self.stack.run("shell", "-v0", "-c", RECEIPTS, check=True).stdout)
        return [Wait(*receipts[str(reply)]) for reply in replies]
