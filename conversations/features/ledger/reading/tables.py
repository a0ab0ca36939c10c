"""Statements in CSV, TSV, XLSX and XLS."""

from collections.abc import Callable

from conversations.features.ledger.reading.statement import Answers, Reading
from conversations.files.errors import WrongKind


def read(data: bytes, answers_for: Callable[[str], Answers]) -> Reading:
    raise WrongKind("The file has no table of dates and amounts.")
