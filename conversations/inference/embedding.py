"""Turning text into vectors, and vectors into columns."""

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from conversations.inference.clients import embed_client
from conversations.llm.errors import Rejected
from conversations.models import ModelStatus

Vectors = NDArray[np.float32]

# Some models are trained to be told which side of a search a text is on.
PREFIXES = {
    "nomic-embed": {"passage": "search_document: ", "query": "search_query: "},
    "e5-": {"passage": "passage: ", "query": "query: "},
}


def embedder() -> str:
    """The model in use, or nothing while recall is by words alone."""
    if not settings.ADVISOR_EMBED_MODEL:
        return ""
    status = ModelStatus.of(settings.ADVISOR_EMBED_MODEL)
    is_ready = status.state != ModelStatus.State.UNAVAILABLE and not status.is_preparing
    return status.serving if is_ready else ""


def is_local() -> bool:
    """Whether texts stay on our own machines."""
    return not settings.ADVISOR_EMBED_MODEL or embed_client().is_free(settings.ADVISOR_EMBED_MODEL)


def embed(model: str, texts: list[str], side: str, seconds: float) -> Vectors:
    """One row of unit length for each text."""
    prefix = next((sides[side] for name, sides in PREFIXES.items() if name in model.lower()), "")
    rows = embed_client().embed(model, [prefix + text for text in texts], seconds)
    if len(rows) != len(texts):
        raise Rejected("it gave the wrong number of vectors")
    return normalised(np.array(rows, np.float32))


def normalised(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / lengths.clip(1e-9))


def packed(vector: Vectors) -> bytes:
    return vector.astype("<f2").tobytes()


def unpacked(columns: list[bytes]) -> Vectors:
    return np.frombuffer(b"".join(columns), "<f2").reshape(len(columns), -1).astype(np.float32)


def sketch(vector: Vectors) -> str:
    """One bit a dimension: enough to shortlist by, at a sixteenth of the reading."""
    return np.packbits(vector > 0).tobytes().hex()
