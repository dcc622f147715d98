import re

import duckdb
import pytest

STAFF = "name,room\nIlse Varga,01\nOmar Dent,02\n,03\n"
EXAMPLES = "name,login\nPia Quill,p.quill\nTeodor Moss,t.moss\nAnn Lindqvist,a.lindqvist\n"
TRANSFORM = "transform staff.csv --column name --examples e.csv"
ROWS = "Ilse Varga,01,i.varga\nOmar Dent,02,o.dent\n,03,\n"


@pytest.mark.parametrize(
    ("options", "examples", "name"),
    [
        ("--into user", EXAMPLES, "user"),
        ("", EXAMPLES, "login"),
        ("--into login", "login,who\np.quill,Pia Quill\nt.moss,Teodor Moss\n", "login"),
        ("", EXAMPLES.replace("name,login", "from,to") + "Not Yet,\n", "to"),
        ("--into login", "login;x;Name\np.quill;1;Pia Quill\nt.moss;2;Teodor Moss\n", "login"),
    ],
)
def test_the_new_column_comes_last(run, options, examples, name):
    result = run(f"{TRANSFORM} {options}", staff=STAFF, e=examples)
    assert result.stdout == f"name,room,{name}\n{ROWS}"
    assert "3 rows: 2 rewritten, 1 left empty" in result.stderr


def test_several_columns_and_details(run):
    result = run(
        f"{TRANSFORM} --column room --details",
        staff=STAFF,
        e="name,room,tag\nPia Quill,17,17-Quill\nTeodor Moss,42,42-Moss\n",
    )
    header, first, *_ = result.stdout.splitlines()
    assert header == "name,room,tag,tag_confidence,tag_method"
    assert first.startswith("Ilse Varga,01,01-Varga,")


def test_a_column_is_replaced_only_when_asked(run):
    line = f"{TRANSFORM} --into ROOM"
    assert "already has a column 'room'" in run(line, status=2, staff=STAFF, e=EXAMPLES).stderr
    assert run(f"{line} --replace").stdout.startswith("name,room\nIlse Varga,i.varga\n")


def test_the_printed_sql_runs(run):
    sql = run(f"{TRANSFORM} --sql duckdb", staff=STAFF, e=EXAMPLES).stdout
    assert duckdb.sql(f"SELECT {sql} FROM (SELECT 'Una Bright' AS name)").fetchall() == [
        ("u.bright",)
    ]


def test_a_warning_is_a_plain_line(run):
    examples = EXAMPLES + "Rhea Stone,r.stone\nLev Ortiz,l.ortiz\nKai Brandt,zzz\n"
    lines = run(TRANSFORM, staff=STAFF, e=examples).stderr.splitlines()
    assert any(line.startswith("Warning: ") and "Kai Brandt" in line for line in lines)
    assert not any(".py" in line for line in lines)


def test_examples_among_other_columns_need_their_output_named(run):
    staff = "name,team,login\nIda Voss,a,i.voss\nLeo Marsh,b,l.marsh\nUna Kemp,a,\n"
    line = "transform staff.csv --column name --examples staff.csv"
    assert "--into" in run(line, status=2, staff=staff).stderr
    last = run(f"{line} --into login --replace --details").stdout.splitlines()[-1]
    assert re.fullmatch(r"Una Kemp,a,u\.kemp,0\.\d{1,4},rule", last)
