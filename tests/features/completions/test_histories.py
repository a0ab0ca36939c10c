"""What is stored, and what the model is sent, for each way that a client resends its history."""

import json

import pytest

from conversations.erasure import forgetting, purging
from conversations.errors import Conflict, Refused, TooFast
from conversations.features.completions import asking, history
from conversations.features.completions.body import parse
from conversations.features.completions.models import Exchange, Instructions
from conversations.models import Assistant, Conversation, Fact, Message, PromptRecord
from conversations.replies.generation import answer_waiting
from conversations.services import chat
from tests.support.scripted import Refuse

RENT = "My rent is $1,437 a month."


@pytest.fixture
def begin(user):
    """Takes texts by turns, the user's first. None leaves one out."""

    def begin(*texts, by=user, to="general", system="", is_retry=False, **options):
        said = [("system", system)]
        said += [(["user", "assistant"][index % 2], text) for index, text in enumerate(texts)]
        messages = [{"role": role, "content": text} for role, text in said if text]
        body = parse(json.dumps({"model": to, "messages": messages, **options}))
        return asking.ask(by, Assistant.objects.get(slug=to), body, is_retry=is_retry)

    return begin


@pytest.fixture
def send(begin, model):
    def send(*texts, gets="Noted.", **options):
        model.script.clear()
        model.will(gets)
        exchange_id, reply_id = begin(*texts, **options)
        answer_waiting()
        reply = Message.objects.get(pk=reply_id)
        if reply.status == "done":
            asking.note_delivered(exchange_id, reply.conversation.owner_id, reply.content)
        return reply

    return send


@pytest.fixture
def talk(send):
    def talk(*texts, **options):
        for end in range(1, len(texts), 2):
            reply = send(*texts[:end], gets=texts[end], **options)
        return reply

    return talk


def stored():
    return [
        list(each.messages.current().values_list("content", flat=True))
        for each in Conversation.objects.order_by("created_at")
    ]


def sent(model):
    return json.dumps(model.last_prompt())


def test_each_turn_is_stored_once(talk, model):
    talk("Q1", "A1", "Q2", "A2", "Q3", "A3")

    assert stored() == [["Q1", "A1", "Q2", "A2", "Q3", "A3"]]
    assert [text for _, text in model.last_prompt()[1:]] == ["Q1", "A1", "Q2", "A2", "Q3"]


def test_the_same_words_again_are_a_new_turn(talk):
    talk(*["Go on", "Noted."] * 4)

    assert stored() == [["Go on", "Noted."] * 4]


@pytest.mark.parametrize(
    "resent",
    [
        ["Q2", "A2", "Q 3", "A three"],
        [None, "A2", "Q 3", "A three"],
        [None, "A three"],
        ["Q1", "A1", "Q 3", "A three"],
        [" Q1\n", "A1 ", "Q2", "\nA2", "Q\r\n3", "A  three"],
        ["Q1", "A1", "Q2", "A2", "Q 3", "A th"],
        ["Q1", "A1", "Q2", "A2", "Q 3", "<details>Hm</details> A three"],
    ],
    ids=["oldest", "mid-turn", "reply only", "middle", "whitespace", "stopped", "decorated"],
)
def test_a_client_may_trim(talk, send, resent):
    talk("Q1", "A1", "Q2", "A2", "Q 3", "A three")

    send(*resent, "Q4", gets="A4")

    assert stored() == [["Q1", "A1", "Q2", "A2", "Q 3", "A three", "Q4", "A4"]]


def test_a_question_resent_without_its_context_is_known_by_its_reply(send):
    answer = "A reply that is long enough to tell."
    send("Context: none. Q1", gets=answer)

    send("Q1", answer, "Q2", gets="A2")

    assert stored() == [["Context: none. Q1", answer, "Q2", "A2"]]


@pytest.mark.parametrize("second", ["Hello", "Good day"])
def test_two_chats_that_open_at_once_stay_apart(send, second):
    send("Hi", gets="Hello")
    send("Hi", gets=second)
    for end in [3, 5]:
        send(*["Hi", "Hello", "Cats", "Noted.", "More"][:end])
        send(*["Hi", second, "Dogs", "Noted.", "More"][:end])

    assert sorted(stored(), key=lambda texts: texts[2]) == [
        ["Hi", "Hello", "Cats", "Noted.", "More", "Noted."],
        ["Hi", second, "Dogs", "Noted.", "More", "Noted."],
    ]


def test_a_later_chat_that_opens_alike_is_its_own(talk):
    talk("Hi", "Hello", "Cats", "Yes")
    talk("Hi", "Hello", "Dogs", "No")

    assert stored() == [["Hi", "Hello", "Cats", "Yes"], ["Hi", "Hello", "Dogs", "No"]]


def test_a_history_that_only_ends_alike_is_another(talk, send):
    talk("Cats", "Yes", "Thanks", "Welcome")

    send("Dogs", "No", "Thanks", "Welcome", "Bye")

    assert [texts[0] for texts in stored()] == ["Cats", "Dogs"]


