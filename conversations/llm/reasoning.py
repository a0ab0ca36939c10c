"""Some models write their reasoning into the reply, between tags, or before a closing one."""

import re

OPEN, CLOSE = "<think>", "</think>"
QUOTES = "`\"'“”‘’「」"
# A tag in quotation marks is spoken of, and ends nothing.
END = rf"(?:(?<![{QUOTES}]){CLOSE}|{CLOSE}(?![{QUOTES}]))"
MENTION = rf"^[ ]*```[^`\n]*$.*?(?:^[ ]*```|\Z)|`[^`\n]+`|[{QUOTES}]{OPEN}|`{CLOSE}"
FIRST_TAG = re.compile(rf"{MENTION}|(?P<tag>{OPEN}|{END})", re.DOTALL | re.MULTILINE)
# One that is never closed is reasoning only if it starts a line.
BLOCK = re.compile(
    rf"{MENTION}|(?:^[ ]*{OPEN}|{OPEN}(?=.*{CLOSE}))(?P<reasoning>.*?)(?:{END}|\Z)",
    re.DOTALL | re.MULTILINE,
)
HALF_WRITTEN_TAG = re.compile(r"</?(t(h(i(nk?)?)?)?)?\Z")


def split_reasoning(written: str, *, complete: bool = True) -> tuple[str, str]:
    """The reasoning and the answer in what a model has written so far."""
    if not complete:
        written = HALF_WRITTEN_TAG.sub("", written)
    if next(filter(None, FIRST_TAG.findall(written)), None) == CLOSE:
        written = OPEN + written
    answer = BLOCK.sub(lambda found: found[0] if found["reasoning"] is None else "", written)
    return "\n\n".join(filter(None, BLOCK.findall(written))).strip(), answer.strip()
