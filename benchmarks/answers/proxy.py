"""A loopback server in front of Ollama, which can keep its answers or stand in for its chat."""

import hashlib
import json
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any

import httpx

PATIENCE_SECONDS = 900
SEED = 1
FIXED_ANSWER = {"message": {"role": "assistant", "content": "Noted."}, "done": True}
CACHED = ("/api/chat", "/api/embed")


class Proxy(ThreadingHTTPServer):
    def __init__(self, ollama: str, cache: Path | None, *, chats: bool) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.ollama = httpx.Client(base_url=ollama, timeout=PATIENCE_SECONDS, trust_env=False)
        self.cache = cache
        self.chats = chats
        self.seconds_saved = 0.0

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}"

    @contextmanager
    def running(self) -> Iterator[None]:
        with self, closing(self.ollama):
            Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
            try:
                yield
            finally:
                self.shutdown()

    def clock(self) -> float:
        """Runs as if every cached answer had taken as long as it first did."""
        return time.monotonic() + self.seconds_saved

    def answer(self, method: str, path: str, body: Any) -> tuple[int, str]:
        if path == "/api/chat":
            if not self.chats:
                return 200, json.dumps(FIXED_ANSWER) + "\n"
            body["options"]["seed"] = SEED
        file = self.cache / f"{_key(body)}.json" if self.cache and path in CACHED else None
        if file and file.exists():
            kept = json.loads(file.read_text())
            self.seconds_saved += kept["seconds"]
            return 200, kept["text"]
        response = self.ollama.request(method, path, json=body)
        if file and response.is_success:
            kept = {"text": response.text, "seconds": response.elapsed.total_seconds()}
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(kept))
        return response.status_code, response.text


class Handler(BaseHTTPRequestHandler):
    server: Proxy

    def do_POST(self) -> None:
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, text = self.server.answer(self.command, self.path, json.loads(sent or "null"))
        with suppress(ConnectionError):  # The product gave up waiting.
            self.send_response(status)
            self.end_headers()
            self.wfile.write(text.encode())

    do_GET = do_POST

    def log_message(self, format: str, *args: Any) -> None:
        pass


def _key(body: Any) -> str:
    """The ids of calls differ from run to run, and no model is shown them."""
    bare = json.loads(
        json.dumps(body),
        object_hook=lambda fields: {
            name: value
            for name, value in fields.items()
            if name not in ("id", "tool_call_id", "keep_alive")
        },
    )
    return hashlib.sha256(json.dumps(bare, sort_keys=True).encode()).hexdigest()
