"""A small Spark on this machine, which listens on the loopback interface alone."""

import os
import sys

from pyspark.sql import SparkSession


def local_session(master: str, memory: str = "1g", java: str = "") -> SparkSession:
    os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "ERROR",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.memory": memory,
        "spark.driver.extraJavaOptions": java,
        "spark.executor.extraJavaOptions": java,
        "spark.sql.shuffle.partitions": "2",
    }
    return SparkSession.builder.master(master).config(map=settings).getOrCreate()
