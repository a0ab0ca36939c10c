import subprocess
import sys

import pytest

pytestmark = pytest.mark.processes


def test_a_feature_is_added_without_editing_the_core():
    trial = [
        "--ds=tests.features.toy.settings",
        "-p",
        "no:cacheprovider",
        "tests/features/toy/trial.py",
    ]
    done = subprocess.run([sys.executable, "-m", "pytest", *trial], capture_output=True, text=True)

    assert "1 passed" in done.stdout, done.stdout
