import re
from datetime import date
from pathlib import Path

import pytest
from django.utils.text import slugify

from conversations.llm.client import Endpoint
from conversations.memory import Budget, Situation, Turn
from conversations.tools.tool import Context, spec_of

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"


def run_examples(page):
    """The names that a page's Python examples define."""
    names = {"__name__": __name__}
    for example in re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(), re.DOTALL):
        exec(example, names)
    return names


def test_memory_example_runs():
    names = run_examples("memory.md")

    assert names["prompt"].turns == (names["history"][1],)


def test_policy_example_runs():
    policy = run_examples("extending.md")["TurnWindow"].model_validate({"maxTurns": 2})
    history = [Turn.of(number, "Hi", "Hello") for number in [3, 2, 1]]

    prompt = policy.build(Situation("Be brief.", "Well?", history, Budget.for_context(8192)))

    assert [turn.number for turn in prompt.turns] == [2, 3]


def test_tool_example_runs():
    tool = run_examples("extending.md")["DaysUntil"]

    assert spec_of(tool).name == "days_until"
    assert tool(day="2025-01-08").run(Context(None, None, date(2025, 1, 1))) == "7 days"


def test_provider_example_runs():
    provider = run_examples("extending.md")["Gateway"]

    client = provider(Endpoint("gateway", provider.default_url, "secret"), silence=1)

    assert client.http.headers["api-key"] == "secret"


@pytest.mark.parametrize("page", [ROOT / "README.md", *DOCS.glob("*.md")], ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            assert anchor in map(slugify, re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE))


def test_every_setting_is_documented():
    source = "".join(path.read_text() for path in (ROOT / "advisor_site").glob("*.py"))
    read = set(re.findall(r'(?<!prefix=)"(ADVISOR_[A-Z_]+)"', source))

    assert read == set(re.findall(r"`(ADVISOR_[A-Z_]+)`", (DOCS / "operations.md").read_text()))
