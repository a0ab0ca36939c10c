"""From validated claims to an account."""

import re
from itertools import chain, count

from django.conf import settings
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from conversations.errors import Conflict, Forbidden

from ..models import Authenticator, Identity
from . import rights
from .claims import Claims

NOT_A_MEMBER = "You are not in the group that may use Advisor. Ask an admin to add you to it."
LINKED_ELSEWHERE = (
    "That sign-in already belongs to another account here. Nothing was changed. "
    "To link it to this one, first delete that account in its settings."
)


def user_for(claims: Claims) -> User:
    """The first time, this makes the account."""
    if _is_member(claims) and not _identities(claims).exists():
        _create(claims)
    with transaction.atomic():
        if identity := _identities(claims).select_for_update().first():
            _renew(identity, claims)
    if not identity or not _is_member(claims):
        raise Forbidden(NOT_A_MEMBER)
    if not identity.user.is_active:
        raise Forbidden("Your account here is deactivated. Ask an admin to activate it.")
    return identity.user


@transaction.atomic
def link(user: User, claims: Claims) -> None:
    """The password goes: with it, the user would keep what the provider has since taken away."""
    if not _is_member(claims):
        raise Forbidden(NOT_A_MEMBER)
    try:
        identity, _ = Identity.objects.update_or_create(
            user=user, defaults={"issuer": claims.issuer, "subject": claims.subject}
        )
    except IntegrityError:
        raise Conflict(LINKED_ELSEWHERE) from None
    user.set_unusable_password()
    user.save(update_fields=["password"])
    Authenticator.objects.filter(user=user).delete()
    _renew(identity, claims)


def _identities(claims: Claims) -> QuerySet[Identity]:
    return Identity.objects.filter(issuer=claims.issuer, subject=claims.subject)


def _is_member(claims: Claims) -> bool:
    required = settings.ADVISOR_OIDC_USER_GROUP
    return not required or required in claims.groups


def _renew(identity: Identity, claims: Claims) -> None:
    rights.renew(identity, claims.groups if _is_member(claims) else set())
    if claims.email:
        User.objects.filter(pk=identity.user_id).update(email=claims.email)


def _create(claims: Claims) -> None:
    try:
        with transaction.atomic():
            user = User.objects.create_user(_free_username(claims.name))
            Identity.objects.create(user=user, issuer=claims.issuer, subject=claims.subject)
    except IntegrityError:
        if not _identities(claims).exists():  # Or else another tab has just made it.
            raise Conflict("Your username was taken a moment ago. Try again.") from None


def _free_username(wanted: str) -> str:
    """Free in any letter case, since the login page ignores case."""
    base = "-".join(re.findall(r"[\w.@+-]+", User.normalize_username(wanted)))[:140] or "user"
    alike = User.objects.filter(username__iregex=f"^{re.escape(base)}(-[0-9]+)?$")
    taken = {name.lower() for name in alike.values_list("username", flat=True)}
    names = chain([base], (f"{base}-{number}" for number in count(2)))
    return next(name for name in names if name.lower() not in taken)
