from pydantic import ValidationError

UNKNOWN = (
    "This is not an export from ChatGPT, Claude, Open WebUI or Advisor. "
    "Choose the ZIP or JSON file as it was downloaded"
)


class BadFile(ValueError):
    def __init__(self, place: str, fault: str) -> None:
        super().__init__(f"{place}: {fault}. Nothing was imported.")
        self.place, self.fault = place, fault


class NotAnExport(BadFile):
    def __init__(self, fault: str = UNKNOWN) -> None:
        super().__init__("The file", fault)


def invalid(error: ValidationError, within: str = "") -> BadFile:
    fault = error.errors()[0]
    path = "".join(f"[{at}]" if isinstance(at, int) else f".{at[:50]}" for at in fault["loc"])
    cause = fault["msg"].removeprefix("Value error, ").replace("valid tuple", "list")
    return BadFile((within + path).lstrip(".") or "The file", cause[:200])
