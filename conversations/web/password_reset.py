"""Resetting a forgotten password by mail, and the address that the mail goes to."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from axes.utils import reset as lift_lockout
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.auth.views import PasswordResetConfirmView, PasswordResetView
from django.contrib.messages.views import SuccessMessageMixin
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.debug import sensitive_post_parameters

from conversations.models import Allowance
from conversations.web.account_forms import AddressForm, NewPasswordForm
from conversations.web.requests import UserRequest, private

MAILS_PER_HOUR = 3


@private
@sensitive_post_parameters("current_password")
def change_address(request: UserRequest) -> HttpResponse:
    form = AddressForm(request.POST or None, instance=request.user)
    if not form.is_valid():
        return render(request, "accounts/email.html", {"form": form})
    form.instance.save(update_fields=["email"])
    messages.success(request, "Your email address was saved.")
    return redirect("settings")


class RationedResetForm(PasswordResetForm):
    def get_users(self, email: str) -> Iterator[Any]:
        for user in super().get_users(email):
            if not Allowance.spend(user.pk, "reset", MAILS_PER_HOUR, timedelta(hours=1)):
                yield user


class AskForLink(SuccessMessageMixin, PasswordResetView):
    form_class = RationedResetForm
    template_name = "accounts/reset.html"
    subject_template_name = "accounts/reset_subject.txt"
    email_template_name = "accounts/reset_mail.txt"
    success_url = reverse_lazy("login")
    success_message = "If an account has that address, a link is on its way to it."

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
