import pytest

from benchmarks.chaos.people import Person, answer, question
from benchmarks.chaos.promises import broken_in_prompts, broken_in_storage
from benchmarks.chaos.run import Run
from tests.support.services import ON_POSTGRES

MARK = "user1turn0"
ASKED = {"id": 1, "conversation": "a", "turn": 1, "role": "user", "status": "done"}
ASKED["content"] = question(MARK)
ANSWERED = ASKED | {"id": 2, "role": "assistant", "content": "".join(answer(MARK))}


@pytest.mark.faults
def test_a_short_run_breaks_no_promise(tmp_path):
    report = Run(tmp_path, ON_POSTGRES, seed=1, copies=1).play(turns=24, users=4, faults=3)

    assert report["violations"] == []
    assert report["accepted"] == 24
    assert report["background prompts"] > 0


@pytest.mark.parametrize(
    ("rows", "shown", "verdicts"),
    [
        ([ASKED, ANSWERED], "I have ", []),
        ([], "", ["Lost or repeated"]),
        ([ASKED, ANSWERED], "Other text", ["Lost"]),
        ([ASKED, ANSWERED, ANSWERED | {"id": 3}], "", ["Not answered exactly once"]),
        ([ASKED, ANSWERED | {"status": "queued"}], "", ["Stuck", "Not answered exactly once"]),
    ],
)
def test_the_judge_sees_each_broken_promise(rows, shown, verdicts):
    person = Person(1, http=None, urls=[], accepted=[MARK], shown={2: shown})
    assert [line.partition(":")[0] for line in broken_in_storage([person], rows)] == verdicts


def test_the_judge_sees_two_users_in_one_prompt():
    own, mixed = {"messages": [MARK, "user1turn1"]}, {"messages": [MARK, "user12turn0"]}
    assert list(broken_in_prompts([own, mixed])) == ["Mixed: one prompt has text of users 1, 12."]
