"""Model faults, and telling them from a server's complaint.

Each one's text is written for the user: the cause, then the remedy.
"""

import json
import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from math import ceil, isfinite

import httpx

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


class ModelError(Exception):
    code = "rejected"
    passing = False
    """Whether the same request may well succeed a moment later."""
    retry_after = 0.0
    """The seconds that the server asked us to wait first."""


class Unreachable(ModelError):
    code = "unreachable"
    passing = True

    def __init__(self) -> None:
        super().__init__(
            "The model server cannot be reached. Retry in a moment; if it stays down, "
            "an admin can run `advisor doctor` to see what to mend."
        )


class ServerFault(ModelError):
    code = "server"
    passing = True

    def __init__(self, said: str, retry_after: float = 0) -> None:
        self.retry_after = retry_after
        wait = f"{ceil(retry_after):,} seconds" if retry_after > 1 else "a moment"
        super().__init__(f"The model server failed ({said}). Retry in {wait}.")


class Rejected(ModelError):
    def __init__(self, said: str) -> None:
        super().__init__(
            f"The model server refused the request ({said}). "
            "Ask an admin to check the assistant's model with `advisor doctor`."
        )


class ModelMissing(ModelError):
    code = "missing"

    def __init__(self, model: str) -> None:
        super().__init__(
            f"The model {model} is not installed. "
            f"Ask an admin to run `ollama pull {model}` or choose another model, then retry."
        )


class Misconfigured(ModelError):
    """No request to this provider's model can succeed until an admin has acted."""


class ModelUnknown(Misconfigured):
    code = "missing"

    def __init__(self, model: str, prefix: str) -> None:
        super().__init__(
            f"The provider has no model {model}. "
            f"Ask an admin to correct {prefix}_MODEL or the assistant's model, then retry."
        )


class WrongAddress(Misconfigured):
    code = "address"

    def __init__(self, prefix: str) -> None:
        super().__init__(
            "The provider's API is not at the address that Advisor was given. "
            f"Ask an admin to check {prefix}_BASE_URL and {prefix}_PROVIDER."
        )


class BadKey(Misconfigured):
    """Never quotes the server, which tends to quote a part of the key."""

    code = "key"

    def __init__(self, prefix: str) -> None:
        super().__init__(
            "The provider did not accept the API key. "
            f"Ask an admin to correct {prefix}_API_KEY and restart Advisor."
        )


class Forbidden(Misconfigured):
    code = "forbidden"

    def __init__(self, said: str, prefix: str) -> None:
        super().__init__(
            f"The provider denied access ({said}). "
            f"Ask an admin to check what the key in {prefix}_API_KEY is allowed to use."
        )


class NoCredit(Misconfigured):
    code = "quota"

    def __init__(self) -> None:
        super().__init__(
            "The account with the provider has run out of credit. "
            "Ask an admin to add credit or raise its spending limit, then retry."
        )


class Declined(ModelError):
    code = "declined"

    def __init__(self) -> None:
        super().__init__("The model declined to answer this. Put the question another way.")


class OutOfMemory(ModelError):
    code = "memory"

    def __init__(self) -> None:
        super().__init__(
            "The model server does not have enough memory for this model. "
            "Close other programs, or ask an admin to choose a smaller model, then retry."
        )


class Silent(ModelError):
    code = "timeout"

    def __init__(self, seconds: float) -> None:
        super().__init__(
            f"The model was silent for {seconds:g} seconds, so the reply timed out. "
            "Retry; on a slow machine an admin can raise ADVISOR_TIMEOUT."
        )


class CutOff(ModelError):
    code = "cut_off"
    passing = True

    def __init__(self) -> None:
        super().__init__("The reply was cut off before the model finished. Retry for a whole one.")


class EmptyReply(ModelError):
    code = "empty"

    def __init__(self) -> None:
        super().__init__("The model gave an empty reply. Retry, or put the question another way.")


class Overflow(ModelError):
    code = "overflow"

    def __init__(self, context_tokens: int) -> None:
        super().__init__(
            f"This message does not fit the model's context of {context_tokens:,} tokens. "
            "Shorten it, or send it in parts."
        )


class NoTools(Rejected):
    def __init__(self) -> None:
        super().__init__("this model cannot use tools")


class EndlessCalls(ModelError):
    """For a caller's own loop. In a reply, calls that go round in circles only end the tools."""

    code = "endless_calls"

    def __init__(self, rounds: int) -> None:
        super().__init__(
            f"The model was still calling tools after {rounds} rounds, and gave no answer. "
            "Retry, or ask for one thing at a time."
        )


def said_in(body: str, status: int) -> str:
    try:
        parsed = json.loads(body)
        parsed = parsed[0] if isinstance(parsed, list) else parsed  # Gemini
        error = parsed.get("error", parsed)
        return str(error if isinstance(error, str) else error["message"])
    except (ValueError, LookupError, TypeError, AttributeError):
        return f"HTTP {status}"


def of_request(body: str, request: ChatRequest) -> ModelError | None:
    """The faults that a different prompt would avoid."""
    if OVERFLOW.search(body):
        return Overflow(request.context_tokens)
    if NO_TOOLS.search(body):
        return NoTools()
    return None


def of_server(response: httpx.Response, said: str) -> ModelError:
    if OUT_OF_MEMORY.search(said):
        return OutOfMemory()
    if response.is_server_error or response.status_code in {408, 409, 429}:
        return ServerFault(said[:200], retry_after(response.headers))
    return Rejected(said[:200])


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
