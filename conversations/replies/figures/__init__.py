"""Where each figure in a reply came from."""

from conversations.replies.figures.stored import CheckedFigure, attach, record

__all__ = ["CheckedFigure", "attach", "record"]
