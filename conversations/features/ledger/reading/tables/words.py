"""What banks write in headings and cells, by meaning.

Spaces part the words, and an underscore is a space within one. See `labels` for how they match.
"""

HEADINGS = {
    "date": "date dates datum data fecha dato dag day päivä kirjauspäivä kuupäev tarih tanggal "
    "ngày дата תאריך تاريخ ημερομηνία วันที่ buchungstag =buchung bokföringsdag bogført bokført "
    "posted timestamp time 日期 时间 時間 日付 年月日 取引日 利用日 记账日 交易日 일자 일시",
    "second date": "value valeur valor valuta valuty wertstellung =wert rentedatum rentedato "
    "interest due statement period settlement balancete arvopäivä 起息",
    "amount": "amount amt betrag umsatz montant importe monto valor montante importo bedrag belopp "
    "beløb beløp määrä summa suma sum kwota částka objem čiastka összeg iznos znesek tutar jumlah "
    "nominal mutasi сумма сума ποσό סכום المبلغ số_tiền =value =total =gross =brutto =net =netto "
    "金额 金額 发生额 금액",
    "charged": "billing billed charged settled =net =netto account_currency card_currency "
    "валюте_счета валюті_картки сумма_платежа חיוב 入账 人民币金额",
    "debit": "debit debits débito debet debe dr withdrawal withdrawn paid_out money_out outflow "
    "outgoing spent expense =out =charges =charge =purchases soll belastung ausgang ausgabe "
    "lastschrift retrait dépense sortie cargo cargos retiro gasto saída addebit uscite dare af "
    "uttag =ut ut_fra =ud hævet obciążeni wydatki terhelés borç расход списани дебет χρέωση חובה "
    "مدين ghi_nợ 支出 借方 出金 支払 引出 利用金額 提出 출금 이용금액",
    "credit": "credit credits kredit cr deposit paid_in money_in inflow incoming received income "
    "receipts lodgement =in haben gutschrift eingang einnahme dépôt recette entrée haber abono "
    "ingreso entrada accredit entrate avere bij insättning inn =ind indsat uznani wpływy jóváírás "
    "alacak приход поступлени зачислени кредит πίστωση זכות دائن ghi_có 收入 贷方 入金 入出金 預入 "
    "預り 預かり 存入 입금",
    "balance": "balance bal saldo solde kontostand egyenleg zůstatek zostatok sold likutis jääk "
    "bakiye остаток залишок баланс υπόλοιπο יתרה الرصيد số_dư running_total disponible 余额 餘額 "
    "残高 잔액",
    "fee": "fee fees gebühr frais comisión commission комиссия 手续费 手数料",
    "foreign": "original orig foreign local ursprüng fremdwährung origine origen extranjera "
    "původní étrangère 外币 現地 原币",
    "other figure": "number no nr num numéro número nummer id ref reference referenz code check "
    "cheque chq rate kurs taux quantity units price points cashback tax vat limit minimum due "
    "total_debits total_credits zip mcc iban bsb blz =# =card =account =year =month номер 号 番号",
    "direction": "d/k d/c c/d s/h dc dr/cr cr/dr sign indicator direction type kennzeichen sens "
    "signo tipo 收/支 收支 借贷",
    "payee": "payee merchant name counterparty counter_party beneficiary partner empfänger "
    "auftraggeber begünstigter zahlungspflichtige bénéficiaire beneficiario comercio "
    "estabelecimento establecimiento naam navn mottagare saaja odbiorca kontrahent gavėjas "
    "other_party получатель 对方户名 交易对方 商户 店名 利用先 가맹점",
    "description": "description desc details narrative narration particulars remarks =transaction "
    "=title =reason verwendungszweck beschreibung =text =tekst =teksti libellé intitulé concepto "
    "descripción detalle descrição histórico lançamento descrizione causale omschrijving "
    "mededeling beskrivning beskrivelse rubrik forklaring selitys opis tytuł popis közlemény "
    "açıklama keterangan paskirtis описание назначение опис περιγραφή תיאור nội_dung 摘要 内容 "
    "商品 说明 交易地点 적요 내용",
    "note": "memo note notes reference buchungstext type info message viesti 备注 備考 メモ",
    "other text": "account_name card_name member cardholder holder category bank_name ultimate "
    "extended kontoname kategorie id number code iban bic address city country",
    "account": "=account =account_no =account_number =account_name =account_id =konto "
    "=kontonummer =auftragskonto =iban_auftragskonto =iban =iban/bban =compte =numéro_de_compte "
    "=cuenta =conta =conto =rekening =rekeningnummer =product =счет =账号 =口座番号",
    "status": "status state statut estado stato статус 状态",
    "card": "card cardmember cardholder kreditkarte carte tarjeta cartão 信用卡 カード",
}

