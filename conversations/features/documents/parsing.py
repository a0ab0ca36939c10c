"""From a file's bytes to its passages. It needs no Django, and runs `apart`."""

import re

from semantic_text_splitter import MarkdownSplitter, TextSplitter

from conversations.files import opening
from conversations.files.errors import Unreadable, WrongKind
from conversations.memory.reading.words import terms
from conversations.text import storable

from . import word

# Shorter than a message's, so that a reply can be sent several.
PASSAGE_CHARACTERS = (200, 600)
PAGE_CHARACTERS = 3000
MAX_CHARACTERS = 10_000_000
HYPHENATED = "\x02"  # PDFium's mark for a word that was split between lines.
# A line that ends within a sentence, which is no place to end a passage.
WRAPPED = re.compile(r"(?<![.:!?])\r\n(?=[a-z£$€])")
WRONG_KIND = (
    "This kind of file cannot be read. Add a document as PDF, Word (.docx), Markdown or text, "
    "or a statement as your bank exports it."
)
NO_TEXT = "The file is empty: it has no text. Add one that has."
TOO_LONG = f"The file has over {MAX_CHARACTERS:,} characters. Split it, and add each part."


def parse(data: bytes) -> tuple[int, list[tuple[int, str, str]]]:
    """The number of pages, and each passage's page, text and terms."""
    pages = pages_of(data)
    splitter = MarkdownSplitter(PASSAGE_CHARACTERS)
    passages = [
        (number, text, " ".join(terms(text)))
        for number, page in enumerate(pages, 1)
        for text in splitter.chunks(storable(page).replace("\r\n", "\n"))
    ]
    if not passages:
        raise Unreadable(opening.SCANNED if opening.is_pdf(data) else NO_TEXT)
    return len(pages), passages


def pages_of(data: bytes) -> list[str]:
    if opening.is_pdf(data):
        return _of_pdf(data)
    if opening.is_zip(data) or opening.is_old_office(data):
        opening.check_office(data)
        if not word.is_docx(data):
            raise WrongKind(WRONG_KIND)
        return _parted(word.text_of(data))
    try:
        sheets = _parted(opening.text(data))
    except WrongKind:
        raise WrongKind(WRONG_KIND) from None
    splitter = TextSplitter(PAGE_CHARACTERS)
    return sheets if len(sheets) > 1 else splitter.chunks(sheets[0])


def _of_pdf(data: bytes) -> list[str]:
    pages, length = [], 0
    for page in opening.pdf(data):
        text = page.get_textpage().get_text_bounded()
        pages.append(WRAPPED.sub(" ", text.replace(HYPHENATED, "")))
        page.close()
        if (length := length + len(pages[-1])) > MAX_CHARACTERS:
            raise Unreadable(TOO_LONG)
    return pages


def _parted(text: str) -> list[str]:
    if len(text) > MAX_CHARACTERS:
        raise Unreadable(TOO_LONG)
    return text.rstrip().split("\f")
