"""The differences in spelling that search and recall ignore."""

import re
import unicodedata

# Of Latin, Greek and Cyrillic, and the optional vowels of Hebrew and Arabic. Other scripts' marks
# make another word.
ACCENTS = "\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u065f\u0670"
UNSEEN = "\u00ad\u0640\u200b-\u200f\u2060\ufeff"
IGNORED = re.compile(f"[{ACCENTS}{UNSEEN}']")
APOSTROPHE = re.compile("[‘’ʼ´′]")
# Unicode does not take these apart.
PLAIN = {"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe"}
PLAIN |= dict.fromkeys("“”„", '"') | dict.fromkeys("‐–−", "-") | {"٬": ",", "٫": "."}
VARIANT = re.compile(rf"[{''.join(PLAIN)}\d](?<![0-9])")

GROUP_SEPARATOR = "[,.' ٬]"
# In threes, or in twos before the last three, as in India.
GROUPED = re.compile(
    rf"(?<!\d)(?<!\d[,.])(?!0)\d{{1,3}}({GROUP_SEPARATOR})(?:\d\d,){{0,6}}\d{{3}}(?:\1\d{{3}})*(?!\d)"
)


def lowered(text: str) -> str:
    """In one case and one width, with one kind of apostrophe."""
    return unicodedata.normalize("NFKC", APOSTROPHE.sub("'", text)).casefold()


def folded(text: str) -> str:
    """Lowered, without accents or apostrophes, and with the digits 0 to 9."""
    if text.isascii():
        return text.lower().replace("'", "")
    bare = IGNORED.sub("", unicodedata.normalize("NFD", lowered(text)))
    plain = VARIANT.sub(lambda found: PLAIN.get(found[0]) or str(int(found[0])), bare)
    return unicodedata.normalize("NFC", plain)


def ungrouped(text: str) -> str:
    """1,450 as 1450. A space may also part two numbers, so 1 450 is kept in both forms."""

    def joined(number: re.Match[str]) -> str:
        digits = number[0].replace(number[1], "")
        return f"{digits} {number[0]}" if number[1] == " " else digits

    return GROUPED.sub(joined, text)
