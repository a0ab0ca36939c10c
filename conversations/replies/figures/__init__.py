"""Where each figure in a reply came from."""

from conversations.replies.figures.checked import CheckedFigure, Citation, attach
from conversations.replies.figures.recording import record
from conversations.replies.figures.sources import SourceKind

__all__ = ["CheckedFigure", "Citation", "SourceKind", "attach", "record"]
