from benchmarks.recall import share_found

MESSAGE = "one two three four five six seven eight nine ten"


def test_evidence_is_found_when_most_of_its_runs_are_sent():
    assert share_found([MESSAGE], f"> {MESSAGE.removesuffix(' ten').upper()}…") == 1
    assert share_found([MESSAGE], MESSAGE.removesuffix(" nine ten")) == 0


def test_short_evidence_must_be_sent_whole():
    assert share_found(["Rent: 1200", "Rent: 120"], "My rent: 1200.") == 0.5
