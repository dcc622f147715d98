import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from joinwright.cli.commands import app

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working directory, holding the example files."""
    for name in ("orders.csv", "customers.csv"):
        (tmp_path / name).write_bytes((EXAMPLES / name).read_bytes())
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def run(folder):
    """Runs a command line, after writing each keyword argument to a CSV file of that name."""

    def run(line, stdin=None, status=0, **files):
        for name, text in files.items():
            (folder / f"{name}.csv").write_text(text, encoding="utf-8")
        result = CliRunner().invoke(app, shlex.split(line), input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        return result

    return run
