"""Ways of looking at Advisor that suit both a release and the current code."""

import inspect
import io
import json
import pkgutil

from django.core.management import call_command, get_commands, load_command_class
from django.test import Client

from tests.transfer.conftest import body_of


def rows():
    """The fields of every row, by model and primary key."""
    dump = io.StringIO()
    rebuilt = ["conversations.passage", "conversations.workerheartbeat"]
    call_command("dumpdata", all=True, exclude=rebuilt, stdout=dump)
    return {f"{row['model']} {row['pk']}": row["fields"] for row in json.loads(dump.getvalue())}


def answer(token, path):
    response = Client().get(f"/api/advisor{path}", headers={"Authorization": f"Bearer {token}"})
    assert response.status_code == 200, path
    return json.loads(body_of(response) if response.streaming else response.content)


def operations():
    paths = answer("", "/openapi.json")["paths"]
    return [f"{method.upper()} {path}" for path, methods in paths.items() for method in methods]


def arguments_of(command):
    """Each flag and positional argument, and whether it is required."""
    parser = load_command_class(get_commands()[command], command).create_parser("advisor", command)
    return {
        name: action.required
        for action in parser._actions
        for name in action.option_strings or [action.dest]
    }


def parameters_of(name):
    """A function's or a class's positional and keyword parameters, and which are required."""
    value = pkgutil.resolve_name(name)
    is_plain_class = inspect.isclass(value) and not issubclass(value, Exception)
    if not is_plain_class and not inspect.isfunction(value):
        return None
    parameters = inspect.signature(value).parameters.values()
    named = [
        each for each in parameters if each.kind not in {each.VAR_POSITIONAL, each.VAR_KEYWORD}
    ]
    return {
        "positional": [each.name for each in named if each.kind != each.KEYWORD_ONLY],
        "required": {each.name: each.default is each.empty for each in named},
    }
