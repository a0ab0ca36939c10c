"""Many banks' "Excel" files are web pages with a table."""

import re
from html.parser import HTMLParser

START = re.compile(r"\ufeff?\s*<")
MOST_SPANNED = 50


def is_markup(text: str) -> bool:
    return bool(START.match(text)) and "<tr" in text[:500_000].lower()


class Rows(HTMLParser):
    """Feed it text, and `take` the rows that are complete."""

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[list[str]] = [[]]
        self._place: int | None = None

    def take(self, *, is_end: bool) -> list[list[str]]:
        count = len(self._rows) - (not is_end)
        done, self._rows = self._rows[:count], self._rows[count:]
        return [[" ".join(cell.split()) for cell in row] for row in done if row]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "tr":
            self._rows.append([])
            self._place = None
        elif tag in ("td", "th"):
            span = (dict(attrs).get("colspan") or "")[:3]
            self._place = len(self._rows[-1])
            self._rows[-1] += [""] * (
                max(1, min(int(span), MOST_SPANNED)) if span.isdecimal() else 1
            )
        elif tag in ("br", "p", "div"):
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "table"):
            self._place = None

    def handle_data(self, data: str) -> None:
        if self._place is not None:
            self._rows[-1][self._place] += data
