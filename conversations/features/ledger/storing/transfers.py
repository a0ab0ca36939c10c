"""Money that leaves one of the user's accounts and reaches another."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable

from ..categories import Odds
from .entry import Entry

MOST_DAYS = 5
MOST_TRIED = 20


def find(entries: Iterable[Entry]) -> set[int]:
    """The ids of both ends, from entries in order of date."""
    leaving, arriving = [], defaultdict(list)
    for entry in entries:
        if entry.mills < 0:
            leaving.append(entry)
        else:
            arriving[entry.currency, entry.mills].append(entry)

    pairs = []
    for out in leaving:
        equal = arriving.get((out.currency, -out.mills), [])
        start = bisect_left(equal, -MOST_DAYS, key=lambda into: (into.date - out.date).days)
        for into in equal[start : start + MOST_TRIED]:
            days = abs((into.date - out.date).days)
            if days <= MOST_DAYS and _fit(out, into):
                pairs.append((-out.transfer_odds - into.transfer_odds, days, out.id, into.id))

    paired: set[int] = set()
    for _, _, *ends in sorted(pairs):
        if paired.isdisjoint(ends):
            paired.update(ends)
    return paired


def _fit(out: Entry, into: Entry) -> bool:
    """An equal amount alone may be chance."""
    is_worded_so = Odds.LIKELY in {out.transfer_odds, into.transfer_odds}
    return out.account_id != into.account_id and (is_worded_so or out.payee == into.payee)
