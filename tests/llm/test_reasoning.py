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
        ("<think>Is `</think>` a tag? A ` </think>Yes", "Is `</think>` a tag? A `", "Yes"),
        ('Say "hi"</think>Use `<think>`.', 'Say "hi"', "Use `<think>`."),
        ("<think>\n\n</think>\n\n`a`", "", "`a`"),
    ],
)
def test_reasoning_is_told_from_the_answer(written, reasoning, answer):
    assert split_reasoning(written) == (reasoning, answer)


@pytest.mark.parametrize(
    "written",
    [
        "Models write `<think>` first, and then the answer.",
        "It ends at `</think>`, always.",
        "As in `a <think>b</think> c`.",
        'Between "<think>" and "</think>" it reasons.',
        "The <think> tag starts it.",
        "Like so:\n```xml\n<think>\nhm\n</think>\n```\nDone.",
    ],
)
def test_a_tag_that_is_only_mentioned_stays(written):
    assert split_reasoning(written) == ("", written)


def test_no_part_of_a_tag_shows_while_it_is_written():
    written = "<think>hm</think>Save"

    answers = {split_reasoning(written[:n], complete=False)[1] for n in range(len(written))}

    assert answers == {"", "S", "Sa", "Sav"}
