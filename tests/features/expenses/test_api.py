import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from conversations.features.expenses.models import Claim, Report
from tests.api.conftest import api_for
from tests.features.expenses.conftest import TAXI, attach, submitted
from tests.support.files import reading_files
from tests.transfer.conftest import body_of


@pytest.fixture
def api(user):
    return api_for(user)


def ok(response):
    assert response.status_code < 300, response.content
    return response.json() if response.content else None


@pytest.mark.parametrize(
    ("written", "amount"),
    [
        ({"amount": "1.234,50 €"}, "1234.50"),
        ({"amount": 38, "currency": "eur"}, "38.00"),
        ({"amount": 1.085, "currency": "KWD"}, "1.085"),
    ],
)
def test_a_draft_takes_fields_as_typed_and_says_what_it_lacks(api, written, amount):
    response = api.call("POST", "/claims", written | {"date": "tomorrow", "purpose": None})
    draft = response.json()
    assert (response.status_code, draft["status"], draft["amount"]) == (201, "draft", amount)
    assert (draft["missing"], [*draft["objections"]]) == (["category", "purpose"], ["date"])


@pytest.mark.parametrize(
    "fault",
    [{"amount": "9O"}, {"amount": -5}, {"amount": True}, {"exchangeRate": "x"}, {"date": "soon"}],
)
def test_a_value_that_cannot_be_read_is_refused_and_nothing_is_stored(api, fault):
    response = api.call("POST", "/claims", TAXI | fault)
    assert response.status_code == 422
    assert response.json()["detail"].startswith(f"{next(iter(fault))}: ")
    assert not Report.objects.exists()

    draft = ok(api.call("POST", "/claims", TAXI))
    path = f"/claims/{draft['id']}"
    assert api.call("PATCH", path, {"purpose": "Other"} | fault).status_code == 422
    assert ok(api.call("GET", path)) == draft


def test_a_trip_goes_from_drafts_to_paid(api, user, approver, payer):
    boss, cashier = api_for(approver), api_for(payer)
    report_id = ok(api.call("POST", "/reports", {"title": "Fair"}))["id"]
    own, filed = f"/reports/{report_id}", f"/inbox/reports/{report_id}"
    taxi, tram, spare = (
        ok(api.call("POST", "/claims", TAXI | {"reportId": report_id} | fields))["id"]
        for fields in [{}, {"amount": 9}, {"date": None}]
    )
    assert "Still needed: date" in api.call("POST", f"{own}/submit").json()["detail"]
    ok(api.call("DELETE", f"/claims/{spare}"))
    assert api.call("POST", f"{own}/submit?fingerprint=old").status_code == 409
    report = ok(api.call("POST", f"{own}/submit"))
    ok(api.call("POST", f"{own}/withdraw", {"revision": report["revision"]}))
    assert ok(api.call("PATCH", f"/claims/{taxi}", {"amount": 120}))["amount"] == "120.00"
    assert ok(boss.call("GET", filed))["claims"][0]["amount"] == "128.00"
    shown = ok(api.call("PATCH", own, {"title": "Trade fair"}))["fingerprint"]
    ok(api.call("POST", f"{own}/submit?fingerprint={shown}"))

    [waiting] = ok(boss.call("GET", "/inbox"))["waiting"]
    assert waiting["total"] == [{"amount": "129.00", "currency": "CNY"}]
    rejection = {"decision": "rejected", "revision": 3, "comment": "Private"}
    fresh = ok(boss.call("POST", f"/inbox/claims/{tram}/decision", rejection))
    for seen, status in [(waiting, 409), (fresh, 200)]:
        approval = {"decision": "approved", "revision": seen["revision"]}
        assert boss.call("POST", f"{filed}/decision", approval).status_code == status
    batch = {"reports": ok(cashier.call("GET", "/inbox"))["toPay"], "reference": "Run 7"}
    ok(cashier.call("POST", "/inbox/payments", batch))

    [report] = ok(api.call("GET", "/reports"))["reports"]
    assert (report["title"], report["status"]) == ("Trade fair", "paid")
    assert report["total"] == [{"amount": "120.00", "currency": "CNY"}]
    assert api.call("GET", "/claims/export").text == cashier.call("GET", "/inbox/export").text
    assert body_of(cashier.call("GET", "/inbox/export?receipts=true")).startswith(b"PK")
    newest, earlier, _ = ok(api.call("GET", "/notices"))["notices"]
    assert "paid by payer" in newest["text"]
    ok(api.call("POST", "/notices/seen", {"upTo": earlier["id"]}))
    assert user.notices.get(is_seen=False).pk == newest["id"]


def test_a_draft_cannot_join_someone_elses_report(api, outsider):
    theirs = outsider.reports.create()
    assert api.call("POST", "/claims", TAXI | {"reportId": theirs.pk}).status_code == 404
    upload = {"file": SimpleUploadedFile("taxi.png", b"x"), "reportId": theirs.pk}
    assert api.post("/api/advisor/claims/scan", upload).status_code == 404
    assert not Claim.objects.exists()


def test_a_filed_receipt_is_for_its_owner_and_approver_and_stays(user, outsider, approver, payer):
    path = f"/receipts/{attach(submitted(user).claims.get()).pk}"
    for reader in [user, approver]:
        assert body_of(api_for(reader).call("GET", path)) == b"A photo"
    assert {api_for(other).call("GET", path).status_code for other in [outsider, payer]} == {404}
    assert api_for(user).call("DELETE", path).status_code == 409


def test_a_scan_leaves_null_what_it_cannot_read(transactional_db, api):
    blank = io.BytesIO()
    Image.new("RGB", (300, 400), "white").save(blank, "PNG")
    with reading_files():
        upload = {"file": SimpleUploadedFile("taxi.png", blank.getvalue())}
        response = api.post("/api/advisor/claims/scan", upload)
    draft = response.json()
    assert response.status_code == 201
    assert [draft[name] for name in ["amount", "date", "merchant"]] == [None] * 3
    [receipt] = ok(api.call("GET", f"/claims/{draft['id']}"))["receipts"]
    assert receipt["name"] == "taxi.png"
