"""What receipts print, by language. An underscore is a space, which OCR often drops."""

import re

from conversations.finance.spelling import EDGE, fold


def any_of(words: str) -> re.Pattern[str]:
    """To search folded text with. Long phrases count even when run into their neighbours."""
    long: list[str] = []
    short: list[str] = []
    for word in sorted(fold(words).split(), key=len, reverse=True):
        pattern = r"[ .-]{0,2}".join(map(re.escape, word.split("_")))
        (long if len(word) > 9 else short).append(pattern)
    # An edge is slow to compile, so the short words share theirs.
    return re.compile("|".join([*long, f"{EDGE}(?:{'|'.join(short)}){EDGE}"] if short else long))


TOTAL = any_of("""total totale totaal totalt totai tota1 t0tal amount summe gesamt betrag montant
    importe importo bedrag valor summa sum i_alt yhteensä suma razem celkem összesen toplam jumlah
    ttl total_amount total_sales amt fare 合计 合計 总计 總計 金额 金額 итого итог всего 합계""")
FINAL = any_of("""grand_total total_due amount_due balance_due to_pay payable net_total nett_total
    nett total_charged amount_charged rounded rounded_total
    total_rounded after_rounding after_adj after_adjustment invoice_total order_total final_total
    zu_zahlen zahlbetrag gesamtbetrag gesamtsumme endbetrag rechnungsbetrag bruttobetrag total_ttc
    montant_ttc à_payer a_pagar totale_complessivo da_pagare te_betalen att_betala å_betale
    at_betale do_zapłaty k_úhradě fizetendő genel_toplam jumlah_besar 实付 实收 应付
    价税合计 領収金額 к_оплате""")
# The total, or else the banknote that was handed over.
TOTAL_PAID = any_of("total_paid amount_paid you_paid total_payment")
SUBTOTAL = any_of("""sub_total sub_totale sub_totaal sous_total zwischensumme delsumma ara_toplam
    excl excluding exclusive before_tax before_gst before_vat w/o ex_vat ex_gst net_amount total_net
    netto nettobetrag ht imponible imponibile taxable 小计 小計""")
TAX = any_of("""tax taxes vat gst hst pst qst sst cgst sgst igst mwst ust steuer tva iva btw moms
    mva alv ptu dph áfa kdv ppn tributos impostos 消費税 税额 税額 内税 ндс""")
TAX_TABLE = any_of("""tax_summary gst_summary vat_summary tax_breakdown
    tax_analysis gst_analysis vat_analysis""")
WITH_TAX = re.compile(
    r"(?<![a-z])(?:[il1]n[ck][l1i]?|with|w/|after|con|mit|ttc|compris)|incl|税込|含税"
)
# Such as "Total includes VAT of 1.20".
OF_WHICH = any_of("includes included_in contains of_which davon enthalten dont di_cui varav heraf")
DISCOUNT = any_of("""discount disc less saving savings saved coupon voucher rabatt remise descuento
    desconto sconto korting 优惠 折扣 値引 скидка""")
COUNT = any_of("qty quantity item items count points articles artikel artículos itens 数量 点数")
TIP = any_of("tip gratuity service trinkgeld pourboire propina gorjeta mancia fooi dricks")
ASIDE = any_of("suggested suggestion recommended sugerida minimum spend card_balance card_bal")
ROUNDING = any_of(
    "rounding round_off round_adj rnd adj rundung arrondi redondeo afronding avrundning"
)
CASH = any_of("""cash tendered tender received bar bargeld gegeben espèces efectivo entregado
    contanti contante contant kontant dinheiro gotówka hotovost nakit tunai
    现金 現金 預り наличными""")
CHANGE = any_of("""change rückgeld zurück wechselgeld rendu monnaie cambio resto troco wisselgeld
    terug växel tilbake reszta baki kembali kembalian 找零 釣 сдача""")
CARD = any_of("""card visa master mastercard maestro amex debit credit eftpos contactless deposit
    payment paid karte girocard kartenzahlung carte cb tarjeta carta cartão pin kort karta
    upi 微信 支付宝""")

RECEIPT = any_of("""receipt invoice bill folio cashier rechnung quittung beleg kassenbon facture
    reçu ticket factura recibo fattura scontrino ricevuta documento_commerciale cupom fatura
    factuur kassabon kvitto kvittering paragon faktura resit 发票 收据 小票 領収 чек""")
RULES = any_of(
    "policy guidelines handbook agreement contract richtlinie vertrag politique política"
)
NOT_A_NAME = any_of("""welcome thank thanks shopping_with copy customer original duplicate page
    date tel phone willkommen bienvenue bienvenido order table www""")
COMPANY = any_of(
    "sdn bhd s/b ltd limited llc inc plc gmbh sarl sas srl s.r.l s.l b.v pty pte ltda 公司"
)
DATE = any_of("date dated issued paid datum rechnungsdatum fecha data dato tarikh 日期 дата")
NUMBERED = re.compile(r"(?:no|nr|#|id|ref|inv|invoice|bill|order|tel|fax|code)\W*$")
OTHER_DATE = any_of("""due valid until expires expiry exp before return returns arrival arrive
    check_in entry since period fällig gültig anreise échéance arrivée vencimiento llegada
    scadenza""")

CATEGORIES = {
    "lodging": any_of("""hotel hôtel motel hostel inn suites resort airbnb accommodation lodging
        room nights folio übernachtung zimmer chambre nuitée habitación albergo 酒店 住宿 宿泊"""),
    "transport": any_of("""taxi cab uber lyft fare rail railway train airline airlines airways
        flight parking toll petrol diesel unleaded fuel pump bus car_rental fahrkarte fahrpreis
        tankstelle péage gazole gasolina 出租车 タクシー"""),
    "meals": any_of("""restaurant restoran ristorante restaurante trattoria pizzeria bistro
        brasserie café coffee bakery grill diner pub gasthaus bäckerei boulangerie table tisch mesa
        server gratuity dine_in take_away lunch dinner breakfast burger pizza sandwich latte
        espresso cappuccino 餐"""),
    "supplies": any_of("""stationery office_supplies hardware paper toner ink pens stapler
        envelopes notebook cable bürobedarf papeterie papelería 文具"""),
}
