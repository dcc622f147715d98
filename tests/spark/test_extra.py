import subprocess
import sys


def test_without_pyspark_the_error_names_the_extra():
    program = "import sys; sys.modules['pyspark'] = None; import joinwright.spark"
    error = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
    assert "MissingExtra: joinwright.spark needs the 'spark' extra" in error
