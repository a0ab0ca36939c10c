"""Statements in PDFs that have a text layer."""

from collections.abc import Callable

from conversations.features.ledger.reading.statement import Answers, Reading


def read(data: bytes, answers_for: Callable[[str], Answers]) -> Reading:
    # PDFium is loaded only for a PDF.
    from conversations.features.ledger.reading.pdf import document

    return document.read(data, answers_for)
