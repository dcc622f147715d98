"""`join`, `transform` and `fill` on Spark data frames."""

from importlib.util import find_spec

from joinwright.errors import MissingExtra

if not all(map(find_spec, ("pyspark", "pyarrow", "pandas"))):
    raise MissingExtra("joinwright.spark", "spark")

from joinwright.spark.filling import fill
from joinwright.spark.joining import join
from joinwright.spark.transforming import transform

__all__ = ["fill", "join", "transform"]
