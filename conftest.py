"""The manual's examples run in a scratch folder that holds a copy of `examples/`."""

import shutil
from pathlib import Path

import pytest


@pytest.fixture
def scratch_folder(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parent / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _pages_run_in_a_scratch_folder(request):
    if request.node.path.suffix == ".md":
        request.getfixturevalue("scratch_folder")
