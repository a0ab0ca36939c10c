"""Getting in: logging in, creating an account, and resetting a forgotten password."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from axes.utils import reset as lift_lockout
from django.conf import settings
from django.contrib.auth import authenticate, login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, PasswordResetConfirmView, PasswordResetView
from django.contrib.messages.views import SuccessMessageMixin
from django.db import IntegrityError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.decorators import method_decorator

from conversations.accounts import access
from conversations.accounts.forms import AccountForm, LoginForm, NewPasswordForm, RationedResetForm
from conversations.errors import Conflict
from conversations.text import storable


class LogIn(LoginView):
    form_class = LoginForm
    template_name = "accounts/login.html"

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "label_suffix": ""}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            open_signup=settings.ADVISOR_OPEN_SIGNUP,
            has_provider=bool(settings.ADVISOR_OIDC_ISSUER),
            sends_mail=settings.ADVISOR_SENDS_MAIL,
            is_new=not User.objects.exists(),
            **kwargs,
        )


@login_not_required
def join(request: HttpRequest, secret: str) -> HttpResponse:
    if invitation := access.open_invitation(secret):
        heading = "Create the admin account" if invitation.makes_admin else "Create your account"
        with suppress(Conflict):  # Someone used the link a moment ago.
            return _register(request, heading, lambda form: access.join(form, invitation))
    if user := _just_created(request):
        return _enter(request, user)
    return render(request, "accounts/link_used.html", status=404)


@login_not_required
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
    if not access.just_joined(name):
        return None
    return authenticate(request, username=name, password=request.POST.get("password1", ""))


def _enter(request: HttpRequest, user: User) -> HttpResponse:
    login(request, user, access.BACKEND)
    return redirect("home")


class AskForLink(SuccessMessageMixin, PasswordResetView):
    form_class = RationedResetForm
    template_name = "accounts/reset.html"
    subject_template_name = "accounts/reset_subject.txt"
    email_template_name = "accounts/reset_mail.txt"
    success_url = reverse_lazy("login")
    success_message = "If an account has that address, a link is on its way to it."

    @method_decorator(login_not_required)
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if not settings.ADVISOR_SENDS_MAIL:
            raise Http404
        self.extra_email_context = {"public_url": settings.ADVISOR_PUBLIC_URL}
        return super().dispatch(request, *args, **kwargs)

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "label_suffix": ""}


class ChooseNewPassword(SuccessMessageMixin, PasswordResetConfirmView):
    form_class = NewPasswordForm
    template_name = "accounts/new_password.html"
    success_url = reverse_lazy("login")
    success_message = "Your password was changed. Log in with it."

    def form_valid(self, form: Any) -> HttpResponse:
        lift_lockout(username=form.user.username)
        return super().form_valid(form)
