"""Numbers in words. Babel ships none of CLDR's rules for spelling them out."""

from decimal import Decimal

from conversations.finance.spelling import listed, table

ONE_TO_NINETEEN = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen",
    "uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince "
    "dieciséis diecisiete dieciocho diecinueve",
    "um dois três quatro cinco seis sete oito nove dez onze doze treze quatorze quinze dezesseis "
    "dezessete dezoito dezenove",
    "un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize",
    "ein zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn "
    "sechzehn siebzehn achtzehn neunzehn",
    "uno due tre quattro cinque sei sette otto nove dieci undici dodici tredici quattordici "
    "quindici sedici diciassette diciotto diciannove",
    "een twee drie vier vijf zes zeven acht negen tien elf twaalf dertien veertien vijftien "
    "zestien zeventien achttien negentien",
    "один два три четыре пять шесть семь восемь девять десять одиннадцать двенадцать тринадцать "
    "четырнадцать пятнадцать шестнадцать семнадцать восемнадцать девятнадцать",
    "एक दो तीन चार पांच छह सात आठ नौ दस ग्यारह बारह तेरह चौदह पंद्रह सोलह सत्रह अठारह उन्नीस",
    "一 二 三 四 五 六 七 八 九",
    "壹 贰 叁 肆 伍 陆 柒 捌 玖",
    "일 이 삼 사 오 육 칠 팔 구",
)
TWENTY_TO_NINETY = (
    "twenty thirty forty fifty sixty seventy eighty ninety",
    "veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa",
    "vinte trinta quarenta cinquenta sessenta setenta oitenta noventa",
    "vingt trente quarante cinquante soixante septante quatre-vingt nonante",
    "zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig",
    "venti trenta quaranta cinquanta sessanta settanta ottanta novanta",
    "twintig dertig veertig vijftig zestig zeventig tachtig negentig",
    "двадцать тридцать сорок пятьдесят шестьдесят семьдесят восемьдесят девяносто",
    "बीस तीस चालीस पचास साठ सत्तर अस्सी नब्बे",
)
HUNDREDS = (
    "cien doscientos trescientos cuatrocientos quinientos seiscientos setecientos ochocientos "
    "novecientos",
    "cem duzentos trezentos quatrocentos quinhentos seiscentos setecentos oitocentos novecentos",
    "сто двести триста четыреста пятьсот шестьсот семьсот восемьсот девятьсот",
)
OTHER_FORMS = {
    "0": "zero 零 〇",
    "0.5": "half half_a half_an medio meio mezzo demi halbe halbes ein_halbes eine_halbe пол 半",
    "1": "a an una uma une eine einem einen einer одна одну",
    "1.5": "anderthalb eineinhalb anderhalf полтора полторы डेढ़",
    "2": "duas две 两 兩",
    "2.5": "ढाई",
    "5": "पाँच",
    "20": "veinti",
    "25": "पच्चीस",
    "80": "quatre-vingts",
    "100": "ciento",
}
NUMBERS = {
    word: Decimal(first + step * place)
    for first, step, rows in [
        (1, 1, ONE_TO_NINETEEN),
        (20, 10, TWENTY_TO_NINETY),
        (100, 100, HUNDREDS),
    ]
    for row in rows
    for place, word in enumerate(listed(row))
} | {word: Decimal(value) for word, value in table(OTHER_FORMS).items()}

# CLDR adds the full words for a thousand and up.
SCALES = table(
    {
        10: "十 拾 십",
        100: "hundred hundert honderd cent cents cento सौ 百 佰 백",
        10**3: "grand mille тысячу हजार 千 仟 천",
        10**4: "万 萬 만",
        10**5: "lakh lakhs lac lacs",
        10**6: "million millions",
        10**7: "crore crores",
        10**8: "亿 億 억",
        10**12: "trillion",
    }
)
# These count only after digits.
SHORT_SCALES = table(
    {
        10**3: "k к tsd тыс",
        10**4: "w",
        10**5: "l lpa",
        10**6: "m mm mn mln mio mill млн",
        10**7: "cr",
        10**9: "b bn mrd mld млрд",
    }
)
AND = listed("and y e et und en")
POINT = listed("point coma vírgula virgule Komma virgola 点 點")
AND_A_HALF = "and_a_half y_medio e_meio et_demi e_mezzo einhalb с_половиной 半 반 ½ 1/2"
ENGLISH = {"a", *listed(ONE_TO_NINETEEN[0]), *listed(TWENTY_TO_NINETY[0])}
