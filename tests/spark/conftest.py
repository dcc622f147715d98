import pytest


@pytest.fixture
def on_spark(spark):
    """A Polars frame as a Spark frame."""

    from joinwright.spark.frames import schema_of

    def convert(frame, partitions=None):
        table = spark.createDataFrame(frame.to_arrow(), schema_of(frame))
        return table.repartition(partitions) if partitions else table

    return convert
