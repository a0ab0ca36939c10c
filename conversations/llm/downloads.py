"""Getting a model into Ollama: from its registry, or as safetensors from Hugging Face."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import httpx

from conversations.llm.errors import ModelError, Unreachable
from conversations.llm.ollama import HUGGING_FACE_PREFIX, Ollama, local_name
from conversations.llm.transport import timeout

Report = Callable[[str, int | None], None]
"""Told what is happening and, where known, how many percent of it are done."""

# Converting or verifying a large model shows no progress for a long while.
PATIENCE = timeout(silence=600)
# Weights and their settings, with those of a sentence-transformers module such as 1_Pooling.
IMPORTED_FILE = re.compile(r"[^/]+\.(json|safetensors)|\d+_\w+/config\.json")
CHATML = {
    "template": (
        "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}"
        "<|im_start|>assistant\n"
    ),
    "parameters": {"stop": ["<|im_end|>"]},
}


class DownloadFailed(ModelError):
    code = "download"

    def __init__(self, model: str, cause: object) -> None:
        super().__init__(
            f"{model} could not be downloaded ({' '.join(str(cause).split())[:200]}). An admin "
            "can check its name and the network, then run `advisor prepare_models`."
        )


def download(ollama: Ollama, model: str, report: Report) -> None:
    fetch = _import if model.startswith(HUGGING_FACE_PREFIX) else _pull
    report(f"Downloading {model}", None)
    try:
        fetch(ollama, model, report)
    except httpx.ConnectError as error:
        raise Unreachable from error
    except (httpx.HTTPError, OSError, ValueError) as error:
        raise DownloadFailed(model, error) from error


def _pull(ollama: Ollama, model: str, report: Report) -> None:
    layers = {}
    for step in _steps(ollama, "/api/pull", model):
        if step.get("total"):
            layers[step["digest"]] = step
            done = sum(layer.get("completed", 0) for layer in layers.values())
            total = sum(layer["total"] for layer in layers.values())
            report(f"Downloading {model}", 100 * done // total)


def _import(ollama: Ollama, model: str, report: Report) -> None:
    files = _from_hugging_face(model, report)
    report(f"Importing {model}", None)
    digests = {name: _upload(ollama, path) for name, path in files.items()}
    chat_format = CHATML if _speaks_chatml(files) else {}
    list(_steps(ollama, "/api/create", model, files=digests, **chat_format))


def _from_hugging_face(model: str, report: Report) -> dict[str, Path]:
    # Imported late, because it is large and most runs never need it.
    from huggingface_hub import hf_hub_download, list_repo_files
    from huggingface_hub.utils.tqdm import tqdm

    class Progress(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            if self.total and name in weights:
                share = (weights.index(name) + min(self.n / self.total, 1)) / len(weights)
                report(f"Downloading {model}", int(100 * share))

    repository = model.removeprefix(HUGGING_FACE_PREFIX)
    files = {}
    try:
        names = list(filter(IMPORTED_FILE.fullmatch, list_repo_files(repository)))
        weights = [name for name in names if name.endswith(".safetensors")]
        for name in names if weights else []:
            files[name] = Path(hf_hub_download(repository, name, tqdm_class=Progress))
    except Exception as error:  # The errors of the hub and its transports share no other base.
        raise DownloadFailed(model, error) from error
    if not files:
        raise DownloadFailed(model, "it has no safetensors weights")
    return files


def _speaks_chatml(files: dict[str, Path]) -> bool:
    tokenizer = files.get("tokenizer_config.json")
    return tokenizer is not None and b"<|im_start|>" in tokenizer.read_bytes()


def _upload(ollama: Ollama, path: Path) -> str:
    with path.open("rb") as file:
        digest = f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}"
        # Ollama hangs up on the upload of a file that it has.
        if ollama.http.head(f"/api/blobs/{digest}").is_error:
            file.seek(0)
            ollama.http.post(
                f"/api/blobs/{digest}", content=file, timeout=PATIENCE
            ).raise_for_status()
    return digest


def _steps(ollama: Ollama, route: str, model: str, **body: Any) -> Iterator[dict[str, Any]]:
    body["model"] = local_name(model)
    with ollama.http.stream("POST", route, json=body, timeout=PATIENCE) as response:
        for step in map(json.loads, filter(None, response.iter_lines())):
            if "error" in step:
                raise DownloadFailed(model, step["error"])
            if step.get("status") == "success":
                return
            yield step
    raise DownloadFailed(model, "Ollama stopped before the end")
