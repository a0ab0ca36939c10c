"""schemathesis sends what our own schema allows, and what it does not, to a real server."""

import re
from itertools import count
from uuid import UUID

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.features.expenses.conftest import TAXI
from tests.support.scripted import ScriptedModel
from tests.support.stack import Stack, send, start_conversation

pytestmark = [pytest.mark.fuzz, pytest.mark.database]

EXAMPLES = 15
FEWER = {"POST /api/advisor/import": 5}  # A whole archive is slow to make up.
# These need words, a well-made file or a filed report, so they may be refused every time.
ONLY_REFUSED = re.compile(
    r"POST \S+/(memory|statements|documents|withdraw)$|/scan|/receipts|/inbox/"
)
AMOUNTS = count(1)


@pytest.fixture
def api(tmp_path):
    with (
        ScriptedModel() as model,
        Stack(tmp_path, OLLAMA_HOST=model.url) as stack,
        stack.api("fuzzer") as api,
    ):
        yield api


def real_ids(api, path):
    """Of the user's own things, for each parameter of the path that the API can make one for."""
    ids = {}
    if "{session_id}" in path:
        messages = start_conversation(api)
        ids["session_id"] = UUID(messages.split("/")[2])
        ids["message_id"] = send(api, messages, "Hello")["messageId"]
        if path.endswith("/edit"):
            ids["message_id"] = api.get(messages).json()["messages"][0]["id"]
    elif "{fact_id}" in path:
        ids["fact_id"] = api.post("/memory", json={"subject": "rent", "value": "9"}).json()["id"]
    elif "{job_id}" in path:
        job = api.post("/import", json={"conversations": []}, headers={"Prefer": "respond-async"})
        ids["job_id"] = job.json()["jobId"]
    elif re.search("{(claim|report)_id}", path):
        claim = api.post("/claims", json=TAXI).json()
        ids = {"claim_id": claim["id"], "report_id": claim["reportId"]}
    elif re.search("{(file|statement|transaction)_id}", path):
        rows = f"Date,Description,Amount\n2025-03-28,SHOP,-{next(AMOUNTS)}.50"
        added = api.post("/statements", files={"file": ("a.csv", rows)}, data={"currency": "EUR"})
        ids["statement_id"] = added.json()["statementId"]
        ids["file_id"] = api.get("/files").json()["files"][0]["fileId"]
        ids["transaction_id"] = api.get("/transactions").json()["transactions"][0]["id"]
    return {name: str(value) for name, value in ids.items() if f"{{{name}}}" in path}


def statuses_of(api, operation):
    real = real_ids(api, operation.path)
    statuses = set()
    examples = FEWER.get(operation.label, EXAMPLES)

    @settings(max_examples=examples, phases=[Phase.generate], suppress_health_check=HealthCheck)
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
    never_succeeded = [each.label for each in operations if min(statuses_of(api, each)) >= 300]
    assert [label for label in never_succeeded if not ONLY_REFUSED.search(label)] == []