# Whole cells.
MONEY_OUT = (
    "d dr db dbit debit debet débito debe s soll af out - withdrawal expense sale purchase charge "
    "fee atm pos cargo addebito uscita saída belastung ausgabe obciążenie borç дебет расход "
    "списание 支出 支 借 出金 출금"
)
MONEY_IN = (
    "c cr crdt k credit kredit crédito haber h haben bij in + deposit income refund return abono "
    "accredito entrata entrada gutschrift einnahme uznanie alacak кредит приход пополнение 收入 收 "
    "贷 入金 입금"
)
NOT_BOOKED = (
    "pending declined denied failed reverted cancelled canceled rejected void voided vorgemerkt "
    "umsatz_vorgemerkt abgelehnt en_attente annulé refusé pendiente rechazado pendente reserved "
    "reserverat reserveret reservert 交易关闭"
)

# Whole cells, but for a date and the FILLERS.
SUMMARIES = {
    "opening": "opening_balance beginning_balance starting_balance start_balance initial_balance "
    "previous_balance prior_balance balance_forward balance_brought_forward brought_forward "
    "balance_b/f b/f anfangssaldo anfangsbestand alter_kontostand alter_saldo startsaldo "
    "saldovortrag solde_initial ancien_solde solde_précédent saldo_anterior saldo_inicial "
    "saldo_iniziale saldo_precedente beginsaldo ingående_saldo inngående_saldo alkusaldo algsaldo "
    "saldo_początkowe počáteční_zůstatek likutis_pradžiai saldo_awal входящий_остаток 期初余额 "
    "上期余额 繰越 前月繰越",
    "closing": "closing_balance ending_balance end_balance final_balance balance_carried_forward "
    "carried_forward balance_c/f c/f statement_balance endsaldo schlusssaldo endbestand "
    "neuer_kontostand neuer_saldo kontostand tagessaldo solde_final nouveau_solde solde saldo "
    "s_a_l_d_o saldo_final saldo_atual saldo_actual saldo_do_dia saldo_finale eindsaldo "
    "utgående_saldo loppusaldo lõppsaldo saldo_końcowe konečný_zůstatek likutis_pabaigai "
    "saldo_akhir исходящий_остаток 期末余额 balance new_balance",
    "total": "total totals subtotal sub_total grand_total total_debits total_credits total_amount "
    "total_deposits total_withdrawals turnover sum summe gesamt gesamtsumme totale totaal totaux "
    "totalt summa razem suma celkem käive apyvarta итого всего обороты 合计 总计 合計 小計 합계",
}
FILLERS = "as of at on for the period am vom per au al em op"
# Shops have these names too.
ALSO_SHOPS = "total new_balance"

# Anywhere in a description.
CARD_PAYMENTS = (
    "thank_you thankyou payment_received autopay_payment automatic_payment paiement_reçu "
    "paiement_merci pagamento_recebido pagamento_efetuado su_pago pago_recibido ihre_zahlung "
    "zahlung_erhalten"
)
PAYMENTS = (
    "=payment =autopay =online_payment =internet_payment =mobile_payment =electronic_payment "
    "=direct_debit_payment =paiement =pago =pagamento =zahlung"
)
INCOME = (
    "salary payroll wages paycheck deposit refund dividend cashback interest_earned gehalt lohn "
    "gutschrift salaire remboursement nómina salario stipendio salaris lön løn lønn palkka "
    "wynagrodzenie зарплата 工资 給与 급여"
)
SPENDING = (
    "purchase pos atm withdrawal fee coffee cafe restaurant grocery groceries supermarket market "
    "pharmacy fuel parking bakery pizza subscription kartenzahlung lastschrift achat retrait "
    "compra pagamento_pos покупка 消费"
)
CARDS = (
    "credit_card credit_limit minimum_payment card_member cardmember kreditkarte carte_de_crédit "
    "tarjeta_de_crédito cartão_de_crédito carta_di_credito creditcard 信用卡"
)
CURRENCY_LABELS = (
    "currency ccy währung devise monnaie moneda divisa moeda valuta waluta měna валюта 币种 通貨"
)
