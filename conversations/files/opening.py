"""Opening the containers that several readers meet. Call these `apart`."""

import zipfile
from io import BytesIO

import pypdfium2
from charset_normalizer import from_bytes
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY

from conversations.files.errors import Unreadable, WrongKind

MAX_UNPACKED_MEGABYTES = 200
MAX_PAGES = 2000
# With more to choose from, Western European text is often taken for Central European.
# Without ASCII among them, UTF-8 that has few other letters is taken for a code page.
ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252", "cp1251", "cp932", "gb18030", "cp949", "big5"]
ENCRYPTED = "The file is encrypted. Save a copy without a password, and add that."
SCANNED = "This PDF is a scan, with pictures of text and no text. Add a PDF that has text."
DAMAGED = "The file is damaged or cut short. Download it again, and add that."
# Office puts an encrypted ZIP in a stream of this name, in a container of the older kind.
OFFICE_ENCRYPTION = "EncryptedPackage".encode("utf-16-le")


def is_pdf(data: bytes) -> bool:
    return b"%PDF-" in data[:1024]


def is_zip(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def is_old_office(data: bytes) -> bool:
    return data.startswith(b"\xd0\xcf\x11\xe0")


def text(data: bytes) -> str:
    if (match := from_bytes(data, cp_isolation=ENCODINGS).best()) is None:
        raise WrongKind("The file is not text, nor of another kind that can be read here.")
    return str(match)


def pdf(data: bytes) -> pypdfium2.PdfDocument:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in {FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY}
        raise Unreadable(ENCRYPTED if is_locked else DAMAGED) from None
    if len(document) > MAX_PAGES:
        raise Unreadable(f"The PDF has over {MAX_PAGES:,} pages. Split it, and add each part.")
    return document


def check_office(data: bytes) -> None:
    """Before a library unpacks it."""
    if is_old_office(data):
        if OFFICE_ENCRYPTION in data:
            raise Unreadable(ENCRYPTED)
        return
    try:
        members = zipfile.ZipFile(BytesIO(data)).infolist()
    except zipfile.BadZipFile:
        raise Unreadable(DAMAGED) from None
    if any(member.flag_bits & 1 for member in members):
        raise Unreadable(ENCRYPTED)
    if sum(member.file_size for member in members) > MAX_UNPACKED_MEGABYTES * 2**20:
        raise Unreadable(
            f"The file unpacks to over {MAX_UNPACKED_MEGABYTES} MB. Split it, and add each part."
        )
