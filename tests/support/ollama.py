"""A real Ollama on a free port, with two small models that are kept between runs."""

import os
import shutil
import subprocess

import pytest
from platformdirs import user_cache_path

from advisor_site.stack.slots import FORKING
from conversations.inference.preparation import CHAT_STARTER, EMBED_STARTER
from conversations.llm.downloads import download
from conversations.llm.errors import ModelMissing
from conversations.llm.ollama import Ollama
from tests.support.stack import eventually, free_port, without_registry

CHAT_MODEL = CHAT_STARTER
EMBED_MODEL = EMBED_STARTER


@pytest.fixture(scope="session")
def ollama(tmp_path_factory):
    """The server's URL."""
    assert shutil.which("ollama"), "These tests need ollama on PATH."
    url = f"http://127.0.0.1:{free_port()}"
    home = tmp_path_factory.mktemp("ollama")
    environment = {
        **os.environ,
        **without_registry(),
        **dict.fromkeys(FORKING, "1"),
        "OLLAMA_NUM_PARALLEL": "2",
        "HOME": str(home),
        "OLLAMA_HOST": url,
        "OLLAMA_MODELS": str(user_cache_path("advisor-tests") / "models"),
        "OLLAMA_NOPRUNE": "1",  # Another run may be importing into the same folder.
    }
    with (
        (home / "ollama.log").open("w") as log,
        subprocess.Popen(["ollama", "serve"], env=environment, stdout=log, stderr=log) as server,
    ):
        try:
            client = Ollama(url, silence=120)
            eventually(client.answers, 60)
            for model in [CHAT_MODEL, EMBED_MODEL]:
                try:
                    client.describe(model)
                except ModelMissing:
                    download(client, model, lambda detail, percent: None)
            yield url
        finally:
            server.terminate()
