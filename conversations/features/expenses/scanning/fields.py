"""Finding a receipt's fields in its rows of text."""

import re
from datetime import date

from conversations.features.expenses.scanning import dating, origin, totals, words
from conversations.features.expenses.scanning.scan import Scan
from conversations.finance.spelling import fold

HEAD_ROWS = 6
LONGEST_NAME = 60
MOST_ROWS = 1000
LONGEST_ROW = 200
SENTENCE_WORDS = 10


def find(lines: list[str], today: date, home_currency: str) -> Scan:
    """The preview is left empty."""
    lines = [line[:LONGEST_ROW] for line in lines[:MOST_ROWS]]
    currency, order = origin.find(lines, home_currency)
    mended = [_with_zeros_mended(line) for line in lines]
    day, total = dating.find(mended, today, order), totals.find(mended, currency)
    merchant = _merchant(lines)
    is_receipt = _is_receipt(lines, has_date=bool(day), has_total=bool(total))
    return Scan(merchant, day, total, currency, _category(merchant, lines), b"", is_receipt)


def _with_zeros_mended(line: str) -> str:
    """OCR confuses O with 0, and some tills print .50 for 0.50."""
    line = re.sub(r"(?<![A-Za-z])(RM)?O(?=[.,]?\d)", r"\g<1>0", line)
    line = re.sub(r"(?:(?<=\d)|(?<=\d[.,/-]))O{1,2}(?![A-Za-z])", lambda o: "0" * len(o[0]), line)
    line = re.sub(r"(?i)0(?=ct)|(?<=n)0(?=v)", "o", line)
    return re.sub(r"(?<=[^\d.][ $-])(?=\.\d\d\b)", "0", line)


def _is_receipt(lines: list[str], *, has_date: bool, has_total: bool) -> bool:
    """A policy or a contract speaks of receipts and totals too, but in sentences."""
    prose = sum(len(line) for line in lines if len(re.findall(r"[^\W\d]+", line)) > SENTENCE_WORDS)
    short = [fold(line) for line in lines if len(line.split()) <= 6]
    is_titled = any(map(words.RECEIPT.search, short))
    has_prices = any(map(totals.WITH_CENTS.search, short))
    if prose > sum(map(len, lines)) / 2:
        return has_total and has_date and any(map(words.RECEIPT.search, short[:HEAD_ROWS]))
    if not has_total and any(map(words.RULES.search, short[:HEAD_ROWS])):
        return False
    return has_total + has_date + is_titled + has_prices >= 2


def _merchant(lines: list[str]) -> str:
    names = [name for line in lines[:HEAD_ROWS] if (name := _name(line))]
    companies = [name for name in names[:3] if words.COMPANY.search(fold(name))]
    return next(iter(companies + names), "")


def _name(line: str) -> str:
    name = re.sub(r"(?i)^(welcome to|receipt from)\b|\([^)]*\d[^)]*\)?", "", line)
    if title := words.RECEIPT.search(fold(name)):  # It may share the row, on the right.
        name = re.sub(
            r"(?i)\b(tax|sales|cash|your|official|simplified) *$", "", name[: title.start()]
        )
    name = " ".join(name.split()).strip("*-=#:,| ")
    is_wordy = sum(map(str.isalpha, name)) >= max(3, len(name) * 0.6)
    is_address = re.match(r"\d", name) and not words.COMPANY.search(fold(name))
    is_other = (
        is_address or words.NOT_A_NAME.search(fold(name)) or re.search(r"\d{4}|\d[.,]\d|[@:]", name)
    )
    return name if is_wordy and not is_other and len(name) <= LONGEST_NAME else ""


def _category(merchant: str, lines: list[str]) -> str:
    name, text = fold(merchant), fold("\n".join(lines))
    scores = {
        category: len(set(pattern.findall(text))) + 2 * bool(pattern.search(name))
        for category, pattern in words.CATEGORIES.items()
    }
    best = [category for category, score in scores.items() if score == max(scores.values())]
    return best[0] if len(best) == 1 else ""
