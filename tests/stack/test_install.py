"""The package as people get it, run from an empty folder."""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from zipfile import ZipFile

import httpx
import pytest

from tests.support.stack import Stack, send, start_conversation

pytestmark = pytest.mark.install

UV = [sys.executable, "-m", "uv", "--quiet"]  # pip takes ten times as long.
PROJECT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run(
        [sys.executable, "-m", "build", "--installer=uv", "--outdir", folder, PROJECT], check=True
    )
    return next(folder.glob("*.whl"))


def test_the_wheel_has_each_template_and_static_file_once(wheel):
    def assets(paths):
        found = (re.search(r"(?:^|/)((?:templates|static)/.+)", path) for path in paths)
        return Counter(match[1] for match in found if match)

    files = [*PROJECT.glob("templates/**/*"), *PROJECT.glob("conversations/**/*")]
    expected = assets(path.relative_to(PROJECT).as_posix() for path in files if path.is_file())
    assert {name.partition("/")[0] for name in expected} == {"templates", "static"}
    with ZipFile(wheel) as archive:
        assert assets(archive.namelist()) == expected


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_advisor_serves_a_conversation(source, request, tmp_path, model):
    package = request.getfixturevalue("wheel") if source == "wheel" else f"git+{PROJECT.as_uri()}"
    programs = tmp_path / "venv" / "bin"
    subprocess.run([*UV, "venv", "--python", sys.executable, programs.parent], check=True)
    subprocess.run([*UV, "pip", "install", "--python", programs / "python", package], check=True)
    (tmp_path / "empty").mkdir()

    with Stack(tmp_path / "empty", [programs / "advisor"], OLLAMA_HOST=model.url) as stack:
        page = httpx.get(stack.url, follow_redirects=True).raise_for_status()
        assets = re.findall(r'"(/static/[^"]+)"', page.text)
        assert assets
        for asset in assets:
            httpx.get(stack.url + asset).raise_for_status()
        api = stack.api("owner")
        assert send(api, start_conversation(api), "Hello")["reply"] == "Noted."
