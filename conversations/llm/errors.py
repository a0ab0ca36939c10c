"""Model faults. Each one's text is written for the user: the cause, then the remedy."""

from math import ceil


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
