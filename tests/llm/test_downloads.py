"""Imports from a Hugging Face cache on disk, into a server that keeps blobs as Ollama does."""

import json

import huggingface_hub
import pytest

from conversations.inference.clients import ollama_client
from conversations.llm import chat_formats, stand_ins
from conversations.llm.downloads import DownloadFailed, download
from conversations.llm.ollama import local_name
from tests.support.scripted import Handler

FILES = {
    "model.safetensors": "weights",
    "tokenizer.model": "pieces",
    "tokenizer_config.json": '{"chat_template": "<|im_start|>"}',
    "onnx/model.onnx": "of no use",
}


class WithBlobs(Handler):
    def do_HEAD(self):
        self.answer(404, {})

    def do_POST(self):
        if not self.path.startswith("/api/blobs/"):
            return super().do_POST()
        blob = self.server.blobs / self.path.rpartition("/")[2].replace(":", "-")
        blob.write_bytes(self.rfile.read(int(self.headers["Content-Length"])))
        return self.answer(201, {})

    def do_DELETE(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.deleted.append(body["model"])
        self.answer(200, {})

    def show(self, body):
        modelfile = f"FROM {self.server.blobs}/sha256-0\n"
        self.answer(200, {"template": self.server.template, "modelfile": modelfile})

    def create(self, body):
        self.server.creations.append(body)
        self.started = False
        if "quantize" in body:
            self.emit({"status": "quantizing", "total": 10, "completed": 4})
        self.emit({"status": "success"})


@pytest.fixture(autouse=True)
def cache(model, tmp_path, monkeypatch):
    model.RequestHandlerClass, model.deleted, model.blobs = WithBlobs, [], tmp_path / "blobs"
    cache = tmp_path / "cache"
    for folder in [cache, model.blobs]:
        folder.mkdir()

    def fetch(repository, name, **options):
        (cache / name).write_text(FILES[name])
        return cache / name

    def cached(repository, name):
        return str(cache / name) if (cache / name).exists() else None

    monkeypatch.setattr(huggingface_hub, "list_repo_files", lambda repository: list(FILES))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fetch)
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", cached)
    return cache


def imported(name):
    reports = []
    download(ollama_client(), name, lambda *report: reports.append(report))
    return reports


@pytest.mark.parametrize("was_cached", [False, True])
def test_the_stand_in_is_quantised_and_leaves_no_copy_of_our_making(model, cache, was_cached):
    if was_cached:
        (cache / "model.safetensors").write_text("weights")

    assert (f"Quantising {stand_ins.SMALL}", 40) in imported(stand_ins.SMALL)

    draft, final = model.creations
    assert (final["model"], final["quantize"]) == (local_name(stand_ins.SMALL), "q4_K_M")
    assert "json .Tools" in final["template"]
    assert model.deleted == [draft["model"]] == [final["from"]]
    assert "weights" not in [blob.read_text() for blob in model.blobs.iterdir()]
    assert (cache / "model.safetensors").exists() == was_cached


def test_a_failed_import_removes_its_draft_and_keeps_the_download(model, cache):
    model.missing = {local_name(stand_ins.SMALL)}
    with pytest.raises(DownloadFailed):
        imported(stand_ins.SMALL)
    assert model.deleted == [model.creations[0]["model"]]
    assert (cache / "model.safetensors").exists()


@pytest.mark.parametrize(
    ("detected", "sent"), [("{{ .Prompt }}", chat_formats.CHATML), ("{{ .Tools }}", None)]
)
def test_a_template_is_supplied_only_where_ollama_has_none(model, detected, sent):
    model.template = detected
    imported("hf:Owner/Name")
    draft, final = model.creations
    assert draft["files"].keys() == FILES.keys() - {"onnx/model.onnx"}
    assert final.get("template") == sent
