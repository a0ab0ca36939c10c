"""The text of a PDF as it looks on the page, whatever order it was drawn in."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from ctypes import c_double
from itertools import groupby
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from conversations.files import opening
from conversations.files.errors import Unreadable

WORD = re.compile(r"[^\s\x00-\x1f\ufffe]+")
LEADER = re.compile(r"[._·…]{3,}")
# As shares of the text's height.
SAME_LINE, WIDEST_SPACE = 0.35, 0.62


class Word(NamedTuple):
    text: str
    left: float
    right: float
    top: float
    """Of its baseline, growing down the page."""
    height: float


class Cell(NamedTuple):
    """Words with no more than a space between them."""

    words: Sequence[Word]

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    def overlap(self, other: "Cell") -> float:
        return min(self.right, other.right) - max(self.left, other.left)


class Line(NamedTuple):
    number: int
    page: int
    cells: list[Cell]

    @property
    def text(self) -> str:
        return text_of(self.cells)

    def below(self, other: "Line") -> float:
        """In heights of its text."""
        own, above = self.cells[0].words[0], other.cells[0].words[0]
        return (own.top - above.top) / own.height if self.page == other.page else float("inf")


def text_of(cells: Sequence[Cell]) -> str:
    return " ".join(cell.text for cell in cells)


def lines_of(document: pypdfium2.PdfDocument) -> Iterator[Line]:
    number = 0
    for place in range(len(document)):
        try:
            page = document[place]
            words = _words(page.get_textpage())
        except pypdfium2.PdfiumError:
            raise Unreadable(opening.DAMAGED) from None
        page.close()
        for level in _levels(words):
            number += 1
            yield Line(number, place, _cells(level))


def _words(page: pypdfium2.PdfTextPage) -> list[Word]:
    """Those that run the way most do, which leaves out watermarks and notes up the margin."""
    codes = (raw.FPDFText_GetUnicode(page.raw, place) for place in range(page.count_chars()))
    text = "".join(
        "?" if 0xD800 <= code < 0xE000 or code > 0x10FFFF else chr(code) for code in codes
    )
    # PDFium puts this mark for a hyphen at the end of a line.
    text = LEADER.sub(lambda dots: " " * len(dots[0]), text.replace("\x02", " "))
    placed = [_placed(page, found) for found in WORD.finditer(text)]
    ways = Counter(way for way, _ in placed)
    usual = max(ways, key=ways.__getitem__, default=None)
    return [word for way, word in placed if way == usual and word.height > 0]


def _placed(page: pypdfium2.PdfTextPage, found: re.Match[str]) -> tuple[complex, Word]:
    """The way that a word runs, and its place once the page is turned to read it."""
    matrix, x, y = raw.FS_MATRIX(), c_double(), c_double()
    raw.FPDFText_GetMatrix(page.raw, found.start(), matrix)
    raw.FPDFText_GetCharOrigin(page.raw, found.start(), x, y)
    run = complex(matrix.a, matrix.b) or 1
    way = complex(round(run.real / abs(run)), round(run.imag / abs(run)))
    left, bottom, right, top = page.get_charbox(found.end() - 1, loose=True)
    start, low, high = (
        complex(*point) / way for point in ((x.value, y.value), (left, bottom), (right, top))
    )
    end, height = max(low.real, high.real), abs(high.imag - low.imag)
    return way, Word(found[0], start.real, end, -start.imag, height)


def _levels(words: list[Word]) -> Iterator[list[Word]]:
    level: list[Word] = []
    for word in sorted(words, key=lambda word: word.top):
        if level and word.top - level[0].top > SAME_LINE * min(word.height, level[0].height):
            yield level
            level = []
        level.append(word)
    if level:
        yield level


def _cells(level: list[Word]) -> list[Cell]:
    cells: list[list[Word]] = []
    level.sort(key=lambda word: word.left)
    # Some printers make bold by drawing a word twice.
    for _, (word, *_) in groupby(level, key=lambda word: (word.text, round(word.left))):
        if cells and word.left - cells[-1][-1].right <= WIDEST_SPACE * word.height:
            cells[-1].append(word)
        else:
            cells.append([word])
    return [Cell(words) for words in cells]
