"""schemathesis sends what our own schema allows, and what it does not, to a real server."""

from uuid import UUID

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.support.scripted import ScriptedModel
from tests.support.stack import Stack, send, start_conversation

pytestmark = [pytest.mark.fuzz, pytest.mark.database]

EXAMPLES = 15
FEWER = {"POST /api/advisor/import": 5}  # A whole archive is slow to make up.


@pytest.fixture
def api(tmp_path):
    with (
        ScriptedModel() as model,
        Stack(tmp_path, OLLAMA_HOST=model.url) as stack,
        stack.api("fuzzer") as api,
    ):
        yield api


def statuses_of(api, operation):
    messages = start_conversation(api)
    real = {
        "session_id": UUID(messages.split("/")[2]),
        "message_id": send(api, messages, "Hello")["messageId"],
    }
    real = {name: str(value) for name, value in real.items() if name in operation.path}
    statuses = set()
    count = FEWER.get(operation.label, EXAMPLES)

    @settings(max_examples=count, phases=[Phase.generate], suppress_health_check=HealthCheck)
    @given(st.one_of([operation.as_strategy(mode) for mode in schemathesis.GenerationMode]))
    def call(case):
        made_up = case.path_parameters
        for parameters in [made_up, real] if real else [made_up]:
            case.path_parameters = parameters
            response = case.call(headers={"Authorization": api.headers["Authorization"]})
            assert response.status_code < 500, case.as_curl_command()
            statuses.add(response.status_code)

    call()
    return statuses


def test_no_request_causes_a_server_error(api):
    schema = schemathesis.openapi.from_url(f"{api.base_url}openapi.json")
    operations = [result.ok() for result in schema.get_all_operations()]
    assert operations
    for operation in operations:
        assert min(statuses_of(api, operation)) < 300, f"{operation.label} never succeeded"
