import os
import pty
import re
import subprocess
import sys
from contextlib import suppress

import polars as pl
import pytest

from joinwright.cli.commands import COMMANDS
from joinwright.cli.terminal import print_table

PROGRAM = [sys.executable, "-m", "joinwright.cli"]
FILES = "orders.csv customers.csv"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"join {FILES}", "Name the key columns"),
        (f"join {FILES} --on a --left-on b", "not both"),
        (f"join {FILES} --on clint", "no column 'clint' in orders.csv. Its columns are 'client'"),
        (f"join {FILES} --on client", "no column 'client' in customers.csv"),
        ("join - - --on a", "Only one file can be '-'"),
        ("join 'no\nfile[b]\x1b.csv' b.csv --on a", "no\\nfile[b]\\x1b.csv: No such file"),
        ("join missing.csv b.csv --on a -o nowhere/out.csv", "Cannot write nowhere/out.csv"),
        ("join orders.csv long.csv --on client", "--right-separator"),
        (f"match {FILES}", "orders.csv has 3 columns: 'order', 'client', 'total'"),
        (f"match {FILES} --on a --on b", "use join"),
        ("transform orders.csv --column client --examples customers.csv", "needs 2 columns"),
        ("transform orders.csv --column client --examples bare.csv", "Add a row of column names"),
        ("transform orders.csv --column client --examples none.csv", "has no examples"),
        ("transform orders.csv --column a --examples e.csv --sql duckdb -o o.csv", "Leave out"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2(run, line, message):
    files = {"long": "client,b\n1,2,3\n", "bare": "NLW,nlw\nA,a\n", "none": "a,b\nx,\n"}
    result = run(line, status=2, **files)
    assert result.stdout == ""
    assert re.fullmatch(f"Error: .*{re.escape(message)}.*\n", result.stderr)


def test_help_loads_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *PROGRAM[1:], "--help"], capture_output=True, text=True
    )
    assert all(command.__name__ in done.stdout for command in COMMANDS)
    assert not re.search(r"\| +(polars|numba|numpy|torch|joinwright\.verbs)\b", done.stderr)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(run, command):
    assert command.__doc__.split()[0] in run(f"{command.__name__} --help").stdout


def test_a_closed_pipe_ends_quietly(folder):
    reader, writer = os.pipe()
    os.close(reader)
    line = ["join", "customers.csv", "customers.csv", "--on", "id"]
    done = subprocess.run([*PROGRAM, *line], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_terminal_gets_a_bar_and_a_table(folder):
    screen, terminal = pty.openpty()
    line = ["match", "customers.csv", "customers.csv", "--on", "id"]
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    shown = b""
    with subprocess.Popen([*PROGRAM, *line], stdout=terminal, stderr=terminal, env=environment):
        os.close(terminal)
        with suppress(OSError):  # How Linux reports the end of a terminal's output.
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    text = re.sub(r"\x1b\[[\d;?]*\w", "", shown.decode())
    assert "Reading customers.csv" in text
    assert re.search(r"\n1   00101  00101  1.000 +matched ", text)


def test_cells_stay_text_and_line_up(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    cells = ["[red]:cat:\x1b[2J\n\u202e", "東京", None]
    print_table(pl.DataFrame({"a": cells, "n": [1, 2, 3], "long": ["x" * 99, "", ""]}), None)
    assert [line.rstrip() for line in capsys.readouterr().out.splitlines()] == [
        "   a                          n",
        "1  [red]:cat:\\x1b[2J\\n\\u202e  1",
        "2  東京                       2",
        "3                             3",
        "",
        "   long",
        "1  " + "x" * 39 + "…",
        "2",
        "3",
    ]
