from io import BytesIO
from zipfile import ZipFile

import docx
import pytest
from docx.oxml import OxmlElement

from conversations.features.documents import parsing
from conversations.files.errors import Unreadable

from .conftest import pdf_of


def saved(document):
    document.save(file := BytesIO())
    return file.getvalue()


def zipped(name):
    with ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr(name, "x")
    return file.getvalue()


def read(data):
    pages, passages = parsing.parse(data)
    return pages, [(page, text) for page, text, _ in passages]


def test_a_blank_page_of_a_pdf_keeps_its_number():
    assert read(pdf_of("One", "", "Three")) == (3, [(1, "One"), (3, "Three")])


def test_a_sentence_that_a_pdf_wraps_is_whole_again():
    _, [(_, text)] = read(pdf_of("Hotels\nThe limit is\n£185 for each\nnight."))
    assert text == "Hotels\nThe limit is £185 for each night."


def test_a_break_that_word_notes_again_is_one_break():
    document = docx.Document()
    document.add_paragraph("One")
    document.add_page_break()
    for text in ("Two", "Three"):
        run = document.add_paragraph().add_run()
        run.element.append(OxmlElement("w:lastRenderedPageBreak"))
        run.add_text(text)
    document.add_paragraph("Four").paragraph_format.page_break_before = True
    assert read(saved(document)) == (4, [(1, "One"), (2, "Two"), (3, "Three"), (4, "Four")])


def test_a_row_of_a_table_names_its_columns():
    document = docx.Document()
    table = document.add_table(0, 3)
    for row in [("City", "Hotel", "Meals"), ("London", "185", "42")]:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    _, [(_, text)] = read(saved(document))
    assert text.endswith("\nCity: London | Hotel: 185 | Meals: 42")


def test_text_is_paged_between_paragraphs():
    paragraph = "word " * 400
    pages, passages = read(f"{paragraph}\n\nSecond {paragraph}".encode())
    assert pages == 2
    assert next(text for page, text in passages if page == 2).startswith("Second")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_is_read_however_it_was_saved(encoding):
    assert read("Café: £4\r\nTea: £3".encode(encoding)) == (1, [(1, "Café: £4\nTea: £3")])


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (pdf_of(""), "scan"),
        (pdf_of("Secret", encrypt="password"), "encrypted"),
        (pdf_of("Cut")[:200], "damaged"),
        (b" \n\n ", "empty"),
        (saved(docx.Document()), "empty"),
        (zipped("xl/workbook.xml"), "PDF, Word"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, "PDF, Word"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_says_why(data, why):
    with pytest.raises(Unreadable, match=why):
        parsing.parse(data)


@pytest.mark.parametrize("data", [b"Too many words", pdf_of("Too many words")], ids=["text", "pdf"])
def test_too_much_text_is_refused(data, monkeypatch):
    monkeypatch.setattr(parsing, "MAX_CHARACTERS", 10)
    with pytest.raises(Unreadable, match="Split it"):
        parsing.parse(data)
