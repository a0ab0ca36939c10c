"""Finding the tables in a sheet, among its titles and notes."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, islice

from conversations.features.ledger.reading.amounts import figure
from conversations.features.ledger.reading.dates import is_date
from conversations.features.ledger.reading.question import layout_of
from conversations.features.ledger.reading.tables.labels import plain, summary
from conversations.features.ledger.reading.tables.sheets import Line, is_entry, is_header

MAX_TITLES = 100
SAMPLED = 400


@dataclass
class Table:
    titles: list[Line]
    header: list[str]
    """Empty if it has none."""
    first_lines: list[Line]
    later_lines: Iterator[Line]

    @cached_property
    def sample(self) -> list[list[str]]:
        """The rows that its columns are judged by, all of one width."""
        rows = [line.cells for line in self.first_lines if not any(map(summary, line.cells))]
        rows = [cells for cells in rows if is_entry(cells)] or rows
        rows = [cells for cells in rows if not any(cells[self.width :])] or rows
        return [(cells + [""] * self.width)[: self.width] for cells in rows]

    @cached_property
    def width(self) -> int:
        if self.header:
            return len(self.header)
        widths = Counter(len(line.cells) for line in self.first_lines if is_entry(line.cells))
        return widths.most_common(1)[0][0]

    @cached_property
    def layout(self) -> str:
        if self.header:
            return layout_of("table", *filter(None, map(plain, self.header)))
        place, day = next((n, cell) for n, cell in enumerate(self.sample[0]) if is_date(cell))
        marks = "".join(re.findall(r"[-./]", day)[:1])
        return layout_of("table", str(self.width), str(place), marks)


def tables_in(lines: Iterator[Line]) -> Iterator[Table]:
    """Finish with each table before taking the next."""
    head = list(islice(lines, MAX_TITLES))
    start = next((place for place, line in enumerate(head) if is_header(line.cells)), None)
    if start is None:
        yield from _without_known_header(head, lines)
        return
    header, titles = head[start], head[:start]

    def header_over(line: Line) -> Line:
        nonlocal header
        if line.cells != header.cells and is_header(line.cells):
            header = line
        return header

    for own, section in groupby(chain(head[start:], lines), header_over):
        # Some files repeat the header on each page.
        body = (line for line in section if line.cells != own.cells)
        yield Table(titles, own.cells, list(islice(body, SAMPLED)), body)


def _without_known_header(head: list[Line], lines: Iterator[Line]) -> Iterator[Table]:
    shapes = {n: _shape(line.cells) for n, line in enumerate(head) if is_entry(line.cells)}
    if not shapes:
        return
    usual = Counter(reversed(shapes.values())).most_common(1)[0][0]
    start = next(place for place, shape in shapes.items() if shape == usual)
    # Rows that are amiss may come before the first sound one.
    while start and len(head[start - 1].cells) >= usual[1] and _has_values(head[start - 1].cells):
        start -= 1
    above = head[start - 1].cells if start else []
    is_headed = sum(map(bool, above)) > max(usual[1] / 2, 1) and not _has_values(above)
    if len(shapes) * (4 if is_headed else 2) < len(head):
        return  # Prose, with a line or two that look like rows.
    body = chain(head[start:], lines)
    header = above + [""] * (usual[1] - len(above)) if is_headed else []
    yield Table(head[: start - is_headed], header, list(islice(body, SAMPLED)), body)


def _shape(cells: list[str]) -> tuple[int, int]:
    return next(place for place, cell in enumerate(cells) if is_date(cell)), len(cells)


def _has_values(cells: list[str]) -> bool:
    return any(is_date(cell) or figure(cell) for cell in cells)
