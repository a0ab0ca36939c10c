"""The words around a figure that tell what it is said to be.

They are fullest for English. A figure with none of them is judged by its value and plain words.
"""

import re
from enum import Flag, auto

from conversations.memory.reading.words import UNSPACED, terms


class Role(Flag):
    """A word with several meanings gives all of them."""

    NONE = 0
    PAYMENT = auto()
    LAST_PAYMENT = auto()
    MINIMUM = auto()
    INTEREST = auto()
    TOTAL = auto()
    OWED = auto()
    FEE = auto()
    DOWN_PAYMENT = auto()
    PAID_IN = auto()
    SAVING = auto()
    FUND = auto()
    RENT = auto()
    INCOME = auto()
    TAX = auto()
    INSURANCE = auto()
    TIME = auto()


BILLS = Role.PAYMENT | Role.MINIMUM | Role.RENT | Role.FEE | Role.TAX | Role.INSURANCE
PAID = BILLS | Role.LAST_PAYMENT | Role.TOTAL
SAVINGS = Role.SAVING | Role.FUND | Role.TOTAL | Role.PAID_IN
EARNINGS = Role.INCOME | Role.INTEREST
ONE_AT_A_TIME = (Role.RENT, Role.INCOME, EARNINGS)
BALANCES = (Role.OWED, Role.FUND, SAVINGS)
LUMP_SUMS = Role.INTEREST | Role.TOTAL | Role.OWED | Role.DOWN_PAYMENT | Role.FUND
OF_RATES = Role.INTEREST | Role.FEE | Role.DOWN_PAYMENT | Role.TAX

LETTER = rf"(?-i:[^\W\d_{UNSPACED}])"  # Folding the case of these ranges is slow to compile.


def whole(words: str) -> str:
    """A pattern for whole words. Unlike \\b, it also suits scripts that have no spaces."""
    return rf"(?<!{LETTER})(?:{words})(?!{LETTER})"


def anywhere(words: str) -> re.Pattern[str]:
    return re.compile(whole(words), re.IGNORECASE)


def at_end(words: str) -> re.Pattern[str]:
    return re.compile(rf"{whole(words)}\s*$", re.IGNORECASE)


# Where two begin at the same word, the earlier one wins.
NAMES = {
    Role.LAST_PAYMENT: r"(?:last|final) (?:monthly )?payment",
    Role.MINIMUM: r"minimum(?: monthly)?(?: payments?)?|min",
    Role.DOWN_PAYMENT: r"down ?payment|anzahlung|enganche|apport|首付",
    Role.RENT: r"(?:monthly )?rent(?:al)?(?: payments?)?|landlord|miete"
    r"|alquiler|loyer|aluguel|affitto|房租",
    Role.INCOME: r"(?:total )?(?:monthly |annual )?(?:income|salary|wages?|paycheck)|take[- ]home"
    r"(?: pay)?|(?:net|your|my) pay|gehalt|einkommen|sueldo|salario|salário|salaire|stipendio"
    r"|(?:pay |a )raise|工资|收入|月薪|年薪",
    Role.PAYMENT: r"(?:total monthly |loan |mortgage |card |debt )*(?:(?:re)?payments?"
    r"|instal?lments?)|monatsrate|monatliche (?:rate|zahlung)|cuota|pago mensual|mensualités?"
    r"|paiement mensuel|parcela|prestação|rata|月供|每月还款额?",
    Role.INTEREST: r"(?:total (?:amount of |cost of )?)?interest(?! rate)(?: paid| payments?)?"
    r"|growth|(?:gesamt)?zinsen|(?:total de )?intereses|intérêts|juros|interessi|总?利息",
    Role.PAID_IN: r"(?:total )?(?:paid in|contribut\w+|deposits)",
    Role.FEE: r"(?:balance )?(?:transfer )?fees?|gebühr|comisión|frais|手续费",
    Role.FUND: r"emergency fund",
    Role.TAX: r"(?<!after.)(?<!before.)(?<!pre-)tax(?:es)?",
    Role.INSURANCE: r"insurance(?: payments?)?",
    Role.TOTAL: r"(?:in )?total(?! (?:debt|balance|loan|of \w))(?: amount)?(?: paid| payments?)?"
    r"|altogether|grows? to|future value|(?:final|ending) (?:balance|amount)|end up with"
    r"|(?:balance|savings) (?:will|would) be|(?:will|would|ll|d) have(?: saved)?"
    r"|insgesamt|gesamtbetrag|总额|总共",
    Role.OWED: r"loans?|mortgage|principal|borrow\w*|balance|debts?|ow(?:e|ing)|pay(?:ing)? off"
    r"|kredit|darlehen|schulden|préstamo|hipoteca|deuda|prêt|dette|贷款|房贷",
    Role.SAVING: r"sav(?:es?|ing)|set aside",
    SAVINGS: r"savings|saved",
    EARNINGS: r"earn\w*|verdiene\w*|gan[oa]s?|gagne[sz]?",
    PAID: r"(?:re)?pay(?:s|ing)?|zahl\w+|pag[ao]\w*|pa[iy]e\w*",
}
ROLES = list(NAMES)
NAME = anywhere("|".join(f"({words})" for words in NAMES.values()))
RATE_NAME = anywhere(r"apr|apy|rate|return|at|zinssatz|tasa|taux|年?利率")
# In "the total with interest", the total is what is named.
INCLUSION = anywhere(r"(?:including|includes|with|plus|principal and) (?:the )?interest")

