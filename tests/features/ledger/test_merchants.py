import pytest
from hypothesis import given
from hypothesis import strategies as st

from conversations.features.ledger.categories import Category
from conversations.features.ledger.merchants.guessing import wordings_of
from conversations.features.ledger.merchants.vocabulary import vocabulary


def guess(description, mills=-4500, is_card=False, was_paid=False):
    wording = wordings_of([description])[description]
    return wording.guess(mills, is_card=is_card, was_paid=was_paid)


@pytest.mark.parametrize(
    ("description", "payee", "category"),
    [
        ("STARBUCKS STORE #12345 SEATTLE WA", "Starbucks", "coffee"),
        ("SQ *BLUE DOOR COFFEE 0042 PORTLAND OR", "Blue Door Coffee", "coffee"),
        ("TST* Café Lumière - Downtown", "Café Lumière", "coffee"),
        ("PURCHASE AUTHORIZED ON 03/14 OAK ROASTERS MA CARD 1234", "Oak Roasters", "coffee"),
        ("CARD PAYMENT TO COSTA 4321 ON 12-03-2025", "Costa", "coffee"),
        ("COSTA RICA TOURS", "Costa Rica Tours", "other"),
        ("APPLE TREE CAFE", "Apple Tree Cafe", "coffee"),
        ("APPLE.COM/BILL 866-712-7753", "Apple", "subscriptions"),
        ("PAYPAL *SPOTIFY 35314369001", "Spotify", "subscriptions"),
        ("UBER *EATS PENDING", "Uber Eats", "eating_out"),
        ("UBER *TRIP HELP.UBER.COM", "Uber", "transport"),
        ("AMZN Mktp US*2K4LM09X2", "Amazon", "shopping"),
        ("TESCO STORES 3021", "Tesco", "groceries"),
        ("WALMART1234", "Walmart", "groceries"),
        ("SHELL OIL 57444 AUSTIN TX", "Shell", "transport"),
        ("SHELL SERVICE STATION", "Shell", "transport"),
        ("DELTA AIR LINES 0062", "Delta", "travel"),
        ("SEPA-Lastschrift Stadtwerke Bonn GmbH Mandat 77", "Stadtwerke Bonn", "utilities"),
        ("CARTE 12/03/25 BOULANGERIE MARTIN PARIS", "Boulangerie Martin", "eating_out"),
        ("COMPRA TARJ. 5540XXXXXXXX1234 FARMACIA SOL", "Farmacia Sol", "health"),
        ("RENT MARCH 2025", "Rent", "housing"),
        ("JOE'S HARDWARE, 12 HIGH ST", "Joe's Hardware", "shopping"),
        ("ATM WITHDRAWAL TESCO 1234", "Atm Withdrawal Tesco", "cash"),
        ("INTEREST CHARGE ON PURCHASES", "Interest Charge", "fees"),
        ("CURRENT ACCOUNT PARENTS", "Current Account Parents", "other"),
        ("支付宝-瑞幸咖啡", "Luckin", "coffee"),
        ("FOREIGN TRANSACTION FEE STARBUCKS", "Foreign Transaction Fee Starbucks", "fees"),
        ("PLANET FITNESS CLUB FEES", "Planet Fitness", "health"),
        ("VISA CARD PAYMENT THANK YOU", "Visa Card Payment", "debt"),
        ("PAYMENT TO CHASE CARD ENDING IN 1234", "Chase Card Payment", "debt"),
        ("VISA PAYMENT ZORBLAX", "Zorblax", "other"),
        ("CREDIT CARD PAYMENT", "Credit Card Payment", "debt"),
        ("COSTCO GAS #0123", "Costco Gas", "transport"),
        ("TESCO METRO 12", "Tesco", "groceries"),
        ("Löwenapotheke Bonn", "Löwenapotheke Bonn", "health"),
        ("SMITH-JONES-AB12CD3", "Smith-Jones", "other"),
        ("UPI-RAVI TRADERS-ravi@bank", "Ravi Traders", "other"),
        ("CHECK 1042", "Check", "other"),
        ("", "Unknown", "other"),
    ],
)  # fmt: skip
def test_spending_gets_a_tidy_name_and_a_category(description, payee, category):
    assert guess(description)[:2] == (payee, category)


@pytest.mark.parametrize(
    ("description", "how", "category"),
    [
        ("ACME LTD SALARY", {}, "income"),
        ("AMAZON PAYROLL", {"was_paid": True}, "income"),
        ("RENT FROM LODGER", {}, "income"),
        ("Transfer from A Friend", {"was_paid": True}, "income"),
        ("INTEREST PAID", {}, "income"),
        ("SAVINGS INTEREST", {}, "income"),
        ("IRS TREAS TAX REFUND", {}, "income"),
        ("AMAZON.COM", {}, "shopping"),
        ("REFUND CORNER CAFE", {}, "coffee"),
        ("CORNER CAFE", {"was_paid": True}, "coffee"),
        ("WIDGETS R US", {"is_card": True, "was_paid": True}, "other"),
        ("PAYMENT - THANK YOU", {}, "transfer"),
        ("ZAHLUNG ERHALTEN", {"is_card": True}, "transfer"),
        ("TRANSFER FROM SAVINGS", {}, "transfer"),
    ],
)
def test_money_in_is_income_unless_a_refund_or_a_transfer(description, how, category):
    assert guess(description, 4500, **how).category == category


def test_the_words_name_only_categories_that_exist():
    known = vocabulary()

    assert {*known.goods.values(), *(b.category for b in known.brands.values())} < {
        *Category.values
    }


@given(st.text() | st.text("ab1*#/ .-,'"))
def test_any_description_has_a_name_that_fits(description):
    assert 0 < len(guess(description * 20).payee) <= 100
