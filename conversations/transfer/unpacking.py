"""Finding the files of a ZIP that hold conversations."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO

from conversations.transfer.errors import BadFile
from conversations.transfer.streaming import DAMAGED

MAX_UNPACKED_MEGABYTES = 2000
USUAL_NAME = re.compile(r"(conversations([-_]\d+)?|advisor)\.json", re.IGNORECASE)
# The others unpack without a bound on memory.
METHODS = {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}


def is_zip(file: IO[bytes]) -> bool:
    file.seek(0)
    start = file.read(2)
    file.seek(0)
    return start == b"PK"


@contextmanager
def opened(file: IO[bytes]) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(file) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError):
        raise BadFile("The ZIP", DAMAGED) from None


def files_in(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """By name, without the folders and what macOS adds."""
    files = [each for each in archive.infolist() if not each.filename.endswith("/")]
    shown = [each for each in files if not _path(each).name.startswith(".")]
    return sorted(shown, key=_path)


def has_usual_name(file: zipfile.ZipInfo) -> bool:
    return bool(USUAL_NAME.fullmatch(_path(file).name))


def to_read(files: list[zipfile.ZipInfo]) -> list[zipfile.ZipInfo]:
    """Any JSON may be an export, unless the usual files are there: then it is an attachment."""
    chosen = [each for each in files if _path(each).suffix.lower() == ".json"]
    if usual := [each for each in chosen if has_usual_name(each)]:
        top = min(len(_path(each).parts) for each in usual)
        chosen = [each for each in usual if len(_path(each).parts) == top]
    elif any(_path(each).suffix.lower() == ".zip" for each in files):
        raise BadFile("The ZIP", "It holds other ZIPs. Unpack it, and import the one with chats")
    if any(each.header_offset < 0 for each in chosen):
        raise BadFile("The ZIP", DAMAGED)
    if any(each.flag_bits & 1 or each.compress_type not in METHODS for each in chosen):
        fault = "It is encrypted, or packed in an unusual way. Unpack it, and import its JSON"
        raise BadFile("The ZIP", fault)
    if sum(each.file_size for each in chosen) > MAX_UNPACKED_MEGABYTES * 2**20:
        fault = f"Its conversations unpack to over {MAX_UNPACKED_MEGABYTES:,} MB"
        raise BadFile("The ZIP", f"{fault}. Unpack it, and import each part")
    return chosen


def _path(file: zipfile.ZipInfo) -> PurePosixPath:
    return PurePosixPath(file.filename)
