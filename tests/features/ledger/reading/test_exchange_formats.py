"""OFX, QIF, camt.053 and MT940."""

from decimal import Decimal

import pytest

from conversations.features.ledger.reading import camt, mt940, ofx, qif
from conversations.features.ledger.reading.statement import Answers
from conversations.files.errors import Undecided, Unreadable

SGML = """OFXHEADER:100
DATA:OFXSGML

<OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS><CURDEF>USD<BANKACCTFROM><ACCTID>111</BANKACCTFROM>
<BANKTRANLIST>
<STMTTRN><TRNTYPE>DEBIT<DTPOSTED>20250301233000.000[-8:PST]<TRNAMT>-4,50<NAME>B&notes &amp; Co
</STMTTRN>
<STMTTRN><TRNTYPE>CREDIT<DTPOSTED>20250302<TRNAMT>+0900.00<NAME>Acme<MEMO>Acme payroll
<BANKACCTTO><ACCTID>999</BANKACCTTO></STMTTRN>
</BANKTRANLIST><LEDGERBAL><BALAMT>895.50</LEDGERBAL><AVAILBAL><BALAMT>1.00</AVAILBAL>
</STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>
"""
CARD = """<CCSTMTRS><CURDEF>EUR</CURDEF><CCACCTFROM><ACCTID>222</ACCTID></CCACCTFROM>
<STMTTRN><DTPOSTED>20250303</DTPOSTED><TRNAMT>-9.00</TRNAMT><NAME><![CDATA[<b> Bar]]></NAME>
<ORIGCURRENCY><CURSYM>GBP</CURSYM></ORIGCURRENCY></STMTTRN>
<STMTTRN><DTPOSTED>20250304</DTPOSTED><TRNAMT>-7.00</TRNAMT><NAME>Kiosk</NAME><MEMO/>
<CURRENCY><CURSYM>CHF</CURSYM></CURRENCY></STMTTRN>
<STMTTRN><DTPOSTED>20250230</DTPOSTED><TRNAMT>-1.00</TRNAMT></STMTTRN>
<STMTTRN><DTPOSTED>20250305</DTPOSTED><TRNAMT>NaN</TRNAMT></STMTTRN>
<STMTTRNP><DTTRAN>20250306</DTTRAN><TRNAMT>-2.00</TRNAMT></STMTTRNP></CCSTMTRS>"""
QIF = """!Type:Cat
NGroceries
^
!Account
NChecking
TBank
^
!Type:Bank
D1/ 1' 4
T500.00
POpening Balance
^
D1/ 5' 4
T-1,010.00
PLandlord
MRent
SHousing
$-1,000.00
SFees
$-10.00
^
!Account
NVisa
TCCard
^
!Type:CCard
D1/25'04
T-4.50
PCafe
^
"""
MT940 = """{1:F01BANKDEFFXXXX0000000000}{4:
:20:STARTUMS
:25:37040044/0532013000
:28C:1/1
:60F:C241230EUR100,00
:61:2501021231DR4,80NMSCNONREF
:86:106?00KARTENZAHLUNG?20SVWZ+Brot?32Baecker
ei Ost
:61:250103RC10,NTRFNONREF
:86:/CNTP/NL70ABNA0987654321/ABNANL2A/J Smit///REMI/USTD//Returned/
:62M:C250103EUR85,20
-}
:20:STARTUMS
:25:37040044/0532013000
:60M:C250103EUR85,20
:61:250104D100.20NMSCNONREF
Garage
:62F:D250104EUR15,00
:86:Thank you
-
"""


def entry(amount, direction, more="", status="<Sts>BOOK</Sts>"):
    return (
        f'<Ntry><Amt Ccy="EUR">{amount}</Amt><CdtDbtInd>{direction}</CdtDbtInd>{status}'
        f"<BookgDt><DtTm>2025-03-01T23:30:00+01:00</DtTm></BookgDt>{more}</Ntry>"
    )


