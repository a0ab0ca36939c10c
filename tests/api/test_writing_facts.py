from conversations.memory.stored import index
from conversations.services import conversations


def test_a_fact_is_written_changed_and_forgotten(api, user, conversation, ask):
    def sent():
        path = f"/sessions/{conversations.start(user).pk}/preview"
        return api.call("POST", path, {"message": "What is my rent?"}).text

    ask(conversation, "My rent is 1450.")
    index.catch_up()
    added = api.call("POST", "/memory", {"subject": "Rent", "value": "1450"})
    assert added.status_code == 201
    assert added.json() == api.call("GET", "/memory").json()["facts"][0]

    fact = api.call(
        "PATCH", f"/memory/{added.json()['id']}", {"value": 1500, "pinned": True}
    ).json()
    assert (fact["value"], fact["pinned"], fact["earlier"][0]["value"]) == ("1500", True, "1450")
    assert "rent: 1500" in sent()

    assert api.call("DELETE", f"/memory/{fact['id']}").status_code == 204
    assert "1500" not in sent()
    assert "1450" not in sent()


def test_a_bad_fact_and_too_many_are_refused(api, user, settings):
    settings.ADVISOR_RATE_LIMIT = 2

    def add(**fields):
        response = api.call("POST", "/memory", {"subject": "rent", "value": "900"} | fields)
        return response.status_code, response.json()["detail"]

    assert add(value=" ") == (422, "The value is empty. Write a few words.")
    assert "Choose one of: finance" in add(assistant="nobody")[1]
    assert add()[0] == 429
    assert not user.facts.exists()
