"""Some of everything that Advisor stores. `record` runs this on the code of a release."""

import io
import json
from datetime import timedelta

from django.contrib.auth.models import Group, Permission, User
from django.test import Client
from django.utils import timezone

from conversations.accounts import access, time_zones
from conversations.erasure import forgetting
from conversations.features.calculators import calculations
from conversations.features.calculators.kinds import CALCULATORS
from conversations.features.calculators.models import Calculation
from conversations.features.completions import asking
from conversations.features.completions.body import parse
from conversations.features.expenses import approval, claims, reports
from conversations.features.expenses.models import ExpensePolicy, ReportingLine
from conversations.features.ledger.money import plans
from conversations.features.ledger.storing import correcting
from conversations.features.sign_in.codes import checking
from conversations.features.sign_in.models import Authenticator, Identity
from conversations.features.usage.models import GroupAllowance, UserAllowance
from conversations.memory import MessageWindow, TokenWindow
from conversations.memory.stored import index
from conversations.memory.stored.chores import do_chores
from conversations.models import Assistant, Backoff, Invitation, ModelStatus, WorkerHeartbeat
from conversations.replies import generation
from conversations.services import chat, conversations, memory, transfer
from tests.features.expenses.conftest import attach, draft
from tests.support import chores
from tests.support.files import upload
from tests.support.scripted import Refuse, Say, calling, thinking
from tests.transfer.conftest import file_of, talk

PASSWORD = "correct horse battery"
FACTS = [
    ("rent", "1200", "My rent is 1200"),
    ("rent", "1450", "My rent is now 1450"),
    ("savings", "7731", "My savings are 7731"),
]
STATEMENT = """Date,Description,Amount
2025-01-15,NETFLIX.COM,-9.99
2025-02-15,NETFLIX.COM,-9.99
2025-03-02,OLD MILL LETTINGS,-800.00
2025-03-04,STARBUCKS 1042,-4.50
2025-03-15,NETFLIX.COM,-9.99
2025-03-28,SALARY,2400.00
"""
CARDS = {
    "loan_payment": {"amount": 300000, "apr": 6.5, "years": 30},
    "debt_payoff": {"debts": [{"balance": 12000, "apr": 22}], "monthly_payment": 400},
    "balance_transfer": {
        "balance": 5000,
        "apr": 24,
        "monthly_payment": 300,
        "fee_percent": 3,
        "promo_months": 12,
    },
    "savings_growth": {"initial": 1000, "monthly": 200, "apr": 4, "years": 10},
    "budget_split": {"income": 4000},
}


def fill(model):
    """Returns the API token of `ada`, who owns nearly all of it."""
    model.capabilities += ["tools", "thinking"]
    model.structured = _take_notes
    ada = User.objects.create_superuser("ada", "ada@example.org", PASSWORD)
    bo = User.objects.create_user("bo", password=PASSWORD, is_staff=True)

    def ask(conversation, text, *replies):
        model.script.clear()
        model.will(*replies)
        reply = chat.send(conversation, text)
        generation.answer_waiting()
        return reply

    _administer(ada, bo)
    _remember(ada, ask)
    _chat(ada, ask)
    _calculate(ada, ask)
    _claim(ada, bo, ask)
    _bank(ada, ask)
    memory.set_remembers(bo, False)
    ask(conversations.start(bo, "coach"), "My greyhound is called Biscuit.")
    conversations.start(bo, "coach", model="big", pinned=True, archived=True)
    _import(bo)
    _use_a_client(ada)
    _secure(bo)
    index.catch_up()
    chat.send(conversations.start(bo), "This one is still waiting.")
    return access.create_token(ada, "Laptop")


def _take_notes(request):
    if chores.is_for_a_summary(request):
        return Say([json.dumps({"summary": "They spoke of plain words."})])
    said = request["messages"][-1]["content"]
    return chores.reports(*(fact for fact in FACTS if fact[2] in said))(request)


def _administer(ada, bo):
    approvers = Group.objects.create(name="Approvers")
    approvers.permissions.add(Permission.objects.get(codename="decide_claim"))
    bo.groups.add(approvers)
    bo.user_permissions.add(Permission.objects.get(codename="pay_claim"))
    Assistant.objects.create(
        slug="coach",
        name="Coach",
        system_prompt="Be brief.",
        openers="Hi",
        tools=["loan_payment"],
        other_models="big",
    )
    ExpensePolicy.objects.update(max_age_days=120)
    access.issue(Invitation(note="For Cy"))
    time_zones.choose(ada, "Asia/Shanghai")
    browser = Client()
    browser.post("/login", {"username": "mallory", "password": "guess"})
    browser.post("/login", {"username": "ada", "password": PASSWORD})
    browser.get(f"/admin/conversations/conversation/{conversations.start(bo).pk}/transcript/")
    WorkerHeartbeat.objects.create(pk=1, at=timezone.now() - timedelta(hours=1))
    Backoff.record("embed:retired")
    ModelStatus.objects.create(name="retired", state="unavailable", detail="It was not found.")


