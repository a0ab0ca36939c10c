"""Drafts follow the branch in view, and filed claims do not."""

from conversations.erasure import forgetting, purging
from conversations.features.expenses import reports
from conversations.features.expenses.models import Claim
from conversations.replies.generation import answer_waiting
from conversations.services import chat, versions


def amounts(user):
    """As the open report has them."""
    return sorted(claim.amount for report in user.reports.all() for claim in report.claims.all())


def edit(conversation, old, new):
    question = conversation.messages.get(content=old)
    chat.edit(question, new)
    answer_waiting()
    return question


def test_drafts_go_and_come_back_with_their_turns(ask, conversation, user):
    ask(conversation, "taxi $33 yesterday")
    ask(conversation, "sorry, it was 40")
    ask(conversation, "I also had lunch for $12 yesterday")
    before = [(claim.pk, claim.as_card()) for claim in Claim.objects.all()]

    old = edit(conversation, "sorry, it was 40", "I also paid $90 for a hotel yesterday")
    assert amounts(user) == [33, 90]

    versions.show(old)
    assert amounts(user) == [12, 40]
    assert [(claim.pk, claim.as_card()) for claim in Claim.objects.all()] == before


def test_a_draft_is_removed_only_on_the_branch_that_asks_for_it(ask, conversation, user):
    ask(conversation, "Yesterday: taxi $33, lunch $12")
    ask(conversation, "remove the taxi")
    assert amounts(user) == [12]

    old = edit(conversation, "remove the taxi", "Thanks")
    assert amounts(user) == [12, 33]
    versions.show(old)
    assert amounts(user) == [12]


def test_a_filed_claim_never_changes(ask, conversation, user):
    ask(conversation, "Hello")
    ask(conversation, "taxi $33 yesterday")
    assert reports.submit(user.reports.get()) == {}
    filed = list(Claim.objects.filed().values())

    old = edit(conversation, "Hello", "Hi")
    ask(conversation, "lunch $12 yesterday")
    assert amounts(user) == [12, 33]
    versions.show(old)

    assert list(Claim.objects.values()) == filed


def test_a_draft_out_of_view_is_erased_like_any_other(ask, conversation, user):
    ask(conversation, "taxi $33 yesterday")
    edit(conversation, "taxi $33 yesterday", "Hello")
    assert Claim.even_set_aside.exists()
    forgetting.forget_everything(user)
    assert not Claim.even_set_aside.exists()

    ask(conversation, "lunch $12 yesterday")
    edit(conversation, "lunch $12 yesterday", "Bye")
    purging.delete_conversation(conversation)
    assert not Claim.even_set_aside.exists()
