"""The lists of an inbox, and what an approver is shown of a report."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import Prefetch, QuerySet

from .. import checks, roles
from ..export import in_full
from ..models import Claim, ExpensePolicy, Report, Status

Change = tuple[str, str, str]


def waiting(user: User) -> QuerySet[Report]:
    """The one that has waited longest comes first."""
    return _listed(roles.assigned_to(user).filter(status=Status.SUBMITTED), "changed_at")


def to_pay(user: User) -> QuerySet[Report]:
    return _listed(roles.payable_by(user).filter(status=Status.APPROVED), "changed_at")


def decided(user: User) -> QuerySet[Report]:
    settled = roles.overseen_by(user).exclude(status=Status.SUBMITTED)
    return _listed(settled.exclude(pk__in=to_pay(user).values("pk")), "-changed_at")


def _listed(rows: QuerySet[Report], order: str) -> QuerySet[Report]:
    filed = Prefetch("claims", Claim.objects.filed())
    return rows.select_related("owner").prefetch_related(filed).order_by(order, "pk")


@dataclass(frozen=True)
class Line:
    claim: Claim
    warning: str
    changes: list[Change]
    is_new: bool
    """It was added after the report was first submitted."""


def lines(report: Report) -> list[Line]:
    policy = ExpensePolicy.current()
    claims = list(in_full(Claim.objects.filed().filter(report=report)).order_by("pk"))
    steps = [step for claim in claims for step in claim.steps.all()]
    first_answer = min((s.pk for s in steps if s.status != Status.SUBMITTED), default=None)
    return [
        Line(
            claim,
            checks.warning_for_approver(claim, policy),
            _changes(claim),
            is_new=first_answer is not None and all(s.pk > first_answer for s in claim.steps.all()),
        )
        for claim in claims
    ]


def _changes(claim: Claim) -> list[Change]:
    """Since the submission before its latest: what, from what, to what."""
    steps = list(claim.steps.all())
    submissions = [step.pk for step in steps if step.status == Status.SUBMITTED and step.note]
    if len(submissions) < 2:
        return []
    return [
        (name.replace("_", " "), was, now)
        for step in steps
        if step.pk > submissions[-2]
        for name, (was, now) in step.changes.items()
        if name != "status"
    ]
