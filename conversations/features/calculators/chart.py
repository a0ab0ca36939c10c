"""Where a chart's lines and labels go, in percent of its width and height."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import ceil

from .kinds.calculator import Line

POINTS_PER_LINE = 60
MONTHS_PER_TICK = (1, 2, 3, 6, 12, 24, 60, 120)
UNITS = {"T": 10**12, "B": 10**9, "M": 10**6, "k": 10**3}


@dataclass(frozen=True)
class Tick:
    at: str
    label: str


@dataclass(frozen=True)
class Path:
    label: str
    points: str
    end: str


@dataclass(frozen=True)
class Chart:
    paths: list[Path]
    amounts: list[Tick]
    times: list[Tick]
    time_unit: str


def chart_of(lines: Sequence[Line]) -> Chart:
    months = max(len(line.values) for line in lines) - 1
    highest = max(Decimal(1), *(max(line.values) for line in lines))
    step = _round_step(highest / 4)
    steps = ceil(highest / step)
    every = next(size for size in MONTHS_PER_TICK if months <= size * 6)
    unit, length = ("years", 12) if every >= 12 else ("months", 1)
    return Chart(
        paths=[_path(line, months, step * steps) for line in lines],
        amounts=[Tick(_share(steps - n, steps), _short(step * n)) for n in range(steps + 1)],
        times=[Tick(_share(n, months), str(n // length)) for n in range(0, months + 1, every)],
        time_unit=unit,
    )


def _path(line: Line, months: int, top: Decimal) -> Path:
    last = len(line.values) - 1
    drawn = [*range(0, last, ceil(last / POINTS_PER_LINE)), last]
    points = [f"{_share(n, months)},{_share(top - line.values[n], top)}" for n in drawn]
    return Path(line.label, " ".join(points), _share(last, months))


def _share(part: Decimal | int, whole: Decimal | int) -> str:
    return f"{Decimal(part) * 100 / whole:.1f}"


def _round_step(least: Decimal) -> Decimal:
    steps = (Decimal(digits).scaleb(least.adjusted()) for digits in ["1", "2", "2.5", "5", "10"])
    return next(step for step in steps if step >= least)


def _short(amount: Decimal) -> str:
    suffix, size = next((unit for unit in UNITS.items() if amount >= unit[1]), ("", 1))
    return f"{(amount / size).normalize():,f}{suffix}"
