from conversations.features.expenses.scanning.rows import Piece, rows


def test_spaced_out_letters_make_words():
    lefts = {"A": 0, "B": 8.5, "C": 21, "o": 29.5}
    assert rows(Piece(letter, left, left + 8, 0, 12) for letter, left in lefts.items()) == ["AB Co"]
