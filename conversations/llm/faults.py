"""Reading a server's complaint. Servers that share an API still word these differently."""

import json
import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from math import isfinite

import httpx

from conversations.llm import errors
from conversations.llm.messages import ChatRequest

OVERFLOW = re.compile(
    "exceeds the (available )?context|longer than the context|exceed.context"  # Ollama, llama.cpp
    "|context_length_exceeded|maximum context length"  # OpenAI, vLLM
    "|prompt is too long|request_too_large"  # Anthropic
    "|[Cc]ontext size has been exceeded|greater than the context length"  # LM Studio
)
NO_TOOLS = re.compile(
    "does not support tools|enable-auto-tool-choice|tools param requires|support tool use"
    "|tools.? is not supported"
)
OUT_OF_MEMORY = re.compile("more system memory|out of memory|failed to allocate", re.IGNORECASE)


def said_in(body: str, status: int) -> str:
    try:
        parsed = json.loads(body)
        parsed = parsed[0] if isinstance(parsed, list) else parsed  # Gemini
        error = parsed.get("error", parsed)
        return str(error if isinstance(error, str) else error["message"])
    except (ValueError, LookupError, TypeError, AttributeError):
        return f"HTTP {status}"


def of_request(body: str, request: ChatRequest) -> errors.ModelError | None:
    """The faults that a different prompt would avoid."""
    if OVERFLOW.search(body):
        return errors.Overflow(request.context_tokens)
    if NO_TOOLS.search(body):
        return errors.NoTools()
    return None


def of_server(response: httpx.Response, said: str) -> errors.ModelError:
    if OUT_OF_MEMORY.search(said):
        return errors.OutOfMemory()
    if response.is_server_error or response.status_code in {408, 409, 429}:
        return errors.ServerFault(said[:200], retry_after(response.headers))
    return errors.Rejected(said[:200])


def retry_after(headers: httpx.Headers) -> float:
    """The seconds that the server asks us to wait, or 0."""
    for name, per_second in [("retry-after-ms", 1000), ("retry-after", 1)]:
        with suppress(ValueError):
            if isfinite(wait := float(headers.get(name, ""))):
                return max(wait / per_second, 0)
    with suppress(ValueError, OverflowError):
        until = parsedate_to_datetime(str(headers.get("retry-after")))
        return max(until.timestamp() - time.time(), 0)
    return 0
