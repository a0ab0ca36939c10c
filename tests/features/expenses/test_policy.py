import pytest

from conversations.features.expenses import approval, checks, claims, reports
from tests.features.expenses.conftest import attach, decided, draft, submitted

MEAL = {"category": "meals", "currency": "EUR"}
STAY = {"category": "lodging", "currency": "EUR"}


@pytest.fixture
def report(user):
    return reports.begin(user)


@pytest.fixture
def limited(policy):
    policy.daily_limits.create(category="meals", currency="EUR", amount=60)
    policy.daily_limits.create(category="lodging", currency="EUR", amount=150)


def objections(claim):
    return " ".join(reports.review_of(claim).objections.values())


def test_a_daily_limit_counts_the_day_across_reports(user, outsider, report, limited):
    submitted(user, MEAL | {"amount": "30"}, MEAL | {"amount": "55", "date": "today"})
    submitted(outsider, MEAL | {"amount": "60"})
    draft(reports.begin(user), **MEAL, amount="60")
    draft(report, **MEAL, amount="20")
    last = draft(report, **MEAL, amount="10")
    assert objections(last) == ""
    claims.save_draft(last, {"amount": "10.01"})
    assert "60.00 EUR a day, and this makes 60.01 EUR" in objections(last)


def test_a_stay_is_spread_over_its_nights(user, report, limited):
    submitted(user, STAY | {"amount": "450", "quantity": "3", "date": "4 days ago"})
    assert "makes 151.00" in objections(draft(report, **STAY, amount="1", date="2 days ago"))
    assert objections(draft(report, **STAY, amount="150", date="yesterday")) == ""


@pytest.mark.parametrize("answer", ["returned", "rejected"])
@pytest.mark.parametrize(("mended", "passes"), [(["40", "40"], False), (["50", "10"], True)])
def test_a_daily_limit_counts_claims_as_mended(user, approver, limited, answer, mended, passes):
    report = decided(submitted(user, *[MEAL | {"amount": "20"}] * 2), answer, approver)
    for claim, amount in zip(report.claims.all(), mended, strict=True):
        claims.save_draft(claim, {"amount": amount})
    assert (reports.submit(report) == {}) == passes


def test_a_receipt_is_needed_only_above_the_threshold(report, policy):
    policy.receipt_thresholds.create(currency="CNY", amount=128)
    assert objections(draft(report)) == ""
    dearer = draft(report, amount="128.01")
    assert "over 128.00 CNY needs a receipt" in objections(dearer)
    attach(dearer)
    assert objections(dearer) == ""


def test_a_breach_blocks_or_needs_a_reason_as_the_admin_chooses(report, policy, limited):
    fine, dear = draft(report), draft(report, **MEAL, amount="61", reason="With a client")
    assert list(reports.submit(report)) == [dear]
    assert not report.claims.filed().exists()

    policy.on_breach = "ask"
    policy.save()
    assert claims.save_draft(dear, {"reason": ""}).missing == ["reason"]
    assert (
        "future"
        in claims.save_draft(fine, {"date": "tomorrow", "reason": "Please"}).objections["date"]
    )
    claims.discard(fine)
    claims.save_draft(dear, {"reason": "With a client"})
    assert reports.submit(report) == {}
    assert "60.00 EUR a day" in report.claims.get().breaches


def test_a_rate_gives_the_amount_and_is_kept_as_it_was_applied(user, policy):
    rate = policy.rates.create(name="Car", unit="km", price="0.305", currency="EUR")
    claim = submitted(user, {"rate": "car", "quantity": "101", "amount": "999"}).claims.get()
    rate.price = 9
    rate.save()
    claim.refresh_from_db()
    assert (str(claim.payable), f"{claim.unit_price:.3f}") == ("30.81 EUR", "0.305")


def test_a_rate_that_is_gone_stops_the_draft(report, policy):
    rate = policy.rates.create(name="Day", unit="day", price=28, currency="EUR")
    claim = draft(report, rate="Day", quantity="2")
    rate.delete()
    assert "no longer offered" in objections(claim)


@pytest.mark.parametrize(
    ("conversion", "repaid"),
    [({"exchange_rate": "0.125"}, "16.00 EUR"), ({"charged": "16,45"}, "16.45 EUR")],
)
def test_a_foreign_amount_is_converted_and_then_held_to_the_limits(
    user, policy, conversion, repaid
):
    policy.currency = "EUR"
    policy.save()
    claim = draft(reports.begin(user))
    assert "charged in EUR, or the rate" in objections(claim)
    assert claims.save_draft(claim, conversion).passes
    assert (claim.figure, claim.currency, str(claim.payable)) == ("128.00", "CNY", repaid)
    policy.limits.create(category="transport", currency="EUR", amount=15)
    assert "is 15.00 EUR" in objections(claim)


def test_the_same_date_and_amount_is_a_warning_that_stops_nothing(user, report):
    first = submitted(user).claims.get()
    review = reports.review_of(draft(report))
    assert review.passes
    assert f"{first} has the same date" in review.warning


@pytest.mark.parametrize("again", [{"data": b"A photo"}, {"data": b"Another", "likeness": "same"}])
def test_a_colleagues_receipt_counts_once_submitted_and_is_not_named(outsider, report, again):
    theirs, ours = draft(reports.begin(outsider)), draft(report)
    attach(theirs, likeness="same"), attach(ours, **again)
    assert reports.review_of(ours).warning == ""
    reports.submit(theirs.report)
    assert reports.review_of(ours).warning.startswith("A colleague's claim has")


def test_an_approver_is_never_warned_of_a_draft(user, approver, report, policy):
    claim = submitted(user).claims.get()
    attach(claim), attach(draft(report))
    assert checks.warning_for_approver(claim, policy) == ""
    approval.decide(claim, "returned", approver, 1, "Why?")
    assert checks.warning_for_approver(claim, policy) == ""
    assert "same receipt" in reports.review_of(claim).warning
