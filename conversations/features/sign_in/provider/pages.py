"""Going to the provider, and coming back."""

import logging
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET

from conversations.accounts import access
from conversations.accounts.forms import PasswordForm
from conversations.errors import Expired, Refused
from conversations.web.requests import UserRequest

from . import accounts
from .errors import REMEDIES, ProviderError

logger = logging.getLogger(__name__)

TRIPS = "sso_trips"
TRIP_SECONDS = 15 * 60
MOST_TRIPS = 5  # One for each tab.

View = Callable[[UserRequest], HttpResponse]


def needs_provider(view: View) -> View:
    """A 404 without one. A refusal is shown on the page where the user can try again."""

    @wraps(view)
    def page(request: UserRequest) -> HttpResponse:
        if not settings.ADVISOR_OIDC_ISSUER:
            raise Http404
        try:
            return view(request)
        except Refused as refusal:
            if isinstance(refusal, ProviderError):
                logger.warning("%s", refusal)
            messages.error(request, str(refusal))
            return redirect("settings" if request.user.is_authenticated else "login")

    return never_cache(page)


@login_not_required
@require_GET
@needs_provider
def begin(request: UserRequest) -> HttpResponse:
    """Reached by a link: our `form-action` policy would stop a form's redirect to the provider."""
    wanted = request.GET.get("next", "")
    is_ours = url_has_allowed_host_and_scheme(wanted, request.get_host(), request.is_secure())
    return redirect(_set_out(request, then=wanted if is_ours else reverse("home")))


@sensitive_post_parameters("password")
@needs_provider
def link(request: UserRequest) -> HttpResponse:
    form = PasswordForm(request.user, request.POST or None)
    context = {"form": form, "provider": settings.ADVISOR_OIDC_NAME}
    if not form.is_valid():
        return render(request, "sign_in/link.html", context)
    url = _set_out(request, then=reverse("settings"), linking=request.user.pk)
    response = render(request, "sign_in/leaving.html", {**context, "url": url})
    response["Refresh"] = f"0; url={url}"  # Not a redirect, because of `form-action`.
    return response


@login_not_required
@require_GET
@needs_provider
def callback(request: UserRequest) -> HttpResponse:
    from . import protocol

    if "state" not in request.GET and request.GET.get("error") in REMEDIES:
        # Anyone can make such a link, so none of its own words are shown.
        raise ProviderError.reported({"error": request.GET["error"]})
    trip = _come_back(request)
    if "error" in request.GET or not request.GET.get("code"):
        raise ProviderError.reported(request.GET)
    attempt = protocol.Attempt(**trip["attempt"])
    claims = protocol.discover().claims_for(request.GET["code"], attempt)
    if trip["linking"]:
        accounts.link(request.user, claims)
        update_session_auth_hash(request, request.user)
        messages.success(request, f"From now on, log in with {settings.ADVISOR_OIDC_NAME}.")
    else:
        login(request, accounts.user_for(claims), access.BACKEND)
    return HttpResponseRedirect(trip["then"])


def _set_out(request: UserRequest, then: str, linking: int | None = None) -> str:
    """The address at the provider."""
    from . import protocol

    back = request.build_absolute_uri(settings.ADVISOR_PUBLIC_URL + reverse("sso_callback"))
    attempt = protocol.Attempt(back)
    url = protocol.discover().authorization_url(attempt)
    until = time.time() + TRIP_SECONDS
    trip = {"attempt": asdict(attempt), "then": then, "linking": linking, "until": until}
    request.session[TRIPS] = [*request.session.get(TRIPS, []), trip][-MOST_TRIPS:]
    return url


def _come_back(request: UserRequest) -> dict[str, Any]:
    """The trip that this browser began with this state. Each works once."""
    trips: list[dict[str, Any]] = request.session.get(TRIPS, [])
    for trip in trips:
        if trip["attempt"]["state"] == request.GET.get("state"):
            request.session[TRIPS] = [other for other in trips if other is not trip]
            if trip["until"] > time.time() and trip["linking"] in {None, request.user.pk}:
                return trip
    raise Expired("That sign-in is too old, was used, or began in another browser. Start again.")
