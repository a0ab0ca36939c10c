from decimal import Decimal

import pytest

from conversations.features.ledger.reading import pdf
from conversations.features.ledger.reading.statement import Answers
from conversations.files.errors import Undecided, Unreadable, WrongKind
from tests.features.ledger.reading.printing import printed

CHECKING = """
    Prairie Bank                                December 15, 2024 through January 14, 2025
                                                Account Number: 000123456789
    CHECKING SUMMARY
    Beginning Balance                    $1,000.00
    Deposits and Additions                2,500.00
    Checks Paid                            -300.00
    Electronic Withdrawals               -1,264.50
    Ending Balance                       $1,935.50

    DEPOSITS AND ADDITIONS
    DATE     DESCRIPTION                                        AMOUNT
    12/20    Acme Payroll PPD ID: 123456                     $2,500.00
    Total Deposits and Additions                             $2,500.00

    CHECKS PAID
    CHECK NO.     DATE PAID       AMOUNT      CHECK NO.     DATE PAID       AMOUNT
    1041          12/23          $100.00      1042          01/03           200.00
    Total Checks Paid                                                      $300.00

    ELECTRONIC WITHDRAWALS
    DATE     DESCRIPTION                                        AMOUNT
    12/31    Oak Street Rent                                 $1,200.00
             Web ID: 998877
    Page 1 of 2
    \f
    Prairie Bank                                December 15, 2024 through January 14, 2025

    ELECTRONIC WITHDRAWALS (continued)
    DATE     DESCRIPTION                                        AMOUNT
    01/02    01/01 City Water                                    64.50
    Total Electronic Withdrawals                             $1,264.50

    DAILY ENDING BALANCE
    DATE         AMOUNT        DATE         AMOUNT
    12/20     $3,500.00        12/31      2,200.00
    12/23      3,400.00        01/03      1,935.50
"""
CARD = """
    Summit Rewards                            Card ending in 4321
    Payment Due Date      New Balance      Minimum Payment Due
    02/10/25                  $220.19                   $25.00

    Previous Balance          $500.00         Credit Limit        $5,000.00
    Opening/Closing Date      12/16/24 - 01/15/25

    Trans Date   Post Date   Description                             Amount
    Payments and Other Credits
    Dec 20       Dec 20      PAYMENT THANK YOU                    - $500.00
    Purchases
    Dec 28       Dec 30      NEW BALANCE 0042 BOSTON                 $89.99
    Jan 2        Jan 3       TOTAL WINE 12                           $20.00
    Jan 5        Jan 6       HOTEL LISBOA                           $108.10
                             EUR 100.00
    Interest Charged
    Jan 15       Jan 15      INTEREST ON PURCHASES                    $2.10
                             TOTAL INTEREST FOR THIS PERIOD           $2.10

    Total fees charged in 2025                                        $0.00
    Purchases      24.99%                                           $101.00
"""
BRITISH = """
    Your Statement                            IBAN GB29 NWBK 6016 1331 9268 19
    1 March to 31 March 2025
    Opening Balance        £250.00
    Closing Balance      £1,606.30

    Date         Payment type and details       Paid out      Paid in      Balance
    28 Feb 25           BALANCE BROUGHT FORWARD                             250.00
    03 Mar 25    VIS    CORNER COFFEE
                        LEEDS                       3.20
                 VIS    CORNER COFFEE
                        LEEDS                       3.20
                 DD     TOTAL FITNESS             300.00                     56.40 D
                        BALANCE CARRIED FORWARD                              56.40 D
    \f
    Your Statement

    Date         Payment type and details       Paid out      Paid in      Balance
                        BALANCE BROUGHT FORWARD                              56.40 D
    25 Mar 25    CR     ACME LTD SALARY                      1,700.00
                 DD     PHONE CO                   37.30                  1,606.30
    31 Mar 25           BALANCE CARRIED FORWARD                           1,606.30

    Credit interest                     0.00%
    Arranged overdraft                 500.00
"""
GERMAN = """
    Stadtbank                     Kontoauszug 1/2025
    IBAN: DE89 3704 0044 0532 0130 00

    Buchung    Wert      Vorgang                                     Betrag EUR
                         Alter Kontostand vom 27.12.2024               1.500,00+
    30.12.     30.12.    Hausverwaltung Süd                            1.050,00-
                         Miete Januar
    02.01.     02.01.    Bäckerei Müller                                   4,80-
                         01.01.2025 08:15 Karte 1
    03.01.     03.01.    Muster GmbH Gehalt                            2.345,67+
                         Neuer Kontostand vom 03.01.2025               2.790,87+
"""
FRENCH = """
    Relevé de compte du 01/02/2025 au 28/02/2025

    Date     Libellé                      Valeur          Débit        Crédit
             SOLDE CREDITEUR AU 31.01.2025                           1 200,00 €
    03.02    CB BOULANGERIE               03.02           12,10
    05.02    VIR SALAIRE                  05.02                      2 000,00
             TOTAL DES OPERATIONS                         12,10      2 000,00
             SOLDE CREDITEUR AU 28.02.2025                           3 187,90 €
"""
FINNISH = """
    Tiliote

    Päivä         Selite                   Otto        Pano        Tilanne
    14.02.2025    Kahvila                  4,50 €                    95,50
    15.02.2025    Palkka                             900,00 €       995,50
    17.02.2025    Vuokra                 600,00 €                   395,50
"""
NEWEST_FIRST = """
    Transaction history                   Currency: NZD

    Date           Details                     Amount       Balance
    20 May 2025    Grocer                       30.00      1,060.00
    19 May 2025    Wages                     1,000.00      1,090.00
    18 May 2025    Cafe                         10.00         90.00
    17 May 2025    Opening balance                           100.00
"""
TWO_LINE_HEADER = """
    Everyday Checking statement                 March 31, 2025
    Beginning balance on 3/1        $100.00
    Ending balance on 3/31          $535.00

            Check                               Deposits/    Withdrawals/    Ending daily
    Date    Number    Description               Additions    Subtractions         balance
    3/3               Payroll                      500.00
    3/3               Purchase authorized on                        15.00          585.00
                      03/01 Corner Deli
    3/14    1001      Check                                         50.00          535.00
    Ending balance on 3/31                                                         535.00
    Totals                                        $500.00          $65.00

    Summary of checks written
    Number     Date       Amount
    1001       3/14        50.00
"""
SUMMARY_BELOW = """
    Harbour Bank statement      1 Nov 2024 - 30 Apr 2025

    Date     Transaction                   Debit       Credit         Balance
    01 Nov 2024 OPENING BALANCE                                    $100.00 CR
    03 Nov   GROCER SYDNEY
             Value Date: 01/11/2024        50.00                    $50.00 CR
    15 Apr   Salary                                 $1,000.00    $1,050.00 CR
    30 Apr 2025 CLOSING BALANCE                                  $1,050.00 CR

      Opening balance     Total debits     Total credits      Closing balance
           $100.00 CR           $50.00         $1,000.00         $1,050.00 CR
"""
SECOND_DATE_BELOW = """
    Girokonto Kontoauszug Januar 2025
    Alter Saldo      100,00 Euro
    Neuer Saldo       70,00 Euro

    Buchung       Verwendungszweck          Betrag (EUR)
    Valuta
    13.01.2025    Supermarkt                      -10,00
    14.01.2025    Karte 1234
                  Filiale 7
    15.01.2025    Dauerauftrag                    -20,00
    15.01.2025
"""
RUNNING_TEXT = """
    Savings statement, 1 March 2025 to 31 March 2025
    Date Description Amount Balance
    01/03/2025 Coffee shop -4.00 96.00
    02/03/2025 Salary from the company 900.00 996.00
    03/03/2025 Rent -500.00 496.00
"""
LAYOUTS = {
    SUMMARY_BELOW: [
        "2024-11-03 -50.00 USD GROCER SYDNEY Value Date: 01/11/2024",
        "2025-04-15 1000.00 USD Salary",
    ],
    SECOND_DATE_BELOW: [
        "2025-01-13 -10.00 EUR Supermarkt Karte 1234 Filiale 7",
        "2025-01-15 -20.00 EUR Dauerauftrag",
    ],
    RUNNING_TEXT: [
        "2025-03-01 -4.00 USD Coffee shop",
        "2025-03-02 900.00 USD Salary from the company",
        "2025-03-03 -500.00 USD Rent",
    ],
    CHECKING: [
        "2024-12-20 2500.00 USD Acme Payroll PPD ID: 123456",
        "2024-12-23 -100.00 USD 1041",
        "2025-01-03 -200.00 USD 1042",
        "2024-12-31 -1200.00 USD Oak Street Rent Web ID: 998877",
        "2025-01-02 -64.50 USD City Water",
    ],
    CARD: [
        "2024-12-20 500.00 USD PAYMENT THANK YOU",
        "2024-12-28 -89.99 USD NEW BALANCE 0042 BOSTON",
        "2025-01-02 -20.00 USD TOTAL WINE 12",
        "2025-01-05 -108.10 USD HOTEL LISBOA EUR 100.00",
        "2025-01-15 -2.10 USD INTEREST ON PURCHASES",
    ],
    BRITISH: [
        "2025-03-03 -3.20 GBP VIS CORNER COFFEE LEEDS",
        "2025-03-03 -3.20 GBP VIS CORNER COFFEE LEEDS",
        "2025-03-03 -300.00 GBP DD TOTAL FITNESS",
        "2025-03-25 1700.00 GBP CR ACME LTD SALARY",
        "2025-03-25 -37.30 GBP DD PHONE CO",
    ],
    GERMAN: [
        "2024-12-30 -1050.00 EUR Hausverwaltung Süd Miete Januar",
        "2025-01-02 -4.80 EUR Bäckerei Müller 01.01.2025 08:15 Karte 1",
        "2025-01-03 2345.67 EUR Muster GmbH Gehalt",
    ],
    FRENCH: ["2025-02-03 -12.10 EUR CB BOULANGERIE", "2025-02-05 2000.00 EUR VIR SALAIRE"],
    FINNISH: [
        "2025-02-14 -4.50 EUR Kahvila",
        "2025-02-15 900.00 EUR Palkka",
        "2025-02-17 -600.00 EUR Vuokra",
    ],
    NEWEST_FIRST: [
        "2025-05-18 -10.00 NZD Cafe",
        "2025-05-19 1000.00 NZD Wages",
        "2025-05-20 -30.00 NZD Grocer",
    ],
    TWO_LINE_HEADER: [
        "2025-03-03 500.00 USD Payroll",
        "2025-03-03 -15.00 USD Purchase authorized on 03/01 Corner Deli",
        "2025-03-14 -50.00 USD 1001 Check",
    ],
}
UNCLEAR = """
    Statement 2025

    Date          Description          Amount
    01/02/2025    Cafe                   4.00
    03/04/2025    Grocer                30.00
"""
OTHER_PAPERS = [
    """
    Travel policy
    Keep your card statement and each receipt.

    Effective date    Description        Amount
    01/01/2025        Hotel, a night    $180.00
    15/03/2025        Meals, a day       $60.00
    """,
    """
    Invoice 2025-17
    Previous balance       $100.00

    Date          Description           Amount
    14/03/2025    Design work          $900.00
    15/03/2025    Hosting               $20.00
    Total amount due                 $1,020.00
    """,
    """
    CORNER MARKET
    Transaction 4711
    14/03/2025 12:30     Milk      1.20
                         Bread     2.30
                         TOTAL     3.50
    """,
    """
    Loan agreement

    Date          Payment      Balance
    15/01/2025     100.00       900.00
    15/02/2025     100.00       800.00
    15/03/2025     100.00       700.00
    """,
    """
    Project costs

    Date          Description           Amount
    14/03/2025    Paint                  90.00
    15/03/2025    Brushes                20.00
    """,
    "Minutes of the meeting of 14 March 2025",
]


