"""Choosing a file's reader by what the file holds, whatever its name."""

from collections.abc import Mapping

from conversations.features.ledger.reading import camt, mt940, ofx, pdf, qif, tables
from conversations.features.ledger.reading.statement import Answers, Reading
from conversations.files import opening
from conversations.files.errors import Unreadable

MARKED_FORMATS = (
    (opening.is_pdf, pdf.read),
    (ofx.recognises, ofx.read),
    (qif.recognises, qif.read),
    (camt.recognises, camt.read),
    (mt940.recognises, mt940.read),
)


def read(data: bytes, given: Answers, remembered: Mapping[str, Answers]) -> Reading:
    """`remembered` holds earlier answers by layout. Call this `apart`."""

    def answers_for(layout: str) -> Answers:
        return given.over(remembered.get(layout, Answers()))

    if not data.strip():
        raise Unreadable("The file is empty. Download it again, and add that.")
    for recognises, read_format in MARKED_FORMATS:
        if recognises(data):
            return read_format(data, answers_for)
    return tables.read(data, answers_for)
