import pytest

from conversations.llm.reasoning import split_reasoning


@pytest.mark.parametrize(
    ("written", "reasoning", "answer"),
    [
        ("Save 10%", "", "Save 10%"),
        ("<think>hm</think>\n\nSave 10%", "hm", "Save 10%"),
        ("hm</think>Save 10%", "hm", "Save 10%"),
        ("Well. <think>hm</think>Save 10%", "hm", "Well. Save 10%"),
        ("<think>still going", "still going", ""),
        ("5 <", "", "5 <"),
    ],
)
def test_reasoning_is_told_from_the_answer(written, reasoning, answer):
    assert split_reasoning(written) == (reasoning, answer)


def test_no_part_of_a_tag_shows_while_it_is_written():
    written = "<think>hm</think>Save"

    answers = {split_reasoning(written[:n], complete=False)[1] for n in range(len(written))}

    assert answers == {"", "S", "Sa", "Sav"}
