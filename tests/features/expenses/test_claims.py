import csv
import io
import json
import re
from datetime import UTC, date, datetime

import pytest
from asgiref.sync import async_to_sync
from django.contrib.auth.models import Permission
from django.urls import reverse

from conversations.erasure import purging
from conversations.errors import Conflict, Refused
from conversations.features.expenses import approval, checks, claims, export
from conversations.features.expenses.models import Claim, ClaimStep, ExpenseLimit, ExpensePolicy
from conversations.models import Profile
from conversations.services import transfer
from conversations.transfer import exporting
from tests.api.conftest import api_for
from tests.features.expenses.conftest import TAXI


def submit(client, claim, revision=0, **fields):
    data = TAXI | fields | {"revision": revision}
    return client.post(reverse("submit_claim", args=[claim.pk]), data)


def admin_page(claim):
    return reverse("admin:conversations_claim_change", args=[claim.pk])


def decide(client, claim, decision, **more):
    claim.refresh_from_db()
    data = {"decision": decision, "revision": claim.revision, **more}
    response = client.post(admin_page(claim), data, follow=True)
    claim.refresh_from_db()
    return response


@pytest.fixture
def client(client, user):
    client.force_login(user)
    return client


def test_what_the_user_saw_is_submitted_once(client, conversation):
    claim = claims.open_draft(conversation)
    claims.save_draft(claim, {"amount": "999"})
    assert submit(client, claim).status_code == 200
    assert submit(client, claim, amount="5").status_code == 409
    for name in ["save_claim", "discard_claim"]:
        assert client.post(reverse(name, args=[claim.pk]), {"amount": "5"}).status_code == 409
    claim.refresh_from_db()
    assert (claim.amount, claim.status, claim.steps.count()) == (128, "submitted", 1)


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"date": "tomorrow"}, "in the future"),
        ({"date": "91 days ago"}, "over 90 days old"),
        ({"amount": "50.01", "currency": "chf"}, "limit for transport is 50.00 CHF"),
        ({"purpose": " \0"}, "Still needed: purpose"),
        ({"currency": "¥"}, "CNY or JPY"),
    ],
)
def test_the_policy_stops_a_submission(client, conversation, fields, why):
    policy = ExpensePolicy.current()
    policy.save()
    ExpenseLimit.objects.create(policy=policy, category="transport", currency="CHF", amount=50)
    assert why in submit(client, claims.open_draft(conversation), **fields).text
    assert not Claim.objects.filed().exists()


def test_a_claim_is_rejected_mended_approved_and_paid(client, admin_client, file):
    claim = file()
    assert "not open to you" in decide(admin_client, claim, "paid").text
    assert "needs a reason" in decide(admin_client, claim, "rejected").text
    decide(admin_client, claim, "rejected", reason="Which client?")
    assert "Which client?" in client.get(claim.get_absolute_url()).text
    assert submit(client, claim, revision=0).status_code == 409
    submit(client, claim, revision=2, purpose="Taxi to a trade fair")
    assert "has changed" in decide(admin_client, claim, "approved", revision=1).text
    decide(admin_client, claim, "approved", amount="1")
    decide(admin_client, claim, "paid")
    assert (claim.purpose, claim.amount) == ("Taxi to a trade fair", 128)
    assert [f"{step.status} {step.by}" for step in claim.steps.all()] == [
        "submitted owner",
        "rejected admin",
        "submitted owner",
        "approved admin",
        "paid admin",
    ]


def test_a_mended_claim_is_as_old_as_on_the_owners_day_of_submitting(user, file):
    claim = file()
    Profile.objects.create(user=user, time_zone="America/Los_Angeles")
    ClaimStep._base_manager.update(
        at=datetime(2025, 4, 2, 3, tzinfo=UTC)
    )  # The evening of 1 April there.

    claim.date = date(2025, 1, 1)
    assert checks.review(claim, date(2025, 5, 1)).passes
    claim.date = date(2024, 12, 31)
    assert "over 90 days old" in checks.review(claim, date(2025, 5, 1)).objections["date"]


def test_of_two_approvers_only_the_first_decides(admin_user, file):
    first, second = file(), Claim.objects.get()
    approval.decide(first, "approved", admin_user, 1)
    with pytest.raises(Conflict):
        approval.decide(second, "rejected", admin_user, 1, "No")
    assert Claim.objects.get().status == "approved"


def test_not_even_a_superuser_decides_on_their_own_claim(user, file):
    user.is_staff = user.is_superuser = True
    with pytest.raises(Refused, match="your own claim"):
        approval.decide(file(), "approved", user, 1)


def test_each_step_needs_its_permission_and_drafts_stay_private(
    client, outsider, file, conversation
):
    claim, draft = file(), claims.open_draft(conversation)
    outsider.is_staff = True
    outsider.save()
    client.force_login(outsider)
    assert decide(client, claim, "approved").status_code == 404
    outsider.user_permissions.add(Permission.objects.get(codename="decide_claim"))
    decide(client, claim, "approved")
    decide(client, claim, "paid")
    assert claim.status == "approved"
    assert client.get(admin_page(draft)).status_code == 404


def test_currencies_are_never_added_together(client, file):
    file(), file(amount="0.10"), file(currency="USD", amount="7")
    page = client.get(reverse("claims")).text
    assert "<div>128.10 CNY</div><div>7.00 USD</div>" in page