PERIODS = {
    "month": r"(?:a|per|each|every) month|monthly|pcm|mo|monatlich\w*|(?:im|pro) monat|al mes"
    r"|mensual\w*|par mois|mensuel\w*|por mês|al mese|每个?月|月供|月薪",
    "year": r"(?:a|per|each|every) year|yearly|annual(?:ly)?|per annum|yr|jährlich\w*"
    r"|(?:im|pro) jahr|al año|anual\w*|par an|每年|年薪",
    "week": r"(?:a|per|each|every) week|weekly|pro woche|por semana|par semaine|每周",
}
PERIOD = anywhere("|".join(f"({words})" for words in PERIODS.values()))

HEDGE = at_end(
    r"about|around|roughly|approximately|approx\.?|nearly|almost|close to|just (?:over|under)"
    r"|[~≈]|etwa|ca\.|rund|ungefähr|unos|aproximadamente|alrededor de|cerca de|environ|circa|大?约"
)
BOUND = at_end(r"over|under|above|below|than|at (?:least|most)|up to|within|between|by")
COPULA = at_end(
    r"is|it['’]?s|are|was|be|(?:comes?|works?|amounts?)(?: out)? (?:to|at)|[:=|]"
    r"|ist|beträgt|es|será|sería|est|sera|é|è|是|为"
)
PREPOSITION = at_end(r"(?:for|on|from|with|than|by)(?: an?| the| your| my)?")
JOINT = re.compile(rf"[,;(),、;]|{whole('and|but|while|which|so|or|und|aber|y|et|mais')}", re.I)
# What may stand between a figure and a name that follows it, as in "500 a month in total interest".
LINK = re.compile(
    r"\s*(?:(?P<purpose>for|on|towards?|to)\s|(?:in|of|as|an|de|en)\s(?!total\s*(?:\W|$|over|for)))?"
    r"\s*(?:(?:the|your|my|an?|credit card|student|car|home|personal)\s+)*",
    re.IGNORECASE,
)
DOWN = re.compile(r"\s*down\b", re.IGNORECASE)

TIME_TAKEN = at_end(r"takes?(?: you)?|term (?:is|of)|dauert|需要")
TIME_UNTIL = at_end(r"in|after|en|dans|nach")
FINISHING = anywhere(
    r"clear\w*|(?:pay|paid)(?: \w+){0,3} off|debt[- ]free|repa(?:y|id)|grows?|reach|have"
    r"|schuldenfrei|abbezahlt|pagar\w*|rembours\w+"
)

CONDITION = at_end(r"at|over|after|for|with|an?|bei|über|nach|al|sur")
YOURS = anywhere(r"your?|dein\w*|du|ihre?|tus?|sus?|votre|vos|ton|ta|seu|sua|你|您")
NAMED_AS_YOURS = anywhere(r"your|dein\w*|ihre?|tus?|sus?|votre|vos|ton|seu|sua|你的|您的")
CONDITIONAL = anywhere(r"if|would|d|could|wenn|würde\w*|si|se|如果")
SPENT = anywhere(r"cost|paid|spent|bought")
ADDITION = anywhere(r"also|another|other|second|plus|too|auch|también|aussi|还有")
ALTERNATIVE = anywhere(
    r"if you(?! (?:borrow|take|pay|save|keep|continue|make|invest|stick)\b)|instead|extra"
    r"|additional|another|more|less|increas\w+|reduc\w+|rais\w+|lower\w*|higher|shorter|longer"
    r"|for example|e\.g|typical\w*|usually|average|first|tax\w*|insurance|leaves?|could|might"
    r"|aim|consider|try|recommend\w*|afford|difference"
)
THIRD_PERSON = anywhere(r"he|she|his|her|他|她")
LOOKING_BACK = anywhere(
    r"from|previous|original|old|used to|instead of|rather than|compared|vorher|antes|avant|原来"
)
CORRECTION = anywhere(
    r"actually|sorry|oops|typo|correction|i meant?|make (?:it|that)|^no|wait|now|instead|changed?"
    r"|(?:went|gone) (?:up|down)|(?:up|down) to|rose|raised|dropped|refinanced"
    r"|eigentlich|jetzt|perdón|en realidad|ahora|pardon"
    r"|en fait|maintenant|不对|其实|改成|现在"
)

# Words that could be said of any figure, and so tell none from another.
FILLER = frozenset(
    terms(
        """amount balance total payment pay paid cost spend spent make earn owe month monthly year
        yearly annual annually week weekly per every around roughly approximately nearly almost
        currently current now new actually sorry oops meant mean wait said say told mentioned based
        got get come take went go free debt like well yes ok okay remind tell know figure
        earlier previously already right still exactly noted day down gone rose raised dropped
        changed refinanced typo correction instead
        ich ist mein meine der die das und de la el es mi le est mon ma"""
    )
)


def role_of(name: re.Match[str]) -> Role:
    """For a match of NAME."""
    return ROLES[(name.lastindex or 1) - 1]


def period_of(period: re.Match[str] | None) -> str:
    """For a match of PERIOD."""
    return list(PERIODS)[(period.lastindex or 1) - 1] if period else ""
