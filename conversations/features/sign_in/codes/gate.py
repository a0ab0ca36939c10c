"""Holding a login back until its code is given, whichever view it came through."""

import time
from typing import Any

from django.contrib.auth import login, logout
from django.contrib.auth.models import User
from django.contrib.auth.signals import user_logged_in
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin

from conversations.accounts import access

from ..models import Authenticator

HELD = "held_login"
HELD_SECONDS = 10 * 60
UNCHECKED = "advisor.unchecked_login"


@receiver(user_logged_in)
def note_login(request: HttpRequest, user: User, **_: Any) -> None:
    request.META[UNCHECKED] = user


class SecondStepMiddleware(MiddlewareMixin):
    """Undoes the login before the session is saved, so no half-open one ever exists."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        user = request.META.get(UNCHECKED)
        if not user or not Authenticator.objects.filter(user=user).exists():
            return response
        logout(request)
        request.session[HELD] = {
            "user": user.pk,
            "password": user.get_session_auth_hash(),
            "then": response.get("Location", reverse("home")),
            "until": time.time() + HELD_SECONDS,
        }
        return redirect("second_step")


def waiting_user(request: HttpRequest) -> User | None:
    held = request.session.get(HELD)
    if not held or held["until"] < time.time():
        return None
    user = User.objects.filter(pk=held["user"], is_active=True).first()
    return user if user and user.get_session_auth_hash() == held["password"] else None


def let_in(request: HttpRequest, user: User) -> HttpResponse:
    held = request.session.pop(HELD)
    login(request, user, access.BACKEND)
    del request.META[UNCHECKED]
    return HttpResponseRedirect(held["then"])