def read(data, **answers):
    return pdf.read(data, lambda layout: Answers(**answers))


def shown(reading):
    return [f"{row.date} {row.amount} {row.currency} {row.description}" for row in reading.rows]


@pytest.mark.parametrize(
    "style", [{}, {"font": "Courier"}, {"font": "Times-Italic", "turned": True}]
)
@pytest.mark.parametrize("picture", LAYOUTS, ids=lambda picture: picture.split()[0])
def test_a_layout_is_read_and_reconciled(picture, style):
    reading = read(printed(picture, **style), currency="USD")

    assert shown(reading) == LAYOUTS[picture]
    assert reading.reconciliation.agrees
    assert reading.is_card == (picture == CARD)
    assert len(reading.skipped) == (picture == TWO_LINE_HEADER)


@pytest.mark.parametrize(
    ("picture", "account", "closing"),
    [
        (CARD, "4321", "-220.19"),
        (CHECKING, "000123456789", "1935.50"),
        (BRITISH, "GB29NWBK60161331926819", "1606.30"),
    ],
    ids=["card", "checking", "iban"],
)
def test_the_account_and_its_balance_are_given(picture, account, closing):
    reading = read(printed(picture), currency="USD")

    assert {row.account for row in reading.rows} == {account}
    assert reading.reconciliation.closing == Decimal(closing)


