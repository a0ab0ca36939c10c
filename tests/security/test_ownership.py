"""Every table that leads to a user, and every route, whichever feature it came with."""

import json
from collections import deque
from html import unescape

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.db import models
from django.test import Client

from conversations.accounts import access
from conversations.erasure import purging
from conversations.features.documents.models import DocumentPassage
from conversations.features.expenses.models import Claim, ClaimReceipt, Report
from conversations.features.ledger.asking.models import LedgerAnswer
from conversations.models import Conversation, ImportJob, Message, StoredFile
from conversations.services import chat
from tests.support.routes import every_path
from tests.transfer.conftest import body_of, exported
from tests.upgrade import filling

NOT_EXPORTED = {
    "Absence": "made again from messages",
    "ApiToken": "a secret's hash",
    "AuditEntry": "the admins' record",
    "Authenticator": "secrets",
    "ClaimReceipt": "digests of a file",
    "DocumentPassage": "made from a file",
    "Exchange": "hashes",
    "FieldEntry": "the claim has what stands",
    "Identity": "of use only to this server",
    "ImportJob": "the progress of an import",
    "Instructions": "the client sends them each time",
    "Message.request_key": "a hash",
    "Notice": "the trail has each step",
    "Passage": "made again from messages",
    "Profile.time_zone": "taken from the browser again",
    "PromptRecord": "of use only to this server",
    "RateCounter": "times alone",
    "Summary": "made again from messages",
    "StoredFile.content": "where storage has it",
    "Term": "made from a file",
    "Transaction.payee": "made again from its description",
    "Transaction.guess": "made again from its description",
    "Upload": "a file that the user has",
}
OUTLIVE_THE_ACCOUNT = {"AuditEntry", "Claim", "ClaimReceipt", "ClaimStep", "Report", "StoredFile"}
OPEN_TO_ANYONE = {"login", "new_password", "admin:login", "api-1:openapi-json"}


def path_to_owner(model):
    """The lookup of the shortest chain of foreign keys that ends at a user."""
    queue = deque([(model, [])])
    while queue:
        table, path = queue.popleft()
        for field in table._meta.concrete_fields:
            if field.related_model is User:
                return "__".join([*path, field.name])
            if field.is_relation:
                queue.append((field.related_model, [*path, field.name]))
    return None


OWNED = {
    model: path
    for model in apps.get_models()
    if model.__module__.startswith("conversations") and not model._meta.proxy
    if (path := path_to_owner(model))
}


def rows_of(user, model):
    return model._base_manager.filter(**{OWNED[model]: user})


def texts_of(user):
    """Each text that is stored for a user, with its table and its column."""
    for model in OWNED:
        for field in model._meta.concrete_fields:
            if isinstance(field, models.CharField | models.TextField):
                for text in filter(None, rows_of(user, model).values_list(field.name, flat=True)):
                    yield model.__name__, f"{model.__name__}.{field.name}", text


@pytest.fixture
def owners(db, model):
    filling.fill(model)
    users = list(User.objects.order_by("pk"))
    chat.warm(users[0].conversations.first(), typing=True, draft="What is my rent?")
    access.confirm_password(users[0], filling.PASSWORD)
    assert not [model for model in OWNED if not any(rows_of(user, model) for user in users)]
    return users


