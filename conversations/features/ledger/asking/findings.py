"""An answer as it is kept: sentences for the reply, and figures for the card."""

import re

from pydantic import BaseModel

from ..bars import Bar, bars_of
from ..totals import Total

# An opening bracket is left alone, since with a backslash it would begin a formula.
MARKDOWN = re.compile(r"[\\`*_\]<~|$]|&(?=#?\w+;)")


class Finding(BaseModel):
    """About one subject, in one currency."""

    sentence: str
    details: list[str] = []
    figures: list[Total] = []
    caption: str = ""
    chart: list[Total] = []

    @property
    def bars(self) -> list[Bar]:
        return bars_of(self.chart)


class Answer(BaseModel):
    title: str
    findings: list[Finding]
    notes: list[str] = []

    @property
    def has_figures(self) -> bool:
        return any(finding.figures or finding.chart for finding in self.findings)

    @property
    def lines(self) -> list[str]:
        said = [line for each in self.findings for line in [each.sentence, *each.details]]
        return [*said, *self.notes]

    def as_markdown(self) -> str:
        blocks = []
        for finding in self.findings:
            listed = "\n".join(f"- {escaped(detail)}" for detail in finding.details)
            blocks += [escaped(finding.sentence), listed]
        return "\n\n".join(filter(None, [*blocks, *map(escaped, self.notes)]))


def escaped(text: str) -> str:
    """A merchant's name comes from a file. No line begins with one."""
    return MARKDOWN.sub(r"\\\g<0>", " ".join(text.split()))
