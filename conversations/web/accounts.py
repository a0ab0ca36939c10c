"""Getting in: logging in, and creating an account by invitation or by open sign-up."""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth import authenticate, login
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.db import IntegrityError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from conversations.services import accounts
from conversations.services.errors import Conflict
from conversations.text import storable
from conversations.web.account_forms import AccountForm, LoginForm

RESENT_WITHIN = timedelta(minutes=2)


class LogIn(LoginView):
    form_class = LoginForm
    template_name = "accounts/login.html"

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "label_suffix": ""}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            open_signup=settings.ADVISOR_OPEN_SIGNUP,
            sends_mail=settings.ADVISOR_SENDS_MAIL,
            is_new=not User.objects.exists(),
            **kwargs,
        )


def join(request: HttpRequest, secret: str) -> HttpResponse:
    if invitation := accounts.open_invitation(secret):
        heading = "Create the admin account" if invitation.makes_admin else "Create your account"
        with suppress(Conflict):  # Someone used the link a moment ago.
            return _register(request, heading, lambda form: accounts.join(form, invitation))
    if user := _just_created(request):
        return _enter(request, user)
    return render(request, "accounts/link_used.html", status=404)


def sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.ADVISOR_OPEN_SIGNUP:
        raise Http404
    return _register(request, "Create your account", lambda form: form.save())


def _register(
    request: HttpRequest, heading: str, create: Callable[[AccountForm], User]
) -> HttpResponse:
    form = AccountForm(request.POST or None)
    if form.is_valid():
        try:
            return _enter(request, create(form))
        except IntegrityError:
            form.add_error("username", "That username was taken a moment ago.")
    if user := _just_created(request):
        return _enter(request, user)
    return render(request, "accounts/join.html", {"form": form, "heading": heading})


def _just_created(request: HttpRequest) -> User | None:
    """The account that this same form made, if it is being sent a second time."""
    name = storable(request.POST.get("username", "")).strip()
    new = User.objects.filter(date_joined__gt=timezone.now() - RESENT_WITHIN)
    if not new.filter(username=name).exists():
        return None
    return authenticate(request, username=name, password=request.POST.get("password1", ""))


def _enter(request: HttpRequest, user: User) -> HttpResponse:
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    return redirect("home")
