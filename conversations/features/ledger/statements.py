"""What a user can do to an import, on a page or by the API."""

from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404

from conversations.errors import Conflict
from conversations.models.import_job import State
from conversations.services import files

from .models import Statement
from .reader import ASK_AGAIN
from .storing import undoing


def owned(user: User, statement_id: int) -> Statement:
    return get_object_or_404(Statement.objects, owner=user, pk=statement_id)


def remove(statement: Statement) -> None:
    """Along with its file, if that is still there."""
    if statement.file:
        files.remove(statement.file)
    else:
        undoing.undo(statement)


def ask_again(statement: Statement) -> None:
    """Undo it, and read its file without the answers that were remembered."""
    if not (file := statement.file):
        raise Conflict("Its file has been deleted. Undo the import, and add the file again.")
    undoing.undo(statement)
    file.state = State.ASKING
    file.save(update_fields=["state"])
    files.answer(file, {ASK_AGAIN: "yes"})
