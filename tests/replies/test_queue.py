from conversations.models import Message
from conversations.replies import lifecycle
from conversations.services import chat, conversations
from tests.support.worker import together


def queue(user, count=1):
    return [chat.send(conversations.start(user), "Hello") for _ in range(count)]


def serve_one():
    reply = lifecycle.take_next()
    lifecycle.finish(reply, cut_short=False)
    return reply.conversation.owner


def test_one_user_cannot_crowd_out_another(user, outsider):
    queue(user, 10)
    serve_one()
    queue(outsider, 2)
    assert [serve_one() for _ in range(6)] == [user, user, outsider, user, outsider, user]


def test_a_user_whose_reply_is_being_written_does_not_go_to_the_back(user, outsider):
    queue(user, 10)
    for _ in range(9):
        serve_one()
    lifecycle.take_next()
    queue(outsider, 10)
    queue(user)
    assert [serve_one() for _ in range(3)] == [outsider, outsider, user]


def test_a_steady_stream_of_others_does_not_starve_a_backlog(user, outsider):
    queue(user, 4)
    served = []
    for _ in range(9):
        if not Message.objects.owned_by(outsider).unfinished().exists():
            queue(outsider)
        served.append(serve_one())
    assert served.count(user) == 4


def test_a_waiting_user_sees_their_place(user, outsider, client):
    queue(outsider, 5)
    (reply,) = queue(user)
    client.force_login(user)
    page = reply.conversation.get_absolute_url()
    assert "Queued: number 3 in line" in client.get(page).text
    serve_one()
    assert "Queued: number 2 in line" in client.get(page).text


def test_workers_that_claim_together_keep_to_the_limit(transactional_db, user, settings):
    settings.ADVISOR_MODEL_CALLS = 3
    queue(user, 10)
    claimed = together(*[lifecycle.take_next] * 10)
    assert len({reply.pk for reply in claimed if reply}) == 3
    assert Message.objects.filter(status="streaming").count() == 3
