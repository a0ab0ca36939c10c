"""Who may decide on a report, pay it and see it. Nobody has a say in their own."""

from django.contrib.auth.models import Permission, User
from django.db.models import Exists, Q, QuerySet

from .models import ExpensePolicy, Report, ReportingLine, Status

DECIDE, PAY = "conversations.decide_claim", "conversations.pay_claim"
HAS_AN_APPROVER = Q(owner__reporting_line__approver__is_active=True)


def approvers_of(report: Report) -> QuerySet[User]:
    """The claimant's own approver, or else the fallback group."""
    line = ReportingLine.objects.filter(employee=report.owner_id or 0)
    own = User.objects.filter(pk__in=line.values("approver"), is_active=True)
    return own if own.exists() else _holders("approvers", DECIDE, report)


def payers_of(report: Report) -> QuerySet[User]:
    return _holders("payers", PAY, report)


def assigned_to(user: User) -> QuerySet[Report]:
    """Those that they are an approver of, in any status but draft."""
    theirs = Q(owner__reporting_line__approver=user)
    return _others(user).filter(theirs | ~HAS_AN_APPROVER if _is_fallback(user) else theirs)


def decidable_by(user: User) -> QuerySet[Report]:
    """Staff who have the permission can step in for any approver."""
    return _others(user) if user.is_staff and user.has_perm(DECIDE) else assigned_to(user)


def payable_by(user: User) -> QuerySet[Report]:
    approved = Q(claims__status__in=[Status.APPROVED, Status.PAID])
    reports = _others(user).filter(pk__in=Report.objects.filter(approved).values("pk"))
    return reports if is_payer(user) else reports.none()


def overseen_by(user: User) -> QuerySet[Report]:
    """Of these they see the filed claims and their receipts, and never a draft or the chat."""
    decidable, payable = decidable_by(user).values("pk"), payable_by(user).values("pk")
    return Report.objects.filter(Q(pk__in=decidable) | Q(pk__in=payable))


def has_a_role(user: User) -> bool:
    """As approver or payer. It takes one query, since every page asks."""
    permissions = Permission.objects.filter(
        content_type__app_label="conversations", codename__in=["decide_claim", "pay_claim"]
    )
    grounds = (
        Exists(ReportingLine.objects.filter(approver=user))
        | Exists(ExpensePolicy.objects.filter(Q(approvers__user=user) | Q(payers__user=user)))
        | Exists(permissions.filter(user=user))
        | Exists(permissions.filter(group__user=user))
    )
    return user.is_superuser or User.objects.filter(grounds, pk=user.pk).exists()


def is_approver(user: User) -> bool:
    return _is_fallback(user) or ReportingLine.objects.filter(approver=user).exists()


def is_payer(user: User) -> bool:
    return user.has_perm(PAY) or user.groups.filter(pk__in=_group("payers")).exists()


def _is_fallback(user: User) -> bool:
    return user.has_perm(DECIDE) or user.groups.filter(pk__in=_group("approvers")).exists()


def _others(user: User) -> QuerySet[Report]:
    return Report.objects.exclude(status=Status.DRAFT).exclude(owner=user)


def _group(role: str) -> QuerySet:
    group: QuerySet = ExpensePolicy.objects.values(role)
    return group


def _holders(role: str, permission: str, report: Report) -> QuerySet[User]:
    """Superusers can always act, and are called on only if there is nobody else."""
    permitted = User.objects.with_perm(
        permission, include_superusers=False, backend="django.contrib.auth.backends.ModelBackend"
    )
    is_named = Q(groups__in=_group(role)) | Q(pk__in=permitted.values("pk"))
    active = User.objects.filter(is_active=True).exclude(pk=report.owner_id or 0)
    named = active.filter(is_named).distinct()
    return named if named.exists() else active.filter(is_superuser=True)
