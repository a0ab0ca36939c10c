from django.contrib.auth.models import User
from django.http import HttpRequest
from ninja.security import HttpBearer

from conversations.services import accounts


class Request(HttpRequest):
    """A request that has passed TokenAuth."""

    auth: User


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return accounts.user_with_token(token.strip())
