"""One of each thing that a route can name, for the sweeps that try every route."""

from datetime import date

from django.core.files.base import ContentFile

from conversations.features.calculators import calculations
from conversations.features.calculators.kinds.loan import LoanPayment
from conversations.features.documents.models import Document
from conversations.features.expenses import claims
from conversations.features.ledger.asking.models import LedgerAnswer
from conversations.models import StoredFile
from conversations.services import files, memory
from tests.features.expenses.conftest import attach
from tests.features.ledger.conftest import store


def ids_beside(conversation):
    """By the name of a route's parameter. They are all its owner's."""
    user = conversation.owner
    file = files.add(user, ContentFile(b"Private", "notes.txt"), "document")
    StoredFile.objects.update(state="done")
    document = Document.objects.create(file=file, pages=1, length=1)
    statement = store(user, ("2025-03-01", "-4.50", "STARBUCKS"))
    answer = {"question": {}, "answer": {"title": "Spending", "findings": []}}
    plan = {"aim": "payoff", "balances": [9, 0], "payments": [9], "start": date(2025, 3, 1)}
    claim = claims.open_draft(conversation)
    rows = {
        "conversation": conversation,
        "session": conversation,
        "message": conversation.messages.last(),
        "calculation": calculations.add(conversation, LoanPayment(amount=9, apr=1, years=1)),
        "fact": memory.add_fact(user, conversation.assistant, "rent", "Private"),
        "claim": claim,
        "report": claim.report,
        "receipt": attach(claim),
        "file": file,
        "job": user.imports.create(state="failed", size=1),
        "passage": document.passages.create(page=1, text="Private"),
        "statement": statement,
        "account": statement.account,
        "transaction": statement.transactions.get(),
        "rule": user.ledger_rules.create(payee="Shell", is_for_income=False, merchant="Fuel"),
        "layout": user.layouts.create(digest="plain"),
        "plan": user.plans.create(name="Plan", **plan),
        "answer": LedgerAnswer.objects.create(conversation=conversation, **answer),
    }
    return {f"{name}_id": row.pk for name, row in rows.items()} | {"slug": "finance"}
