"""JSON of any size, read a value at a time."""

import codecs
import json
import re
from collections.abc import Iterator
from typing import IO, Any

from conversations.transfer.errors import BadFile, NotAnExport

MAX_CONVERSATION_MEGABYTES = 50
MAX_DEPTH = 200
BYTES_PER_READ = 2**19
DAMAGED = "The file is damaged or cut short. Download it again"
TOO_DEEP = "It is nested too deeply to be an export"

OPENINGS = ("start_map", "start_array")
ESCAPE = re.compile(
    r"""\\(?: (?!.{11})(?P<unfinished>.*)
            | \\
            | ud[89ab]..\\ud[c-f]..
            | (?P<half>ud[89a-f][0-9a-f]{2}) )""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)

Event = tuple[str, Any]


class Text:
    """A file as the parser needs it: UTF-8, with no half of an escaped pair, which it garbles."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._decoder: codecs.IncrementalDecoder | None = None
        self._unfinished = ""
        self._has_ended = False
        self.beginning = ""
        self.position = self.kept_from = 0

    def read(self, size: int) -> bytes:
        while size and not self._has_ended:
            if text := self._next_piece():
                return text.encode()
        return b""

    def _next_piece(self) -> str:
        if self.position - self.kept_from > MAX_CONVERSATION_MEGABYTES * 2**20 + BYTES_PER_READ:
            raise BadFile(
                "The file",
                f"One conversation in it is over {MAX_CONVERSATION_MEGABYTES} MB. "
                "Take that one out, and import the rest",
            )
        data = self._file.read(BYTES_PER_READ)
        text, self._unfinished = self._unfinished + self._decoded(data), ""
        self.position += len(data)
        if not data:
            self._has_ended = True
            text += " " * 12  # Then no escape looks unfinished.
        return ESCAPE.sub(self._mended, text)

    def _decoded(self, data: bytes) -> str:
        if self._decoder is None:
            self._decoder = codecs.getincrementaldecoder(json.detect_encoding(data))()
            if not _may_be_json(data):
                raise NotAnExport
        try:
            text = self._decoder.decode(data, final=not data)
        except UnicodeDecodeError as error:
            fault = "This is not UTF-8. Save the file as UTF-8" if data else DAMAGED
            raise BadFile(f"Byte {self.position + error.start}", fault) from None
        self.beginning = self.beginning or text
        return text

    def _mended(self, escape: re.Match[str]) -> str:
        if escape.lastgroup == "unfinished":
            self._unfinished = escape[0]
        return "" if escape.lastgroup else escape[0]


def _may_be_json(start: bytes) -> bool:
    return start.decode(json.detect_encoding(start), "replace").lstrip().startswith(("{", "["))


class Stream:
    """Values are built here, as ijson's own builder has no limit on depth or size."""

    def __init__(self, file: IO[bytes]) -> None:
        import ijson

        self.text = Text(file)
        self.events: Iterator[Event] = ijson.basic_parse(self.text, use_float=True)
        self.error: type[Exception] = ijson.JSONError

    def fields(self) -> Iterator[tuple[str, Event]]:
        """Of the object that has just begun, each with the start of its value."""
        for kind, key in self.events:
            if kind == "end_map":
                return
            yield key, next(self.events)

    def items(self) -> Iterator[Any]:
        """Of the list that has just begun."""
        for start in self.events:
            if start[0] == "end_array":
                return
            yield self.value(start)
            self.text.kept_from = self.text.position

    def value(self, start: Event, depth: int = 0) -> Any:
        if depth > MAX_DEPTH:
            raise BadFile("The file", TOO_DEEP)
        if start[0] == "start_map":
            fields = {}
            for kind, key in self.events:
                if kind == "end_map":
                    break
                event = next(self.events)
                fields[key] = self.value(event, depth + 1) if event[0] in OPENINGS else event[1]
            return fields
        if start[0] == "start_array":
            items = []
            for event in self.events:
                if event[0] == "end_array":
                    break
                items.append(self.value(event, depth + 1))
            return items
        return start[1]

    def skip(self, start: Event) -> None:
        if start[0] == "start_array":
            for _ in self.items():
                pass
        else:
            self.value(start)

    def finish(self) -> None:
        """Anything after the value is a fault."""
        next(self.events, None)

    def fault(self, error: Exception) -> BadFile:
        """The parser gives no place, and its words quote the file."""
        if self.text.position < BYTES_PER_READ:
            try:
                json.loads(self.text.beginning)
            except json.JSONDecodeError as found:
                place = f"Line {found.lineno}, column {found.colno}"
                return BadFile(place, f"This is not valid JSON ({found.msg}). {DAMAGED}")
            except RecursionError:
                return BadFile("The file", TOO_DEEP)
            except ValueError:
                return BadFile("The file", "It holds a number with thousands of digits")
        place = f"Before byte {self.text.position:,}"
        if "overflow" in str(error).partition("\n")[0]:
            return BadFile(place, "A number is too large for 64 bits. Put it in quotes")
        return BadFile(place, f"This is not valid JSON. {DAMAGED}")
