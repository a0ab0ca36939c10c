"""Naming what a fact is about, so that a correction finds the fact that it corrects."""

import re
from collections.abc import Collection

POSSESSIVE = re.compile(r"^(?:(?:my|our|the|user['’]?s?) |我的)+")
QUALIFIERS = {"amount", "annual", "current", "monthly", "new", "weekly", "yearly"}


def filed_under(subject: str, known: Collection[str]) -> str:
    """The known subject that this is another name for, or else its own tidy form."""
    subject = POSSESSIVE.sub("", " ".join(subject.lower().replace("_", " ").split())).strip(" .:")
    if subject in known:
        return subject
    alike = [other for other in known if _differ_by_a_qualifier(subject, other)]
    return alike[0] if len(alike) == 1 else subject


def _differ_by_a_qualifier(one: str, other: str) -> bool:
    """As "rent" and "monthly rent" do. An annual and a monthly bonus are two things."""
    fewer, more = sorted([set(one.split()), set(other.split())], key=len)
    return bool(fewer) and fewer <= more and more - fewer <= QUALIFIERS
