"""Where each figure in a reply came from."""

from conversations.replies.figures.checked import CheckedFigure, attach, record

__all__ = ["CheckedFigure", "attach", "record"]
