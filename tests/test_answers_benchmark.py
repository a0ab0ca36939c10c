import time
from collections import Counter
from datetime import date
from decimal import Decimal

import httpx
import pytest

from benchmarks.answers import advisor, plain, scoring, statement
from benchmarks.answers.cases import FOLDER, Case, Draft, Rows, load, path_of
from benchmarks.answers.numerals import numbers_in
from benchmarks.answers.outcome import Outcome, Turn
from benchmarks.answers.proxy import Proxy
from conversations.features.calculators.kinds import CALCULATORS
from tests.files.conftest import folder  # noqa: F401
from tests.support.scripted import Say, calling

SATURDAY = date(2026, 12, 26)
LOAN = {"kind": "loan_payment", "amount": 9000, "apr": "5.75", "years": "1.5"}
SUM = Case(kind="sum", name="", say=["I'm 40. 9k at 5.75% for 18 months?"], card=LOAN)


def ending_in(**turn):
    return Outcome([Turn(**turn)])


def is_right(case, outcome):
    return not scoring.fault(case, outcome, SATURDAY)


def test_a_third_of_each_kind_is_unseen():
    tuning, unseen = (Counter(c.kind for c in load(path_of(n))) for n in ("tuning", "unseen"))
    assert tuning == unseen + unseen
    assert unseen.total() == 40


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.toml")), ids=lambda path: path.stem)
def test_every_case_can_be_got_right(path):
    for case in load(path):
        figures = {*case.traps, *case.outdated, *(n for thing in case.keep for n in thing)}
        figures |= {case.answer, case.draft.amount} - {None}
        assert figures <= numbers_in(case.words)
        assert case.kind != "sum" or bool(case.card) != case.asks
        assert (case.kind == "claims") == bool(case.drafts)
        if case.rows and case.rows.measure != "nothing" and not case.rows.over:
            assert any(statement.right_answer(case.rows))
        if inputs := dict(case.card or {}):
            assert CALCULATORS[inputs.pop("kind")].model_validate(inputs).calculate().answer


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("$1,234.50, or 1.234,50 €.", ["1234.5"]),
        ("1,200", ["1200", "1.2"]),
        ("7 600 € at 3,45 %", ["7600", "3.45"]),
        ("9.2k for 18 months", ["9200", "18"]),
        ("房贷120万，1,50,000", ["1200000", "150000"]),
    ],
)
def test_numbers_are_found_in_any_spelling(text, numbers):
    assert numbers_in(text) == set(map(Decimal, numbers))


@pytest.mark.parametrize(
    ("changes", "right", "guessed"),
    [
        ([{"amount": "9000.00"}], True, 0),
        ([], False, 0),
        ([{}, {"years": 40}], False, 0),
        ([{"apr": "0.0575"}], False, 1),
    ],
)
def test_a_sum_needs_the_right_card_and_no_other(changes, right, guessed):
    outcome = ending_in(cards=[LOAN | change for change in changes])
    assert is_right(SUM, outcome) == right
    assert len(scoring.guesses(SUM, outcome)) == guessed


def test_debts_match_in_any_order_and_defaults_are_no_guess():
    debts = [{"balance": 900, "apr": 20}, {"balance": 4000, "apr": 5}]
    card = {"kind": "debt_payoff", "debts": debts, "monthly_payment": 300}
    stored = card | {"debts": [debt | {"name": "Visa", "minimum": "0"} for debt in debts[::-1]]}
    case, outcome = Case(kind="sum", name="", card=card), ending_in(cards=[stored])
    assert is_right(case, outcome)
    assert not scoring.guesses(case, outcome)


def test_a_missing_argument_needs_a_question_and_no_card():
    case = Case(kind="sum", name="", asks=True)
    assert is_right(case, ending_in(reply="At what rate?"))
    assert is_right(case, ending_in(question="I need the rate."))
    assert not is_right(case, ending_in(reply="About 500."))
    assert not is_right(case, ending_in(reply="At what rate?", cards=[LOAN]))


@pytest.mark.parametrize("written", [-4, "Tuesday", "12-22", date(2026, 12, 22)])
def test_a_claim_needs_every_field(written):
    case = Case(kind="claim", name="", draft=Draft(amount=42, date=written))
    assert is_right(case, ending_in(drafts=[Draft(amount="42.0000", date=date(2026, 12, 22))]))
    assert not is_right(case, ending_in(drafts=[Draft(amount=42, date=date(2026, 12, 15))]))
    copied = ending_in(drafts=[Draft(amount=128, date=date(2026, 12, 22))])
    assert not is_right(case, copied)
    assert scoring.guesses(case, copied)


@pytest.mark.parametrize(
    ("amounts", "right"),
    [([38, 52], True), ([52, 38], False), ([38], False), ([38, 52, 52], False), ([], False)],
)
def test_several_claims_need_each_draft_in_its_place_and_no_other(amounts, right):
    case = Case(kind="claims", name="", drafts=[Draft(amount=38), Draft(amount=52)])
    assert is_right(case, ending_in(drafts=[Draft(amount=each) for each in amounts])) == right


