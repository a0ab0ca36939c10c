"""A Word file as Markdown, with a form feed where a page ends."""

import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import ZipFile

import docx
from docx.oxml.ns import qn

from conversations.files.opening import is_zip

# Word notes where it last broke a page, and so notes most breaks by hand a second time.
BY_HAND, BY_WORD = "\f", "\v"
PAGE_END = re.compile(rf"{BY_HAND}([\n# ]*){BY_WORD}|{BY_WORD}")
MARKS = {qn("w:tab"): " ", qn("w:noBreakHyphen"): "-", qn("w:lastRenderedPageBreak"): BY_WORD}
ENDS_A_PAGE = "w:pPr/w:sectPr[not(w:type/@w:val='continuous')]"
BEGINS_A_PAGE = "w:pPr/w:pageBreakBefore[not(@w:val='0' or @w:val='false')]"


def is_docx(data: bytes) -> bool:
    names = ZipFile(BytesIO(data)).namelist() if is_zip(data) else []
    return any(name.startswith("word/") for name in names)


def text_of(data: bytes) -> str:
    text = "\n\n".join(_blocks(docx.Document(BytesIO(data)).element.body))
    return PAGE_END.sub(rf"{BY_HAND}\1", text)


def _blocks(parent: Any) -> Iterator[str]:
    for element in parent:
        if element.tag == qn("w:p"):
            yield _paragraph(element)
        elif element.tag == qn("w:tbl"):
            yield "\n".join(_rows(element))
        else:  # A content control, for one, wraps further blocks.
            yield from _blocks(element)


def _paragraph(element: Any) -> str:
    before = BY_HAND if element.xpath(BEGINS_A_PAGE) else ""
    after = BY_HAND if element.xpath(ENDS_A_PAGE) else ""
    heading = "# " if (element.style or "").startswith("Heading") else ""
    return f"{before}{heading}{_words(element)}{after}"


def _rows(table: Any) -> Iterator[str]:
    """Where columns have names, each cell gets its own, so that a row can be read alone."""
    names: list[str] = []
    for number, row in enumerate(table.tr_lst):
        written = [" ".join(map(_words, cell.iter(qn("w:p")))) for cell in row.tc_lst]
        cells = [" ".join(text.split()) for text in written]
        if number == 0 and not any(map(str.isdigit, "".join(cells))):
            names = cells
        elif len(cells) == len(names) > 2:
            cells = [f"{name}: {cell}" for name, cell in zip(names, cells, strict=True)]
        page_end = BY_WORD if {BY_HAND, BY_WORD} & set("".join(written)) else ""
        yield page_end + " | ".join(cells)


def _words(paragraph: Any) -> str:
    return "".join(map(_piece, paragraph.iter()))


def _piece(element: Any) -> str:
    if element.tag == qn("w:br"):
        return BY_HAND if element.type == "page" else "\n"
    return (element.text or "") if element.tag == qn("w:t") else MARKS.get(element.tag, "")
