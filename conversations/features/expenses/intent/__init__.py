"""What a message to the expense assistant means. Nothing here touches the database."""

from .expense import expense_in

__all__ = ["expense_in"]
