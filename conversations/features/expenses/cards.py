"""What the templates show of claims that can be edited, alone or as a report."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from . import entries, reports
from .checks import Review
from .forms import ClaimForm
from .models import Claim, ExpenseRate, Report, Status

CONVERSION = ("charged", "exchange_rate", "home_currency")


@dataclass(frozen=True)
class Card:
    claim: Claim
    """With what has been typed, which a filed claim takes only when it is submitted again."""
    form: ClaimForm
    review: Review

    @property
    def wants_attention(self) -> bool:
        return not self.review.passes or bool(self.review.warning)

    @property
    def shows_conversion(self) -> bool:
        is_given = any(self.form.initial[name] for name in ["charged", "exchange_rate"])
        return self.claim.is_foreign or is_given or bool(self.review.objections.keys() & CONVERSION)


def card_of(claim: Claim, rates: list[ExpenseRate], review: Review | None = None) -> Card:
    on_card = entries.on_card(claim)
    shown = entries.filled(claim, on_card)
    unclear = {name: on_card[name].text for name in entries.problems(on_card)}
    form = ClaimForm(initial=shown.as_card() | unclear, auto_id=f"claim-{claim.pk}-%s")
    form.offer(rates)
    return Card(shown, form, review or reports.review_of(claim))


def of_claim(claim: Claim, review: Review | None = None) -> dict[str, Any]:
    card = card_of(claim, list(ExpenseRate.objects.all()), review)
    return {"claim": claim, "card": card, "alone": True}


def of_report(report: Report) -> dict[str, Any]:
    claims = reports.to_submit(report) if report.is_editable else []
    # Before the cards are read, so that a change in between is refused rather than submitted.
    seen = reports.fingerprint(claims)
    rates = list(ExpenseRate.objects.all())
    cards = [card_of(claim, rates) for claim in claims]
    return {
        "report": report,
        "cards": cards,
        "seen": seen,
        "total": reports.total(card.claim for card in cards if card.claim.currency),
    }


def comments_on(report: Report) -> dict[tuple[str, str, str], list[Claim]]:
    """The claims that stand sent back or rejected, by the step, who took it and their words."""
    comments = defaultdict(list)
    refused = report.claims.filter(status__in=[Status.RETURNED, Status.REJECTED]).order_by("pk")
    for claim in refused:
        if step := claim.steps.filter(status=claim.status).exclude(note="").last():
            comments[str(step), step.by, step.note].append(claim)
    return dict(comments)
