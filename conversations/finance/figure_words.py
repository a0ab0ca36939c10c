"""The words around a number that say what kind of figure it is, or that it is none."""

import re
from functools import cache

from conversations.finance import cldr
from conversations.finance.spelling import EDGE, Words, any_of, cues, listed, table

# CLDR has the formal names.
UNITS = {
    "year": "y yr yrs Jahren Jahres jaren jarig jarige jährige годы साल सालों 年間 年期",
    "month": "mo mos mth mths mnths Monaten mensualidades mensualités महीनों 個月 ヶ月 カ月 ヵ月 달",
    "percent": "% pct pc per_cent per_cento pourcent porciento फीसदी 퍼센트 프로",
}
PERCENT_BEFORE = cues("百分之")
RATE_NAMES = "apr apy aer TAE TAEG"
RATE_AFTER = cues(RATE_NAMES)
RATE_BEFORE = re.compile(
    EDGE
    + any_of(
        listed(f"{RATE_NAMES} rate Zinssatz taux tasa tasso taxa_de_juros ставка 利率 金利 금리")
    )
    + r"(?: ?(?:[:=]|of|is|was|at|von|de|del|es|est|是|为|は|는))? ?$"
)
# A rate that is named as one, yet has no percent sign, is at most this.
HIGHEST_BARE_RATE = 50
TERM_BEFORE = cues("for over in within after term about than next")
# "A month" is mostly how often, and then no term.
ARTICLES = {"a", "an", "一"}
TERM_BEFORE_ARTICLE = cues("for over in within after than 存 贷 借 分 期限 为期")
AGE_BEFORE = cues("age aged age_of i'm i_am im tengo tenho j'ai ho ich_bin ik_ben мне उम्र")
AGE_AFTER = cues("old -old of_age yo y/o alt oud de_edad de_idade ago 岁 歲 歳 살 세")
RANGE = re.compile(r" ?(?:[-~到至]|to|or|bis|a|tot|до) ?")
BETWEEN = cues("between entre zwischen tra tussen")
AND = re.compile(r",? ?(?:(?:and|y|e|et|und|en|и|और) |零)?")
COINS = Words(
    table({100: "cent cents ¢ centavos céntimos centimes pence paise 分钱", 10: "毛 角 毛钱"})
)
# Letters that may touch an amount. Any others make it a name or a measure, such as 4G or 10km.
PERIODS = listed("pm pcm pa pw p.a p.m p/m p/a ish")
TOUCHING = re.compile(rf"{any_of(PERIODS)}{EDGE}|(?![a-z])")
NO_CENTS = re.compile(r"[.,]--?(?!\d)|/-")
AFTER_SCALE = re.compile(r"\.? ?(?:de |d'|di |of )?")
SAID_AFTER_CHANGE = re.compile("[的了钱]")
PER = re.compile(r" ?(?:/|an? |per )(?! ?(?:y|ann))")
ORDINARY = {"y", "an", "ans"}
# What a field may hold besides its figure.
FILLERS = listed(
    f"{RATE_NAMES} about around approx approximately roughly ca circa only total fixed interest "
    "a per each every month mo year yr annum annual annually monthly yearly 约 大约 左右 約 整"
)
FILLER = re.compile(rf"(?:[ .~≈+/]|{any_of(FILLERS + PERIODS)}{EDGE})*+")
IDIOMS = {"千万", "万一", "一块", "一元", "百万", "이만", "오만", "천만"}

MONTHS = (
    "jan(?:uary)?|feb(?:ruary)?|march|april|may|june|july|aug(?:ust)?|sept?|oct|nov|dec|\\w+ber"
)
NO_FIGURE = re.compile(
    "|".join(
        [
            r"https?://\S+",
            r"(?<![\d.,])\d\d?(?::\d\d)+(?: ?[ap]m\b)?",
            r"(?<![\d.,$£€])\b(?:1[0-2]|0?[1-9])(?:\.[0-5]\d)? ?[ap]\.?m\b",
            r"(?<![\d.,])\d\d?(?: ?(?:uhr|o'clock)\b|h\d\d\b|[時시]|点(?!\d))",
            r"第\d+|(?<![\d.,])\d+(?:\.?°|[号號日일월]|月(?![供薪租付还]))",
            r"(?m:^)[ \t#*]{0,8}\d\d?[.)、](?!\d)(?= *\S)",
            r"(?:#|№ ?|\b(?:no\.|nr\.|id:?|ending(?: in| with)?|number|flight|room|step) ?)\d+\b"
            r"(?![.,]\d| ?[%$€£])",
            r"(?<![\d$£€])\b(?:401 ?\(?k|403 ?\(?b|457 ?\(?b|529 plan|s&p ?500)\b",
            r"(?<![\d.,$£€])(?<!\d )\d\d?(?:/\d\d?)+(?![\d%]|[.,]\d)",
            r"(?<![\d.,])\d+(?:-\d+){2,}|\b\d{4}(?: \d{4}){2,}|(?<![\d.,'])0\d+(?![.,]\d)|\d{16,}",
            r"\b(?:in|by|since|until|till|year|en|em|im|seit|bis|ab|nel|desde|depuis|в"
            rf"|{MONTHS}),? "
            r"(?:19[5-9]\d|20(?!00)\d\d)\b(?![.,]\d| ?[%$€£]| (?:a|per|dollars|euros?)\b|/)",
        ]
    )
)


@cache
def units() -> Words[str]:
    return Words(dict(cldr.words("units")) | table(UNITS))
