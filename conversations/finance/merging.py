"""Carrying a user's changes to a calculator's inputs over to newer inputs."""

from typing import Any


def with_changes(new: Any, old: Any, changed: Any) -> Any:
    """`changed` is `old` as the user left it. That holds wherever `new` only repeats `old`."""
    if new == old:
        return changed
    versions = new, old, changed
    if all(isinstance(each, dict) for each in versions):
        merged = {
            name: with_changes(*(each.get(name) for each in versions)) for name in new | changed
        }
        return {name: value for name, value in merged.items() if value is not None}
    if all(isinstance(each, list) for each in versions) and len(old) <= len(changed):
        rows = [with_changes(*row) for row in zip(*versions, strict=False)]
        return rows + new[len(rows) :] + changed[len(old) :]
    return new
