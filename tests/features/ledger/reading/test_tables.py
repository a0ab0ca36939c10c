"""Made-up statements in the layouts that banks and card issuers use."""

from datetime import date
from decimal import Decimal

import pytest

from conversations.features.ledger.reading import formats
from conversations.features.ledger.reading.statement import Answers
from conversations.files.errors import Undecided


def read(text, remembered=None, **answers):
    return formats.read(text.encode(), Answers(**answers), remembered or {})


def amounts(reading):
    return [row.amount for row in reading.rows]


def decimals(text):
    return [Decimal(each) for each in text.split()]


def needs(text, **answers):
    with pytest.raises(Undecided) as raised:
        read(text, **answers)
    return raised.value.needs


# Each has the currency that it names, if any, its amounts from the oldest, and words of the oldest.
LAYOUTS = {
    "checking with a spare cell, newest first": (
        """Details,Posting Date,Description,Amount,Type,Balance,Check or Slip #
DEBIT,03/20/2025,"RENT",-1200.00,ACH_DEBIT,1795.50,,
CREDIT,03/14/2025,"ACME",2500.00,ACH_CREDIT,2995.50,,
CHECK,03/02/2025,"CHECK 104",-4.50,CHECK_PAID,495.50,104,""",
        "", "-4.5 2500 -1200", "CHECK 104",
    ),
    "summary above the table": (
        """Description,,Summary Amt.
Beginning balance as of 03/01/2025,,"1,000.00"
Total credits,,"2,500.00"
Ending balance as of 03/31/2025,,"3,495.50"

Date,Description,Amount,Running Bal.
03/01/2025,Beginning balance as of 03/01/2025,,"1,000.00"
03/02/2025,BEAN BAR,"-4.50","995.50"
03/04/2025,ACME,"2,500.00","3,495.50" """,
        "", "-4.5 2500", "BEAN BAR",
    ),
    "no header, with stars": (
        '"03/02/2025","-4.50","*","","BEAN BAR"\n"03/14/2025","-80.00","*","1042","CHECK"',
        "", "-4.5 -80", "BEAN BAR",
    ),
    "card with purchases positive": (
        """Date,Description,Card Member,Account #,Amount
03/02/2025,BEAN BAR,A HOLDER,-41007,4.50
03/14/2025,AUTOPAY PAYMENT - THANK YOU,A HOLDER,-41007,-300.00
03/15/2025,BOOKS,A HOLDER,-41007,20.00""",
        "", "-4.5 300 -20", "BEAN BAR",
    ),
    "card with a type": (
        """Transaction Date,Clearing Date,Description,Merchant,Category,Type,Amount (USD)
03/02/2025,03/03/2025,BEAN BAR 12,Bean Bar,Food,Purchase,4.50
03/13/2025,03/14/2025,BOOKS,Books,Other,Purchase,20.00
03/15/2025,03/15/2025,ACH TRANSFER,Ach,Payment,Payment,-300.00""",
        "USD", "-4.5 -20 300", "Bean Bar",
    ),
    "card with negative credits": (
        """Status,Date,Description,Debit,Credit
Cleared,03/02/2025,BEAN BAR,4.50,
Cleared,03/14/2025,ONLINE PAYMENT,,-300.00""",
        "", "-4.5 300", "BEAN BAR",
    ),
    "card that marks only credits": (
        "Date,Details,Amount\n2 Mar 25,BEAN BAR,£4.50\n14 Mar 25,DD,£300.00 CR\n15 Mar 25,X,£2.00",
        "GBP", "-4.5 300 -2", "BEAN BAR",
    ),
    "dollars in parentheses": (
        'Date,Payee,Amount\n"Mar 2, 2025",BEAN BAR,($4.50)\n"Mar 4, 2025",ACME,"$2,500.00"',
        "", "-4.5 2500", "BEAN BAR",
    ),
    "paid out and paid in": (
        """"Account Name:","Everyday ****12345"
"Account Balance:","£3495.50"

"Date","Transaction type","Description","Paid out","Paid in","Balance"
"02 Mar 2025","Visa","BEAN BAR","£4.50","","£995.50"
"04 Mar 2025","Bank credit","ACME","","£2500.00","£3495.50" """,
        "GBP", "-4.5 2500", "BEAN BAR",
    ),
    "local amounts beside the account's": (
        """Transaction ID,Date,Time,Name,Amount,Currency,Local amount,Local currency
tx_1,02/03/2025,08:10:11,Bean Bar,-4.50,GBP,-5.40,EUR
tx_2,14/03/2025,09:00:00,Books,-20.00,GBP,-20.00,GBP""",
        "GBP", "-4.5 -20", "Bean Bar",
    ),
    "fees on top": (
        """Type,Product,Started Date,Completed Date,Description,Amount,Fee,Currency,State,Balance
TOPUP,Current,2025-03-02 08:10:11,2025-03-02 08:10:12,Top-up,500.00,0.00,EUR,COMPLETED,500.00
ATM,Current,2025-03-03 08:10:11,2025-03-04 01:00:00,Cash,-100.00,2.00,EUR,COMPLETED,398.00
CARD_PAYMENT,Current,2025-03-05 08:10:11,2025-03-06 01:00:00,Books,-20,0,EUR,COMPLETED,378""",
        "EUR", "500 -102 -20", "Top-up",
    ),
    "gross, fee and net": (
        """Date,Time,Name,Currency,Gross,Fee,Net
02/03/2025,08:10:11,A Buyer,USD,100.00,-3.20,96.80
14/03/2025,09:00:00,Books,USD,-20.00,0.00,-20.00""",
        "USD", "96.8 -20", "A Buyer",
    ),
    "German, with titles": (
        """Umsatzanzeige;Datei erstellt am: 31.03.2025 10:00
IBAN;DE02 1203 0000 0000 2020 51
Saldo;3.495,50;EUR

Buchung;Valuta;Auftraggeber/Empfänger;Buchungstext;Verwendungszweck;Saldo;Währung;Betrag;Währung
04.03.2025;04.03.2025;Acme;Gehalt;März;3.495,50;EUR;2.500,00;EUR
02.03.2025;02.03.2025;Bäckerei;Lastschrift;Danke;995,50;EUR;-4,50;EUR""",
        "EUR", "-4.5 2500", "Bäckerei Danke",
    ),
    "German, with S and H": (
        """Buchungstag;Valuta;Vorgang/Verwendungszweck;Währung;Umsatz;
02.03.25;02.03.25;"Bäckerei
Filiale 2";EUR;4,50;S
14.03.25;14.03.25;Acme;EUR;2.500,00;H

01.03.25;;Anfangssaldo;EUR;1.000,00;H
31.03.25;;Endsaldo;EUR;3.495,50;H""",
        "EUR", "-4.5 2500", "Bäckerei Filiale 2",
    ),
    "Dutch": (
        """"Datum","Naam / Omschrijving","Rekening","Tegenrekening","Af Bij","Bedrag (EUR)"
"20250302","Bakker","NL01BANK0001","","Af","4,50"
"20250304","Acme","NL01BANK0001","NL02BANK0002","Bij","2500,00" """,
        "EUR", "-4.5 2500", "Bakker",
    ),
    "French": (
        """Date;Libellé;Débit euros;Crédit euros
2 mars 2025;BOULANGERIE;-4,50;
14 avr. 2025;ACME;;2\u202f500,00
;Total;-4,50;2 500,00""",
        "EUR", "-4.5 2500", "BOULANGERIE",
    ),
    "Spanish": (
        """Fecha valor\tFecha operación\tConcepto\tImporte\tSaldo
03/03/2025\t02/03/2025\tPANADERÍA\t−4,50 €\t995,50 €
14/03/2025\t14/03/2025\tACME\t2.500,00 €\t3.495,50 €""",
        "EUR", "-4.5 2500", "PANADERÍA",
    ),
    "Swiss": (
        "Datum;Text;Betrag CHF\n02.03.2025;Beck;4.50-\n14.03.2025;Acme;2’500.–",
        "CHF", "-4.5 2500", "Beck",
    ),
    "Indian": (
        """Date,Narration,Chq./Ref.No.,Value Dt,Withdrawal Amt.,Deposit Amt.,Closing Balance
********,********,********,********,********,********,********
02/03/25,UPI-CHAI,0000412,02/03/25,450.00,0.00,"99,550.00"
14/03/25,NEFT-ACME,0000413,14/03/25,0.00,"1,25,000.00","2,24,550.00" """,
        "", "-450 125000", "UPI-CHAI",
    ),
    "Dr and Cr in the cell": (
        "Txn Date|Remarks|Amount\n02-Mar-2025|CHAI|₹450.00(Dr)\n04-Mar-2025|ACME|₹1,250.00(Cr)",
        "INR", "-450 1250", "CHAI",
    ),
    "Japanese": (
        """日付,内容,出金金額(円),入金金額(円),残高(円)
2025年3月2日,コンビニ,"1,200",,"98,800"
2025年3月4日,給与,,"250,000","348,800" """,
        "JPY", "-1200 250000", "コンビニ",
    ),
    "Japanese card": (
        "利用日,利用店名・商品名,利用金額,支払手数料,支払総額\n2025/03/02,コンビニ,1200,0,1200\n"
        "2025/03/04,書店,800,0,800",
        "", "-1200 -800", "コンビニ",
    ),
    "Chinese wallet": (
        """交易时间,交易类型,交易对方,商品,收/支,金额(元),当前状态
2025-03-02 08:10:11,商户消费,便利店,早餐,支出,¥12.50,支付成功
2025-03-04 09:00:00,转账,朋友,还款,收入,¥200.00,已收钱""",
        "", "-12.5 200", "便利店",
    ),
    "Russian": (
        """Дата операции;Статус;Сумма операции;Валюта операции;Сумма платежа;Валюта платежа;Описание
02.03.2025 08:10:11;OK;-5,00;USD;-450,00;RUB;Кофейня
14.03.2025 09:00:00;OK;-1200,00;RUB;-1200,00;RUB;Книги""",
        "RUB", "-450 -1200", "Кофейня",
    ),
    "thousands and no decimals": (
        "Fecha;Detalle;Cargo;Abono\n02/03/2025;CAFE;$ 4.500;\n14/03/2025;ACME;;$ 1.250.000",
        "", "-4500 1250000", "CAFE",
    ),
    "three decimals": (
        "Date,Details,Amount (KWD)\n2025-03-02,CAFE,-1.250\n2025-03-04,BOOKS,-12.500",
        "KWD", "-1.25 -12.5", "CAFE",
    ),
    "headings in an unknown language": (
        """Dagsetning;Skýring;Tilvísun;Upphæð;Staða
02.03.2025;Bakarí;4471;-450;99550
14.03.2025;Acme;9120;250000;349550
15.03.2025;Bækur;3318;-2000;347550""",
        "", "-450 250000 -2000", "Bakarí",
    ),
    "no header, two columns and a balance": (
        """03/02/2025,0,Acme,0,500.00,500.00
03/03/2025,101,Cheque,100.00,0,400.00
03/14/2025,102,Cheque,30.00,0,370.00
03/15/2025,0,Acme,0,700.00,1070.00""",
        "", "500 -100 -30 700", "Acme",
    ),
    "no header, with timestamps": (
        'DEBIT,20250302120000[0:GMT],"HOSTING",-85.00\nCREDIT,20250304120000[0:GMT],"ACME",35.00',
        "", "-85 35", "HOSTING",
    ),
    "each date once": (
        """Date,Details,Out,In
2 Mar 2025,BEAN BAR,4.50,
,BOOKS,20.00,
4 Mar 2025,ACME,,900.00
,RENT,800.00,
5 Mar 2025,BUS,2.00,""",
        "", "-4.5 -20 900 -800 -2", "BEAN BAR",
    ),
    "descriptions on two lines": (
        """Transaction date,Description,Withdrawals (SGD),Deposits (SGD)
18/03/2025,DEBIT PURCHASE,4.50,
,BEAN BAR
19/03/2025,GIRO,,900.00
,ACME""",
        "SGD", "-4.5 900", "DEBIT PURCHASE BEAN BAR",
    ),
    "dates that lost their format": (
        "Date,Details,Amount\n45718,BEAN BAR,-4.5\n45720,BOOKS,-2.00E+01",
        "", "-4.5 -20", "BEAN BAR",
    ),
    "a web page": (
        """<html><table><tr><td colspan=3>Currency: EUR</td></tr>
<tr><th>Date<th>Details<th>Amount<tr><td>2025-03-02</td><td>B&amp;B<br>Inn</td><td>-4.50</td></tr>
</table></html>""",
        "EUR", "-4.5", "B&B Inn",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_is_read_with_no_needless_question(name):
    text, currency, expected, words = LAYOUTS[name]
    if not currency:
        assert needs(text) == ["currency"]
    reading = read(text, currency="NZD")
    assert amounts(reading) == decimals(expected)
    assert {row.currency for row in reading.rows} == {currency or "NZD"}
    assert words in reading.rows[0].description
    assert date(2025, 3, 2) <= reading.rows[0].date <= date(2025, 3, 18)
    assert len(reading.skipped) == (name == "Indian")
    assert not reading.reconciliation or reading.reconciliation.agrees


OPEN = "Date,Description,Amount\n01/02/2025,ALPHA,$4.50\n03/02/2025,BETA,$20.00"


def test_all_that_is_open_is_asked_at_once_with_the_first_rows():
    with pytest.raises(Undecided) as raised:
        read(OPEN)
    assert raised.value.needs == ["dateOrder", "currency", "sign"]
    assert raised.value.shown["header"] == ["Date", "Description", "Amount"]
    assert raised.value.shown["rows"][1] == ["03/02/2025", "BETA", "$20.00"]
    assert needs(OPEN, currency="CAD", sign="positive") == ["dateOrder"]


def test_answers_are_remembered_for_the_layout_alone():
    answers = Answers("MDY", "CAD", "positive")
    remembered = {read(OPEN, **vars(answers)).layout: answers}
    later = read("Date,Description,Amount\n04/05/2025,GAMMA,$7.00", remembered)
    assert later.rows[0][:3] == (date(2025, 4, 5), -7, "CAD")
    assert needs(OPEN.replace("Description", "Payee"), remembered=remembered)


def test_what_the_file_shows_beats_an_answer():
    text = "Date,Description,Amount\n13/02/2025,SALARY,€900.00\n14/02/2025,CAFE,-€4.50"
    reading = read(text, date_order="MDY", currency="USD", sign="positive")
    assert reading.rows[0][:3] == (date(2025, 2, 13), 900, "EUR")


@pytest.mark.parametrize(
    "text",
    [
        "Period: 01/02/2025 to 28/02/2025\nDate,Details,Amount\n01/02/2025,A,-1.00",
        "Date (DD/MM/YYYY),Details,Amount\n01/02/2025,A,-1.00",
        "Date,Value date,Details,Amount\n01/02/2025,31/01/2025,A,-1.00",
    ],
)
def test_the_order_of_dates_may_show_elsewhere(text):
    assert read(text, currency="EUR").rows[0].date == date(2025, 2, 1)


def test_a_card_in_unknown_words_is_asked_about():
    text = "2025-03-02,ALPHA,4.50\n2025-03-03,BETA,20.00\n2025-03-04,GAMMA,-300.00"
    assert needs(text, currency="EUR") == ["sign"]
    assert amounts(read(text, currency="EUR", sign="positive")) == decimals("-4.5 -20 300")


def test_a_card_with_a_small_refund_is_not_taken_for_income():
    text = "2025-03-02,ALPHA,55.10\n2025-03-03,BETA,32.00\n2025-03-04,ALPHA,-10.00"
    assert needs(text, currency="EUR") == ["sign"]


def test_a_bare_payment_among_purchases_shows_a_card():
    text = "2025-03-02,ALPHA,5.00\n" * 3 + "2025-03-04,Online payment,-300.00"
    assert amounts(read(text, currency="EUR")) == [-5, -5, -5, 300]


def test_a_column_for_each_currency_is_no_debit_and_credit():
    text = "Date,Details,CAD$,USD$\n" + "2025-03-02,A,-1.00,\n" * 3 + "2025-03-03,B,,-2.00"
    reading = read(text)
    assert [row[1:3] for row in reading.rows] == [(-1, "CAD")] * 3
    assert [line.line for line in reading.skipped] == [5]


def test_two_columns_that_could_be_the_amount_are_asked_about():
    text = "2025-03-02,ALPHA,-4.50,-5.10\n2025-03-03,BETA,-20.00,-23.00"
    assert needs(text, currency="EUR") == ["columns"]
    assert needs(text, currency="EUR", columns={"amount": 1}) == ["columns"]
    assert needs(text, currency="EUR", columns={"amount": 9}) == ["columns"]
    assert amounts(read(text, currency="EUR", columns={"amount": 3})) == decimals("-5.1 -23")


def test_currencies_are_kept_apart_and_reconciled_each():
    reading = read("""Date,Details,Amount,Currency,Balance
2025-03-02,A,-1.00,EUR,9.00
2025-03-03,B,-2.00,USD,48.00
2025-03-04,C,-3.00,EUR,6.00
2025-03-05,D,-4.00,USD,44.00""")
    assert [row.currency for row in reading.rows] == ["EUR", "USD", "EUR", "USD"]
    assert reading.reconciliation.agrees
    assert reading.reconciliation.closing is None


def test_a_cards_balance_is_a_debt():
    reading = read(
        """Date,Details,Amount,Balance
2025-03-02,CAFE,4.50,504.50
2025-03-03,PAYMENT - THANK YOU,-300.00,204.50
2025-03-04,BOOKS,20.00,224.50""",
        currency="USD",
    )
    assert reading.is_card
    assert reading.reconciliation.agrees
    assert reading.reconciliation.closing == Decimal("-224.50")


def test_balances_sign_amounts_that_have_no_sign():
    text = """Date,Details,Amount,Balance
2025-03-01,Opening balance,,100.00
2025-03-02,ALPHA,4.50,95.50
2025-03-03,BETA,300.00,395.50
2025-03-04,GAMMA,20.00,375.50"""
    assert amounts(read(text, currency="USD")) == decimals("-4.5 300 -20")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "Date,Details,Amount,Balance\n2025-03-02,A,-1,99\n2025-03-03,B,-2,90",
            "first on 2025-03-03 by 7.00 EUR",
        ),
        (
            "Opening balance,100\nClosing balance,90\nDate,Details,Amount\n2025-03-02,A,-1",
            "add up to -1.00 EUR, but the balance changes by -10.00 EUR",
        ),
    ],
)
def test_a_missing_row_is_told(text, words):
    reconciliation = read(text, currency="EUR").reconciliation
    assert not reconciliation.agrees
    assert words in reconciliation.text


