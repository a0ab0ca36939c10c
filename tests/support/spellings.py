"""Pairs that search and recall take for the same, and pairs that they tell apart."""

ALIKE = [
    ("Cartão", "cartao"),
    ("cafe\u0301", "CAFÉ"),
    ("Łódź", "lodz"),
    ("İstanbul", "istanbul"),
    ("Gebühr", "gebuhr"),
    ("счёт", "СЧЕТ"),
    ("رَاتِب", "راتب"),
    ("ＶＩＳＡ", "visa"),
    ("ｶｰﾄﾞ", "カード"),
    ("Macyʼs", "macy's"),
    ("1,450", "1450"),
    ("1.450", "1,450"),
    ("1’450", "1450"),
    ("12,50,000", "1,250,000"),
    ("１，４５０", "1450"),
    ("١٤٥٠", "1,450"),
]
UNLIKE = [("14.50", "1450"), ("かぎ", "かき"), ("कुल", "कल")]