def payments(*shares):
    details = "".join(
        f'<TxDtls><AmtDtls><TxAmt><Amt Ccy="EUR">{amount}</Amt></TxAmt></AmtDtls><RltdPties>'
        f"<Dbtr><Nm>Holder</Nm></Dbtr><Cdtr><Pty><Nm>{name}</Nm></Pty></Cdtr></RltdPties></TxDtls>"
        for name, amount in shares
    )
    return f"<NtryDtls>{details}</NtryDtls><AddtlNtryInf>SEPA</AddtlNtryInf>"


def balance(code, amount, direction):
    return (
        f"<Bal><Tp><CdOrPrtry><Cd>{code}</Cd></CdOrPrtry></Tp>"
        f'<Amt Ccy="EUR">{amount}</Amt><CdtDbtInd>{direction}</CdtDbtInd></Bal>'
    )


CAMT = (
    '<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.08"><BkToCstmrStmt><Stmt>'
    "<Acct><Id><IBAN>DE89</IBAN></Id></Acct>"
    + balance("OPBD", "10", "CRDT")
    + balance("CLBD", "25", "DBIT")
    + entry("30.00", "DBIT", payments(("Gym", "10.00"), ("Water", "20.00")))
    + entry("15.00", "DBIT", payments(("One", "10.00"), ("Other", "9.00")))
    + entry("10.00", "CRDT", "<RvslInd>true</RvslInd>" + payments(("Gym", "10.00")))
    + entry("99.00", "DBIT", status="<Sts><Cd>PDNG</Cd></Sts>")
    + "</Stmt></BkToCstmrStmt></Document>"
)
SAMPLES = {ofx: SGML, qif: QIF, camt: CAMT, mt940: MT940}
each_format = pytest.mark.parametrize("reader", SAMPLES, ids=["ofx", "qif", "camt", "mt940"])


def read(reader, text, encoding="utf-8", **answers):
    return reader.read(text.encode(encoding), lambda layout: Answers(**answers))


def shown(reading):
    return [f"{r.account} {r.date} {r.amount} {r.currency} {r.description}" for r in reading.rows]


def needs(reader, text, **answers):
    with pytest.raises(Undecided) as raised:
        read(reader, text, **answers)
    return raised.value.needs


@each_format
def test_a_format_recognises_only_its_own(reader):
    assert [own for own, text in SAMPLES.items() if reader.recognises(text.encode())] == [reader]
    assert not reader.recognises(b"Date,Amount\n2025-03-01,4.50\n")


@each_format
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(reader, encoding):
    text = SAMPLES[reader].replace("\n", "\r\n")

    assert reader.recognises(text.encode(encoding))
    assert read(reader, text, encoding, currency="USD") == read(
        reader, SAMPLES[reader], currency="USD"
    )


@each_format
@pytest.mark.parametrize("share", [0.45, 0.85])
def test_a_file_cut_short_is_refused(reader, share):
    text = SAMPLES[reader]

    with pytest.raises(Unreadable, match="cut short"):
        read(reader, text[: int(len(text) * share)], currency="USD")


def test_ofx_in_sgml():
    reading = read(ofx, SGML)

    assert shown(reading) == [
        "111 2025-03-01 -4.50 USD B&notes & Co",
        "111 2025-03-02 900.00 USD Acme payroll",
    ]
    assert reading.reconciliation.closing == Decimal("895.50")
    assert "cannot be checked" in reading.reconciliation.text


def test_ofx_in_xml_lists_what_it_does_not_read():
    reading = read(ofx, f"<OFX>{CARD}</OFX>")

    assert shown(reading) == ["222 2025-03-03 -9.00 EUR <b> Bar", "222 2025-03-04 -7.00 CHF Kiosk"]
    assert [skipped.line for skipped in reading.skipped] == [6, 7, 8]
    assert reading.is_card


