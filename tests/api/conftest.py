import pytest
from django.test import Client

from conversations.accounts import access


class Api(Client):
    """Speaks JSON, and takes paths below the API's prefix."""

    def call(self, method, path, body=None, **headers):
        data = "" if body is None else self._encode_json(body, "application/json")
        return self.generic(
            method, f"/api/advisor{path}", data, "application/json", headers=headers
        )


def api_for(user):
    token = access.create_token(user, "test")
    return Api(headers={"Authorization": f"Bearer {token}"}, enforce_csrf_checks=True)


@pytest.fixture
def api(user):
    return api_for(user)
