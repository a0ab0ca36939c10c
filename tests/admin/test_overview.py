from datetime import timedelta

from django.utils import timezone

from conversations.models import Message, PromptRecord
from conversations.services import chat
from conversations.templatetags.overview import figures


def test_the_figures_cover_the_last_day(conversation, ask, django_assert_num_queries):
    old, *recent = [ask(conversation, "Hi", "Hello") for _ in range(6)]
    for seconds, reply in zip([99, 5, 1, 9, 2, 3], [old, *recent], strict=True):
        PromptRecord.objects.filter(reply=reply).update(
            first_token_after=timedelta(seconds=seconds), prompt_tokens=100, reply_tokens=7
        )
    for code, reply in zip(["server", "timeout", "timeout", "empty"], [old, *recent], strict=False):
        Message.objects.filter(pk=reply.pk).update(status="failed", error_code=code)
    for table in [Message, PromptRecord]:
        table.objects.filter(pk=old.pk).update(created_at=timezone.now() - timedelta(hours=25))
    first, *_ = [chat.send(conversation, "More") for _ in range(3)]
    Message.objects.filter(pk=first.pk).update(status="streaming")

    with django_assert_num_queries(6):
        found = figures()

    assert (found["queued"], found["streaming"]) == (2, 1)
    assert found["failures"] == [("timeout", 2), ("empty", 1)]
    assert [wait.seconds for wait in found["first_token"].values()] == [3, 9]
    assert (found["prompt_tokens"], found["reply_tokens"]) == (500, 35)


def test_it_needs_the_permission_and_shows_no_words(staff_with, conversation):
    chat.send(conversation, "My salary is 91,234")
    assert "Replies waiting" not in staff_with().get("/admin/").text

    page = staff_with("view_conversation").get("/admin/").text
    assert "Replies waiting</th><td>1<" in page
    assert "91,234" not in page
