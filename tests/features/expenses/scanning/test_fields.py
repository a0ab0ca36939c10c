from datetime import date
from decimal import Decimal

import pytest

from conversations.features.expenses.scanning import fields

TODAY = date(2025, 6, 15)


def scan(text, home="USD"):
    return fields.find(text.split("|"), TODAY, home)


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("Subtotal 10.00|Tax 0.80|Total 10.80|Cash 20.00|Change 9.20", "10.80"),
        ("Total 10.80|Total savings 14.00|Total tax 0.80|Total items 3", "10.80"),
        ("Total 10.82|Rounding -0.02|Total 10.80", "10.80"),
        ("Total 10.82|Rounding -0.02|Cash 20.00|Change 9.20", "10.80"),
        ("Total incl. GST 10.82|Rounding adj -0.02|10.80|Cash 10.80", "10.80"),
        ("Total 10.82|Rounding adjustment 10.80", "10.80"),
        ("Total 40.00|Visa 40.00|Tip 6.00|Total 46.00", "46.00"),
        ("Total 40.00|Suggested tip|18% Tip 7.20 Total 47.20|20% Tip 8.00 Total 48.00", "40.00"),
        ("Total 50.00|Discount -5.00|Total 45.00", "45.00"),
        ("Total 50.00|Tax 4.00|Total 54.00", "54.00"),
        ("Total 40.80|Total paid 50.00|Change 9.20", "40.80"),
        ("Gift card 5.00|Tea 1,2O|Total 6.20", "6.20"),
        ("Total 30.00|Cash 10.00|Visa 20.00", "30.00"),
        ("Total 300.00|Visa -300.00|Balance due 0.00", "300.00"),
        ("Total 300.00|Deposit -100.00|Balance due 200.00", "300.00"),
        ("Total 10.60|GST summary|Total 10.00 0.60", "10.60"),
        ("Total 10.60|GST summary|Total 0.60", "10.60"),
        ("Total (GST incl) 10.60|Total includes GST of 0.60", "10.60"),
        ("Total sales (inclusive of GST) : 10.60", "10.60"),
        ("GST 0.60|Total with GST @ 6% 10.60", "10.60"),
        ("TOTAL|$12.50", "12.50"),
        ("TOTALRM12.50", "12.50"),
        ("Total.........12.50", "12.50"),
        ("Total:12.50", "12.50"),
        ("Subtotal 20.40|Cash 20.40", "20.40"),
        ("Subtotal 20.00|Tax 1.60|T#t@l 21.60", "21.60"),
        ("Netto 1.037,45|MwSt 197,11|Summe 1.234,56", "1234.56"),
        ("Total HT 1 000,00 €|Total TTC 1 200,00 €", "1200.00"),
        ("Total CHF 1'250.-", "1250"),
        ("Grand Total ₹1,23,456.00", "123456.00"),
        ("小計 ¥1,000|消費税 ¥100|合計 ¥1,100|お預り ¥2,000|お釣 ¥900", "1100"),
        ("Total Rp 125.000|Tunai 150.000|Kembali 25.000", "125000"),
        ("Distance 4.20 km|Total €18", "18"),
        ("Total KWD 3.750", "3.750"),
        ("Total 15.92|Cash 20.00|Change 4.10", "15.90"),
        ("Total 15.90|Amount paid 20.00|Balance 4.10", "15.90"),
        ("Total 15.90|Card balance 33.20|Minimum amount 50.00", "15.90"),
        ("Total 15.90|Total GST payable 0.90", "15.90"),
        ("Total 15.90|Rounded 0.02", "15.90"),
        ("Gross amount 15.00|GST 0.90|Net amount 15.90|Cash 20.00|Change 4.10", "15.90"),
        ("Tea 5.90|Cake 10.00|Cash 16.00|Change .10", "15.90"),
        ("Total 15.90 GST 0.90", "15.90"),
        ("Total (VAT 0.90) 15.90", "15.90"),
        ("Totl RM15.9O", "15.90"),
        ("SUMA PTU 4,30|SUMA PLN 23,00", "23.00"),
    ],
)
def test_the_total_is_what_was_paid(text, total):
    assert scan(text).total == Decimal(total)