def _remember(user, ask):
    conversation = conversations.start(user)
    for *_, quote in FACTS:
        ask(conversation, f"{quote}.")
    ask(conversation, "Our narrowboat is moored at Zürich 💶, 房租 aside.", "**Lovely.**")
    long = conversations.start(user)
    chores.fill(long, 16)
    ask(long, "Go on")
    do_chores()
    memory.pin_fact(user.facts.current().get(subject="rent"), True)
    forgetting.forget_fact(user.facts.get(subject="savings"))
    goal = memory.add_fact(user, conversation.assistant, "Goal", "A cottage")
    memory.edit_fact(goal, "A cottage by the sea")
    ask(conversations.start(user), "Where is our narrowboat moored?")


def _chat(user, ask):
    conversation = conversations.start(user, policy=MessageWindow(max_messages=6))
    conversations.rename(conversation, "Every kind of turn")
    chat.retry(ask(conversation, "Regenerate this", "First try"))
    generation.answer_waiting()
    ask(conversation, "Edit this")
    chat.edit(conversation.messages.get(content="Edit this"), "Edited")
    generation.answer_waiting()
    ask(conversation, "Think", Say([thinking("Hm."), "It is cut"], "length"))
    ask(conversation, "Fail", Refuse(400, "bad request"))
    chat.stop(chat.send(conversation, "Stop", "an idempotency key"))
    ask(conversations.start(user, policy=TokenWindow(max_tokens=99), temporary=True), "Psst")


def _calculate(user, ask):
    conversation = conversations.start(user)
    loan = CARDS["loan_payment"]
    question = "What would I pay on a loan of 300000 at 6.5% over 30 years?"
    ask(conversation, question, Say([calling("loan_payment", **loan)]), "See the card.")
    changed = CALCULATORS["loan_payment"](**loan | {"years": 25})
    calculations.change(conversation.calculations.get(), changed)
    ask(conversation, "And then?", Say([calling("no_such_tool")]), "I cannot.")
    for kind, inputs in CARDS.items():
        calculations.add(conversation, CALCULATORS[kind](**inputs))


def _import(user):
    """One that is done, and one that waits for an answer."""
    for text in ["Brought from elsewhere", "Asked about first"]:
        transfer.begin_import(user, io.BytesIO(json.dumps(file_of(talk(text))).encode()))


def _use_a_client(user):
    said = [
        {"role": "system", "content": "Answer in French."},
        {"role": "user", "content": "Hello from a client"},
    ]
    body = parse(json.dumps({"model": "general", "messages": said}).encode())
    asking.ask(user, Assistant.objects.get(slug="general"), body, is_retry=False)
    generation.answer_waiting()


def _secure(user):
    Identity.objects.create(user=user, issuer="https://id.example.org", subject="subject-of-bo")
    Authenticator.objects.create(user=user, key=checking.new_key())
    checking.new_recovery_codes(user)
    UserAllowance.objects.create(user=user, tokens=10**9)
    GroupAllowance.objects.create(group=Group.objects.create(name="Sales"), tokens=0)


def _bank(user, ask):
    conversation = conversations.start(user)
    how = {"conversation": conversation, "options": {"currency": "EUR"}}
    for name in ["spring.csv", "again.csv"]:
        upload(user, name, STATEMENT.encode(), **how)
    correcting.correct(user.transactions.earliest("mills"), merchant="Old Mill", category="housing")
    ask(conversation, "How much did I spend on coffee in March 2025?")
    card = Calculation.objects.filter(conversation__owner=user, kind="debt_payoff").get()
    plans.save(*plans.draft(user, card.pk))
    upload(user, "lease.txt", b"The mooring costs 310 a quarter.", conversation=conversation)


def _claim(user, approver, ask):
    conversation = conversations.start(user, "expenses")
    taxi = {"category": "transport", "currency": "CNY", "date": "yesterday", "purpose": "Taxi"}
    for n, decisions in enumerate([[], ["rejected"], ["approved"], ["approved", "paid"]]):
        claim = claims.open_draft(conversation)
        assert claims.submit(claim, taxi | {"amount": f"{20 + n}.50"}, 0).passes
        for status in decisions:
            approval.decide(claim, status, approver, claim.revision, "As agreed")
    _travel(user, approver)
    ask(conversation, "Lunch, 18 EUR", Say([calling("draft_claim", amount="18 EUR")]), "When?")


def _travel(user, approver):
    """A report with every detail that a claim can have, which was sent back and mended."""
    ReportingLine.objects.create(employee=user, approver=approver)
    policy = ExpensePolicy.current()
    policy.on_breach = ExpensePolicy.OnBreach.ASK
    policy.save()
    policy.rates.create(name="Own car", unit="km", price="0.30", currency="EUR")
    policy.daily_limits.create(category="lodging", currency="CHF", amount=100)
    policy.receipt_thresholds.create(currency="CHF", amount=50)
    report = reports.begin(user, "Trade fair in Basel")
    draft(report, rate="Own car", quantity="120")
    stay = {"category": "lodging", "amount": "280", "currency": "CHF", "quantity": "2"}
    hotel = draft(report, **stay, merchant="Hotel Krone", charged="299 EUR", reason="All was full")
    attach(hotel, name="krone.jpg", likeness="0" * 64)
    assert reports.submit(report) == {}
    approval.decide_report(report, "returned", approver, report.revision, "Which fair?")
    claims.save_draft(hotel, {"purpose": "Two nights for the boat show"})
    assert reports.submit(report) == {}
