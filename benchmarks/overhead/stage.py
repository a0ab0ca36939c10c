"""What is measured: `advisor serve` with default settings, two users and a scripted model."""

import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.synthetic import Writer
from tests.support.browser import Site, log_in
from tests.support.scripted import ScriptedModel
from tests.support.waiting import eventually

SHORT_MESSAGES = 4
LONG_MESSAGES = 2000
DIMENSIONS = 768  # as the default embedding model has


@dataclass
class Chat:
    """A user's only conversation, open in a browser of their own."""

    page: Page
    api: httpx.Client
    path: str = ""


class Stage(ExitStack):
    """Each part is started when it is first needed."""

    writer = Writer(seed=1)

    def folder(self) -> Path:
        return Path(self.enter_context(TemporaryDirectory(prefix="advisor-benchmark-")))

    def new_site(self) -> Site:
        site = Site(self.folder(), OLLAMA_HOST=self.model.url, DATABASE_URL="", REDIS_URL="")
        for name in os.environ:
            if name.startswith(("ADVISOR_", "PYTHONDONTWRITE")) and name != "ADVISOR_DATA_DIR":
                del site.environment[name]
        return site

    @cached_property
    def model(self) -> ScriptedModel:
        model = self.enter_context(ScriptedModel())
        model.capabilities = ["completion", "tools"]
        model.embedding = _vector
        return model

    @cached_property
    def site(self) -> Site:
        return self.enter_context(self.new_site())

    @cached_property
    def browser(self) -> Browser:
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        if not path:
            raise SystemExit("This benchmark needs Chromium on PATH.")
        return self.enter_context(sync_playwright()).chromium.launch(executable_path=path)

    @cached_property
    def short(self) -> Chat:
        return self._chat(SHORT_MESSAGES)

    @cached_property
    def long(self) -> Chat:
        return self._chat(LONG_MESSAGES)

    @contextmanager
    def cold_page(self, chat: Chat) -> Iterator[Page]:
        """The same user, in a browser that has cached nothing."""
        with self.browser.new_context(base_url=self.site.url) as context:
            context.add_cookies(chat.page.context.cookies())  # type: ignore[arg-type]
            yield context.new_page()

    def fill(self, chat: Chat, messages: int) -> None:
        """Put a new conversation in the place of the user's, and open it once it is indexed."""
        if chat.path:
            chat.api.delete(f"/sessions/{chat.path.split('/')[2]}").raise_for_status()
        archive = {"conversations": [self.writer.conversation(0, messages)]}
        (pk,) = chat.api.post("/import", json=archive).raise_for_status().json()["sessionIds"]
        eventually(
            lambda: self.model.embeds and not chat.api.get("/memory").json()["unindexed"], 300
        )
        chat.path = f"/c/{pk}/"
        chat.page.goto(chat.path)

    def _chat(self, messages: int) -> Chat:
        username = self.site.new_user()
        page = self.browser.new_page(base_url=self.site.url)
        page.add_init_script(path=Path(__file__).with_name("probes.js"))
        page.goto("/")
        log_in(page, username)
        chat = Chat(page, self.enter_context(self.site.api(username)))
        self.fill(chat, messages)
        return chat


def _vector(text: str) -> list[float]:
    """Any two are somewhat alike, as a real model's are, so recall has a full list to rank."""
    vector = np.random.default_rng(zlib.crc32(text.encode())).normal(1, 1, DIMENSIONS)
    return list((vector / np.linalg.norm(vector)).round(8).tolist())
