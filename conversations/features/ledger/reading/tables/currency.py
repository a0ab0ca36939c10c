"""The currency that a table's cells, headings or titles name."""

import re
from collections.abc import Iterable
from functools import lru_cache

from conversations.features.ledger.reading.amounts import figure
from conversations.features.ledger.reading.tables import words
from conversations.features.ledger.reading.tables.labels import pattern, plain
from conversations.features.ledger.reading.tables.sheets import Line
from conversations.finance.currencies import DECIMALS, codes_for

# Old statements have codes that ISO 4217 has since withdrawn.
WITHDRAWN = {code: code for code in ("BGN", "BYR", "EEK", "HRK", "LTL", "LVL", "SKK")} | {
    "RUR": "RUB"
}
# In a heading in capitals, these are words.
ORDINARY = {"ALL", "TOP", "TRY", "CUP", "PEN", "MOP", "BOB", "SOS", "GEL", "R"}
TOKEN = re.compile(r"[^\s()\[\]（）:：,_/-]+")


@lru_cache(maxsize=512)
def codes_in(cell: str) -> tuple[str, ...]:
    """The currencies that all of a cell can mean."""
    if cell in WITHDRAWN:
        return (WITHDRAWN[cell],)
    if not cell or len(cell) > 30:
        return ()
    return tuple(codes_for([cell]) or codes_for(cell.split()))


def in_headings(headings: Iterable[str]) -> str:
    """As in "Amount (EUR)"."""
    return _only(code for heading in headings for code in _named(heading))


def in_titles(titles: Iterable[Line]) -> str:
    """Beside a word for currency, or else beside a figure or alone in a cell."""
    labelled: list[str] = []
    loose: list[str] = []
    for _, cells in titles:
        text = " ".join(cells)
        if pattern(words.CURRENCY_LABELS).search(re.sub(r"(?<![ -~]) ", "", plain(text))):
            labelled += _named(text)
        for cell in cells:
            found = figure(cell.rpartition(":")[2].strip())
            codes = codes_in(found.symbol) if found else ()
            loose += codes if len(codes) == 1 else ()
            loose += [word for word in _named(cell) if word in TOKEN.findall(cell)]
    return _only(labelled or loose)


def _named(text: str) -> list[str]:
    tokens = [token for token in TOKEN.findall(text) if token not in ORDINARY]
    tokens = [token[:3] if token[3:] == "$" else token for token in tokens]  # As in CAD$.
    signs = [t for t in tokens if t in DECIMALS or t.lower().startswith("eur") or not _is_word(t)]
    return [codes[0] for codes in map(codes_in, signs) if len(codes) == 1]


def _is_word(token: str) -> bool:
    return token.isascii() and token.rstrip(".").isalpha()


def _only(codes: Iterable[str]) -> str:
    found = set(codes)
    return found.pop() if len(found) == 1 else ""
