"""People with a past who talk to a running stack at a human pace, and how long they waited."""

import json
import time
import tomllib
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import httpx
from playwright.sync_api import Browser

from benchmarks.accounts import Account
from tests.browser.steps import box
from tests.support.stack import Stack
from tests.support.waiting import eventually

PAST = tomllib.loads(Path(__file__).with_name("past.toml").read_text())
MONTHS = 6
# A word is five keys, by the usual count.
MILLISECONDS_A_KEY = 60_000 / (40 * 5)
RECORDS = """
import json
print(json.dumps({
    r.pk: [(r.created_at + r.first_token_after).timestamp(), r.layer_tokens.get("recall", 0)]
    for r in PromptRecord.objects.filter(first_token_after__isnull=False)
}))
"""
WHEN_REPLY_HAS_TEXT = """number => new Promise((resolve) => {
  const prose = () => document.querySelectorAll(".turn > .reply .prose")[number];
  const look = () => prose()?.textContent.trim() && resolve();
  new MutationObserver(look).observe(document, { childList: true, subtree: true });
  look();
})"""


class Sent(NamedTuple):
    reply: int
    at: float
    seen_at: float
    """When the sender first had any of the reply."""


class Wait(NamedTuple):
    seconds: float
    recalled_tokens: int


class Talker:
    """Sends each message whole, through the API."""

    def __init__(self, stack: Stack, account: Account, pause: float) -> None:
        self.stack, self.account, self.pause = stack, account, pause
        self.http = httpx.Client(
            base_url=f"{stack.url}/api/advisor", timeout=300, **account.credentials
        )
        self.conversation = account.conversation

    def call(self, path: str, **body: Any) -> Any:
        return self.http.post(path, json=body).raise_for_status().json()

    def start(self, **options: Any) -> None:
        self.conversation = self.call("/sessions", **options)["sessionId"]

    def import_a_past(self) -> None:
        random = Random(1)
        self.call("/import", conversations=[_month(n, random) for n in range(MONTHS, 0, -1)])
        eventually(lambda: not self.http.get("/memory").json()["unindexed"], 600)

    def send(self, text: str) -> Sent:
        at = time.time()
        reply = self.call(f"/sessions/{self.conversation}/messages", message=text)["messageId"]
        return Sent(reply, at, time.time())

    def talk(self, texts: Iterable[str]) -> list[Wait]:
        sent = []
        for text in texts:
            time.sleep(self.pause)
            sent.append(self.send(text))
        return self.waits(sent)

    def waits(self, sent: list[Sent]) -> list[Wait]:
        records = json.loads(self.stack.run("shell", "-v0", "-c", RECORDS, check=True).stdout)
        # A reply that code wrote has no record.
        return [self._wait(each, *records.get(str(each.reply), [each.seen_at, 0])) for each in sent]

    def _wait(self, sent: Sent, first_text_at: float, recalled_tokens: int) -> Wait:
        return Wait(first_text_at - sent.at, recalled_tokens)


class Typist(Talker):
    """Types each message on the page, and waits from Enter until the reply has text there."""

    def open(self, browser: Browser) -> None:
        self.page = browser.new_page(base_url=self.stack.url)
        self.page.set_default_timeout(300_000)
        cookie: Any = {"name": "sessionid", "value": self.account.session, "url": self.stack.url}
        self.page.context.add_cookies([cookie])
        self.page.goto(f"/c/{self.conversation}/")

    def send(self, text: str) -> Sent:
        replies = self.page.locator(".turn > .reply")
        earlier = replies.count()
        box(self.page).press_sequentially(text, delay=MILLISECONDS_A_KEY)
        at = time.time()
        self.page.keyboard.press("Enter")
        self.page.evaluate(WHEN_REPLY_HAS_TEXT, earlier)
        seen_at = time.time()
        self.page.locator("[data-poll]").wait_for(state="detached")
        reply = str(replies.last.get_attribute("id")).removeprefix("message-")
        return Sent(int(reply), at, seen_at)

    def _wait(self, sent: Sent, first_text_at: float, recalled_tokens: int) -> Wait:
        return Wait(sent.seen_at - sent.at, recalled_tokens)


def _month(ago: int, random: Random) -> dict[str, Any]:
    at = (datetime.now(UTC) - timedelta(days=30 * ago)).isoformat()
    messages = [
        {"role": role, "content": text.format(random.randrange(90, 900)), "createdAt": at}
        for exchange in random.sample(list(PAST.items()), len(PAST))
        for role, text in zip(("user", "assistant"), exchange, strict=True)
    ]
    return {"messages": messages}
