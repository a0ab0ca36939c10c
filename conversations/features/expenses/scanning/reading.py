"""From a file's bytes to a scan."""

import re
from collections.abc import Iterator
from datetime import date

import pypdfium2
from PIL import Image
from pypdfium2.raw import FPDFText_GetUnicode

from conversations.features.expenses.scanning import fields, pictures
from conversations.features.expenses.scanning.rows import Piece, rows
from conversations.features.expenses.scanning.scan import Scan
from conversations.files import opening
from conversations.files.errors import Unreadable

MOST_PAGES = 10
MOST_SCANNED_PAGES = 3
MOST_CHARACTERS = 10_000  # Of one page.


def read(data: bytes, today: date, home_currency: str) -> Scan:
    """Call this `apart`."""
    try:
        lines, image = _pdf(data) if opening.is_pdf(data) else _picture(pictures.photo(data))
    except pypdfium2.PdfiumError:
        raise Unreadable(opening.DAMAGED) from None
    return fields.find(lines, today, home_currency)._replace(preview=pictures.preview(image))


def _picture(image: Image.Image) -> tuple[list[str], Image.Image]:
    # Here, so that a PDF with text does not wait for the engine to load.
    from conversations.features.expenses.scanning import ocr

    return ocr.read(image)


def _pdf(data: bytes) -> tuple[list[str], Image.Image]:
    document = opening.pdf(data)
    pages = [document[number] for number in range(min(len(document), MOST_PAGES))]
    lines = [line for page in pages for line in rows(_pieces(page))]
    # A scanner's own stamp, such as its name and the page number, is not the receipt's text.
    if len(lines) > 2 * len(pages):
        return lines, _rendered(document[0])
    scanned = [_picture(_rendered(page)) for page in pages[:MOST_SCANNED_PAGES]]
    return [line for page_lines, _ in scanned for line in page_lines] or lines, scanned[0][1]


def _pieces(page: pypdfium2.PdfPage) -> Iterator[Piece]:
    """By place, since a PDF may hold a column of labels first and their amounts afterwards."""
    text = page.get_textpage()
    count = min(text.count_chars(), MOST_CHARACTERS)
    characters = "".join(chr(FPDFText_GetUnicode(text, place) or 32) for place in range(count))
    for word in re.finditer(r"[^\s\ud800-\udfff]+", characters):
        left, bottom, _, top = text.get_charbox(word.start(), loose=True)
        right = text.get_charbox(word.end() - 1, loose=True)[2]
        yield Piece(word[0], left, right, -(top + bottom) / 2, top - bottom)


def _rendered(page: pypdfium2.PdfPage) -> Image.Image:
    width, height = page.get_size()
    scale = (pictures.WORKING_PIXELS / (width * height)) ** 0.5
    image: Image.Image = page.render(
        min(scale, pictures.LONGEST_SIDE / max(width, height))
    ).to_pil()
    return image.convert("RGB")
