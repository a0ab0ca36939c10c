import subprocess
import sys
from datetime import timedelta

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from conversations.accounts import access
from conversations.erasure import purging
from conversations.features.usage import counting
from conversations.models import Message
from conversations.replies import lifecycle
from conversations.replies.spending import Cost
from conversations.services import chat, conversations
from tests.support.scripted import Refuse

RIGHT = {"Authorization": "Bearer scrape-me"}


@pytest.fixture(autouse=True)
def token(settings, db):
    settings.ADVISOR_METRICS_TOKEN = "scrape-me"


def scrape(client):
    answer = client.get("/metrics", headers=RIGHT)
    assert answer["Content-Type"].startswith("text/plain; version=0.0.4")
    return {
        " ".join([sample.name.removeprefix("advisor_"), *sample.labels.values()]): sample.value
        for family in text_string_to_metric_families(answer.text)
        for sample in family.samples
    }


def test_there_is_no_such_page_without_the_setting(client, settings):
    settings.ADVISOR_METRICS_TOKEN = ""

    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404


def test_only_its_own_token_opens_it(admin_client, admin_user):
    own = access.create_token(admin_user, "test")
    for header in ["", "Bearer", "Bearer scrape", "Basic scrape-me", "Bearer é", f"Bearer {own}"]:
        answer = admin_client.get("/metrics", headers={"Authorization": header})
        assert (answer.status_code, answer["WWW-Authenticate"]) == (401, "Bearer")
    assert admin_client.post("/metrics", headers=RIGHT).status_code == 405


def test_a_new_installation_has_each_series_at_zero(client):
    figures = scrape(client)

    assert set(figures.values()) == {0}
    assert {"failures_total key", "failures_total timeout", "replies_total done"} < set(figures)


def test_the_queue(client, user):
    replies = [chat.send(conversations.start(user), "Hi") for _ in range(3)]
    for minutes, reply in zip([9, 5, 1], replies, strict=True):
        sent = timezone.now() - timedelta(minutes=minutes)
        Message.objects.filter(pk=reply.pk).update(created_at=sent)
    lifecycle.take_next()

    figures = scrape(client)

    assert (figures["queue_depth"], figures["replies_in_progress"]) == (2, 1)
    assert 300 <= figures["queue_oldest_wait_seconds"] < 540


def test_totals_outlast_the_account_and_name_nobody(
    transactional_db, client, user, conversation, ask, django_assert_num_queries
):
    ask(conversation, "My secret", "Kept")
    ask(conversation, "My secret", Refuse(400, "Kept"))
    stopped = chat.send(conversation, "My secret")
    chat.stop(stopped)
    chat.stop(stopped)

    figures = scrape(client)

    assert {name: n for name, n in figures.items() if n and "first_token" not in name} == {
        "replies_total done": 1,
        "replies_total failed": 1,
        "replies_total stopped": 1,
        "failures_total rejected": 1,
        "tokens_total prompt": 123,
        "tokens_total reply": 1,
    }
    assert figures["first_token_seconds_count"] == 1
    text = client.get("/metrics", headers=RIGHT).text
    assert not [word for word in ["secret", "Kept", user.username] if word in text]
    purging.delete_account(user)
    with django_assert_num_queries(2):
        assert scrape(client) == figures


def test_the_histogram_is_cumulative(client):
    for seconds in [0.1, 0.75, 1, 500]:
        counting.add_cost(Cost(0, 1, 1, timedelta(seconds=seconds)))

    figures = scrape(client)

    bounds = ["0.1", "0.5", "1.0", "120.0", "+Inf"]
    assert [figures[f"first_token_seconds_bucket {le}"] for le in bounds] == [1, 1, 3, 3, 4]
    assert figures["first_token_seconds_sum"] == 501.85


def test_the_library_is_not_loaded_before_a_scrape():
    code = (
        "import sys, django; django.setup(); import advisor_site.urls; "
        "sys.exit('prometheus_client' in sys.modules)"
    )

    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