def test_two_accounts_in_one_file_are_kept_apart():
    savings = TWO_LINE_HEADER.partition("    Summary")[0].replace("Everyday", "Account 987654")

    reading = read(printed(f"{CHECKING}    \f{savings}"), currency="USD")

    assert [row.account for row in reading.rows] == ["000123456789"] * 5 + ["987654"] * 3
    assert reading.reconciliation.agrees


def test_tables_after_the_closing_balance_is_reached_are_listed():
    reading = read(printed(TWO_LINE_HEADER), currency="USD")

    assert [skipped.text for skipped in reading.skipped] == ["1001 3/14 50.00"]


def test_a_card_that_is_not_named_as_one_asks_for_its_sign():
    picture = CARD.replace("Minimum Payment", "Least").replace("Credit Limit", "Ceiling")
    picture = "\n".join(line for line in picture.splitlines() if "Other Credits" not in line)

    with pytest.raises(Undecided) as raised:
        read(printed(picture), currency="USD")

    assert raised.value.needs == ["sign"]
    assert shown(read(printed(picture), currency="USD", sign="positive")) == LAYOUTS[CARD]


def test_a_description_runs_over_a_page_without_a_header():
    picture = """
    Statement 2025
    Date      Description      Paid out
    14 Mar    Cafe                4.00
    15 Mar    Corner
    \f
    Harbour Bank

              Grocer             30.00
    """

    rows = read(printed(picture), currency="USD").rows

    assert [(row.description, row.amount) for row in rows] == [("Cafe", -4), ("Corner Grocer", -30)]


