"""Model faults. Each one's text is written for the user: the cause, then the remedy."""


class ModelError(Exception):
    code = "rejected"
    passing = False
    """Whether the same request may well succeed a moment later."""


class Unreachable(ModelError):
    code = "unreachable"
    passing = True

    def __init__(self) -> None:
        super().__init__(
            "The model server cannot be reached. Retry in a moment; if it stays down, "
            "an admin can run `advisor doctor` to see how to start it."
        )


class ServerFault(ModelError):
    code = "server"
    passing = True

    def __init__(self, said: str) -> None:
        super().__init__(f"The model server failed ({said}). Retry in a moment.")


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
    code = "endless_calls"

    def __init__(self, rounds: int) -> None:
        super().__init__(
            f"The model was still calling tools after {rounds} rounds, and gave no answer. "
            "Retry, or ask for one thing at a time."
        )