@pytest.fixture
def paths(owners):
    """Each names something of an owner's."""
    owner = owners[0]
    reply = Message.objects.owned_by(owner).get(tool_calls__calculation__isnull=False)
    values = {
        "conversation_id": reply.conversation_id,
        "session_id": reply.conversation_id,
        "message_id": reply.pk,
        "calculation_id": reply.conversation.calculations.first().pk,
        "fact_id": owner.facts.first().pk,
        "claim_id": Claim.objects.filed().first().pk,
        "report_id": Claim.objects.filed().first().report_id,
        "receipt_id": ClaimReceipt.objects.get().pk,
        "job_id": ImportJob.objects.first().pk,
        "token_id": owner.api_tokens.get().pk,
        "file_id": owner.files.first().pk,
        "account_id": owner.accounts.first().pk,
        "statement_id": owner.statements.first().pk,
        "transaction_id": owner.transactions.first().pk,
        "rule_id": owner.ledger_rules.first().pk,
        "layout_id": owner.layouts.first().pk,
        "plan_id": owner.plans.first().pk,
        "answer_id": LedgerAnswer.objects.get().pk,
        "passage_id": DocumentPassage.objects.get().pk,
        "id": owner.pk,
        "content_type_id": ContentType.objects.get_for_model(Conversation).pk,
        "slug": "finance",
        "app_label": "conversations",
        **dict.fromkeys(["secret", "uidb64", "token"], "unknown"),
    }
    first_rows = {
        f"admin:{table._meta.app_label}_{table._meta.model_name}": table._base_manager.first()
        for table in apps.get_models()
    }

    def values_for(name):
        row = first_rows.get(name.rpartition("_")[0]) or reply.conversation
        pk = reply.pk if name == "admin:transcript_receipt" else reply.conversation_id
        return values | {"object_id": row.pk, "pk": pk}

    return every_path(values_for)


def test_all_that_a_user_has_is_exported(owners):
    Conversation.objects.filter(temporary=True).delete()
    Message.objects.unfinished().update(status="stopped")
    for owner in owners:
        file = json.dumps(exported(owner))
        lacking = {
            column
            for table, column, text in texts_of(owner)
            if NOT_EXPORTED.keys().isdisjoint([table, column]) and json.dumps(text) not in file
        }
        assert lacking == set()


@pytest.mark.parametrize("way", ["own page", "admin"])
def test_all_that_a_user_has_goes_with_the_account(owners, admin_client, way):
    if way == "admin":
        selected = {"_selected_action": [owner.pk for owner in owners]}
        admin_client.post("/admin/auth/user/", {"action": "delete_selected", "post": 1, **selected})
    else:
        for owner in owners:
            purging.delete_account(owner)

    assert {
        model.__name__ for model in OWNED if model._base_manager.exists()
    } == OUTLIVE_THE_ACCOUNT
    assert set(Claim.objects.values_list("status", flat=True)) == {"submitted", "approved", "paid"}
    assert StoredFile.objects.get().receipt.claim.status == "submitted"


def test_no_route_is_open_without_a_login(paths, client):
    answers = {name: client.get(path) for name, path in paths.items()}

    assert {name for name, answer in answers.items() if answer.status_code == 200} == OPEN_TO_ANYONE


@pytest.mark.parametrize("is_staff", [False, True])
def test_an_outsider_sees_and_changes_nothing_on_any_route(owners, paths, outsider, is_staff):
    User.objects.filter(pk=outsider.pk).update(is_staff=is_staff)
    token = access.create_token(outsider, "test")
    client = Client(headers={"Authorization": f"Bearer {token}"})

    def stored():
        return [
            list(rows_of(owner, model).order_by("pk").values())
            for owner in owners
            for model in OWNED
        ]

    def read(path):
        response = client.get(path, {"q": "e"})
        body = body_of(response) if response.streaming else response.content
        return unescape(body.decode(errors="replace"))

    client.force_login(outsider)
    before, texts = stored(), {text for owner in owners for *_, text in texts_of(owner)}
    seen = "".join(map(read, paths.values()))
    for name, path in paths.items():
        if not name.endswith("logout"):
            client.post(path, {"post": "yes", "text": "Hi", "title": "Mine", "revision": 1})
            client.delete(path)
    assert stored() == before

    Conversation.objects.filter(owner=outsider).delete()
    purging.delete_accounts(owners)
    Report.objects.all().delete()
    shown_anyway = "".join(map(read, paths.values()))
    assert {
        text for text in texts if len(text) > 5 and text in seen and text not in shown_anyway
    } == set()
