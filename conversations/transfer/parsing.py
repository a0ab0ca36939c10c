"""Reading a file that is to be imported, a conversation at a time."""

import io
from collections import Counter
from collections.abc import Iterator
from typing import IO, Any

from pydantic import ValidationError

from conversations.text import one_line
from conversations.transfer import products, unpacking
from conversations.transfer.errors import BadFile, NotAnExport, invalid
from conversations.transfer.format import Archive, ConversationEntry, FactEntry
from conversations.transfer.products.chat import LeftOut
from conversations.transfer.streaming import DAMAGED, Stream

MAX_CONVERSATIONS = 500_000

Entries = Iterator[ConversationEntry]


class Export:
    """As an `Archive`, but the rest is known only once `conversations` has been gone through."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.remembers = True
        self.facts: list[FactEntry] = []
        self.skipped: Counter[LeftOut] = Counter()
        self._size = self._read_before = self._read = 0

    @property
    def share_read(self) -> float:
        return self._read / max(self._size, 1)

    @property
    def conversations(self) -> Entries:
        entries = self._in_zip() if unpacking.is_zip(self._file) else self._in_plain_file()
        for count, entry in enumerate(entries, 1):
            if count > MAX_CONVERSATIONS:
                fault = f"It has over {MAX_CONVERSATIONS:,} conversations"
                raise BadFile("The file", f"{fault}. Split it, and import each part")
            yield entry

    def _in_plain_file(self) -> Entries:
        self._size = self._file.seek(0, io.SEEK_END)
        self._file.seek(0)
        if not self._size:
            raise BadFile("The file", "It is empty. Check that it was downloaded whole")
        yield from self._in_json(self._file)

    def _in_zip(self) -> Entries:
        with unpacking.opened(self._file) as archive:
            files = unpacking.files_in(archive)
            members = unpacking.to_read(files)
            self._size, exports = sum(member.file_size for member in members), 0
            for member in members:
                try:
                    with archive.open(member) as file:
                        yield from self._in_json(file)
                    exports += 1
                except BadFile as error:
                    if unpacking.has_usual_name(member) or not isinstance(error, NotAnExport):
                        place = error.place[0].lower() + error.place[1:]
                        name = one_line(member.filename, 100)
                        raise BadFile(f"In {name}, {place}", error.fault) from None
                self._read_before += member.file_size
        if not exports:
            raise NotAnExport
        self.skipped[LeftOut.FILES] += len(files) - exports

    def _in_json(self, file: IO[bytes]) -> Entries:
        stream = Stream(file)
        try:
            is_list = next(stream.events)[0] == "start_array"
            for entry in self._in_list(stream) if is_list else self._in_object(stream):
                self._read = self._read_before + stream.text.position
                yield entry
            stream.finish()
        except stream.error as error:
            raise stream.fault(error) from None

    def _in_list(self, stream: Stream) -> Entries:
        count = 0
        for count, item in enumerate(stream.items(), 1):
            if count > 1 and not products.maker_of(item):
                raise BadFile(f"Conversation {count:,}", DAMAGED)
            yield from self._converted(item, count)
        if not count:
            raise NotAnExport("It has no conversations")

    def _in_object(self, stream: Stream) -> Entries:
        """Ours, or one conversation of another product's."""
        fields: dict[str, Any] = {}
        for key, start in stream.fields():
            if key == "conversations" and start[0] == "start_array":
                fields[key] = []
                _archive(fields)  # Another version's conversations would mean nothing.
                for n, item in enumerate(stream.items()):
                    yield from self._entry(item, n)
            elif "conversations" in fields and key not in Archive.model_fields:
                stream.skip(start)
            else:
                fields[key] = stream.value(start)
        if "conversations" in fields:
            archive = _archive(fields)
            self.remembers &= archive.remembers
            self.facts += archive.facts
        else:
            yield from self._converted(fields, 1)

    def _entry(self, item: Any, n: int) -> Entries:
        if isinstance(item, dict) and "messages" not in item and products.maker_of(item):
            yield from self._converted(item, n + 1)
            return
        try:
            yield ConversationEntry.model_validate(item)
        except ValidationError as error:
            raise invalid(error, f"conversations[{n}]") from None

    def _converted(self, item: Any, number: int) -> Entries:
        if not (product := products.maker_of(item)):
            raise NotAnExport
        try:
            entry = product.convert(item, self.skipped)
        except (AttributeError, LookupError, TypeError, ValueError):
            fault = f"It is not as {product.NAME} writes it, and may be damaged. Download it again"
            raise BadFile(f"Conversation {number:,}", fault) from None
        if entry.messages:
            yield entry
        else:
            self.skipped[LeftOut.EMPTY] += 1


def _archive(fields: dict[str, Any]) -> Archive:
    try:
        return Archive.model_validate(fields)
    except ValidationError as error:
        raise invalid(error) from None


def parse(data: bytes) -> Archive:
    """All of a file at once."""
    export = Export(io.BytesIO(data))
    entries = tuple(export.conversations)
    return Archive(conversations=entries, remembers=export.remembers, facts=tuple(export.facts))
