import re
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"


def test_memory_example_runs():
    (example,) = re.findall(r"```python\n(.*?)```", (DOCS / "memory.md").read_text(), re.DOTALL)
    names = {}

    exec(example, names)

    assert names["prompt"].turns == (names["history"][1],)
