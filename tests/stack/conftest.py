import pytest

from tests.support.stack import Stack


@pytest.fixture
def stack(tmp_path, model):
    """Not yet started, on the scripted model."""
    return Stack(tmp_path, OLLAMA_HOST=model.url)
