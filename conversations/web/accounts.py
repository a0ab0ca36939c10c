"""Getting in: logging in, and creating an account by invitation or by open sign-up."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from conversations.services import accounts
from conversations.services.errors import Conflict
from conversations.web.account_forms import AccountForm


class LogIn(LoginView):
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
        login(request, create(form), backend="django.contrib.auth.backends.ModelBackend")
        return redirect("home")
    return render(request, "accounts/join.html", {"form": form, "heading": heading})
