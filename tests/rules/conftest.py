import os

import duckdb
import polars as pl
import psycopg
import pytest


def quote(name):
    return '"' + name.replace('"', '""') + '"'


def run_sql(connection, dialect, placeholder, rule, names, rows):
    connection.execute("DROP TABLE IF EXISTS inputs")
    columns = ", ".join(f"{quote(name)} TEXT" for name in names)
    connection.execute(f"CREATE TEMPORARY TABLE inputs (position INT, {columns})")
    places = ", ".join([f"({', '.join([placeholder] * (len(names) + 1))})"] * len(rows))
    cells = [cell for n, row in enumerate(rows) for cell in (n, *row)]
    connection.execute(f"INSERT INTO inputs VALUES {places}", cells)
    query = f"SELECT {rule.to_sql(*names, dialect=dialect)} FROM inputs ORDER BY position"
    return [output for (output,) in connection.execute(query).fetchall()]


def run_polars(rule, names, rows):
    frame = pl.DataFrame(rows, schema=dict.fromkeys(names, pl.String), orient="row")
    return frame.select(rule.to_polars(*names)).to_series().to_list()


def run_spark(spark, rule, names, rows):
    frame = pl.DataFrame(rows, schema=dict.fromkeys(names, pl.String), orient="row")
    outputs = spark.createDataFrame(frame.to_arrow()).selectExpr(
        rule.to_sql(*names, dialect="spark")
    )
    return [output for (output,) in outputs.collect()]


@pytest.fixture(scope="module", params=["polars", "duckdb", "postgres", "spark"])
def engine(request):
    """A function from a rule, column names and rows to the outputs that the engine computes."""
    if request.param == "polars":
        yield run_polars
    elif request.param == "duckdb":
        with duckdb.connect() as connection:
            yield lambda *arguments: run_sql(connection, "duckdb", "?", *arguments)
    elif request.param == "spark":
        spark = request.getfixturevalue("spark")
        yield lambda *arguments: run_spark(spark, *arguments)
    else:
        address = os.environ.get("JOINWRIGHT_TEST_POSTGRES")
        if not address:
            pytest.skip("set JOINWRIGHT_TEST_POSTGRES, as `source .ci/postgres.sh` does")
        with psycopg.connect(address, autocommit=True) as connection:
            yield lambda *arguments: run_sql(connection, "postgres", "%s", *arguments)
