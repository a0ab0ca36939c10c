"""The words and forms of dates: CLDR's, and the everyday ones that it leaves out."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from conversations.finance.reading import cldr
from conversations.finance.spelling import EDGE, Words, any_of, cues, fold, listed, table

# Further languages whose words for months and days mean nothing in the others.
DISTINCT = "pl tr"
DAYS = {
    0: "tonight this_morning this_afternoon this_evening esta_mañana esta_tarde esta_noche "
    "ce_matin ce_soir stamattina stasera vanochtend vanmorgen vanavond 今早 今晚 今朝 今夜 本日",
    -1: "last_night yday anoche gisteravond 昨晚 昨夜 きのう 어젯밤",
    -2: "day_before_yesterday antier antes_de_ayer altro_ieri おととい 그제",
    -3: "大前天",
    -14: "a_fortnight_ago",
    2: "day_after_tomorrow",
}
# These hold the name of a day and mean none.
IDIOMS = "guten_Morgen am_Morgen jeden_Morgen la_mañana cada_mañana आज_कल 如今 目前天 之前天"
TIMES_OF_DAY = listed(
    "morning afternoon evening night Morgen früh Mittag Abend matin midi soir mattina sera "
    "por_la_mañana por_la_tarde por_la_noche à_noite à_tarde de_manhã утром вечером "
    "早上 上午 中午 下午 晚上"
)
MONTHS = {1: "Jänner Jän", 2: "Feber", 7: "juill", 9: "setiembre"}
WEEKDAYS = {
    0: "礼拜一 週一 月曜",
    1: "礼拜二 週二 火曜",
    2: "礼拜三 週三 水曜 среду",
    3: "礼拜四 週四 木曜",
    4: "礼拜五 週五 金曜 пятницу",
    5: "礼拜六 週六 土曜 субботу Sonnabend",
    6: "礼拜日 礼拜天 星期天 週日 日曜",
}
SHORT_WEEKDAYS = {
    0: "segunda",
    1: "tues terça",
    2: "weds quarta",
    3: "thur thurs quinta",
    4: "sexta",
}
# Short names that are no other word.
PLAIN_WEEKDAYS = {"tues", "weds", "thur", "thurs", "fri"}
WEEKS = {
    "last week": "last_week la_semana_pasada de_la_semana_pasada semana_passada da_semana_passada "
    "letzte_Woche la_semaine_dernière 上周 上星期 上个星期 先週 지난주 "
    "letzter_Woche de_la_semaine_dernière vorige_week на_прошлой_неделе",
    "this week": "this_week",
    "next week": "next_week nächste_Woche volgende_week",
}
WHICH_BEFORE = Words(
    table(WEEKS)
    | table(
        {
            "last": "last past this_past letzten letzter vergangenen vorigen pasado último última "
            "scorso scorsa afgelopen vorige прошлый прошлую прошлое पिछले पिछला 지난",
            "next": "next coming nächsten kommenden próximo próxima prossimo volgende следующий "
            "следующую следующее अगले अगला 다음",
            "two weeks ago": "上上 上上个 先々週の",
            "last week": "上 上个 上個 先週 先週の 지난주 지난_주",
            "this week": "this 本 这 这个 這 今週 今週の 이번 이번주 이번_주",
            "next week": "下 下个 下個 来週 来週の 다음주 다음_주",
            "no one day": "every each black cyber cada los todo toda chaque jeden ogni elke "
            "каждый каждую हर 每 每个 一 毎週 매주",
        }
    )
)
WHICH_AFTER = Words(
    table(WEEKS)
    | table(
        {
            "last": "pasado passado passada dernier scorso scorsa",
            "last week": "of_last_week",
            "next": "próximo que_viene que_vem prochain prossimo prossima",
        }
    )
)
AGO = {
    "day": "{0}_days_back {0}d_ago {0}_dias_atrás faz_{0}_dias",
    "week": "{0}_weeks_back {0}_wks_ago {0}_semanas_atrás {0}星期前 {0}个星期前 {0}_हफ्ते_पहले",
    "month": "{0}ヶ月前 {0}_महीने_पहले {0}_meses_atrás",
    "year": "{0}_yrs_ago {0}_साल_पहले {0}_anos_atrás",
}
LEADS = cues("on on_the since until due dated date date: am vom den le el em dia no na il op")
# Short names of months that are also other words, or a rate.
WEAK = set(listed("may apr set out ago gen mag"))
UNITS = cues("% percent year years yr yrs month months k")
DAY_OF_MONTH = re.compile(
    r"(?:(?:(?<=\bon )|(?<=\bwas ))the |^(?:the )?)(?P<day>\d\d?)(?:st|nd|rd|th)\b"
    r"(?! (?!(?:for|at|in|and|i|to|with)\b)[a-z])"  # Not "on the 3rd floor".
)
LAST_WEEK = re.compile(rf"{EDGE}{any_of(listed(WEEKS['last week']))}{EDGE}")

CLOCK = r"t?\d\d?(?::\d\d){1,2}(?:\.\d+)?(?: ?[ap]m|z|[+-]\d\d:?\d\d)?|\d\d? ?[ap]m"
FILLERS = listed("on the of at am den le el em no na il lo op в во को г р") + TIMES_OF_DAY
FILLER = re.compile(rf"(?:[ ,.()]|{CLOCK}|{any_of(FILLERS)}{EDGE})*+")
BEFORE_DATE = re.compile(r"\.?,? ?(?:(?:the|den|der|le|el|dia) )?$")
AFTER_DATE = re.compile(r"\.?,? ?\(?")

START, END = r"(?<![\d/:#])(?<!\d[-.,])", r"(?![\d/]|[.,:]\d)"
DAY = r"(?P<day>\d\d?)(?P<ordinal>st|nd|rd|th|er|o|\.?°)?"
YEAR = r"(?:19|20)\d\d"
HAN = r"\d\d?|[一二三四五六七八九十]{1,3}"
NUMERIC_FORMS = (
    # 2026-12-15
    rf"{START}(?P<year>\d{{4}})(?P<mark>[-/]|\. ?)(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?!\d)",
    # 26. 12. 5.
    rf"{START}(?P<year>\d\d)\. (?P<month>\d\d?)\. (?P<day>\d)\.",
    # 20261215
    rf"{START}{EDGE}(?<![a-z-])(?P<year>{YEAR})(?P<month>\d\d)(?P<day>\d\d){END}",
    # 2026年12月15日
    rf"{START}(?:(?P<year>\d{{4}}|\d\d) ?[年년] ?)?(?P<month>{HAN}) ?[月월] ?"
    rf"(?P<day>{HAN})(?: ?[日号號일]|$)",
    # 15/12/26, 12/15 or 15.12.
    rf"{START}(?P<first>\d\d?)(?P<mark>[-/]|\. ?)(?P<second>\d\d?)"
    rf"(?:(?P=mark)(?P<year>\d{{4}}|\d\d)|(?P<dot>\.))?{END}(?!-\d)",
    # 15 12 2026, with nothing around it
    rf"^(?P<first>\d\d?)(?P<mark> )(?P<second>\d\d?) (?P<year>{YEAR})$",
)


@dataclass(frozen=True)
class Vocabulary:
    forms: list[re.Pattern[str]]
    months: dict[str, set[int]]
    days: dict[str, set[int]]
    named_day: re.Pattern[str]
    weekdays: Words[set[int]]
    short_weekdays: Words[set[int]]
    """With the full names."""
    everyday_weekdays: set[str]
    """The names that running text is searched for: full ones, and English short ones."""
    weekday: re.Pattern[str]
    ago: Words[dict[str, str]]
    """By the words after the number, then by those before it: the unit of time."""
    ago_leads: Words[str]


@cache
def vocabulary(*, alone: bool) -> Vocabulary:
    """A date that stands `alone` may be in more languages, and in shorter forms."""
    languages = cldr.FIELD_LANGUAGES if alone else cldr.LANGUAGES
    english_months = _english("months", alone)
    english_days = _english("weekdays", alone)
    months = _meanings(
        cldr.words("months", f"{languages} {DISTINCT}"),
        cldr.words("short months", languages),
        english_months.items(),
        table(MONTHS).items(),
    )
    days = _meanings(cldr.words("days", f"{languages} {DISTINCT}"), table(DAYS).items())
    days |= {fold(idiom): set() for idiom in listed(IDIOMS)}
    full = _meanings(
        cldr.words("weekdays", languages),
        cldr.words("short weekdays", "zh"),
        table(WEEKDAYS).items(),
    )
    everyday = _meanings(english_days.items(), table(SHORT_WEEKDAYS).items()) | full
    short = _meanings(cldr.words("short weekdays", languages)) | everyday
    ago: dict[str, dict[str, str]] = defaultdict(dict)
    for pattern, unit in [*cldr.words("ago", languages), *table(AGO).items()]:
        before, after = fold(pattern).split("{0}")
        if after.strip():
            ago[after.strip()][before.strip()] = unit
    return Vocabulary(
        forms=_forms(months, months if alone else english_months, alone),
        months=months,
        days=days,
        named_day=re.compile(rf"{EDGE}(?P<name>{any_of(days)})(?: ?{any_of(TIMES_OF_DAY)})?{EDGE}"),
        weekdays=Words(full),
        short_weekdays=Words(short),
        everyday_weekdays=set(everyday),
        weekday=re.compile(rf"{EDGE}{any_of(everyday)}{EDGE}"),
        ago=Words(ago),
        ago_leads=Words({lead: lead for leads in ago.values() for lead in leads if lead}),
    )


def _forms(months: Iterable[str], leading: Iterable[str], alone: bool) -> list[re.Pattern[str]]:
    name, first_name = (rf"(?P<name>{any_of(names)}){EDGE}" for names in (months, leading))
    # In running text, the 26 of "15 Dec 26" is as likely an amount.
    short_year = r"\d\d" if alone else r"(?:(?<=[-/'a-z])\d\d)"
    year = rf"(?P<tail>\.?(?:,? |[-/]|)(?:del? |')?(?P<year>{YEAR}|{short_year}){END})?"
    stop = "[.,]" if alone else r"\."
    day_first = rf"{START}{DAY}(?:{stop}? ?|[-/])(?P<of>of |de |ב)?{name}{year}"
    day = rf"(?:the )?{DAY}(?![\d:]|[.,]\d(?!\d{{3}})){EDGE}"
    month_first = rf"{EDGE}{first_name}(?:\.? ?|[-/]){day}{year}"
    year_first = rf"{START}(?P<year>{YEAR})(?:\.? |[-/]){name}(?:\.? |[-/]){DAY}{END}"
    forms = [*NUMERIC_FORMS, day_first, month_first, *([year_first] if alone else [])]
    return [re.compile(form) for form in forms]


def _english(topic: str, alone: bool) -> dict[str, int]:
    """Names with their abbreviations, which in a field may be of any length."""
    return {
        fold(name[:length]): number
        for name, number in cldr.words(topic, "en")
        for length in range(3, len(name) + 1)
        if alone or length in (3, len(name)) or name[:length] == "Sept"
    }


def _meanings(*sources: Iterable[tuple[str, int]]) -> dict[str, set[int]]:
    meanings = defaultdict(set)
    for source in sources:
        for word, meaning in source:
            meanings[fold(word)].add(meaning)
    return dict(meanings)