def test_shops_named_like_totals_are_kept():
    text = """Date,Details,Amount
2025-03-02,TOTAL,-60.00
2025-03-03,NEW BALANCE,-90.00
2025-03-04,Balance transfer,-10.00
2025-03-05,Total Wine,-15.00"""
    assert amounts(read(text, currency="EUR")) == decimals("-60 -90 -10 -15")


def test_a_dated_total_is_left_out():
    text = "Date,Details,Amount\n2025-03-02,A,-1\n2025-03-03,B,-2\n2025-03-31,Total,-3"
    assert amounts(read(text, currency="EUR")) == [-1, -2]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("2025-02-30,Booked,X,-1.00", "no date"),
        (",Booked,X,-1.00", "no date"),
        ("2025-03-03,Booked,X,", "no amount"),
        ("2025-03-03,Booked,X,#REF!", "“#REF!” is not an amount"),
        ("2025-03-03,Booked,X,-1.2.3", "not an amount"),
        ("2025-03-03,Booked,X,-1.234", "more decimals"),
        ("2025-03-03,Booked,X,-1,234.50", "more cells"),
        ("2025-03-03,Declined,X,-1.00", "not booked"),
    ],
)
def test_a_row_that_is_amiss_is_listed(line, words):
    sound = "2025-03-02,Booked,A,-4.50"
    reading = read(f"Date,Status,Details,Amount\n{sound}\n\n{line}\n{sound}\nEnd", currency="EUR")
    assert amounts(reading) == decimals("-4.5 -4.5")
    [skipped] = reading.skipped
    assert skipped.line == 4
    assert words in skipped.reason


def test_rows_past_the_sample_are_checked_too():
    lines = ["Date,Details,Debit,Credit", *["01/02/2025,A,1.00,"] * 500]
    reading = read("\n".join([*lines, "13/02/2025,B,,9.00", "13/02/2025,C,1O.00,"]), currency="EUR")
    assert reading.rows[0].date == date(2025, 2, 1)
    assert sum(amounts(reading)) == -491
    assert [line.line for line in reading.skipped] == [503]


def test_a_second_table_is_read_by_its_own_header():
    text = (
        "Date,Details,Amount\n2025-03-02,A,-1\n2025-03-03,B,-2\nDetails,Debit,Date\nC,5,2025-03-04"
    )
    assert amounts(read(text, currency="EUR")) == [-1, -2, -5]


def test_the_account_is_the_users_and_not_the_other_partys():
    own = read("Account,Date,Details,Amount\nNL01 1234,2025-03-02,A,-1", currency="EUR")
    other = read("Date,Payee,Account number,Amount\n2025-03-02,A,NL02 5678,-1", currency="EUR")
    assert (own.rows[0].account, other.rows[0].account) == ("NL01 1234", "")
