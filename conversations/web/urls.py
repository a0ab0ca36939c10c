from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import include, path

from conversations.seam import features
from conversations.web import (
    account_settings,
    logins,
    memory,
    pages,
    policy,
    search,
    transfer,
    turns,
)

account_patterns = [
    path("login", logins.LogIn.as_view(), name="login"),
    path("logout", login_not_required(LogoutView.as_view()), name="logout"),
    path("join/<secret>", logins.join, name="join"),
    path("signup", logins.sign_up, name="signup"),
    path("reset", logins.AskForLink.as_view(), name="reset_password"),
    path("reset/<uidb64>/<token>", logins.ChooseNewPassword.as_view(), name="new_password"),
    path("settings/email", account_settings.change_address, name="email"),
    path("settings", account_settings.show, name="settings"),
    path("settings/password", account_settings.ChangePassword.as_view(), name="password"),
    path("settings/time-zone", account_settings.choose_time_zone, name="time_zone"),
    path("settings/delete", account_settings.delete_account, name="delete_account"),
    path("settings/tokens", account_settings.create_token, name="create_token"),
    path(
        "settings/tokens/<int:token_id>/revoke", account_settings.revoke_token, name="revoke_token"
    ),
]

conversation_patterns = [
    path("", pages.conversation, name="conversation"),
    path("earlier/", pages.earlier, name="earlier"),
    path("later/", pages.later, name="later"),
    path("send/", turns.send, name="send"),
    path("warm/", turns.warm, name="warm"),
    path("policy/", policy.choose, name="choose_policy"),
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

urlpatterns = [
    path("", pages.home, name="home"),
    path("start/", turns.start, name="start"),
    path("older/", pages.older, name="older_conversations"),
    path("assistants/<slug:slug>/model/", pages.model_notice, name="model_notice"),
    path("assistants/<slug:slug>/warm/", turns.warm_new, name="warm_new"),
    path("search/", search.results, name="search"),
    path("memory/", include(memory_patterns)),
    path("transfer/", transfer.page, name="transfer"),
    path("transfer/export/", transfer.export_json, name="export_json"),
    path("transfer/progress/", transfer.progress, name="import_progress"),
    *account_patterns,
    path("c/<uuid:conversation_id>/", include(conversation_patterns)),
    path("m/<int:message_id>/", include(message_patterns)),
    *(path("", include(feature.urls)) for feature in features() if feature.urls),
]
