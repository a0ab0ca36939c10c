"""Shortlisting vectors by their signs."""

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int64]


def nearest(ids: Ids, sketches: str, wanted: str, count: int) -> list[int]:
    """`sketches` has one for each id, end to end."""
    if len(ids) > count:
        differing = _bits(sketches).reshape(len(ids), -1) ^ _bits(wanted)
        distances = np.bitwise_count(differing).sum(axis=1, dtype=np.uint16)
        ids = ids[np.argpartition(distances, count)[:count]]
    return list(ids.tolist())


def _bits(hexadecimal: str) -> NDArray[np.uint8]:
    return np.frombuffer(bytes.fromhex(hexadecimal), np.uint8)
