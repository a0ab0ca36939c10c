from conversations.memory import MessageWindow
from conversations.models import Assistant, PromptRecord, SystemPrompt
from conversations.replies import prompt_records
from conversations.replies.generation import answer_waiting
from conversations.services import chat, conversations


def shown(reply):
    reading = prompt_records.read(PromptRecord.objects.get(reply=reply))
    return [(message.role, message.content) for message in reading.prompt.messages()]


def test_receipt_shows_what_was_sent_whatever_changes_later(conversation, ask, model):
    conversations.set_policy(conversation, MessageWindow(max_messages=3))
    ask(conversation, "One")
    second = ask(conversation, "Two", "First version")
    third = ask(conversation, "Three")
    sent = model.last_prompt()

    chat.retry(second)
    chat.edit(conversation.messages.get(content="Three"), "Drei")
    Assistant.objects.update(system_prompt="Another persona")
    conversations.set_policy(conversation, MessageWindow())
    answer_waiting()

    assert shown(third) == sent
    assert prompt_records.read(third.receipt).left_out == 2


def test_receipt_has_counts_and_timings(conversation, ask):
    receipt = ask(conversation, "Hello").receipt

    assert (receipt.model, receipt.prompt_tokens, receipt.reply_tokens) == ("qwen3", 123, 1)
    assert 0 < receipt.estimated_tokens < receipt.context_tokens
    assert receipt.first_token_after <= receipt.finished_after


def test_receipts_do_not_grow_with_the_history(conversation, ask):
    conversations.set_policy(conversation, MessageWindow(max_messages=1000))
    for _ in range(20):
        ask(conversation, "A long question. " * 20)

    sizes = [len(str(row)) for row in PromptRecord.objects.order_by("pk").values_list()]

    assert sizes[-1] < sizes[0] + 50
    assert SystemPrompt.objects.count() == 1
