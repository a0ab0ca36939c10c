from collections.abc import Mapping


class Refused(Exception):
    """A request that cannot be met. Its text gives the user the cause and the remedy."""

    status = 422
    headers: Mapping[str, str] = {}


class Conflict(Refused):
    status = 409


class TooFast(Refused):
    status = 429

    def __init__(self, text: str, seconds: int) -> None:
        super().__init__(text)
        self.headers = {"Retry-After": str(seconds)}
