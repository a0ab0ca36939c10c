"""What each release stored opens whole."""

import re

from django.contrib.auth.models import User

from conversations.memory.stored import index
from conversations.models import Conversation, Message
from conversations.replies import generation
from conversations.services import chat, conversations
from tests.transfer.conftest import exported, imported
from tests.upgrade import filling, looking
from tests.upgrade.conftest import as_far_as

# What a migration may change, by the start of a row's key. All else must stay as it was.
MAY_CHANGE = {
    "conversations.assistant 1": {"system_prompt", "tools"},  # The two that are shipped.
    "conversations.assistant 2": {"system_prompt", "openers"},
    "conversations.message ": {"indexed"},
}
RENAMED = {
    "allowance": "ratecounter",
    "lap": "queue_round",
    "mined": "read_for_facts",
    "open_work": "feature_notes",
    "pulse": "workerheartbeat",
    "receipt": "promptrecord",
    "setback": "backoff",
}


def lasting(rows):
    def fields_of(key):
        free = [names for start, names in MAY_CHANGE.items() if key.startswith(start)]
        return {name: rows[key][name] for name in rows[key].keys() - set().union(*free)}

    return {key: fields_of(key) for key in rows}


def as_named_today(rows):
    def renamed(text):
        return re.sub(r"\w+", lambda word: RENAMED.get(word[0], word[0]), text)

    today = {renamed(key): {renamed(n): v for n, v in row.items()} for key, row in rows.items()}
    for key, row in today.items():
        if key.startswith("contenttypes."):
            row["model"] = renamed(row["model"])
    return today


def kept_for_good(file):
    return [entry for entry in file["conversations"] if not entry["temporary"]]


def test_the_database_keeps_every_row_and_goes_on_working(upgraded, recorded, client, model, ask):
    rows = lasting(as_named_today(recorded("rows")))
    assert as_far_as(rows, lasting(looking.rows())) == rows

    token, answers = recorded("api")["token"], recorded("api")["answers"]
    index.catch_up()
    assert as_far_as(answers, {path: looking.answer(token, path) for path in answers}) == answers

    old, new = kept_for_good(recorded("export")), kept_for_good(looking.answer(token, "/export"))
    assert as_far_as(old, new) == old

    generation.answer_waiting()
    assert Message.objects.owned_by(User.objects.get(username="bo")).latest("id").content

    ada = User.objects.get(username="ada")
    ask(conversations.start(ada), "Advise me on the narrowboat, my savings and my greyhound.")
    prompt = str(model.last_prompt())
    assert all(words in prompt for words in ["moored at Zürich", "1450", "by the sea"])
    assert not any(words in prompt for words in ["7731", "Biscuit"])

    login = client.post("/login", {"username": "ada", "password": filling.PASSWORD})
    assert login.status_code == 302
    for conversation in ada.conversations.all():
        assert client.get(conversation.get_absolute_url()).status_code == 200

    draft = ada.claims.drafts().get()
    ask(draft.conversation, "It was yesterday")
    chat.edit(draft.conversation.messages.filter(role="user").last(), "It was today")
    draft.refresh_from_db()
    assert (draft.amount, draft.currency) == (18, "EUR")

    before = Conversation.objects.count(), Message.objects.count(), ada.facts.count()
    imported(ada, recorded("export"))
    assert (Conversation.objects.count(), Message.objects.count(), ada.facts.count()) == before


def test_the_export_is_imported_whole(recorded, user):
    file = recorded("export")

    ids = imported(user, file)

    for entry, pk in zip(file["conversations"], ids, strict=True):
        entry["sessionId"] = pk
    again = exported(user)
    assert as_far_as(kept_for_good(file), kept_for_good(again)) == kept_for_good(file)
    assert as_far_as(file["facts"], again["facts"]) == file["facts"]
