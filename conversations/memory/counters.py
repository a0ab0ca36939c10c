"""Ways to count the tokens in a text."""

import math
import re
from collections.abc import Callable
from pathlib import Path

TokenCounter = Callable[[str], int]

# A short word, or a few letters of a long one; or any other character but a space before a word.
PIECE = re.compile(r"[A-Z]?[a-z]{1,7}|[A-Z]{1,2}(?![a-z])|[^ ]| (?![A-Za-z])")
# Identifiers, hashes and base64: letters that no vocabulary has words for.
JUMBLE = re.compile(r"[A-Za-z0-9+/]{16,}")


def cautious(text: str) -> int:
    """An estimate that knows digits, punctuation and non-Latin scripts are dear."""
    beyond_ascii = len(text.encode(errors="replace")) - len(text)
    jumbled = sum(map(len, JUMBLE.findall(text)))
    return len(PIECE.findall(text)) + math.ceil(beyond_ascii * 0.8 + jumbled * 0.4)


def by_characters(text: str) -> int:
    return math.ceil(len(text) / 4)


def by_words(text: str) -> int:
    return math.ceil(len(text.split()) * 1.33)


def exact(tokenizer_json: Path) -> TokenCounter:
    """Count with a model's own tokenizer."""
    try:
        from tokenizers import Tokenizer
    except ImportError:
        raise ValueError("exact counts need the `exact-tokens` extra installed.") from None
    try:
        tokenizer = Tokenizer.from_file(str(tokenizer_json)).compile()
    except Exception as error:  # The library raises nothing narrower.
        raise ValueError(f"{tokenizer_json} cannot be read as a tokenizer: {error}") from None
    return lambda text: len(tokenizer.encode(text, add_special_tokens=False, truncation=None))


ESTIMATES = {"cautious": cautious, "characters": by_characters, "words": by_words}


def counter_named(name: str) -> TokenCounter:
    """One of the estimates, or the exact counter for the path of a tokenizer.json."""
    if name.lower().endswith(".json"):
        return exact(Path(name).expanduser())
    if name.lower() not in ESTIMATES:
        raise ValueError(f"{name!r} is not {', '.join(ESTIMATES)} or a path to a tokenizer.json.")
    return ESTIMATES[name.lower()]
