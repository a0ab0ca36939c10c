"""What the user, and a model, are told of drafts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from conversations.text import listed, one_line

from .checks import Review
from .models import Category, Claim, Status
from .models.claims import plain
from .reports import describe

Reviews = Mapping[Claim, Review]

NAME_LENGTH = 40
DRAFTS_DESCRIBED = 8
MEND = "To correct it, open it below, mend it and submit it again."
REMEDIES: dict[str, str] = {
    Status.SUBMITTED: "To correct it, press Withdraw below, mend it and submit it again.",
    Status.APPROVED: "To have it corrected, ask whoever approved it.",
    Status.PAID: "To have it corrected, ask whoever approved it.",
    Status.REJECTED: MEND,
    Status.RETURNED: MEND,
    Status.WITHDRAWN: MEND,
}


def name_of(claim: Claim) -> str:
    return one_line(claim.purpose or claim.merchant or claim.category or "Expense", NAME_LENGTH)


def status_of(claim: Claim) -> str:
    return claim.get_status_display().lower()


def money_of(claim: Claim) -> str:
    paid = f"{claim.figure} {claim.currency}".strip() if claim.amount else ""
    home = claim.payable
    return f"{paid} ({home})" if home and home.currency != claim.currency else paid


def label(claim: Claim) -> str:
    """Enough to tell it from the others."""
    measure = ""
    if claim.rate and claim.quantity:
        measure = f"{plain(claim.quantity)} at the rate {claim.rate}"
    elif claim.category == Category.LODGING and (claim.quantity or 0) > 1:
        measure = f"{plain(claim.quantity)} nights"
    day = f"{claim.date.day} {claim.date:%B}" if claim.date else ""
    return ", ".join(filter(None, [name_of(claim), measure, money_of(claim), day]))


def unchanged(claim: Claim) -> str:
    return (
        f"{claim} is already {status_of(claim)}, so it has not been changed. "
        f"{REMEDIES[claim.status]} For another expense, tell me what it was."
    )


def reply(written: list[Claim], remarks: list[str], reviews: Reviews) -> str:
    """What was drafted, what stands in its way, and one question for all that is missing."""
    heading = "I have put that in the draft" + ("s" if len(written) > 1 else "")
    drafted = "\n- ".join([f"{heading} below:\n", *map(label, written)]) if written else ""
    notes: dict[str, list[Claim]] = defaultdict(list)
    for claim, review in reviews.items():
        breaches = review.breaches if "reason" in review.missing else ()
        for note in filter(None, [*review.objections.values(), *breaches, review.warning]):
            notes[note].append(claim)
    objections = [
        note if len(claims) == len(reviews) else f"{_names(claims)}: {note}"
        for note, claims in notes.items()
    ]
    last = ""
    if needed := listed(list(_needs(reviews))):
        last = f"Can you tell me {needed}?"
    elif not reviews:
        last = "No draft is open."
    elif all(review.passes for review in reviews.values()):
        last = f"Check {'them' if len(reviews) > 1 else 'it'}, and press Submit report."
    return "\n\n".join(filter(None, [drafted, " ".join(remarks), *objections, last]))


def progress(reviews: Reviews) -> str:
    """For a model, with what matters most first, since a long one is cut short."""
    if not reviews:
        return "No draft claim is open."
    missing = dict.fromkeys(name for review in reviews.values() for name in review.missing)
    lines = [f"Ask for: {', '.join(missing)}."] if missing else []
    if all(review.passes for review in reviews.values()):
        lines.append("All is complete. The user can press Submit report.")
    if (earlier := len(reviews) - DRAFTS_DESCRIBED) > 0:
        lines.append(f"Beside these, {earlier} more drafts are open.")
    troubled_first = sorted(reviews.items(), key=lambda each: (each[1].passes, -each[0].pk))
    for draft, review in troubled_first[:DRAFTS_DESCRIBED]:
        lines.append(f"Draft {draft.pk}, not submitted: {describe(draft) or 'empty'}")
        lines += [f"Ask about the {name}: {why}" for name, why in review.objections.items()]
        lines += [*review.breaches, review.warning]
    return "\n".join(filter(None, lines))


def _needs(reviews: Reviews) -> Iterator[str]:
    for name in Claim.ON_CARD:
        if claims := [claim for claim, review in reviews.items() if name in review.missing]:
            yield f"the {name}" + (f" ({_names(claims)})" if len(claims) < len(reviews) else "")


def _names(claims: list[Claim]) -> str:
    return "; ".join(dict.fromkeys(map(name_of, claims)))
