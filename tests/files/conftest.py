import pytest

from advisor_site.environment import folder_storage
from conversations.files.errors import Undecided, Unreadable, WrongKind
from conversations.files.reader import Outcome, Reader, readers


class Lists(Reader):
    """Takes a file that begins with a dash, and keeps its lines here."""

    kind, label, suffixes = "list", "a list", (".txt",)

    def __init__(self):
        self.lines, self.meanwhile = {}, lambda file: None

    def suits(self, file):
        return True

    def read(self, file, data, progress):
        if not data.startswith(b"-"):
            raise WrongKind("This is not a list.")
        if b"?" in data and "answer" not in file.options:
            raise Undecided("Say what the question mark means.", ["answer"], {})
        self.lines.setdefault(file.pk, []).extend(data.splitlines())
        self.meanwhile(file)
        progress(50)
        if b"!" in data:
            raise Unreadable("A list does not shout.")
        return Outcome("Read the list.", {"lines": len(self.lines[file.pk])})

    def undo(self, file):
        self.lines.pop(file.pk, None)


@pytest.fixture
def lists():
    shipped, reader = dict(readers()), Lists()
    readers().clear()
    readers().update({"list": reader, **shipped})
    yield reader
    readers.cache_clear()


@pytest.fixture
def folder(settings, tmp_path):
    """The file storage."""
    settings.STORAGES = settings.STORAGES | {"default": folder_storage(tmp_path / "files")}
    (tmp_path / "files").mkdir()
    return tmp_path / "files"