def test_an_outsider_with_the_same_history_reaches_nothing(talk, send, outsider, model):
    own = talk(RENT, "A1", "Q2", "A2").conversation

    reply = send("Q2", "A2", "What is my rent?", by=outsider)

    assert (reply.conversation.owner, own.messages.count()) == (outsider, 4)
    assert "1,437" not in sent(model)


def test_a_history_from_elsewhere_is_stored_once(send, model):
    send("Q1", "A1", "Q2", gets="A2")
    assert "A1" in sent(model)
    send("Q1", "A1", "Q2", "A2", "Q3", "By another model", "Q4", gets="A4")

    assert stored() == [["Q1", "A1", "Q2", "A2", "Q3", "By another model", "Q4", "A4"]]
    assert Conversation.objects.get().title == "Q1"


def test_only_the_newest_turns_of_a_history_are_read(send, monkeypatch):
    monkeypatch.setattr(history, "MAX_TURNS", 2)
    texts = ["Q1", "A1", "Q2", "A2", "Q3", "A3", "Q4", "Noted.", "Q5"]

    send(*texts[:7])
    send(*texts)

    assert stored() == [[*texts[2:], "Noted."]]


def test_questions_after_the_same_examples_do_not_replace_each_other(send):
    for question in ["One", "Two"]:
        send("Example", "Answer", question)

    assert stored() == [["Example", "Answer", each, "Noted."] for each in ["One", "Two"]]
    assert Message.objects.memorable().filter(content="Example").count() == 1


def test_each_assistant_has_its_own_conversation(talk, send):
    talk("Q1", "A1")

    send("Q1", "A1", "Q2", to="finance", gets="A2")

    assert stored() == [["Q1", "A1"], ["Q1", "A1", "Q2", "A2"]]


@pytest.mark.parametrize("before", [[], ["Q1", "A1"]])
def test_regenerate_makes_a_version(talk, send, before):
    talk(*before, "Q2", "A2")

    send(*before, "Q2", gets="Better")
    send(*before, "Q2", "Better", "Q3", gets="A3")

    assert stored() == [[*before, "Q2", "Better", "Q3", "A3"]]
    assert Message.objects.filter(content="Q2").count() == 1


def test_regenerating_an_earlier_reply(talk, send):
    talk("Q1", "A1", "Q2", "A2", "Q3", "A3")

    send("Q1", "A1", "Q2", gets="Better")
    send("Q1", "A1", "Q2", "Better", "Q4", gets="A4")

    assert stored() == [["Q1", "A1", "Q2", "Better", "Q4", "A4"]]


def test_an_opening_said_again_after_other_talk_is_new(send):
    for text in [RENT, "My rent is $1,500 a month.", RENT]:
        send(text)

    assert "1,437" in Fact.objects.current().get().value


@pytest.mark.parametrize("before", [[], ["Q1", "A1"]])
def test_a_retry_gets_the_first_reply(begin, send, model, before):
    waiting = begin(*before, "Q2")[1]

    assert begin(*before, "Q2")[1] == waiting
    assert send(*before, "Q2", is_retry=True).pk == waiting
    assert send(*before, "Q2", is_retry=True).pk == waiting
    assert (len(model.chats), stored()) == (1, [[*before, "Q2", "Noted."]])


def test_a_retry_after_a_failure_asks_the_model_again(send):
    assert send("Q1", gets=Refuse(400, "no")).status == "failed"

    send("Q1", gets="A1", is_retry=True)

    assert stored() == [["Q1", "A1"]]


def test_an_edit_replaces_what_followed(talk, send, model):
    talk("Q1", "A1", RENT, "A2", "Q3", "A3")

    send("Q1", "A1", "Edited", gets="B2")
    send("Q1", "A1", "Edited", "B2", "Q4", gets="A4")

    assert stored() == [["Q1", "A1", "Edited", "B2", "Q4", "A4"]]
    assert not Fact.objects.exists()
    assert "Q3" not in sent(model)


def test_going_back_to_a_branch_before_an_edit(talk, send):
    talk("Q1", "A1", "Q2", "A2")
    send("Q1", "A1", "Edited", gets="B2")

    send("Q1", "A1", "Q2", "A2", "Q3", gets="A3")

    assert stored() == [["Q1", "A1", "Edited", "B2"], ["Q1", "A1", "Q2", "A2", "Q3", "A3"]]


def test_a_reply_that_someone_waits_for_is_not_edited_away(talk, begin):
    talk("Q1", "A1")

    begin("Q1", "A1", "One")
    begin("Q1", "A1", "Two")

    assert Message.objects.filter(status="queued").count() == 2


def test_turns_added_on_the_page_stay(talk, send, ask):
    ask(talk("Q1", "A1").conversation, "On the page", "Seen")

    send("Q1", "A1", "Q2", gets="A2")

    assert stored() == [["Q1", "A1", "On the page", "Seen", "Q2", "A2"]]


