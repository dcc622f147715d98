import gc
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numba
import numpy as np
import pytest

import joinwright
from joinwright.text.kernels import kernel


def from_the_end(numbers, out):
    out[-1, -2] = numbers[-1]
    out[np.uint8(0), np.int8(-1)] = numbers[np.uint64(1)]


def strided(numbers, out):
    every_other, column = numbers[::2], out[:, 1]
    column[1], column[-1] = every_other[1], every_other[-1]


def narrowed(numbers, out):
    numbers[0] = numbers[1] * 100.7
    out[0, 0], out[0, 1] = numbers[0], numbers[1] > 0


def extremes(numbers, out):
    out[0, 0], out[0, 1] = min(numbers[0], 1.5, numbers[2]), max(numbers[1] > 0, 0.5)
    out[0, 2], out[1, 0] = max(1.5, np.nan), max((numbers[0], numbers[1]))
    out[1, 1], out[1, 2] = min(np.nan, 1.5), min(numbers[0], numbers[3]) - 1


def members(numbers, out):
    for at in range(3):
        out[0, at] = numbers[at] in (3, -1, 259)
        out[1, at] = numbers[at] not in (numbers[1], numbers[3])


def mixed_tuple(numbers, out):
    mixed = numbers[0], 2.5, numbers
    out[0, 0], out[0, 1], out[0, 2] = mixed[0], mixed[-2], mixed[2][out.shape[-1]]


def set_once_but_not_always(numbers, out):
    for at in range(3):
        last = numbers[at]
        if last < 3:
            found = at
    out[1, 0], out[1, 1] = found, last


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
@pytest.mark.parametrize(
    "loop",
    [from_the_end, strided, narrowed, extremes, members, mixed_tuple, set_once_but_not_always],
)
def test_a_kernel_computes_what_plain_numba_does(loop, dtype):
    results = []
    for compiled in (numba.njit(loop), kernel(type(loop)(loop.__code__, globals()))):
        out = np.zeros((3, 3))
        compiled(np.array([3, 2, 7, 0, 9], dtype), out)
        results.append(out)
    assert results[0].any()
    np.testing.assert_array_equal(*results)


class Runs(NamedTuple):
    items: np.ndarray
    size: int


@kernel
def run_of(runs, at):
    return runs.items[at * runs.size : (at + 1) * runs.size]


@kernel
def ends(runs):
    return runs[0][2], run_of(runs, np.int8(1))[-1]


def test_kernels_hand_each_other_named_tuples_and_slices():
    assert ends(Runs(np.arange(6), 3)) == (2, 5)
    assert gc.get_threshold()[0] > 0


HEAD = "from joinwright.text.kernels import kernel\n"
OUTER = HEAD + "from joinwright.inner import inner\n@kernel\ndef outer(n): return inner(n) + 1\n"
INNER = HEAD + "from joinwright.factor import FACTOR\n@kernel\ndef inner(n): return n * FACTOR\n"


@pytest.fixture
def installed(tmp_path):
    """A copy of the package, in which a kernel calls one that reads a third file's constant."""
    home = tmp_path / "joinwright"
    left_out = shutil.ignore_patterns("__pycache__", "*.onnx")
    shutil.copytree(Path(joinwright.__file__).parent, home, ignore=left_out)
    for name, source in {"outer": OUTER, "inner": INNER, "factor": "FACTOR = 2"}.items():
        (home / f"{name}.py").write_text(source)
    return home


def run(home, cache):
    folders = dict.fromkeys(("NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"), str(cache))
    return subprocess.run(
        [sys.executable, "-Bc", "from joinwright.outer import outer; print(outer(10), end='')"],
        env=os.environ | folders | {"PYTHONPATH": str(home.parent)},
        capture_output=True,
        text=True,
        check=True,
    )


def test_compiling_is_announced_and_redone_only_after_a_change(installed, tmp_path):
    first, second = run(installed, tmp_path / "cache"), run(installed, tmp_path / "cache")
    (installed / "factor.py").write_text("FACTOR = 3")
    changed = run(installed, tmp_path / "cache")
    assert [done.stdout for done in (first, second, changed)] == ["21", "21", "31"]
    assert [done.stderr.count("Compiling") for done in (first, second, changed)] == [1, 0, 1]


@pytest.mark.skipif(sys.platform == "win32", reason="HOME does not say where Windows keeps caches")
def test_kernels_run_where_no_folder_is_writable(installed):
    blocked = installed / "__pycache__"
    blocked.touch()  # not even root can make a folder where a file stands
    done = run(installed, blocked)
    assert done.stdout == "21"
    assert "NUMBA_CACHE_DIR" in done.stderr
