"""The chat models that stand in for the default one, and whether this machine has room."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

SMALL = "hf:HuggingFaceTB/SmolLM2-1.7B-Instruct"
TINY = "hf:HuggingFaceTB/SmolLM2-135M-Instruct"

GB = 10**9
# What SMALL needs. While Ollama converts it, it holds three copies beside the download.
DOWNLOAD_BYTES = 3.5 * GB
IMPORT_BYTES = 14 * GB
MEMORY_BYTES = 3.5 * GB
CONTAINER_MEMORY = Path("/sys/fs/cgroup/memory.max")


def shortage(ollama_folder: Path | None) -> str:
    """What SMALL lacks here, if anything. An Ollama with no folder is on another machine."""
    from huggingface_hub.constants import HF_HUB_CACHE

    needs = {Path(HF_HUB_CACHE): DOWNLOAD_BYTES}
    if ollama_folder:
        needs[ollama_folder] = IMPORT_BYTES
    for folder, needed in needs.items():
        if (free := free_disk(folder)) < needed:
            return f"it needs {needed / GB:g} GB of free disk, and there is {free / GB:.1f}"
    if ollama_folder and (total := memory()) < MEMORY_BYTES:
        return f"it needs {MEMORY_BYTES / GB:g} GB of memory, and there is {total / GB:.1f}"
    return ""


def free_disk(folder: Path) -> int:
    folder = folder.absolute()
    return shutil.disk_usage(next(filter(os.path.exists, [folder, *folder.parents]))).free


def memory() -> int:
    total = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with suppress(OSError, ValueError):
        return min(total, int(CONTAINER_MEMORY.read_text()))
    return total
