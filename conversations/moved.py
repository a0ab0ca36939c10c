"""Keeps the names of earlier releases working, as `moved.toml` lists them."""

import sys
import tomllib
from collections.abc import Callable
from copy import copy
from functools import wraps
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

_text = Path(__file__).with_suffix(".toml").read_text("utf-8").replace('".', '"conversations.')
MODULES, NAMES, MEMBERS = tomllib.loads(_text).values()
CHANGED = {name.partition(":")[0] for name in NAMES | MEMBERS}
FORMER_PACKAGES = {name.rpartition(".")[0] for name in MODULES}


class Finder:
    def find_spec(self, name: str, path: Any, target: object = None) -> ModuleSpec | None:
        if name in MODULES:
            return ModuleSpec(name, Alias(name, ""))
        if name in CHANGED and (spec := PathFinder.find_spec(name, path)):
            spec.loader = WithFormerNames(name, str(spec.origin))
            return spec
        if name in FORMER_PACKAGES:
            return PathFinder.find_spec(name, path) or ModuleSpec(name, None, is_package=True)
        return None


class Alias(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        """The very same module, so that patching either name patches both."""
        sys.modules[self.name] = import_module(MODULES[self.name])


class WithFormerNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module)["__getattr__"] = self._former
        for name, value in vars(module).items():
            for old, new in MEMBERS.get(f"{self.name}:{name}", {}).items():
                value = vars(module)[name] = _also_as(old, new, value)

    def _former(self, name: str) -> Any:
        if target := NAMES.get(f"{self.name}:{name}"):
            return resolve_name(target)
        raise AttributeError(f"module {self.name!r} has no attribute {name!r}")


def _also_as(old: str, new: str, owner: Any) -> Any:
    if not isinstance(owner, type):
        return _taking(old, new, owner)
    alias = property(lambda self: getattr(self, new), lambda self, to: setattr(self, new, to))
    setattr(owner, old, alias)
    if options := getattr(owner, "_meta", None):
        from django.db.models import DEFERRED

        # A second name for the column, which queries know and migrations do not.
        field = copy(options.get_field(new))
        vars(field).update(name=old, attname=old, concrete=False, editable=False, default=DEFERRED)
        options.add_field(field, private=True)
    else:
        owner.__init__ = _taking(old, new, owner.__init__)  # type: ignore[misc]
    return owner


def _taking(old: str, new: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        if old in keywords:
            keywords[new] = keywords.pop(old)
        return function(*arguments, **keywords)

    return call
