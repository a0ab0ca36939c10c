import re

import pytest
from django.contrib.auth.models import User
from django.core.files.base import ContentFile

from conversations.accounts import access
from conversations.api import api as ninja_api
from conversations.features.expenses import claims
from conversations.features.expenses.models import Claim, ReportingLine
from conversations.models import ApiToken
from tests.api.conftest import Api, api_for
from tests.features.expenses.conftest import TAXI, submitted
from tests.support.belongings import ids_beside

ROUTES = [
    (method.upper(), path.removeprefix("/api/advisor"))
    for path, methods in ninja_api.get_openapi_schema(path_prefix="/api/advisor/")["paths"].items()
    for method in methods
]
APPROVAL = {"decision": "approved", "revision": 1}
BODIES = {
    ("PATCH", "/transactions/{transaction_id}"): {"merchant": "Mine"},
    ("POST", "/reports/{report_id}/withdraw"): {"revision": 1},
    ("POST", "/inbox/reports/{report_id}/decision"): APPROVAL,
    ("POST", "/inbox/claims/{claim_id}/decision"): APPROVAL,
}
UPLOADS = {"/claims/{claim_id}/receipts"}


def ids_for(route, conversation):
    """With a report that is as far along as the route needs."""
    ids, owner = ids_beside(conversation), conversation.owner
    claims.save_draft(Claim.objects.get(), TAXI)
    if route.startswith("/inbox"):
        employee = User.objects.create_user("employee")
        ReportingLine.objects.create(employee=employee, approver=owner)
        report = submitted(employee)
    elif route.endswith("/edit"):
        return ids | {"message_id": conversation.messages.first().pk}
    elif route.endswith("/withdraw"):
        report = submitted(owner)
    else:
        return ids
    return ids | {"report_id": report.pk, "claim_id": report.claims.get().pk}


@pytest.mark.parametrize(("method", "path"), ROUTES)
def test_route_needs_a_token(db, method, path):
    response = Api().call(method, re.sub(r"{\w+}", "1", path))

    assert response.status_code == 401
    assert "Bearer" in response.json()["detail"]


@pytest.mark.parametrize(("method", "path"), [route for route in ROUTES if "{" in route[1]])
def test_outsider_finds_nothing_where_the_owner_does(conversation, ask, outsider, method, path):
    ask(conversation, "Private")
    route, path = path, path.format(**ids_for(path, conversation))
    body = {"POST": {"message": "Hi"}, "PATCH": {"title": "Mine"}}.get(method)
    body = BODIES.get((method, route), body)

    def status_for(user):
        api, headers = api_for(user), {"Prefer": "respond-async"}
        if route in UPLOADS:
            upload = {"file": ContentFile(b"A photo", "taxi.jpg")}
            return api.post(f"/api/advisor{path}", upload, headers=headers).status_code
        return api.call(method, path, body, **headers).status_code

    assert status_for(outsider) == 404
    assert status_for(conversation.owner) < 300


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
