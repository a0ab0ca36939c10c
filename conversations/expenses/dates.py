"""The date of a claim is read like any other."""

from conversations.finance.dates import parse_date

__all__ = ["parse_date"]