ERASURES = {
    "fact": lambda message: forgetting.forget_fact(Fact.objects.get()),
    "message": forgetting.delete_message,
    "conversation": lambda message: purging.delete_conversation(message.conversation),
    "everything": lambda message: forgetting.forget_everything(message.conversation.owner),
}


@pytest.mark.parametrize(
    ("way", "to"), [*((way, "general") for way in ERASURES), ("fact", "finance")]
)
def test_what_was_erased_does_not_come_back(talk, send, model, way, to):
    texts = ["Q1", "A1", RENT, "So 1,437 it is.", "Q3", "A3"]
    talk(*texts)
    ERASURES[way](Message.objects.get(content=RENT))

    with pytest.raises(Conflict, match="deleted or forgotten"):
        send(*texts[:3], to=to)
    send(*texts, "Q4", gets="A4", to=to)
    send(*texts, "Q4", gets="A4", to=to)
    send(*texts, "Q4", "A4", "Q5", to=to)

    assert "1,437" not in sent(model)
    assert not Message.objects.sendable().filter(content__contains="1,437").exists()
    assert stored()[-1][-4:] == ["Q4", "A4", "Q5", "Noted."]
    assert Message.objects.filter(content="Q4").count() == 1


def test_a_forgotten_opening_is_not_regenerated_but_can_be_said_again(send):
    send(RENT)
    forgetting.forget_fact(Fact.objects.get())

    with pytest.raises(Conflict):
        send(RENT)
    send("Hi")
    send(RENT)

    assert "1,437" in Fact.objects.get().value


def test_a_deleted_reply_does_not_come_back(talk, send):
    forgetting.delete_message(talk("Q1", "Secret"))

    send("Q1", "Secret", "Q2", gets="A2")
    send("Q1", "Secret", "Q2", "A2", "Q3", gets="A3", to="finance")

    assert stored() == [["Q1", "Q2", "A2"], ["Q1", "Q2", "A2", "Q3", "A3"]]


def test_a_deleted_chat_can_be_had_again(talk):
    purging.delete_conversation(talk("Q1", "A1", "Q2", "A2").conversation)

    talk("Q1", "A1", "Q2", "A2", "Q3", "A3")

    assert stored() == [["Q1", "A1", "Q2", "A2", "Q3", "A3"]]


def test_a_deleted_chat_does_not_edit_its_twin(talk, send):
    talk("Hi", "Hello", "Cats", "Yes")
    purging.delete_conversation(talk("Hi", "Hello").conversation)

    send("Hi", "Hello", "Dogs", gets="No")

    assert stored() == [["Hi", "Hello", "Cats", "Yes"], ["Dogs", "No"]]


def test_the_system_message_reaches_the_model_and_not_memory(send, model):
    send("Q1", gets="A1", system=f"Answer in French. {RENT}")
    assert "Answer in French" in sent(model)
    send("Q1", "A1", "Q2", gets="A2")

    assert "French" not in sent(model)
    assert (stored(), Fact.objects.count()) == ([["Q1", "A1", "Q2", "A2"]], 0)


def test_a_forgotten_value_is_left_out_of_the_system_message(send, model):
    system = f"Answer in French. {RENT} Be brief."
    send(RENT)
    send("Q1", gets="A1", system=system)

    forgetting.forget_fact(Fact.objects.get())

    assert Instructions.objects.get().text == "Answer in French. Be brief."
    send("Q1", "A1", "Q2", system=system)
    assert "French" in sent(model)
    assert not PromptRecord.objects.filter(feature_notes__contains="1,437").exists()


def test_options_hold_for_one_reply(send, ask, model):
    reply = send("Q1", temperature=0, max_completion_tokens=7)
    ask(reply.conversation, "Q2")
    send("Q3", max_tokens=10**6)

    asked = [(c["options"]["temperature"], c["options"]["num_predict"]) for c in model.chats]
    usual = reply.conversation.assistant.temperature
    assert asked == [(0, 7), (usual, 1024), (usual, 1024)]


def test_a_refusal_stores_nothing(send, settings):
    with pytest.raises(Refused, match="system message fills"):
        send("Q1", "A1", "Q2", system="1 " * 9000)
    with pytest.raises(Refused, match="earlier message has 32,001"):
        send("x" * 32_001, "A1", "Q2")
    settings.ADVISOR_RATE_LIMIT = 1
    send("Q1", gets="A1")
    with pytest.raises(TooFast):
        send("Other", "History", "Q2", system="Be brief.")

    assert (stored(), Exchange.objects.count()) == ([["Q1", "A1"]], 1)


def test_a_stopped_reply_can_be_followed(begin, send):
    chat.stop(Message.objects.get(pk=begin("Q1")[1]))

    send("Q1", None, "Q2", gets="A2")

    assert stored() == [["Q1", "", "Q2", "A2"]]
