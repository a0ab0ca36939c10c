"""The settings page: API tokens, the password, and deleting the account."""

from uuid import uuid4

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.views import PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from conversations.accounts import access, time_zones
from conversations.accounts.forms import AddressForm, ChangePasswordForm
from conversations.accounts.token_form import TokenForm
from conversations.erasure import purging
from conversations.errors import Refused
from conversations.models import Profile
from conversations.models.accounts import digest_of
from conversations.services import ownership
from conversations.web.requests import UserRequest

ALREADY_MADE = "A token is shown only once. If you did not copy it, revoke it and make another."


def show(request: UserRequest, new_token: str = "") -> HttpResponse:
    context = {
        "tokens": request.user.api_tokens.all(),
        "new_token": new_token,
        "token_form": TokenForm(),
        "request_key": uuid4(),
        "sends_mail": settings.ADVISOR_SENDS_MAIL,
        "zone": Profile.of(request.user.pk).time_zone,
        "zones": time_zones.names(),
    }
    return render(request, "accounts/settings.html", context)


@require_POST
def choose_time_zone(request: UserRequest) -> HttpResponse:
    time_zones.choose(request.user, request.POST.get("zone", ""))
    messages.success(request, "Your time zone was saved.")
    return redirect("settings")


@require_POST
def create_token(request: UserRequest) -> HttpResponse:
    """Shown without a redirect, which would need the secret to be kept. So a reload posts again."""
    form = TokenForm(request.POST)
    if not form.is_valid():
        messages.error(request, "No token was made. Choose its rights and expiry from the lists.")
        return redirect("settings")
    if key := request.POST.get("request_key"):
        used = f"made_token:{digest_of(key)}"
        if used in request.session:
            messages.info(request, ALREADY_MADE)
            return redirect("settings")
        request.session[used] = True
    return show(request, access.create_token(request.user, **form.cleaned_data))


@require_POST
def revoke_token(request: UserRequest, token_id: int) -> HttpResponse:
    ownership.api_token(request.user, token_id).delete()
    messages.success(request, "The token was revoked.")
    return redirect("settings")


@sensitive_post_parameters("password")
@require_http_methods(["GET", "POST"])
def delete_account(request: UserRequest) -> HttpResponse:
    if request.method == "GET":
        return render(request, "accounts/delete.html")
    if request.user.has_usable_password():
        access.confirm_password(request.user, request.POST.get("password", ""))
    elif request.POST.get("username", "").strip() != request.user.username:
        raise Refused(f"That is not your username. Type {request.user.username} to confirm.")
    purging.delete_account(request.user)
    logout(request)
    messages.success(request, "Your account was deleted.")
    return redirect("login")


class ChangePassword(SuccessMessageMixin, PasswordChangeView):
    form_class = ChangePasswordForm
    template_name = "accounts/password.html"
    success_url = reverse_lazy("settings")
    success_message = "Your password was changed."


@sensitive_post_parameters("current_password")
def change_address(request: UserRequest) -> HttpResponse:
    form = AddressForm(request.POST or None, instance=request.user)
    if not form.is_valid():
        return render(request, "accounts/email.html", {"form": form})
    form.instance.save(update_fields=["email"])
    messages.success(request, "Your email address was saved.")
    return redirect("settings")
