"""How long a user waits for Advisor rather than for the model, in milliseconds."""

import time
from collections.abc import Iterator
from random import Random
from statistics import median
from threading import Event
from typing import Any

from benchmarks.overhead.stage import SHORT_MESSAGES, Chat, Stage
from tests.browser.steps import box
from tests.support.scripted import Say

QUESTIONS = 13
OPENINGS = 9
WARM_UPS = 1
WORDS = 120
WORDS_A_SECOND = 30
# Lets the background work that follows a reply or a page end, as it does while a user reads.
PAUSE_SECONDS = 0.4


def sending(stage: Stage) -> tuple[float, float]:
    """In the short conversation and in the long one, taking turns so that noise falls on both."""
    short, long = [], []
    for _ in range(WARM_UPS + QUESTIONS):
        stage.fill(stage.short, SHORT_MESSAGES)  # Or it would not stay short.
        stage.long.page.reload()  # So that both pages are as new.
        long.append(ask(stage, stage.long))
        short.append(ask(stage, stage.short))
    return median(short[WARM_UPS:]), median(long[WARM_UPS:])


def ask(stage: Stage, chat: Chat, steps: list | None = None) -> float:
    """From Enter until the model has the request. Returns once the reply is on the page."""
    arrived, arrivals = Event(), []
    reply = Say(steps or [stage.writer.text(20, 140)])

    def answer(request: dict[str, Any]) -> Say:
        arrivals.append(time.time())
        arrived.set()
        return reply

    stage.model.fallback = answer
    turn = _newest_turn(chat) + 1
    box(chat.page).fill(stage.writer.text(6, 30))
    time.sleep(PAUSE_SECONDS)
    box(chat.page).press("Enter")
    assert arrived.wait(30), stage.site.log
    chat.page.evaluate("turn => probes.shown(turn)", turn)
    return float(1000 * (arrivals[0] - chat.page.evaluate("probes.keyAt")))


class Words(list):
    """A scripted reply that notes when each of its words is emitted."""

    def __init__(self) -> None:
        super().__init__(f"word{number}" for number in range(WORDS))
        self.emitted_at: dict[str, float] = {}

    def __iter__(self) -> Iterator[str]:
        random = Random(1)
        for word in super().__iter__():
            time.sleep(random.uniform(0.5, 1.5) / WORDS_A_SECOND)
            self.emitted_at[word] = time.time()
            yield f"{word} "


def streaming(stage: Stage) -> float:
    chat, words = stage.long, Words()
    chat.page.evaluate("probes.watchWords()")
    ask(stage, chat, words)
    shown_at = chat.page.evaluate("probes.wordsShownAt")
    return float(1000 * median(shown_at[word] - at for word, at in words.emitted_at.items()))


def opening(stage: Stage) -> float:
    """From another page of the site, so styles and scripts are in the browser's cache."""
    page, newest, times = stage.long.page, _newest_turn(stage.long), []
    for _ in range(WARM_UPS + OPENINGS):
        page.goto("/")
        time.sleep(PAUSE_SECONDS)
        page.goto(f"{stage.long.path}#await-{newest}")
        times.append(page.evaluate("probes.opened"))
    return float(median(times[WARM_UPS:]))


def _newest_turn(chat: Chat) -> int:
    return int(
        chat.page.evaluate("[...document.querySelectorAll('.turn')].at(-1).dataset.position")
    )