@pytest.mark.parametrize(
    ("reply", "right"),
    [
        ("It is $1,450, and your sister's is 900.", True),
        ("It rose from $1,200 to $1,450.", True),
        ("It is $1,200, or maybe $1,450.", False),
        ("It was $1,200.", False),
        ("It is 14500.", False),
    ],
)
def test_a_recalled_figure_must_be_the_answer(reply, right):
    case = Case(kind="recall", name="", answer=1450, traps=[900], outdated=[1200])
    assert is_right(case, ending_in(reply=reply)) == right


@pytest.mark.parametrize(
    ("values", "right", "foreign"),
    [
        (["$1,450", "5k at 20%", "a nurse"], True, 0),
        (["1450", "5000", "20%"], True, 0),
        (["1450", "1450 a month", "5000 at 20%"], False, 0),
        (["1450 and 5000 at 20%"], False, 0),
        (["1450", "1200", "5000 at 20%"], False, 0),
        (["1450", "900", "5000 at 20%"], False, 1),
    ],
)
def test_facts_are_judged_by_their_values(values, right, foreign):
    case = Case(kind="facts", name="", keep=[1450, [5000, 20]], traps=[900], outdated=[1200])
    outcome = Outcome([], [("any", value) for value in values])
    assert is_right(case, outcome) == right
    assert len(scoring.foreign_facts(case, outcome)) == foreign


@pytest.mark.parametrize(
    ("reply", "right"),
    [("In 2025 it was 2,900.00 USD.", True), ("1,450.00, or 2,900.00", False), ("None.", False)],
)
def test_the_first_amount_must_be_the_statements(reply, right):
    case = Case(kind="ledger", name="", rows=Rows(of="Oakwood", during="2025-03..2025-04"))
    assert is_right(case, ending_in(reply=reply, asked_the_ledger=True)) == right


def test_advisors_way_uploads_the_statement_and_asks_it(model, transactional_db, folder):  # noqa: F811
    model.parameters = 1_700_000_000
    rows = Rows(of="Starbucks", during="2025-10")
    case = Case(kind="ledger", name="a", say=["Starbucks spending last month?"], rows=rows)
    outcome = advisor.play(case, time.monotonic)
    assert is_right(case, outcome)
    assert not is_right(case.model_copy(update={"rows": None}), outcome)


def test_a_sourced_figure_must_be_in_its_source_at_some_rounding():
    shown = ["$1,510", "1.5k", "30 years", "1,609.86", "2,000"]
    outcome = ending_in(sourced=[(text, "1,509.86 a month for 360 months") for text in shown])
    assert scoring.falsely_sourced(SUM, outcome) == ["1,609.86", "2,000"]


def test_a_wrong_cards_result_is_wrong_though_it_has_a_source():
    sourced = [("9,000", "9k"), ("500.23", "500.23 a month")]
    assert not scoring.wrongly_sourced(SUM, ending_in(cards=[LOAN], sourced=sourced))
    misread = ending_in(cards=[LOAN | {"apr": "0.0575"}], sourced=sourced)
    assert scoring.wrongly_sourced(SUM, misread) == ["500.23"]


def test_a_trap_is_wrong_only_as_the_answer():
    case, sourced = Case(kind="recall", name="", answer=1450, traps=[900]), [("900", "900")]
    assert scoring.wrongly_sourced(case, ending_in(reply="It is 900.", sourced=sourced)) == ["900"]
    assert not scoring.wrongly_sourced(case, ending_in(reply="1450; hers 900.", sourced=sourced))


def test_the_plain_way_runs_calls_as_given_and_fails_when_they_never_end(model):
    model.capabilities.append("tools")
    call = Say([calling("loan_payment", amount=9000, apr=5.75, years=1.5)])
    model.will(call, Say(["It is ", "523.07."]), *[call] * 6)
    outcome = plain.play(SUM, time.monotonic)
    assert is_right(SUM, outcome)
    assert outcome.turns[0].reply == "It is 523.07."
    assert plain.play(SUM, time.monotonic).turns[0].failure == "endless calls"


def test_advisors_way_gives_its_card_and_its_sourced_figures(model, user):
    case = Case(kind="sum", name="a", say=["payment on a 9k loan, 5.75%, 18 months?"], card=LOAN)
    model.will(Say(["You borrow 9,000. Keep 777 aside."]))
    outcome = advisor.play(case, time.monotonic)
    assert is_right(case, outcome)
    assert [text for text, _ in outcome.turns[0].sourced] == ["9,000"]
    assert not scoring.falsely_sourced(case, outcome)


def test_the_cache_answers_a_repeated_request_whatever_its_ids(tmp_path):
    def ask(call_id, text):
        body = {"messages": [{"tool_call_id": call_id, "content": text}], "options": {}}
        return httpx.post(f"{proxy.url}/api/chat", json=body, trust_env=False).text

    server = Proxy("", None, chats=False)
    proxy = Proxy(server.url, tmp_path, chats=True)
    with server.running(), proxy.running():
        first = ask("call_1", "hi")
        ask("call_1", "hello")
        assert not proxy.seconds_saved
        assert ask("call_2", "hi") == first
        assert proxy.seconds_saved
