import os
import subprocess
import sys

import pytest

SCRIPT = (
    "import joinwright as jw\n"
    "examples = [('oak', 'OAK'), ('ash', 'ASH')]\n"
    "print(jw.transform(['elm'], examples, model='transformer')['method'][0])"
)


def test_onnx_runtime_starts_no_telemetry(tmp_path):
    """Its uploader begins by storing a device id and a queue of events in the user's home."""
    # Nothing else is inherited, since this process has the switch set already.
    kept = ("PATH", "SYSTEMROOT", "NUMBA_CACHE_DIR")
    env = {name: os.environ[name] for name in kept if name in os.environ} | {"HOME": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", SCRIPT], env=env, capture_output=True, check=True)
    assert done.stdout.strip() == b"transformer"
    assert [
        path for path in tmp_path.rglob("*") if "numba" not in path.parts and path.is_file()
    ] == []


def test_the_hubs_client_sends_no_telemetry():
    pytest.importorskip("huggingface_hub")
    script = "import joinwright; from huggingface_hub import constants as c; "
    script += "print(c.HF_HUB_DISABLE_TELEMETRY)"
    env = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    env.pop("DO_NOT_TRACK", None)
    done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, check=True)
    assert done.stdout.strip() == b"True"