def test_ofx_with_two_accounts_has_no_one_balance():
    reading = read(ofx, SGML.replace("</OFX>", f"{CARD}</OFX>"))

    assert [row.account for row in reading.rows] == ["111", "111", "222", "222"]
    assert reading.reconciliation is None
    assert not reading.is_card


@pytest.mark.parametrize("credit", ["+0900", "-0900"])
def test_ofx_with_positive_debits_asks_for_the_sign(credit):
    text = SGML.replace("-4,50", "4,50").replace("+0900", credit)

    reading = read(ofx, text, sign="positive")

    assert needs(ofx, text) == ["sign"]
    assert [row.amount for row in reading.rows] == [Decimal("-4.50"), 900]


def test_ofx_without_a_currency_asks():
    text = SGML.replace("<CURDEF>USD", "")

    assert needs(ofx, text) == ["currency"]
    assert read(ofx, text, currency="CAD").rows[0].currency == "CAD"


def test_a_statement_without_transactions_says_so():
    with pytest.raises(Unreadable, match="no transactions"):
        read(ofx, "<OFX><STMTRS><CURDEF>USD</STMTRS></OFX>")


def test_qif_with_lists_accounts_and_splits():
    reading = read(qif, QIF, currency="USD")

    assert shown(reading) == [
        "Checking 2004-01-05 -1010.00 USD Landlord Rent",
        "Visa 2004-01-25 -4.50 USD Cafe",
    ]
    assert [(s.line, s.reason) for s in reading.skipped] == [(9, "It is the opening balance.")]


def test_qif_asks_for_all_that_is_open():
    text = "!Type:CCard\nD01/02/2025\nT4.50\nPCafe\n^\n"

    reading = read(qif, text, date_order="DMY", currency="GBP", sign="positive")

    assert needs(qif, text) == ["dateOrder", "currency", "sign"]
    assert shown(reading) == [" 2025-02-01 -4.50 GBP Cafe"]
    assert reading.is_card


def test_camt_with_batches_a_reversal_and_a_pending_entry():
    reading = read(camt, CAMT)

    assert shown(reading) == [
        "DE89 2025-03-01 -10.00 EUR Gym SEPA",
        "DE89 2025-03-01 -20.00 EUR Water SEPA",
        "DE89 2025-03-01 -15.00 EUR SEPA",
        "DE89 2025-03-01 10.00 EUR Gym SEPA",
    ]
    assert [skipped.line for skipped in reading.skipped] == [4]
    assert (reading.reconciliation.agrees, reading.reconciliation.closing) == (True, -25)


def test_camt_with_a_prefix_for_its_namespace():
    text = CAMT.replace("<", "<n:").replace("<n:/", "</n:").replace("xmlns", "xmlns:n")

    assert camt.recognises(text.encode())
    assert read(camt, text) == read(camt, CAMT)


def test_camt_expands_no_entities():
    text = '<!DOCTYPE d [<!ENTITY a "aaaa">]>' + CAMT.replace("Gym", "&a;")

    with pytest.raises(Unreadable, match="document type"):
        read(camt, text)


def test_mt940_over_two_pages():
    reading = read(mt940, MT940)

    assert shown(reading) == [
        "37040044/0532013000 2024-12-31 -4.80 EUR Baeckerei Ost Brot",
        "37040044/0532013000 2025-01-03 -10 EUR J Smit Returned",
        "37040044/0532013000 2025-01-04 -100.20 EUR Garage",
    ]
    assert (reading.reconciliation.agrees, reading.reconciliation.closing) == (True, -15)


@pytest.mark.parametrize("broken", ["251303RC10,", "250103RC1,0,0", "250103RC1.000,00"])
def test_mt940_lists_a_bad_entry_and_logs_none_of_it(broken, caplog):
    reading = read(mt940, MT940.replace("250103RC10,", broken))

    assert len(reading.rows) == 2
    assert [skipped.line for skipped in reading.skipped] == [9]
    assert not reading.reconciliation.agrees
    assert not caplog.records
