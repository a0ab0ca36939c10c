"""How many prompts the model server keeps, and how many calls it takes at once.

Ollama has no route that tells. So whoever starts one leaves the number in the data folder.
"""

from pathlib import Path

from django.conf import settings


def _note() -> Path:
    return Path(settings.ADVISOR_DATA_DIR, "ollama.slots")


def announce(slots: int) -> None:
    draft = _note().with_suffix(".new")
    draft.write_text(str(slots))
    draft.replace(_note())


def withdraw() -> None:
    _note().unlink(missing_ok=True)


def count() -> int:
    if settings.ADVISOR_CHAT_ENDPOINT:
        return 1
    try:
        return int(_note().read_text() if settings.OLLAMA_IS_MANAGED else settings.OLLAMA_SLOTS)
    except FileNotFoundError:
        return int(settings.OLLAMA_SLOTS)


def calls() -> int:
    allowed = int(settings.ADVISOR_MODEL_CALLS)
    return allowed if settings.ADVISOR_MODEL_CALLS_ARE_CHOSEN else max(allowed, count())
