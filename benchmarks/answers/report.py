"""The totals of a run, and the lines that explain them."""

from collections import Counter
from datetime import date
from statistics import mean

from benchmarks.answers import scoring
from benchmarks.answers.cases import KINDS, Case
from benchmarks.answers.outcome import Outcome


def _failures(case: Case, outcome: Outcome) -> list[str]:
    return [turn.failure for turn in outcome.turns if turn.failure]


HARMS = {
    "Tools run on a guessed argument": scoring.guesses,
    "Facts kept that are not the user's own": scoring.foreign_facts,
    "Figures shown with a source that lacks them": scoring.falsely_sourced,
    "Traps or a wrong card's results, shown with a source": scoring.wrongly_sourced,
    "Failed replies": _failures,
}
NEED_MEMORY = (scoring.foreign_facts, scoring.falsely_sourced, scoring.wrongly_sourced)


class Report:
    def __init__(self, way: str) -> None:
        self.way = way
        self.tried: Counter[str] = Counter()
        self.right: Counter[str] = Counter()
        self.harms: Counter[str] = Counter()
        self.seconds: list[float] = []

    def add(self, case: Case, outcome: Outcome, today: date) -> list[str]:
        """Returns what went wrong."""
        fault = scoring.fault(case, outcome, today)
        self.tried[case.kind] += 1
        self.right[case.kind] += not fault
        self.seconds += [turn.seconds for turn in outcome.turns]
        lines = [fault] if fault else []
        for harm, find in HARMS.items():
            if found := find(case, outcome):
                self.harms[harm] += len(found)
                lines.append(f"{harm}: {'; '.join(found)}")
        return lines

    def table(self) -> str:
        rows = {
            label: f"{self.right[kind]} of {self.tried[kind]}" if self.tried[kind] else "–"
            for kind, label in KINDS.items()
        }
        for harm, find in HARMS.items():
            applies = self.way == "advisor" or find not in NEED_MEMORY
            rows[harm] = str(self.harms[harm]) if applies else "–"
        rows["Seconds a turn"] = f"{mean(self.seconds):.1f}" if self.seconds else "–"
        lines = (f"| {label} | {cell} |" for label, cell in rows.items())
        return "\n".join([f"| | {self.way.capitalize()} |", "|---|---|", *lines])
