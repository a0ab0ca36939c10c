import pytest

from advisor_site.stack.diagnosis import cache_slots
from advisor_site.stack.slots import fitting
from conversations.inference import slots


@pytest.mark.parametrize(("gibibytes", "count"), [(4, 1), (8, 1), (16, 3), (24, 4), (512, 4)])
def test_slots_are_given_as_memory_allows(gibibytes, count):
    assert fitting(gibibytes * 2**30) == count


def test_calls_follow_the_slots_of_an_ollama_that_we_started(settings, tmp_path):
    settings.ADVISOR_DATA_DIR, settings.OLLAMA_IS_MANAGED = tmp_path, True
    settings.ADVISOR_MODEL_CALLS, settings.ADVISOR_MODEL_CALLS_ARE_CHOSEN = 1, False
    assert "OLLAMA_NUM_PARALLEL" in cache_slots().fact

    slots.announce(3)
    assert slots.calls() == 3
    assert "3 users" in cache_slots().fact

    settings.ADVISOR_MODEL_CALLS_ARE_CHOSEN = True
    assert slots.calls() == 1
