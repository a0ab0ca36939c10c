"""The second step of a login, and turning it on and off."""

from urllib.parse import quote

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from conversations.accounts.forms import PasswordForm
from conversations.web.requests import UserRequest

from ..models import Authenticator
from . import checking, gate
from .forms import SecondStepForm, TurnOnForm

NEW_KEY = "new_authenticator_key"


@login_not_required
@never_cache
@sensitive_post_parameters("code")
def second_step(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return redirect("home")
    if not (user := gate.waiting_user(request)):
        messages.info(request, "That login is no longer waiting for a code. Log in again.")
        return redirect("login")
    form = SecondStepForm(user, request.POST or None)
    if form.is_valid():
        return gate.let_in(request, user)
    return render(request, "sign_in/second_step.html", {"form": form})


@sensitive_post_parameters("code", "password")
def turn_on(request: UserRequest) -> HttpResponse:
    user = request.user
    if _is_on(request) or not user.has_usable_password():
        return redirect("settings")
    key = request.session.setdefault(NEW_KEY, checking.new_key())
    form = TurnOnForm(user, key, request.POST or None)
    if not form.is_valid():
        context = {"form": form, "key": checking.in_fours(key, " "), "qr": _qr(user.username, key)}
        return render(request, "sign_in/turn_on.html", context)
    user.set_password(form.cleaned_data["password"])  # A new salt ends their other logins.
    with transaction.atomic():
        user.save(update_fields=["password"])
        Authenticator.objects.update_or_create(
            user=user, defaults={"key": key, "last_step": form.step}
        )
    del request.session[NEW_KEY]
    update_session_auth_hash(request, user)
    messages.success(request, "Two-factor codes are on.")
    return _new_recovery_codes(request)


@sensitive_post_parameters("password")
def turn_off(request: UserRequest) -> HttpResponse:
    if not _is_on(request):
        return redirect("settings")
    form = PasswordForm(request.user, request.POST or None)
    if not form.is_valid():
        return render(request, "sign_in/turn_off.html", {"form": form})
    Authenticator.objects.filter(user=request.user).delete()
    messages.success(request, "Two-factor codes are off.")
    return redirect("settings")


@sensitive_post_parameters("password")
def renew_recovery_codes(request: UserRequest) -> HttpResponse:
    if not _is_on(request):
        return redirect("settings")
    form = PasswordForm(request.user, request.POST or None)
    if not form.is_valid():
        return render(request, "sign_in/renew.html", {"form": form})
    return _new_recovery_codes(request)


def _is_on(request: UserRequest) -> bool:
    return bool(Authenticator.objects.filter(user=request.user).exists())


def _new_recovery_codes(request: UserRequest) -> HttpResponse:
    codes = checking.new_recovery_codes(request.user)
    return render(request, "sign_in/recovery_codes.html", {"codes": codes})


def _qr(username: str, key: str) -> str:
    import segno

    url = f"otpauth://totp/Advisor:{quote(username)}?secret={key}&issuer=Advisor"
    return segno.make_qr(url).svg_inline(scale=5, light="#fff", title="QR code of the key")
