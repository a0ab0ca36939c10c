from django.urls import include, path

from conversations.seam import features
from conversations.web import files, memory, model_picker, pages, policy, search, transfer, turns

conversation_patterns = [
    path("", pages.conversation, name="conversation"),
    path("earlier/", pages.earlier, name="earlier"),
    path("later/", pages.later, name="later"),
    path("attach/", files.attach, name="attach_file"),
    path("send/", turns.send, name="send"),
    path("warm/", turns.warm, name="warm"),
    path("policy/", policy.choose, name="choose_policy"),
    path("model/", model_picker.pick, name="pick_model"),
    path("pin/", pages.pin, name="pin"),
    path("archive/", pages.archive, name="archive"),
    path("manage/", pages.manage, name="manage"),
    path("markdown/", transfer.export_markdown, name="export_markdown"),
    path("rename/", pages.rename, name="rename"),
    path("delete/", pages.delete, name="delete"),
]

message_patterns = [
    path("", pages.message, name="message"),
    path("receipt/", pages.receipt, name="receipt"),
    path("poll/", turns.poll, name="poll"),
    path("stop/", turns.stop, name="stop"),
    path("retry/", turns.retry, name="retry"),
    path("continue/", turns.resume, name="continue"),
    path("edit/", turns.edit, name="edit"),
    path("version/", turns.show_version, name="show_version"),
    path("delete/", turns.delete, name="delete_message"),
    path("note/", memory.check_note, name="check_note"),
]

memory_patterns = [
    path("", memory.show, name="memory"),
    path("switch/", memory.switch, name="switch_memory"),
    path("forget/", memory.forget_everything, name="forget_everything"),
    path("add/<slug:slug>/", memory.add, name="add_fact"),
    path("<int:fact_id>/edit/", memory.edit, name="edit_fact"),
    path("<int:fact_id>/pin/", memory.pin, name="pin_fact"),
    path("<int:fact_id>/forget/", memory.forget, name="forget_fact"),
    path("<int:fact_id>/undo/", memory.undo, name="undo_fact"),
]

file_patterns = [
    path("", files.page, name="files"),
    path("add/", files.add, name="add_file"),
    path("<uuid:file_id>/", files.download, name="download_file"),
    path("<uuid:file_id>/card/", files.card, name="file_card"),
    path("<uuid:file_id>/answer/", files.answer, name="answer_file"),
    path("<uuid:file_id>/remove/", files.remove, name="remove_file"),
]

urlpatterns = [
    path("", pages.home, name="home"),
    path("start/", turns.start, name="start"),
    path("start/attach/", files.start, name="start_with_file"),
    path("older/", pages.older, name="older_conversations"),
    path("archived/", pages.archived, name="archived"),
    path("assistants/<slug:slug>/policy/", policy.choose_first, name="choose_first_policy"),
    path("assistants/<slug:slug>/models/", model_picker.pick_first, name="pick_first_model"),
    path("assistants/<slug:slug>/model/", pages.model_notice, name="model_notice"),
    path("assistants/<slug:slug>/warm/", turns.warm_new, name="warm_new"),
    path("search/", search.results, name="search"),
    path("memory/", include(memory_patterns)),
    path("files/", include(file_patterns)),
    path("transfer/", transfer.page, name="transfer"),
    path("transfer/export/", transfer.export_json, name="export_json"),
    path("transfer/export/zip/", transfer.export_zip, name="export_zip"),
    path("transfer/progress/", transfer.progress, name="import_progress"),
    path("c/<uuid:conversation_id>/", include(conversation_patterns)),
    path("m/<int:message_id>/", include(message_patterns)),
    *(path("", include(feature.urls)) for feature in features() if feature.urls),
]
