"""Accounts, invitations and API tokens. A secret is shown once, when it is made."""

import re
import secrets
from collections.abc import Iterable
from datetime import timedelta

from django.contrib.auth.forms import BaseUserCreationForm
from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from conversations.errors import Conflict, Expired, Forbidden, Refused, TooFast
from conversations.models import ApiToken, Invitation, RateCounter
from conversations.models.accounts import Scope, digest_of
from conversations.text import one_line

BACKEND = "django.contrib.auth.backends.ModelBackend"
INVITATION_LIFETIME = timedelta(days=7)
RESENT_WITHIN = timedelta(minutes=2)
PASSWORD_TRIES = 10
PASSWORD_TRIES_PERIOD = timedelta(minutes=15)


def name_as_stored(typed: str) -> str:
    """The account's own spelling of a name that differs from it only by letter case."""
    # SQLite's iexact knows only the case of ASCII.
    alike = User.objects.filter(username__iregex=f"^{re.escape(typed)}$")
    names = list(alike.values_list("username", flat=True))
    return names[0] if len(names) == 1 else typed


def create_token(
    user: User, name: str, scopes: Iterable[str] = (Scope.ALL,), lifetime: timedelta | None = None
) -> str:
    chosen = set(scopes)
    if not chosen or not chosen <= set(Scope):
        raise Refused(f"Choose what the token may do: one or more of {', '.join(Scope)}.")
    secret = f"adv_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(
        owner=user,
        name=one_line(name, 80) or "Unnamed",
        digest=digest_of(secret),
        scopes=[scope for scope in Scope.values if scope in chosen],
        expires_at=None if lifetime is None else timezone.now() + lifetime,
    )
    return secret


def user_with_token(
    secret: str, scope: Scope = Scope.ALL, *, only_reading: bool = False
) -> User | None:
    """None if it is unknown. One that has expired, or lacks the scope, is refused."""
    known = ApiToken.objects.filter(digest=digest_of(secret), owner__is_active=True)
    if not (token := known.select_related("owner").first()):
        return None
    if token.has_expired:
        raise Expired("This token has expired. Make a new one on the settings page.")
    if not token.allows(scope, only_reading=only_reading):
        raise Forbidden(
            f"This needs a token with the scope `{scope}`, and this one has only "
            f"`{'`, `'.join(token.scopes)}`. Make another on the settings page."
        )
    return token.owner


def issue(invitation: Invitation) -> str:
    """Save an invitation, and return the path of its link."""
    secret = secrets.token_urlsafe(32)
    invitation.digest = digest_of(secret)
    invitation.expires_at = timezone.now() + INVITATION_LIFETIME
    invitation.save()
    return reverse("join", args=[secret])


@transaction.atomic
def invite_first_admin() -> str | None:
    """The path of a new link that creates the admin account, unless there is an admin."""
    Invitation.objects.filter(makes_admin=True).delete()
    if User.objects.filter(is_superuser=True).exists():
        return None
    return issue(Invitation(note="The first admin", makes_admin=True))


def open_invitation(secret: str) -> Invitation | None:
    valid = Invitation.objects.filter(expires_at__gt=timezone.now())
    return valid.filter(digest=digest_of(secret)).first()


@transaction.atomic
def join(form: BaseUserCreationForm, invitation: Invitation) -> User:
    deleted, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    if not deleted:
        raise Conflict("This link has been used. Ask an admin for a new one.")
    form.instance.is_staff = form.instance.is_superuser = invitation.makes_admin
    user: User = form.save()
    return user


def create_without_password(username: str) -> User:
    """Raises ValidationError."""
    user = User(username=username)
    user.set_unusable_password()
    user.full_clean()
    user.save()
    return user


def just_joined(username: str) -> bool:
    new = User.objects.filter(date_joined__gt=timezone.now() - RESENT_WITHIN)
    return new.filter(username=username).exists()


def confirm_password(user: User, password: str) -> None:
    """Rationed, or an open browser would allow the guessing that the login page does not."""
    if not user.has_usable_password():
        raise Refused("Your account has no password here. Only an admin can give it one.")
    if wait := RateCounter.spend(user.pk, "password", PASSWORD_TRIES, PASSWORD_TRIES_PERIOD):
        raise TooFast("That was too many tries. Wait a quarter of an hour.", wait)
    if not user.check_password(password):
        raise Refused("That is not your password. Try again.")
