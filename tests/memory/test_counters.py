import json

import pytest

from conversations.memory.budget import by_characters, by_words, cautious, counter_named

# With the real counts of SmolLM2's tokenizer, which is dear outside English.
SAMPLES = [
    ("2024-03-01 POS DEBIT WHOLEFDS MKT #10234 -84.12 3,204.55\n" * 3, 123),
    ("我需要报销去机场见客户的出租车费用，一共一百二十八元。请帮我处理预算和储蓄计划", 72),
    ("やちんは毎月八万円です。貯金を増やしたい", 37),
    ("Я зарабатываю девяносто тысяч и хочу погасить долг", 38),
    ("मैं हर महीने पैसे बचाना चाहता हूँ", 40),
    ("أريد أن أوفر المال كل شهر", 23),
    ("💰🏦📈🙂", 11),
]


@pytest.mark.parametrize(("text", "real"), SAMPLES)
def test_default_counter_is_safe_where_the_simple_ones_are_not(text, real):
    assert max(by_characters(text), by_words(text)) < real <= cautious(text)


def test_simple_estimates():
    assert by_characters("x" * 41) == 11
    assert by_words("one two three") == 4


def test_exact_counter_reads_a_tokenizer_file(tmp_path):
    vocabulary = {"?": 0, "a": 1, "b": 2, "ab": 3}
    model = {"type": "BPE", "vocab": vocabulary, "merges": ["a b"], "unk_token": "?"}
    path = tmp_path / "tokenizer.json"
    path.write_text(json.dumps({"version": "1.0", "added_tokens": [], "model": model}))

    assert counter_named(str(path))("ababa") == 3


@pytest.mark.parametrize("name", ["syllables", "absent/tokenizer.json"])
def test_unknown_counter_is_named_in_the_error(name):
    with pytest.raises(ValueError, match=name):
        counter_named(name)
