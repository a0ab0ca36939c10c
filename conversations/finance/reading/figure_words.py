"""The words around a number that say what kind of figure it is, or that it is none."""

import re
from enum import StrEnum
from functools import cache

from conversations.finance.reading import cldr
from conversations.finance.spelling import EDGE, Words, any_of, cues, listed, table


class Unit(StrEnum):
    DECADE = "decade"
    YEAR = "year"
    MONTH = "month"
    PERCENT = "percent"
    BARE_RATE = "bare rate"
    """Named as a rate, but without a percent sign."""


MONTHS_IN: dict[Unit | None, int] = {Unit.DECADE: 120, Unit.YEAR: 12, Unit.MONTH: 1}
# CLDR has the formal names.
UNITS = {
    Unit.DECADE: "decade decades década décadas",
    Unit.YEAR: "y yr yrs Jahren Jahres jaren jarig jarige jährige годы साल सालों saal 年間 年期 "
    "lat lata yıl yılda yıllık",
    Unit.MONTH: "mo mos mth mths mnths Monaten mensualidades mensualités महीनों "
    "payments instalments installments cuotas parcelas Monatsraten "
    "mahine miesięcy miesiące 個月 ヶ月 カ月 ヵ月 ケ月 달",
    Unit.PERCENT: "% pct pc per_cent per_cento pourcent porciento फीसदी 퍼센트 프로",
}

# Amounts
COINS = Words(
    table({100: "cent cents ¢ centavos céntimos centimes pence paise 分钱", 10: "毛 角 毛钱"})
)
NO_CENTS = re.compile(r"[.,:]--?(?!\d)|/-")
AFTER_SCALE = re.compile(r"\.? ?(?:de |d'|di |of )?")
AFTER_CHANGE = re.compile(r"[的了钱]|(?!\w)")
PER_PERIOD = re.compile(r" ?(?:/|an? |per )(?! ?(?:y|ann))")
# Letters that may touch a figure. Any others make it a name or a measure, such as 4G or 10km.
TOUCHING = re.compile(rf"{any_of(listed('pm pcm pa pw p.a p.m p/m p/a ish'))}{EDGE}|(?![a-z])")

# Rates
PERCENT_BEFORE = cues("百分之")
PERCENT_BEFORE_IN_A_FIELD = cues("百分之 %")
RATE_NAMES = "apr apy aer TAE TAEG"
RATE_AFTER = cues(RATE_NAMES)
RATE_LEADS = f"{RATE_NAMES} rate Zinssatz taux tasa tasso taxa_de_juros ставка 利率 金利 금리"
COPULAS = ": = of is was at von de del es est 是 为 は 는"
RATE_BEFORE = re.compile(rf"{EDGE}{any_of(listed(RATE_LEADS))}(?: ?{any_of(listed(COPULAS))})? ?$")
# Without a percent sign, a rate is at most the first, or the second if it is like "300 APR".
HIGHEST_BARE_RATE = 50
HIGHEST_NAMED_RATE = 400

# Terms. These make 18m a term, and not millions.
TERM_BEFORE = cues("for over in within after term")
TERM_AFTER = cues("term fix fixed promo intro offer cd")
# "A month" is mostly how often, and a term only after one of these.
ARTICLES = {"a", "an", "一"}
TERM_BEFORE_ARTICLE = cues("for over in within after than 存 贷 借 分 期限 为期")

# Ranges
RANGE = re.compile(r" ?(?:[-~到至]|to|or|bis|a|tot|до) ?")
BETWEEN = cues("between entre zwischen tra tussen")
AND = re.compile(r",? ?(?:(?:and|y|e|et|und|en|и|और) |零)?")

# Numbers that are no figures
AGE_BEFORE = cues(
    "age aged age_of i'm i_am im he's she's turn turned turning retire_at retiring_at tengo "
    "tenho j'ai ho ich_bin ik_ben мне उम्र"
)
AGE_AFTER = cues("old -old of_age yo y/o alt oud de_edad de_idade ago 岁 歲 歳 살 세")
# Not 2000, which is far more often an amount.
YEAR = re.compile(r"19[5-9]\d|20(?!00)\d\d")
YEAR_BEFORE = cues(
    "in by since until till before after during year en em im seit bis ab nel desde hasta até "
    "depuis sinds в с spring summer autumn fall winter january february march april may june july "
    "august september october november december jan feb aug sep sept oct nov dec"
)
YEAR_AFTER = cues("году года г में")
LABEL_BEFORE = cues("# № no. nr. id id: ending ending_in ending_with number step zip 第")
# Chinese and Korean words that are spelled like numbers.
IDIOMS = {"千万", "万一", "一块", "一元", "百万", "이만", "오만", "천만"}
NOT_FIGURES = {
    "address": r"https?://\S+",
    "time": r"(?<![\d.,])\d\d?(?:(?::\d\d)+(?: ?[ap]m\b)?|h\d\d\b)",
    "hour": r"(?<![\d.,])\d\d?(?: ?(?:uhr|o'clock)\b|[時시]|点(?!\d))",
    "am or pm": r"(?<![\d.,$£€])\b(?:1[0-2]|0?[1-9])(?:\.[0-5]\d)? ?[ap]\.?m\b",
    "ordinal or part of a date": r"(?<![\d.,])\d+(?:\.?°|[号號日일월]|月(?![供薪租付还]))",
    "item of a list": r"(?m:^)[ \t#*]{0,8}\d\d?[.)、](?!\d)(?= *\S)",
    "name": r"(?<![\d$£€])\b(?:401 ?\(?k|403 ?\(?b|457 ?\(?b|529 plan|s&p ?500)\b",
    "ratio": r"(?<![\d.,$£€])(?<!\d )\d\d?(?:/\d\d?)+(?![\d%]|[.,]\d)",
    "telephone number": r"(?<![\d.,-])\d+(?:-\d+){2,}|(?<![\d.,'])0\d+(?![.,]\d)",
    "card number": r"\b\d{4}(?: \d{4}){2,}|\d{16,}",
}
NO_FIGURE = re.compile("|".join(NOT_FIGURES.values()))


def _fillers(words: str) -> re.Pattern[str]:
    about = "about around approx approximately roughly ca circa only ish 约 大约 左右 約"
    return re.compile(rf"(?:[ .~≈+/]|{any_of(listed(f'{about} {words}'))}{EDGE})*+")


# What a field may hold besides its figure. No field takes a yearly amount or a monthly rate.
AROUND_AN_AMOUNT = _fillers("total 整 a per each every month mo monthly pm pcm p.m p/m")
AROUND_A_RATE = _fillers(
    f"{RATE_NAMES} fixed interest a per year yr annum annual annually yearly pa p.a p/a"
)
AROUND_A_TERM = _fillers("for over fixed term")


@cache
def units() -> Words[Unit]:
    return Words({word: Unit(unit) for word, unit in cldr.words("units")} | table(UNITS))
