"""Reading a file of cases. The top of cases/tuning.toml describes the format."""

import datetime
import tomllib
from decimal import Decimal
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, field_validator

FOLDER = Path(__file__).with_name("cases")
KINDS = {
    "sum": "Sums",
    "no_sum": "Questions that need no sum",
    "claim": "Claims",
    "claims": "Several claims at once",
    "recall": "Recalled figures",
    "facts": "Facts",
    "ledger": "Questions about statements",
}
ACKNOWLEDGEMENT = "Noted."


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Draft(Strict):
    amount: Decimal | None = None
    currency: str = ""
    date: int | str | datetime.date | None = None
    category: str = ""
    charged: Decimal | None = None
    exchange_rate: Decimal | None = None


class Rate(Strict):
    name: str
    unit: str
    price: Decimal
    currency: str


class Rows(Strict):
    """What to work out from the statement. A period is an ISO date or its start, or two with .."""

    measure: str = "total"
    of: str = ""
    during: str = ""
    against: str = ""
    over: Decimal = Decimal(0)
    under: Decimal | None = None


class Case(Strict):
    kind: str
    name: str
    earlier: list[list[str]] = []
    say: list[str] = []
    card: dict[str, Any] | None = None
    draft: Draft = Draft()
    drafts: list[Draft] = []
    home: str = ""
    rates: list[Rate] = []
    rows: Rows | None = None
    asks: bool = False
    answer: Decimal | None = None
    keep: list[list[Decimal]] = []
    traps: list[Decimal] = []
    outdated: list[Decimal] = []
    given: list[Decimal] = []

    @field_validator("earlier", "keep", mode="before")
    @classmethod
    def _one_is_a_list_of_one(cls, items: list[Any]) -> list[Any]:
        return [item if isinstance(item, list) else [item] for item in items]

    @property
    def assistant(self) -> str:
        return "expenses" if self.kind in ("claim", "claims") else "finance"

    @property
    def wanted_drafts(self) -> list[Draft]:
        return self.drafts or [self.draft]

    @property
    def words(self) -> str:
        """All that the user types."""
        return "\n".join(text for texts in [*self.earlier, self.say] for text in texts)


def acknowledged(texts: list[str]) -> list[dict[str, str]]:
    """An earlier conversation. Its replies are not scored, so no model writes them."""
    return [
        {"role": role, "content": content}
        for text in texts
        for role, content in (("user", text), ("assistant", ACKNOWLEDGEMENT))
    ]


def path_of(name: str) -> Path:
    bundled = FOLDER / f"{name}.toml"
    return bundled if bundled.is_file() else Path(name)


def load(path: Path) -> list[Case]:
    tables = tomllib.loads(path.read_text(encoding="utf-8"), parse_float=Decimal)
    if unknown := tables.keys() - KINDS.keys():
        raise ValueError(f"{min(unknown)} is not a kind. Use one of: {', '.join(KINDS)}.")
    return [
        Case(kind=kind, name=name, **fields)
        for kind, cases in tables.items()
        for name, fields in cases.items()
    ]
