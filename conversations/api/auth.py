from django.contrib.auth.models import User
from django.http import HttpRequest
from ninja.security import HttpBearer

from conversations.accounts import access, time_zones


class Request(HttpRequest):
    """A request that has passed TokenAuth."""

    auth: User


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        user = access.user_with_token(token.strip())
        if user and (zone := request.headers.get(time_zones.HEADER)):
            time_zones.choose(user, zone)
        return user
