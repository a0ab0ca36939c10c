"""How many slots to give an Ollama that we start. Each holds one user's prompt."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path

from django.conf import settings

# The default model's weights with room to compute, and a slot of the hungriest model that we name.
MODEL_BYTES = 6 * 2**30
BYTES_PER_TOKEN = 200_000
OUR_SHARE = 0.75
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
VIDEO_MEMORY = ["nvidia-smi", "--query-gpu=memory.total", "--format=csv,noheader,nounits"]
# Without the first, 0.24 gives a newcomer the slot of whoever has the same system prompt. With it,
# it forks that slot, which aborts a model that is not on the engine that the second asks for.
FORKING = ("OLLAMA_MULTIUSER_CACHE", "OLLAMA_NEW_ENGINE")
CANNOT_FORK = "seq_cp() is only supported for full KV buffers"


def to_give() -> int:
    if os.environ.get("OLLAMA_NUM_PARALLEL"):
        return int(settings.OLLAMA_SLOTS)
    if settings.ADVISOR_MODEL_CALLS_ARE_CHOSEN:
        return int(settings.ADVISOR_MODEL_CALLS)
    return fitting(memory())


def fitting(memory: int) -> int:
    slots = (memory * OUR_SHARE - MODEL_BYTES) / (BYTES_PER_TOKEN * settings.ADVISOR_CONTEXT_TOKENS)
    return max(int(min(slots, settings.MOST_AUTOMATIC_SLOTS)), 1)


def memory() -> int:
    """Of the machine, the container or the graphics cards, whichever is least."""
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    with suppress(OSError, ValueError):
        limits.append(int(CONTAINER_LIMIT.read_text()))
    with suppress(OSError, ValueError, subprocess.SubprocessError):
        cards = subprocess.check_output(VIDEO_MEMORY, text=True, timeout=5).split()
        limits.append(sum(map(int, cards)) * 2**20)
    return min(limits)
