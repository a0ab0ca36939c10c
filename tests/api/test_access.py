import re

import pytest

from conversations.accounts import access
from conversations.api import api as ninja_api
from conversations.models import ApiToken
from tests.api.conftest import Api, api_for
from tests.support.belongings import ids_beside

ROUTES = [
    (method.upper(), path.removeprefix("/api/advisor"))
    for path, methods in ninja_api.get_openapi_schema(path_prefix="/api/advisor/")["paths"].items()
    for method in methods
]
BODIES = {("PATCH", "/transactions/{transaction_id}"): {"merchant": "Mine"}}


@pytest.mark.parametrize(("method", "path"), ROUTES)
def test_route_needs_a_token(db, method, path):
    response = Api().call(method, re.sub(r"{\w+}", "1", path))

    assert response.status_code == 401
    assert "Bearer" in response.json()["detail"]


@pytest.mark.parametrize(("method", "path"), [route for route in ROUTES if "{" in route[1]])
def test_outsider_finds_nothing_where_the_owner_does(conversation, ask, outsider, method, path):
    ask(conversation, "Private")
    route, path = path, path.format(**ids_beside(conversation))
    body = {"POST": {"message": "Hi"}, "PATCH": {"title": "Mine"}}.get(method)
    body = BODIES.get((method, route), body)

    stranger = api_for(outsider).call(method, path, body, Prefer="respond-async")
    owner = api_for(conversation.owner).call(method, path, body, Prefer="respond-async")

    assert stranger.status_code == 404
    assert owner.status_code < 300


def test_outsider_lists_nothing(conversation, outsider):
    assert api_for(outsider).call("GET", "/sessions").json() == {"sessions": [], "next": None}


def test_token_is_stored_hashed(user):
    secret = access.create_token(user, "script")

    assert secret not in str(list(ApiToken.objects.values()))
    assert access.user_with_token(secret) == user


def test_token_of_a_deactivated_user_stops_working(api, user):
    user.is_active = False
    user.save()

    assert api.call("GET", "/sessions").status_code == 401


@pytest.mark.parametrize("path", ["/sessions/", "/sessions/not-a-uuid", "/nothing"])
def test_wrong_address_is_a_json_404(api, path):
    response = api.call("GET", path)

    assert response.status_code == 404
    assert response.json()["detail"]


def test_schema_is_public(db):
    assert "/api/advisor/sessions" in Api().call("GET", "/openapi.json").json()["paths"]
