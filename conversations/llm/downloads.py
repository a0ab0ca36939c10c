"""Getting a model into Ollama: from its registry, or as safetensors from Hugging Face."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx

from conversations.llm import chat_formats, stand_ins
from conversations.llm.errors import ModelError, Rejected, ServerFault, Silent, Unreachable
from conversations.llm.ollama import HUGGING_FACE_PREFIX, Ollama, local_name
from conversations.llm.transport import timeout

Report = Callable[[str, int | None], None]
"""Told what is happening and, where known, how many percent of it are done."""

# Converting or verifying a large model shows no progress for a long while.
PATIENCE = timeout(silence=600)
# Weights and their settings, with those of a sentence-transformers module such as 1_Pooling.
IMPORTED_FILE = re.compile(r"[^/]+\.(json|jinja|safetensors)|tokenizer\.model|\d+_\w+/config\.json")
CHATML_STOP = {"stop": ["<|im_end|>"]}
RECIPES: dict[str, dict[str, Any]] = {
    stand_ins.SMALL: {
        "quantize": "q4_K_M",
        "template": chat_formats.SMOLLM2_WITH_TOOLS,
        "parameters": CHATML_STOP,
    },
}


class DownloadFailed(ModelError):
    code = "download"
    remedy = "check its name and the network"

    def __init__(self, model: str, cause: object) -> None:
        super().__init__(
            f"{model} could not be downloaded ({' '.join(str(cause).split())[:200]}). An admin "
            f"can {self.remedy}, then run `advisor prepare_models`."
        )


class NoRoom(DownloadFailed):
    remedy = "make room, or name it in `ADVISOR_STAND_IN` to try regardless"


def download(ollama: Ollama, model: str, report: Report) -> None:
    fetch = _import if model.startswith(HUGGING_FACE_PREFIX) else _pull
    report(f"Downloading {model}", None)
    try:
        fetch(ollama, model, report)
    except httpx.ConnectError as error:
        raise Unreachable from error
    except (httpx.HTTPError, OSError, ValueError, Rejected, ServerFault, Silent) as error:
        raise DownloadFailed(model, error) from error


def _pull(ollama: Ollama, model: str, report: Report) -> None:
    layers = {}
    for step in _steps(ollama, "/api/pull", model, {}):
        if step.get("total"):
            layers[step["digest"]] = step
            done = sum(layer.get("completed", 0) for layer in layers.values())
            total = sum(layer["total"] for layer in layers.values())
            report(f"Downloading {model}", 100 * done // total)


def _import(ollama: Ollama, model: str, report: Report) -> None:
    """By way of a draft, so that a model is under its own name only once it is whole."""
    files, fetched = _from_hugging_face(model, report)
    report(f"Importing {model}", None)
    digests = {name: _upload(ollama, path) for name, path in files.items()}
    draft = f"{local_name(model)}:importing"
    try:
        list(_steps(ollama, "/api/create", model, {"model": draft, "files": digests}))
        recipe = RECIPES.get(model) or _chat_format(ollama.show(draft), files)
        for step in _steps(ollama, "/api/create", model, {"from": draft, **recipe}):
            if step.get("total"):
                report(f"Quantising {model}", 100 * step.get("completed", 0) // step["total"])
    finally:
        ollama.http.request("DELETE", "/api/delete", json={"model": draft}, timeout=PATIENCE)
    if "quantize" in recipe:
        weights = [name for name in files if name.endswith(".safetensors")]
        _remove_uploads(ollama.show(model), [digests[name] for name in weights])
        for name in fetched.intersection(weights):
            files[name].resolve().unlink()  # The cache links each name to a file.
            files[name].unlink(missing_ok=True)


def _chat_format(shown: dict[str, Any], files: dict[str, Path]) -> dict[str, Any]:
    """Ollama's own where it has one, since plain ChatML carries neither tools nor thinking."""
    has_template = shown.get("template", "") not in {"", "{{ .Prompt }}"}
    if has_template or {"tools", "thinking"} & set(shown.get("capabilities", [])):
        return {}
    chatml = {"template": chat_formats.CHATML, "parameters": CHATML_STOP}
    return chatml if _speaks_chatml(files) else {}


def _remove_uploads(shown: dict[str, Any], digests: list[str]) -> None:
    """No route deletes an upload. Those out of our reach stay until Ollama prunes at a start."""
    if kept := re.search(r"^FROM (/.+)/sha256-\w+$", shown.get("modelfile", ""), re.MULTILINE):
        for name in [digest.replace(":", "-") for digest in digests]:
            if name not in shown["modelfile"]:
                with suppress(OSError):
                    Path(kept[1], name).unlink()


def _from_hugging_face(model: str, report: Report) -> tuple[dict[str, Path], set[str]]:
    """The model's files by name, and the names of those that were not in the cache already."""
    # Imported late, because it is large and most runs never need it.
    from huggingface_hub import hf_hub_download, list_repo_files, try_to_load_from_cache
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
    files, fetched = {}, set()
    try:
        names = list(filter(IMPORTED_FILE.fullmatch, list_repo_files(repository)))
        weights = [name for name in names if name.endswith(".safetensors")]
        for name in names if weights else []:
            if not isinstance(try_to_load_from_cache(repository, name), str):
                fetched.add(name)
            files[name] = Path(hf_hub_download(repository, name, tqdm_class=Progress))
    except Exception as error:  # The errors of the hub and its transports share no other base.
        raise DownloadFailed(model, error) from error
    if not files:
        raise DownloadFailed(model, "it has no safetensors weights")
    return files, fetched


def _speaks_chatml(files: dict[str, Path]) -> bool:
    names = files.keys() & {"tokenizer_config.json", "chat_template.jinja"}
    return any(b"<|im_start|>" in files[name].read_bytes() for name in names)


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


def _steps(
    ollama: Ollama, route: str, model: str, body: dict[str, Any]
) -> Iterator[dict[str, Any]]:
    body = {"model": local_name(model), **body}
    with ollama.http.stream("POST", route, json=body, timeout=PATIENCE) as response:
        for step in map(json.loads, filter(None, response.iter_lines())):
            if "error" in step:
                raise DownloadFailed(model, step["error"])
            if step.get("status") == "success":
                return
            yield step
    raise DownloadFailed(model, "Ollama stopped before the end")
