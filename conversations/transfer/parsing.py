"""Reading a file that is to be imported."""

import json

from pydantic import ValidationError

from conversations.transfer.format import Archive


class BadFile(ValueError):
    def __init__(self, place: str, fault: str) -> None:
        super().__init__(f"{place}: {fault}. Nothing was imported.")


def parse(data: bytes) -> Archive:
    try:
        return Archive.model_validate(json.loads(data))
    except json.JSONDecodeError as error:
        place = f"Line {error.lineno}, column {error.colno}"
        raise BadFile(place, f"This is not valid JSON ({error.msg})") from None
    except UnicodeDecodeError as error:
        raise BadFile(f"Byte {error.start}", "This is not UTF-8. Save the file as UTF-8") from None
    except ValidationError as error:
        fault = error.errors()[0]
        path = "".join(f"[{at}]" if isinstance(at, int) else f".{at[:50]}" for at in fault["loc"])
        cause = fault["msg"].removeprefix("Value error, ").replace("valid tuple", "list")
        raise BadFile(path.lstrip(".") or "The file", cause[:200]) from None
    except RecursionError:
        raise BadFile("The file", "It is nested too deeply to be an export") from None
    except ValueError:
        raise BadFile("The file", "It holds a number with thousands of digits") from None
