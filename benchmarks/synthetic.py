"""Seeded conversations and embeddings, for timing."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import accumulate
from random import Random
from threading import Thread
from typing import Any

import numpy as np

DIMENSIONS = 384
VOCABULARY = 30_000
MESSAGES_PER_CONVERSATION = 50
COMMONEST = "the of and to a in is I that it for you on with my was as have be at"


class Writer:
    """Draws words by Zipf's law, as natural language does."""

    def __init__(self, seed: int) -> None:
        spelling = Random(0)
        syllables = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
        invented = ["".join(spelling.choices(syllables, k=3)) for _ in range(VOCABULARY)]
        self.words = COMMONEST.split() + invented
        self.weights = list(accumulate(1 / rank for rank in range(1, len(self.words) + 1)))
        self.random = Random(seed)

    def text(self, shortest: int, longest: int) -> str:
        length = self.random.randint(shortest, longest)
        return " ".join(self.random.choices(self.words, cum_weights=self.weights, k=length)) + "."

    def conversation(self, number: int, length: int = MESSAGES_PER_CONVERSATION) -> dict[str, Any]:
        at = (datetime(2024, 1, 1, tzinfo=UTC) + timedelta(hours=8 * number)).isoformat()
        messages = [
            {"role": role, "content": self.text(*lengths), "createdAt": at}
            for _ in range(length // 2)
            for role, lengths in [("user", (6, 30)), ("assistant", (20, 140))]
        ]
        return {"messages": messages}


class EmbeddingHandler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        body = json.dumps({"embeddings": [vector_of(text) for text in texts]}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Keeps requests out of the results."""


def vector_of(text: str) -> list[float]:
    vector = np.random.default_rng(zlib.crc32(text.encode())).standard_normal(DIMENSIONS)
    return list((vector / np.linalg.norm(vector)).round(3).tolist())


@contextmanager
def embedding_server() -> Iterator[str]:
    """The address of a stand-in for Ollama's /api/embed."""
    with ThreadingHTTPServer(("127.0.0.1", 0), EmbeddingHandler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
