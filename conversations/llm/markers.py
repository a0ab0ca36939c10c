"""Servers paste text into a chat template unescaped, where its markers would act as real ones."""

import re

MARKER = re.compile(
    r"""
      <[|｜][^<>\n]{1,60}>                  # ChatML, Llama 3, Phi, DeepSeek
    | <\w{1,30}\|>
    | </?(s|bos|eos|think|tools|tool_call|tool_response|(start|end)_of_\w{1,20})>
    | <</?SYS>>
    | \[/?(INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_CALLS|TOOL_RESULTS)\]
    """,
    re.VERBOSE,
)
LOOKALIKES = str.maketrans("<>[]", "‹›‹›")


def defused(text: str) -> str:
    """A marker stays readable, but is no longer the token that it spelt."""
    markers = 1
    while markers:  # Defusing one can complete another around it.
        text, markers = MARKER.subn(lambda marker: marker[0].translate(LOOKALIKES), text)
    return text
