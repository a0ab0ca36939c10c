from django.urls import include, path

from conversations.web import conversation_list, memory, pages, turns

conversation_patterns = [
    path("", pages.conversation, name="conversation"),
    path("earlier/", pages.earlier, name="earlier"),
    path("later/", pages.later, name="later"),
    path("send/", turns.send, name="send"),
    path("memory/", memory.choose, name="choose_memory"),
    path("manage/", conversation_list.manage, name="manage"),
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
]

urlpatterns = [
    path("", pages.home, name="home"),
    path("start/", turns.start, name="start"),
    path("older/", conversation_list.older, name="older_conversations"),
    path("assistants/<slug:slug>/model/", pages.model_notice, name="model_notice"),
    path("c/<uuid:conversation_id>/", include(conversation_patterns)),
    path("m/<int:message_id>/", include(message_patterns)),
]
