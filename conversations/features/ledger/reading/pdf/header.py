"""What each column of a table holds."""

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from conversations.features.ledger.reading.pdf import wording
from conversations.features.ledger.reading.pdf.fields import dated_amounts, has_money, take_date
from conversations.features.ledger.reading.pdf.lines import Cell, Line
from conversations.features.ledger.reading.statement import Role
from conversations.features.ledger.reading.tables import labels
from conversations.finance.currencies import codes_for
from conversations.finance.spelling import fold

MONEY = ("amount", "debit", "credit", "balance")
LONGEST_HEADING = 7
DIGITS = re.compile(r"\d\d")


class Column(NamedTuple):
    cell: Cell
    role: Role | Literal[""]
    name: str = ""


def header_at(lines: Sequence[Line], place: int) -> tuple[list[Column], int] | None:
    """The columns that a line names, and how many of the lines below finish their names."""
    line = lines[place]
    names = (cell.text for cell in line.cells if not DIGITS.search(cell.text))
    if len(line.cells) < 2 or "date" not in map(_role, names) or not _can_name(line):
        return None
    above = [o for o in lines[max(place - 1, 0) : place] if line.below(o) < 1.4 and _can_name(o)]
    below = [o for o in lines[place + 1 : place + 2] if o.below(line) < 1.4 and _can_name(o)]
    # A lone cell at the margin is a section's title.
    above, below = (
        [o for o in others if o.cells[-1].left > line.cells[0].right] for others in (above, below)
    )
    stacks = [[cell] for cell in _apart(line.cells)]
    for other in (*above, *below):
        for cell in other.cells:
            under = [stack for stack in stacks if stack[0].overlap(cell) > 0]
            if not under:
                stacks.append([cell])
            elif len(under) == 1:
                under[0].append(cell)
    columns = sorted(map(_column, stacks), key=lambda column: column.cell.left)
    roles = [column.role for column in columns]
    if "date" not in roles or not set(roles) & set(MONEY):
        return None
    # Beside a column for money out, "Payments" are what pays a card off.
    if roles.count("debit") == 2 and "credit" not in roles:
        columns = [
            c._replace(role="credit") if wording.PAYMENTS.fullmatch(fold(c.name)) else c
            for c in columns
        ]
    return columns, len(below)


def guessed(lines: Sequence[Line], first_header: int) -> list[Column]:
    """The last columns in which dated lines have amounts, if most stand under no header."""
    cells = [cell for line in lines[:first_header] for cell in dated_amounts(line)]
    if len(cells) <= sum(len(dated_amounts(line)) for line in lines[first_header:]):
        return []
    groups: list[list[Cell]] = []
    for cell in sorted(cells, key=lambda cell: -cell.right):
        if groups and groups[-1][0].overlap(cell) > 0:
            groups[-1].append(cell)
        else:
            groups.append([cell])
    groups = groups[:3][::-1]
    roles: list[Role] = ["debit", "credit", "balance"]
    if len(groups) < 3:
        levels = [{round(cell.words[0].top) for cell in group} for group in groups]
        if len(groups) < 2 or len(levels[0] & levels[1]) == len(levels[1]):
            roles = ["amount", "balance"]
    widest = (min(group, key=lambda cell: cell.left) for group in groups)
    return [Column(cell, role) for cell, role in zip(widest, roles, strict=False)]


def column_of(cell: Cell, columns: Sequence[Column]) -> Column | None:
    """Names may be set to the left of a column whose amounts are set to the right."""
    best = max(columns, key=lambda column: column.cell.overlap(cell), default=None)
    if best and best.cell.overlap(cell) > 0:
        return best
    if best and best.role in MONEY and 0 <= best.cell.left - cell.right < 2:
        return best
    return next((column for column in reversed(columns) if column.cell.left < cell.right), None)


def panels(line: Line, columns: Sequence[Column]) -> list[Line]:
    """A narrow table, as of cheques, may be set several times side by side."""
    starts = [c.cell.left for c in columns[1:] if c.name and c.name == columns[0].name]
    dates = (column_of(cell, columns) for cell in line.cells if starts and take_date([cell])[0])
    if sum(column is not None and column.role == "date" for column in dates) < 2:
        return [line]
    groups = groupby(line.cells, key=lambda cell: bisect(starts, cell.right))
    return [line._replace(cells=list(cells)) for _, cells in groups]


def _can_name(line: Line) -> bool:
    is_short = all(len(cell.words) <= LONGEST_HEADING for cell in line.cells)
    return is_short and not take_date(line.cells)[0] and not has_money(line)


def _apart(cells: Sequence[Cell]) -> list[Cell]:
    """The names of narrow columns can be a mere space apart."""
    found = []
    for cell in cells:
        roles = [_role(word.text) for word in cell.words]
        if len(roles) > 2 and all(roles) and len(set(roles)) == len(roles):
            found += [Cell([word]) for word in cell.words]
        else:
            found.append(cell)
    return found


def _column(stack: list[Cell]) -> Column:
    name = " ".join(cell.text for cell in sorted(stack, key=lambda cell: cell.words[0].top))
    words = sorted((word for cell in stack for word in cell.words), key=lambda word: word.left)
    span = Cell([words[0], max(words, key=lambda word: word.right)])
    role = _role(name) or ("amount" if codes_for([name]) else "")
    return Column(span, role, name)


def _role(name: str) -> Role | Literal[""]:
    meanings, name = labels.meanings(name), fold(name)
    if "foreign" in meanings or wording.NOT_A_COLUMN.search(name):
        return ""
    if "date" in meanings or wording.OTHER_DATE.search(name):
        return "date"
    if "balance" in meanings:
        return "balance"
    if meanings & {"description", "payee"} and "amount" not in meanings:
        return "description"
    is_out = bool("debit" in meanings or wording.MONEY_OUT.search(name)) and "fee" not in meanings
    is_in = bool("credit" in meanings or wording.MONEY_IN.search(name))
    if is_out != is_in and "other figure" not in meanings:
        return "debit" if is_out else "credit"
    if "amount" in meanings or (is_out and is_in):
        return "amount"
    return "debit" if wording.PAYMENTS.match(name) and not meanings else ""
