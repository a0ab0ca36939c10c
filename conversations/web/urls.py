from django.urls import include, path

from conversations.web import (
    calculators,
    claims,
    conversation_list,
    memory,
    notes,
    pages,
    policy,
    search,
    transfer,
    turns,
    warming,
)

conversation_patterns = [
    path("", pages.conversation, name="conversation"),
    path("earlier/", pages.earlier, name="earlier"),
    path("later/", pages.later, name="later"),
    path("send/", turns.send, name="send"),
    path("warm/", warming.conversation, name="warm"),
    path("calculators/", calculators.add, name="add_calculation"),
    path("claim/", claims.open_draft, name="open_claim"),
    path("policy/", policy.choose, name="choose_policy"),
    path("manage/", conversation_list.manage, name="manage"),
    path("markdown/", transfer.export_markdown, name="export_markdown"),
    path("rename/", conversation_list.rename, name="rename"),
    path("delete/", conversation_list.delete, name="delete"),
]

message_patterns = [
    path("", pages.message, name="message"),
    path("receipt/", pages.receipt, name="receipt"),
    path("poll/", turns.poll, name="poll"),
    path("stop/", turns.stop, name="stop"),
    path("retry/", turns.retry, name="retry"),
    path("continue/", turns.resume, name="continue"),
    path("edit/", turns.edit, name="edit"),
    path("delete/", turns.delete, name="delete_message"),
    path("note/", notes.check, name="check_note"),
]

calculation_patterns = [
    path("", calculators.change, name="change_calculation"),
    path("schedule/", calculators.schedule, name="calculation_schedule"),
    path("remove/", calculators.remove, name="remove_calculation"),
]

memory_patterns = [
    path("", memory.show, name="memory"),
    path("switch/", memory.switch, name="switch_memory"),
    path("forget/", memory.forget_everything, name="forget_everything"),
    path("add/<slug:slug>/", memory.add, name="add_fact"),
    path("<int:fact_id>/edit/", memory.edit, name="edit_fact"),
    path("<int:fact_id>/pin/", memory.pin, name="pin_fact"),
    path("<int:fact_id>/forget/", memory.forget, name="forget_fact"),
    path("<int:fact_id>/undo/", notes.undo, name="undo_fact"),
]

claim_patterns = [
    path("", claims.index, name="claims"),
    path("export/", claims.export, name="export_claims"),
    path("start/<slug:slug>/", claims.start, name="start_claim"),
    path("<int:claim_id>/", claims.show, name="claim"),
    path("<int:claim_id>/save/", claims.save, name="save_claim"),
    path("<int:claim_id>/submit/", claims.submit, name="submit_claim"),
    path("<int:claim_id>/withdraw/", claims.withdraw, name="withdraw_claim"),
    path("<int:claim_id>/discard/", claims.discard, name="discard_claim"),
]

urlpatterns = [
    path("", pages.home, name="home"),
    path("start/", turns.start, name="start"),
    path("older/", conversation_list.older, name="older_conversations"),
    path("assistants/<slug:slug>/model/", pages.model_notice, name="model_notice"),
    path("assistants/<slug:slug>/warm/", warming.new_conversation, name="warm_new"),
    path("assistants/<slug:slug>/calculators/", calculators.start, name="start_calculation"),
    path("calculations/<int:calculation_id>/", include(calculation_patterns)),
    path("search/", search.results, name="search"),
    path("memory/", include(memory_patterns)),
    path("claims/", include(claim_patterns)),
    path("transfer/", transfer.page, name="transfer"),
    path("transfer/export/", transfer.export_json, name="export_json"),
    path("transfer/progress/", transfer.progress, name="import_progress"),
    path("c/<uuid:conversation_id>/", include(conversation_patterns)),
    path("m/<int:message_id>/", include(message_patterns)),
]
