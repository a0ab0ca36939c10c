"""Some models write their reasoning into the reply, between tags, or before a closing one."""

import re

OPEN, CLOSE = "<think>", "</think>"
BLOCK = re.compile(f"{OPEN}(.*?)(?:{CLOSE}|\\Z)", re.DOTALL)
HALF_WRITTEN_TAG = re.compile(r"</?(t(h(i(nk?)?)?)?)?\Z")


def split_reasoning(written: str, *, complete: bool = True) -> tuple[str, str]:
    """The reasoning and the answer in what a model has written so far."""
    if not complete:
        written = HALF_WRITTEN_TAG.sub("", written)
    before, closed, _ = written.partition(CLOSE)
    if closed and OPEN not in before:
        written = OPEN + written
    return "\n\n".join(BLOCK.findall(written)).strip(), BLOCK.sub("", written).strip()
