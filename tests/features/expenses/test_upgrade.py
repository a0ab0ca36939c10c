from django.contrib.auth.models import User

from conversations.features.expenses import export, reports
from conversations.features.expenses.inbox import queues
from conversations.features.expenses.models import Claim, ExpensePolicy
from tests.features.expenses.conftest import decided
from tests.features.expenses.test_inbox import browser_of, page_of, rows_of
from tests.upgrade.conftest import release, upgraded  # noqa: F401


def test_released_claims_each_get_a_report_and_go_on_their_way(upgraded):  # noqa: F811
    ada, bo = User.objects.order_by("username")
    claims = Claim.objects.order_by("pk")
    statuses = ["submitted", "rejected", "approved", "paid", "draft"]
    assert [(each.status, each.report.status) for each in claims] == [(s, s) for s in statuses]
    waiting, _, _, _, draft = (claim.report for claim in claims)
    assert reports.open_for(ada, claims.last().conversation) == draft
    policy = ExpensePolicy.current()
    assert (policy.on_breach, policy.approvers.user_set.count()) == ("block", 0)

    rows = rows_of(export.download(claims).content)
    assert [(row["approver"], bool(row["approved"]), row["payer"]) for row in rows] == [
        ("", False, ""),
        ("bo", False, ""),
        ("bo", True, ""),
        ("bo", True, "bo"),
    ]
    assert list(queues.waiting(bo)) == [waiting]
    assert "20.50 CNY" in browser_of(bo).get(page_of(waiting)).text
    assert decided(decided(waiting, "approved", bo), "paid", bo).status == "paid"
