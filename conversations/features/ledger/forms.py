"""What people type: of a file, to filter rows, and to correct one. Pages and the API share it."""

import re
from datetime import date
from decimal import Decimal
from typing import Any, get_args

from django import forms

from conversations.errors import Refused
from conversations.finance.currencies import currency_of
from conversations.finance.dates import parse_date
from conversations.finance.money import parse_amount
from conversations.finance.spelling import Unclear
from conversations.models import Profile
from conversations.text import storable

from .categories import Category
from .models import Account, Transaction
from .reading.statement import Answers, Role
from .selection import LARGEST_BOUND, Selection

ROLES: tuple[Role, ...] = get_args(Role)
DATE_ORDERS = {"DMY": "day first", "MDY": "month first", "YMD": "year first"}
SIGNS = {"negative": "spending is negative", "positive": "spending is positive"}
COLUMN = re.compile(r"([a-z]+)\W+(\d{1,3})\b")


class Line(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)

    def to_python(self, value: Any) -> Any:
        text = " ".join(storable(value or "").split())
        try:
            return self.read(text) if text else ""
        except Unclear as error:
            raise forms.ValidationError(str(error)) from None

    def read(self, text: str) -> Any:
        return text


class Currency(Line):
    def read(self, text: str) -> str:
        return currency_of([text])


class Size(Line):
    def read(self, text: str) -> Decimal:
        if (size := abs(parse_amount(text))) >= LARGEST_BOUND:
            raise Unclear("No payment is that large. Write a smaller amount.")
        return size


class Day(Line):
    def __init__(self, today: date, **options: Any) -> None:
        super().__init__(**options)
        self.today = today

    def read(self, text: str) -> date:
        return parse_date(text, self.today)


class Choice(Line):
    """By its value or its label, in any case."""

    def __init__(self, choices: Any, empty: str = "") -> None:
        self.labels = dict(choices)
        offered = {"": empty, **self.labels} if empty else self.labels
        super().__init__(widget=forms.Select(choices=offered))

    def read(self, text: str) -> str:
        for value, label in self.labels.items():
            if text.casefold() in {value.casefold(), label.casefold()}:
                return str(value)
        raise Unclear(f"“{text[:40]}” is not known. Choose one of: {', '.join(self.labels)}.")


class DateOrder(Choice):
    def read(self, text: str) -> str:
        """Also as a pattern, such as dd/mm/yyyy."""
        letters = "".join(dict.fromkeys(filter(str.isalpha, text.upper())))
        return super().read(letters if letters in self.labels else text)


class Columns(Line):
    def read(self, text: str) -> dict[str, int]:
        columns = {role: int(number) - 1 for role, number in COLUMN.findall(text.lower())}
        if not columns or columns.keys() - set(ROLES) or min(columns.values()) < 0:
            raise Unclear(
                "Number the columns from 1, as in date=1, description=2, amount=3. "
                f"You can name: {', '.join(ROLES)}."
            )
        if len(set(columns.values())) < len(columns):
            raise Unclear("One column is named twice. Give each its own.")
        return columns


class Form(forms.Form):
    def __init__(self, data: Any = None, **options: Any) -> None:
        super().__init__(data, label_suffix="", **options)

    @property
    def problems(self) -> str:
        return " ".join(f"{name}: {errors[0]}" for name, errors in self.errors.items())

    def checked(self) -> dict[str, Any]:
        if not self.is_valid():
            raise Refused(self.problems)
        return self.cleaned_data


class StatementForm(Form):
    account = Line(max_length=Account.NAME_LENGTH)
    currency = Currency()
    dateOrder = DateOrder(DATE_ORDERS)
    sign = Choice(SIGNS)
    columns = Columns()

    def __init__(self, options: dict[str, Any]) -> None:
        """A file's card has a field for each column, where the API has one for all."""
        chosen = [f"{r}={options[f'{r}_column']}" for r in ROLES if options.get(f"{r}_column")]
        super().__init__({**options, "columns": " ".join(chosen) or options.get("columns")})

    def answers(self) -> Answers:
        """Those that are valid."""
        self.full_clean()
        given = self.cleaned_data
        return Answers(
            given.get("dateOrder") or None,
            given.get("currency", ""),
            given.get("sign") or None,
            given.get("columns") or {},
        )


class FilterForm(Form):
    q = Line(label="Words", max_length=200)
    category = Choice(Category.choices, "All")
    flow = Choice({"spending": "Spending", "income": "Income"}, "All")
    merchant = Line(max_length=Transaction.MERCHANT_LENGTH)
    over = Size(label="Amount over")
    under = Size(label="Amount under")
    currency = Currency()

    def __init__(self, owner_id: int, written: Any) -> None:
        super().__init__(written)
        today = Profile.of(owner_id).today()
        accounts = Account.objects.filter(owner=owner_id).order_by("name")
        self.fields["from"], self.fields["to"] = Day(today), Day(today)
        self.fields["account"] = Choice({str(a.pk): a.name for a in accounts}, "All")
        self.fields["flow"].label = "Kind"
        self.order_fields(["q", "merchant", "from", "to"])

    def clean(self) -> None:
        first, last = self.cleaned_data.get("from"), self.cleaned_data.get("to")
        if first and last and first > last:
            self.add_error("to", f"{last} is before {first}. Swap the dates.")
        over, under = self.cleaned_data.get("over"), self.cleaned_data.get("under")
        if over and under and over >= under:
            self.add_error("under", f"Nothing is over {over} and under {under}. Change one.")

    def selection(self) -> Selection:
        return Selection.model_validate({name: v for name, v in self.checked().items() if v})


class CorrectionForm(Form):
    merchant = Line(max_length=Transaction.MERCHANT_LENGTH)
    category = Choice(Category.choices)
