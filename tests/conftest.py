import pytest


@pytest.fixture(scope="session")
def spark():
    pytest.importorskip("pyspark")
    from benchmarks.spark_session import local_session

    # The quick compiler alone halves the time of many small queries.
    session = local_session("local[2]", java="-XX:TieredStopAtLevel=1")
    yield session
    session.stop()
