"""Every route is read from the URLconf, so a new one is tried without being listed here."""

from itertools import product

import pytest
from django.apps import apps
from django.test import Client
from django.urls import reverse

from conversations.web import urls
from tests.support.belongings import ids_beside
from tests.support.routes import routes

# Each has a test of its own for its token, and for an outsider.
BY_TOKEN = {"chat_completions", "list_models", "get_model", "mcp", "metrics"}
BEFORE_LOGIN = {"second_step", "sso", "sso_callback"}
ROUTES = {
    name: each for name, each in routes(urls.urlpatterns) if name not in BY_TOKEN | BEFORE_LOGIN
}
OWNED = [name for name, parameters in ROUTES.items() if set(parameters) - {"slug"}]
DATA = {"text": "Hi", "title": "Mine", "turn": 1, "seen": 0, "policy": "tokens"}


@pytest.fixture
def url(conversation, tell):
    values = {"fact_id": tell("salary", "91,234").pk, **ids_beside(conversation)}
    return lambda name: reverse(name, kwargs={key: values[key] for key in ROUTES[name]})


def stored():
    ours = [table for table in apps.get_models() if table.__module__.startswith("conversations")]
    return [list(table._base_manager.order_by("pk").values()) for table in ours]


def test_an_anonymous_visitor_is_sent_to_log_in(url):
    for name, request in product(ROUTES, [Client().get, Client().post]):
        assert request(url(name)).url == f"{reverse('login')}?next={url(name)}"


def test_an_outsider_finds_nothing_and_changes_nothing(client, outsider, url):
    before = stored()
    client.force_login(outsider)
    for name in OWNED:
        statuses = {request(url(name), DATA).status_code for request in [client.get, client.post]}
        assert statuses - {405} == {404}, name
        assert stored() == before, name


def test_a_page_drawn_for_someone_else_is_out_of_date(client, outsider, url):
    before = stored()
    headers = {"HX-Request": "true", "Drawn-For": str(outsider.pk)}
    for name in ROUTES:
        for response in [
            client.get(url(name), DATA, headers=headers),
            client.post(url(name), DATA, headers=headers),
            client.post(url(name), DATA | {"drawn_for": outsider.pk}),
        ]:
            assert response.status_code == 403, name
            assert "out of date" in response.text, name
        assert stored() == before, name


def test_nothing_is_cached_and_a_get_changes_nothing(client, url):
    before = stored()
    for name in ROUTES:
        assert "no-store" in client.get(url(name), DATA)["Cache-Control"], name
        assert stored() == before, name


def test_lists_and_links_show_nothing_of_another_user(client, outsider, conversation, url):
    client.force_login(outsider)
    cursor = {"at": "2999-01-01T00:00:00+00:00", "id": conversation.pk}
    for response in [client.get(url("home")), client.get(url("older_conversations"), cursor)]:
        assert response.status_code == 200
        assert "91,234" not in response.text


def test_an_expired_login_leaves_the_fragment_for_a_whole_page(url):
    headers = {"HX-Request": "true", "HX-Current-URL": f"http://testserver{url('conversation')}"}
    response = Client().get(url("poll"), headers=headers)
    assert response["HX-Redirect"] == f"{reverse('login')}?next={url('conversation')}"