def test_csv_opens_as_text_for_users_and_approvers(client, admin_client, file):
    selected = [file(purpose="=1+1").pk, file(purpose='出租车, "late"').pk]
    action = {"action": "export", "_selected_action": selected}
    for response in [
        client.get(reverse("export_claims")),
        admin_client.post(reverse("admin:conversations_claim_changelist"), action),
    ]:
        assert response.content.startswith(b"\xef\xbb\xbf")
        rows = csv.DictReader(io.StringIO(response.content.decode("utf-8-sig")))
        assert [row["purpose"] for row in rows] == ['出租车, "late"', "'=1+1"]


def test_lists_hold_only_the_users_own_claims(client, user, outsider, file):
    file()
    [claim] = api_for(user).call("GET", "/claims").json()["claims"]
    assert (claim["amount"], claim["steps"][0]["status"]) == ("128.00", "submitted")
    assert api_for(outsider).call("GET", "/claims").json() == {"claims": [], "next": None}
    client.force_login(outsider)
    assert all("Taxi" not in client.get(reverse(name)).text for name in ["claims", "export_claims"])


def test_claims_are_exported_and_never_imported(user, outsider, file):
    async def exported():
        return "".join([piece async for piece in exporting.export(user)])

    file()
    text = async_to_sync(exported)()
    assert json.loads(text)["claims"][0]["purpose"] == TAXI["purpose"]
    transfer.import_file(outsider, io.BytesIO(text.encode()))
    assert not outsider.claims.exists()


@pytest.mark.parametrize("by_admin", [False, True])
def test_claims_on_record_outlive_the_account(
    client, admin_client, user, conversation, file, django_user_model, by_admin
):
    for status in ["submitted", "approved", "paid", "rejected", "withdrawn"]:
        Claim.objects.filter(pk=file().pk).update(status=status)
    claims.open_draft(conversation)
    if by_admin:
        page = reverse("admin:auth_user_delete", args=[user.pk])
        assert "are kept" in admin_client.get(page).text
        admin_client.post(page, {"post": "yes"})
    else:
        assert "They are kept" in client.get(reverse("delete_account")).text
        purging.delete_account(user)

    kept = Claim.objects.order_by("pk")
    assert list(kept.values_list("status", "owner", "owner_name", "drafted_in")) == [
        (status, None, "owner", None) for status in ["submitted", "approved", "paid"]
    ]
    claim = kept.first()
    assert "owner (account deleted)" in decide(admin_client, claim, "approved").text
    assert claim.status == "approved"
    assert '"owner","paid"' in export.download(kept).text
    client.force_login(django_user_model.objects.create_user("owner"))
    assert client.get(claim.get_absolute_url()).status_code == 404


def withdraw(client, claim, revision):
    return client.post(reverse("withdraw_claim", args=[claim.pk]), {"revision": revision})


def test_a_claim_can_be_withdrawn_until_it_is_decided(client, admin_client, conversation, file):
    claim = file()
    for page in [claim, conversation]:
        assert "Withdraw</button>" in client.get(page.get_absolute_url()).text
    withdraw(client, claim, 1)
    assert "not open to you" in decide(admin_client, claim, "approved").text
    submit(client, claim, revision=2, amount="21")
    assert withdraw(client, claim, 1).status_code == 409
    decide(admin_client, claim, "approved")
    assert withdraw(client, claim, 4).status_code == 409
    assert (claim.status, claim.amount) == ("approved", 21)


def test_a_failed_mend_keeps_what_was_typed_and_leaves_the_record(client, admin_client, file):
    claim = file(amount="120")
    decide(admin_client, claim, "rejected", reason="Too much")
    for fields, shown in [({"amount": "90", "date": "soon"}, "90.00"), ({"amount": "9O"}, "9O")]:
        answer = submit(client, claim, revision=2, **fields)
        for page in [answer, client.get(claim.get_absolute_url())]:
            assert f'name="amount" value="{shown}"' in page.text
        claim.refresh_from_db()
        assert (claim.status, claim.amount) == ("rejected", 120)


def test_every_link_that_an_approver_is_offered_opens(client, outsider, file):
    claim = file()
    outsider.is_staff = True
    outsider.save()
    outsider.user_permissions.add(Permission.objects.get(codename="decide_claim"))
    client.force_login(outsider)
    links = re.findall(r'<a [^>]*href="(/admin/[^"]*)"', client.get(admin_page(claim)).text)
    assert {client.get(link).status_code for link in links} == {200}
    [history] = [link for link in links if "history" in link]
    assert "<td>Submitted</td><td>owner</td>" in client.get(history).text


def test_approvers_search_by_number_claimant_and_purpose(admin_client, conversation, file):
    taxi, lunch, draft = file(), file(purpose="Lunch"), claims.open_draft(conversation)
    for words, expected in {
        str(taxi.pk): [taxi],
        str(lunch): [lunch],
        str(draft): [],
        "lunch": [lunch],
        "owner": [lunch, taxi],
        "9" * 30: [],
    }.items():
        page = admin_client.get(reverse("admin:conversations_claim_changelist"), {"q": words})
        assert list(page.context["cl"].result_list) == expected
