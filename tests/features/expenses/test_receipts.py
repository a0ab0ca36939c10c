from io import BytesIO

import pytest
from django.urls import reverse
from django.utils.timezone import localdate
from PIL import Image

from conversations.errors import Conflict
from conversations.features.expenses import approval, claims, receipts, reports
from conversations.features.expenses.models import Claim, ReportingLine
from conversations.features.expenses.scanning import reading as scanning
from conversations.files import reading
from conversations.models import StoredFile
from conversations.services import files
from tests.features.documents.conftest import pdf_of
from tests.features.expenses.conftest import TAXI
from tests.support.files import upload


def bill(total="24.00", shop="Corner Bistro"):
    return pdf_of(f"{shop}\nDate {localdate():%d %b %Y}\nSoup {total}\nTotal GBP {total}\nCash")


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    monkeypatch.setattr(receipts, "apart", lambda function, *given: scanning.read(*given))


@pytest.fixture
def add(user):
    def add(data=None, **options):
        return upload(user, "bill.pdf", data or bill(), kind="receipt", options=options)

    return add


def test_a_receipt_in_a_chat_becomes_a_draft_of_its_report(user, conversation):
    file = upload(user, "bill.pdf", bill(), conversation=conversation)
    claim = Claim.objects.get(conversation=conversation, receipts__file=file)
    assert file.result == {
        "id": claim.pk,
        "reportId": claim.report_id,
        "status": "draft",
        "amount": "24.00",
        "currency": "GBP",
        "date": localdate().isoformat(),
        "merchant": "Corner Bistro",
        "category": "meals",
        "warning": None,
    }
    assert claim.purpose == "Corner Bistro"


def test_another_pdf_is_a_document_unless_the_user_calls_it_a_receipt(user, conversation, add):
    policy = pdf_of("Travel policy\nBook early.\nTake the train where you can.\nAsk first.")
    assert upload(user, "policy.pdf", policy, conversation=conversation).kind == "document"
    assert not Claim.objects.exists()
    assert add(policy).result["amount"] is None


def test_a_picture_that_cannot_be_read_is_a_draft_that_asks(user, conversation):
    Image.new("RGB", (40, 40)).save(photo := BytesIO(), "PNG")
    file = upload(user, "dark.png", photo.getvalue(), conversation=conversation)
    assert "Fill in the merchant, date, amount and currency" in file.outcome


def test_it_fills_only_empty_fields_and_leaves_the_claim_when_removed(conversation, add):
    claim = claims.open_draft(conversation)
    claims.save_draft(claim, {"amount": "20", "purpose": "Lunch"})
    files.remove(add(claim=str(claim.pk)))
    claim.refresh_from_db()
    assert (claim.amount, claim.currency, claim.purpose) == (20, "", "Lunch")
    assert (claim.merchant, claim.receipts.count()) == ("Corner Bistro", 0)


@pytest.mark.parametrize("option", ["claim", "report"])
def test_only_the_owners_claim_or_report_takes_it(outsider, add, option):
    theirs = reports.add_draft(reports.begin(outsider))
    for given in [theirs.pk if option == "claim" else theirs.report_id, "x", "9" * 30]:
        assert add(**{option: given}).outcome == receipts.GONE
    assert list(Claim.objects.all()) == [theirs]


def test_another_copy_is_flagged(add):
    add()
    assert "claimed twice" in add(bill(shop="CORNER BISTRO LTD")).result["warning"]
    assert add(bill("25.00")).result["warning"] is None


def test_a_draft_and_its_file_go_together(add):
    files.remove(add())
    claims.discard(add().receipt.claim)
    assert not Claim.objects.exists()
    assert not StoredFile.objects.exists()


@pytest.mark.parametrize("is_submitted", [False, True])
def test_reading_again_after_a_crash_leaves_one_claim(add, is_submitted):
    file = add()
    if is_submitted:
        assert not reports.submit(file.receipt.claim.report)
    StoredFile.objects.update(state="queued")
    reading.attend()
    assert Claim.objects.get().receipts.get().file.state == "done"


def test_a_filed_receipt_stays_and_a_mended_one_is_in_the_trail(add, admin_user):
    file = add()
    claim = file.receipt.claim
    reports.submit(claim.report)
    with pytest.raises(Conflict, match="stays on record"):
        files.remove(file)
    assert add(claim=claim.pk).outcome == receipts.SUBMITTED
    approval.decide(claim, "returned", admin_user, 1, "Wrong receipt")
    files.remove(file)
    add(bill("9.00"), claim=claim.pk)
    changes = [step.changes for step in claim.steps.all()][2:]
    assert changes == [{"receipt": ["bill.pdf", ""]}, {"receipt": ["", "bill.pdf"]}]


@pytest.mark.parametrize("route", ["receipt_preview", "receipt_file"])
def test_an_approver_sees_it_once_it_is_filed(client, user, outsider, add, route):
    def status_for(viewer):
        client.force_login(viewer)
        return client.get(reverse(route, args=[receipt.pk])).status_code

    receipt = add().receipt
    line = ReportingLine.objects.create(employee=user, approver=outsider)
    assert (status_for(user), status_for(outsider)) == (200, 404)
    claims.submit(receipt.claim, TAXI, 0)
    assert status_for(outsider) == 200
    line.delete()
    assert status_for(outsider) == 404
