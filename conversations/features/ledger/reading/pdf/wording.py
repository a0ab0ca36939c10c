"""What printed statements say, beyond the `words` of any table. For folded text."""

import re


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b")


STATEMENT = _words(
    r"statements?|transactions?|account (?:activity|summary|history)|\w*auszug|umsatze"
    r"|(?:kredit)?kartenabrechnung|releve|extrait de compte|extracto|estado de cuenta|movimientos"
    r"|extrato|estratto|\w*afschrift|konto(?:utdrag|udtog|utskrift)|wyciag|выписка"
)
OTHER_PAPER = _words(
    r"invoice|receipt|policy|contract|agreement|quot(?:e|ation)|itinerary|pay ?(?:slip|stub)|folio"
    r"|(?:your|electricity|energy|gas|water|phone|utility) bill|expense (?:report|claim)"
    r"|(?:earnings|income) statement|statement of work|(?:amorti[sz]ation|payment) schedule"
    r"|rechnung|quittung|\w*vertrag|facture|contrat|factura|contrato|fattura|factuur"
)
CARD = _words(
    r"credit limit|credit (?:access )?line|minimum (?:payment|amount|due)|card statement"
    r"|kreditkarten?abrechnung|paiement minimum|pago minimo|pagamento minimo"
    r"|credit card|kreditkarte|tarjeta de credito|cartao de credito|carte de credit|creditcard"
)
BANK = _words(
    r"checking|chequing|current account|savings account|deposits|withdrawals|paid in|overdraft"
    r"|girokonto"
)

PAYMENTS = _words(r"payments?")
REPAYMENT = _words(r"(?<!card )payment|autopay|thank you|refund|return|cashback|rebate")
NOT_A_COLUMN = _words(r"due|limit|minimum|available credit|rate|kurs|number|no|points")
OTHER_DATE = _words(r"^(?:bu-tag|wert|valuta|valeur|value dt|trans|post)$")

MONEY_IN = _words(r"deposits?|credits|additions|refunds?|money in|paid in|gutschriften|gunsten")
MONEY_OUT = _words(
    r"withdrawals?|debits|subtractions|purchases?|che(?:ck|que)s|fees|charge[sd]|advances"
    r"|money out|paid out|belastungen|lasten"
)
UNBOOKED = _words(r"pending|scheduled|upcoming|vorgemerkte?")
DAILY_BALANCES = _words(r"daily (?:\w+ )?balances?|balances? by date")
SECTIONS = (MONEY_IN, MONEY_OUT, PAYMENTS, UNBOOKED, DAILY_BALANCES, STATEMENT)
SECTION = re.compile("|".join(words.pattern for words in SECTIONS))
TOTAL = _words(r"^(?:new |grand )?(?:sub-? ?)?(?:totals?|totale|totaal|\w*summe|gesamt\w*)")
TOTALLED = _words(
    r"for|of|this|to date|amounts?|due|new|balance|payments?|deposits?|withdrawals?|credits?"
    r"|debits?|purchases|fees|charges|interest|transactions|money|paid|che(?:ck|que)s|des|\d{4}"
)

OPENING = _words(
    r"^(?:your |statement )?(?:opening|beginning|starting|start|previous|prior|last month's)"
    r" (?:statement |account )?balance|^balance (?:from|of) (?:your )?(?:last|previous) statement"
    r"|^(?:alter (?:kontostand|saldo)|anfangs(?:saldo|bestand)|ancien solde|solde precedent"
    r"|saldo (?:anterior|inicial|iniziale)|beginsaldo|vorig saldo|oud saldo)"
)
CLOSING = _words(
    r"^(?:your |statement |= ?)?(?:closing|ending|end|new|final) (?:statement |account )?balance"
    r"|^(?:neuer (?:kontostand|saldo)|(?:end|schluss)(?:saldo|bestand)|nouveau solde"
    r"|saldo (?:final|finale|actual|atual)|eindsaldo|nieuw saldo|total amount due)"
)
CARRIED = _words(
    r"^(?:balance )?(?:(?:brought|carried) (?:forward|over)|[bc]/f)|^balance forward|^ubertrag"
    r"|^(?:balance|saldo|kontostand|solde(?: crediteur| debiteur)?)"
    r"(?=\W*$|\W+(?:\d|(?:on|at|as|am|per|vom|au|al|em|op)\b))"
)
ACCOUNT = re.compile(
    r"\b(?:iban\W{0,3}([a-z]{2}\d\d(?: ?[a-z\d]{4}){2,7}(?: ?\d{1,3})?)\b"
    r"|(?:account|card|konto|compte|cuenta|conta)[ -]?(?:number|no|nummer|nr|ending(?: in)?)?"
    r"[ .:#]{0,4}([\dx*][\dx* -]{2,30}\d))"
)
CURRENCY = _words(r"currency|amounts? (?:are )?in|wahrung|devise|moneda|moeda")
