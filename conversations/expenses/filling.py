"""From what a user or a model wrote to the fields of a claim."""

from collections.abc import Mapping
from datetime import date

from conversations.expenses.dates import parse_date
from conversations.finance import money
from conversations.finance.money import Unclear
from conversations.models.claim import Category, Claim
from conversations.text import storable


def fill(claim: Claim, written: Mapping[str, str], today: date) -> dict[str, str]:
    """Set the fields that are clear, without saving. Returns why each other one is not."""
    texts = {name: " ".join(storable(text).split()) for name, text in written.items()}
    unclear = {}
    signs: list[str] = []
    for name in Claim.FIELDS:
        text = texts.get(name)
        try:
            if name == "currency":
                _set_currency(claim, signs, text)
            elif text is None or text == claim.as_text()[name]:
                continue
            elif name == "amount":
                signs = _set_amount(claim, text)
            elif name == "date":
                claim.date = parse_date(text, today) if text else None
            elif name == "category":
                claim.category = _category(text)
            else:
                claim.purpose = _purpose(text)
        except Unclear as error:
            unclear[name] = str(error)
    return unclear


def _set_amount(claim: Claim, text: str) -> list[str]:
    """Returns the currency signs that came with it."""
    if not text:
        claim.amount = None
        return []
    amount, signs = money.split(text)
    if not 0 < amount < Claim.AMOUNT_LIMIT:
        raise Unclear(
            f"An amount is above 0 and under {Claim.AMOUNT_LIMIT:,}. Write what you paid."
        )
    if amount != round(amount, Claim.DECIMAL_PLACES):
        raise Unclear("The amount has too many decimals. Write what you paid.")
    claim.amount = amount
    return signs


def _set_currency(claim: Claim, signs: list[str], text: str | None) -> None:
    if text is None and not signs:
        return
    # Emptied first, or an unclear currency would leave a new amount beside the old one.
    known, claim.currency = claim.currency, ""
    if named := [*signs, text] if text else signs:
        claim.currency = money.currency_of(named, known)


def _category(text: str) -> str:
    if text and text.lower() not in Category.values:
        raise Unclear(f"That is not a category. Choose one of: {', '.join(Category.values)}.")
    return text.lower()


def _purpose(text: str) -> str:
    if len(text) > Claim.PURPOSE_LENGTH:
        raise Unclear(f"The purpose is over {Claim.PURPOSE_LENGTH} characters. Shorten it.")
    return text
