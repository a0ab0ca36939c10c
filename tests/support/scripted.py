"""A model server on loopback that speaks every provider's API and says what a test tells it to."""

import json
import re
import select
import threading
import time
import zlib
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.wires import Invalid, wire_for

HOSTED_ROUTES = {
    "/v1/chat/completions": "chat",
    "/v1/messages": "chat",
    "/v1/embeddings": "embed",
    "/v1/models": None,
}


@dataclass
class Say:
    """One scripted reply.

    A step is text, a dict (a raw line of the stream), seconds to sleep, or an Event to wait for.
    """

    steps: list = field(default_factory=list)
    done_reason: str | None = "stop"
    """None ends the stream without `done`."""


@dataclass
class Refuse:
    status: int
    error: str
    headers: dict = field(default_factory=dict)


def thinking(text):
    return {"message": {"role": "assistant", "content": "", "thinking": text}, "done": False}


def calling(name, /, **arguments):
    """A step in which the model calls a tool."""
    call = {"id": "call_abcdefgh", "function": {"index": 0, "name": name, "arguments": arguments}}
    return {"message": {"role": "assistant", "content": "", "tool_calls": [call]}, "done": False}


def bag_of_words(text):
    """A vector that is near those of texts with the same words."""
    vector = [0.0] * 384
    for word in re.findall(r"\w{4,}", re.sub(r"^search_\w+: ", "", text).lower()) or [text]:
        vector[zlib.crc32(word.encode()) % len(vector)] += 1
    return vector


class ScriptedModel(ThreadingHTTPServer):
    request_queue_size = 512

    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.reset()

    def reset(self):
        self.script = deque()
        self.fallback = lambda request: Say(["Noted."])
        self.chats = []
        """The body of every request for a reply."""
        self.structured = lambda request: Say(['{"facts": [], "summary": ""}'])
        """Answers the requests that carry a schema, which background work makes."""
        self.structured_chats = []
        self.warming = lambda request: Say(["."])
        """Answers the requests for one token, which only leave a prompt in the cache."""
        self.warmings = []
        self.embedding = bag_of_words
        """Gives a text's vector, or a Refuse."""
        self.embeds = []
        self.hung_up = threading.Event()
        """Set when a client leaves before its reply has ended."""
        self.missing = set()
        self.context_tokens = 8192
        self.capabilities = ["completion"]
        self.parameters = 8_190_735_360
        self.version = "0.24.0"
        self.template = ""
        self.loaded = None
        """The names of the models in memory, if the server tells them."""
        self.creations = []
        self.key = None
        """If set, the hosted APIs want it."""
        self.requests = []
        """The path and headers of every request, refused or not."""

    def will(self, *replies):
        self.script.extend(Say([r]) if isinstance(r, str) else r for r in replies)

    def last_prompt(self):
        return [(message["role"], message["content"]) for message in self.chats[-1]["messages"]]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    server: ScriptedModel
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def parse_request(self):
        if is_valid := super().parse_request():
            self.server.requests.append((self.path, self.headers))
            self.wire = wire_for(self.path, self.headers)
        return is_valid

    def do_GET(self):
        answers = {"/v1/models": {"data": []}, "/api/version": {"version": self.server.version}}
        if self.server.loaded is not None:
            answers["/api/ps"] = {"models": [{"name": name} for name in self.server.loaded]}
        if self.admits():
            self.answer(200, answers.get(self.path, {}))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        route = HOSTED_ROUTES.get(self.path, self.path.rpartition("/")[2])
        if not self.admits():
            return
        if route == "pull":
            self.answer(200, {"error": "pull model manifest: file does not exist"})
        elif body["model"] in self.server.missing:
            self.refuse(Refuse(404, f"model '{body['model']}' not found"))
        else:
            try:
                getattr(self, route)(body)
            except Invalid as error:
                self.refuse(Refuse(400, str(error)))
            except ConnectionError:
                self.server.hung_up.set()

    def admits(self):
        key = self.wire.key(self.headers)
        if not self.path.startswith("/api/") and self.path not in HOSTED_ROUTES:
            self.refuse(Refuse(404, "Invalid URL"))
        elif self.server.key and key not in {None, self.server.key}:
            self.refuse(Refuse(401, f"Incorrect API key provided: {key}"))
        else:
            return True
        return False

    def show(self, body):
        details = {
            "general.architecture": "x",
            "general.parameter_count": self.server.parameters,
            "x.context_length": self.server.context_tokens,
        }
        layout = {"template": self.server.template, "modelfile": self.server.template}
        self.answer(200, {"capabilities": self.server.capabilities, "model_info": details} | layout)

    def create(self, body):
        self.server.creations.append(body)
        self.answer(200, {"status": "success"})

    def embed(self, body):
        self.server.embeds.append(body)
        vectors = [self.server.embedding(text) for text in body["input"]]
        if refusal := next((vector for vector in vectors if isinstance(vector, Refuse)), None):
            self.refuse(refusal)
        elif self.path in HOSTED_ROUTES:
            rows = [{"index": index, "embedding": row} for index, row in enumerate(vectors)]
            self.answer(200, {"data": rows[::-1]})
        else:
            self.answer(200, {"embeddings": vectors})

    def chat(self, body):
        server = self.server
        body = self.wire.read(body, self.headers)
        if body.get("tools") and "tools" not in server.capabilities:
            reply = Refuse(400, f"{body['model']} does not support tools")
        elif "format" in body:
            server.structured_chats.append(body)
            reply = server.structured(body)
        elif body.get("options", {}).get("num_predict") == 1:
            server.warmings.append(body)
            reply = server.warming(body)
        else:
            server.chats.append(body)
            reply = server.script.popleft() if server.script else server.fallback(body)
        if isinstance(reply, Refuse):
            self.refuse(reply)
            return
        self.started = False
        for step in reply.steps:
            if isinstance(step, str):
                self.emit({"message": {"role": "assistant", "content": step}, "done": False})
            elif isinstance(step, dict):
                self.emit(step)
            else:
                self.wait(step)
        if reply.done_reason:
            counts = {"prompt_eval_count": 123, "eval_count": len(reply.steps)}
            self.emit({"done": True, "done_reason": reply.done_reason, **counts})

    def wait(self, until):
        is_event = isinstance(until, threading.Event)
        end = time.monotonic() + (120 if is_event else until)
        client = select.poll()
        client.register(self.connection, select.POLLIN)
        while (left := end - time.monotonic()) > 0 and not (is_event and until.is_set()):
            if client.poll(min(left, 0.02 if is_event else 1) * 1000):
                raise ConnectionError

    def emit(self, chunk):
        # Like Ollama, send no headers until there is something to say.
        if not self.started:
            self.started = True
            self.send_response(200)
            self.send_header("Content-Type", self.wire.content_type)
            self.end_headers()
        self.wfile.write(self.wire.write(chunk).encode())

    def refuse(self, refusal):
        self.answer(refusal.status, self.wire.error(refusal.error), refusal.headers.items())

    def answer(self, status, body, headers=()):
        self.send_response(status)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode() + b"\n")