@pytest.mark.parametrize(
    "text",
    [
        "Tea 3.00|Cake 4.00",
        "Total 12.00|Total 19.00",
        "Total 78.80|Cash 20.00|Change 9.20",
        "Total -12.00",
        "Subtotal 16.25|Tax|Total 1.30",
        "Cash 50.00",
    ],
)
def test_an_unsure_total_is_empty(text):
    assert scan(text).total is None


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Austin, TX 78701|03/04/2025", "2025-03-04"),
        ("Total £4.00|03/04/2025", "2025-04-03"),
        ("Tel +61 2 5550 1234|03/04/25", "2025-04-03"),
        ("Total RM4.00|03/04/202514:30", "2025-04-03"),
        ("03.04.25", "2025-04-03"),
        ("Date:03/04/2025|VAT 1.00", "2025-04-03"),
        ("03/11/2025", "2025-03-11"),
        ("25/03/2025", "2025-03-25"),
        ("2025-03-04T10:00", "2025-03-04"),
        ("2025年3月4日", "2025-03-04"),
        ("合計 500円|25/03/04", "2025-03-04"),
        ("March 4th, 2025", "2025-03-04"),
        ("04MAR25 10:15", "2025-03-04"),
        ("4 de marzo de 2025", "2025-03-04"),
        ("4. März 2025", "2025-03-04"),
        ("Table 12 Mar 4, 2025", "2025-03-04"),
        ("Due date 2025-04-01|Invoice date 2025-03-04", "2025-03-04"),
        ("Arrival 2025-03-01|Departure 2025-03-04", "2025-03-04"),
        ("Table 12 Mar 14, 2025", "2025-03-14"),
        ("Chk 12 Tue 04 Mar 2025", "2025-03-04"),
        ("2025-Mar-04", "2025-03-04"),
        ("Mar/04/2025", "2025-03-04"),
        ("O4-0CT-2O24", "2024-10-04"),
        ("20250304 12:01", "2025-03-04"),
        ("GST 0.20|04032025", "2025-03-04"),
        ("GST 0.20|04/03/20218:13 PM", "2021-03-04"),
        ("GST 0.20|No 5-1-12, Jalan 2/3|04/03/2025", "2025-03-04"),
        ("03/04/2025|Return by 03/25/2025", "2025-03-04"),
        ("03/04/2025|Return by 25/04/2025", "2025-04-03"),
        ("(608) 555-0142|03/04/2025", "2025-03-04"),
        ("Total $4.00|03/04/2025", "2025-03-04"),
        ("GST $0.20|Total $4.00|03/04/2025", "2025-04-03"),
        ("2025-03-04 12:30|2025-03-04 12:31|2025-03-01 12:31", "2025-03-04"),
        ("Total 4.00|03/04/2025", "None"),
        ("Invoice no: 20250304", "None"),
        ("2025-12-01", "None"),
        ("2025-01-05|2025-02-07", "None"),
        ("Tel 01.02.03.04.05", "None"),
    ],
)
def test_the_date_is_read_in_the_order_of_its_country(text, day):
    assert str(scan(text).date) == day


@pytest.mark.parametrize(
    ("text", "home", "currency"),
    [
        ("Total 4,00 €", "USD", "EUR"),
        ("Total $4.00", "CAD", "CAD"),
        ("Total $4.00", "EUR", ""),
        ("ABN 12 345|Total $4.00", "USD", "AUD"),
        ("Boston, MA 02110|Total 4.00", "EUR", "USD"),
        ("London|Total USD 4.00", "GBP", "USD"),
        ("Kedai Sdn Bhd|Total $4.00", "USD", ""),
        ("Total R$ 4,00", "USD", "BRL"),
        ("Oslo|Totalt 40,00 kr", "USD", "NOK"),
        ("TRY OUR NEW MENU|Total $4.00", "USD", "USD"),
        ("Total 4.00", "USD", ""),
    ],
)
def test_the_currency_needs_a_sign_or_a_country(text, home, currency):
    assert scan(text, home).currency == currency


@pytest.mark.parametrize(
    ("text", "merchant", "category"),
    [
        ("TAX INVOICE|Grand Hotel|Room 140.00|Breakfast 12.00", "Grand Hotel", "lodging"),
        ("Welcome to City Taxi|Fare 12.00", "City Taxi", "transport"),
        ("Acme Ltd INVOICE|Total 5.00", "Acme Ltd", ""),
        ("12 High Street|Total 5.00", "", ""),
    ],
)
def test_the_merchant_heads_the_receipt(text, merchant, category):
    found = scan(text)
    assert (found.merchant, found.category) == (merchant, category)


def test_a_policy_is_not_a_receipt():
    rule = "Employees must keep a receipt for each meal whose total is more than $25.00 in a day."
    assert not scan(
        f"Travel policy|Date: 2025-01-01|Receipts|{rule}|{rule}|Total $75.00"
    ).is_receipt
    assert not scan("Travel policy|Receipt rules|Hotel $150.00|Meals $50.00").is_receipt
    assert scan("Corner Shop|Total 5.00").is_receipt
