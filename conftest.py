"""What the tests share with the manual's examples, which run beside a copy of `examples/`."""

import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

collect_ignore_glob = (
    [] if find_spec("pyspark") else ["src/joinwright/spark/*", "tests/spark/test_on_*"]
)


@pytest.fixture
def scratch_folder(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parent / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _pages_run_in_a_scratch_folder(request):
    if request.node.path.suffix == ".md":
        request.getfixturevalue("scratch_folder")


@pytest.fixture(scope="session")
def spark():
    pytest.importorskip("pyspark")
    from benchmarks.spark_session import local_session

    # The quick compiler alone halves the time of many small queries.
    session = local_session("local[2]", java="-XX:TieredStopAtLevel=1")
    yield session
    session.stop()


@pytest.fixture(autouse=True)
def _spark_examples_have_a_session(request, doctest_namespace):
    if request.node.name.startswith(("spark.md", "joinwright.spark.")):
        doctest_namespace["spark"] = request.getfixturevalue("spark")