def test_a_missing_row_is_told():
    picture = "\n".join(line for line in CARD.splitlines() if "WINE" not in line)

    assert not read(printed(picture), currency="USD").reconciliation.agrees


def test_all_that_is_open_is_asked_at_once():
    with pytest.raises(Undecided) as raised:
        read(printed(UNCLEAR))
    reading = read(printed(UNCLEAR), date_order="MDY", currency="CAD", sign="positive")

    assert raised.value.needs == ["dateOrder", "currency", "sign"]
    assert shown(reading) == ["2025-01-02 -4.00 CAD Cafe", "2025-03-04 -30.00 CAD Grocer"]
    assert reading.reconciliation is None


def test_a_dollar_sign_does_not_settle_the_currency():
    with pytest.raises(Undecided) as raised:
        read(printed(CHECKING))

    assert raised.value.needs == ["currency"]


@pytest.mark.parametrize("picture", OTHER_PAPERS, ids=lambda picture: picture.split()[0])
def test_other_papers_are_left_to_another_reader(picture):
    with pytest.raises(WrongKind):
        read(printed(picture))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (printed(""), "scan"),
        (printed(GERMAN, encrypt="secret"), "encrypted"),
        (printed(GERMAN)[:-700], "cut short"),
        (printed(GERMAN)[:-8], "cut short"),
        (printed(GERMAN + "    \f" * 300), "over 300 pages"),
    ],
    ids=["scanned", "encrypted", "halved", "without its end", "too long"],
)
def test_a_file_that_cannot_be_read_says_why(data, cause):
    with pytest.raises(Unreadable, match=cause):
        read(data)
