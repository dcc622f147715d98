import csv
import gzip
import io
import re
from datetime import date, datetime, time
from pathlib import Path

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from joinwright import InvalidInput
from joinwright.progress import Listener, listening
from joinwright.tables.files import limits
from joinwright.tables.files.delimited import read_delimited
from joinwright.tables.files.options import ReadOptions
from joinwright.tables.files.reading import open_table, read_table

CLEAN = "name,city\nZoë,Köln\nRené,Lyon\n"
ROWS = [("name", "city"), ("Zoë", "Köln"), ("René", "Lyon")]


@pytest.fixture(params=["whole", "streamed"])
def read(request, tmp_path, monkeypatch):
    """Reads some content as a file, and gives the header followed by the rows."""

    def read(content, name="t.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        if request.param == "whole":
            table = read_table(path, ReadOptions(**options))
        else:
            monkeypatch.setattr(limits, "PART_BYTES", 1 + len(content) // 20)
            table = open_table(path, ReadOptions(**options), room=0).whole()
        return [tuple(table.columns), *table.rows()]

    return read


@pytest.mark.parametrize("expected", [(), ("NAME",)])
@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.replace(",", separator) for separator in (",", ";", "\t", "|", ", ")),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", ",,\n", "\n\n")),
        CLEAN.rstrip(),
        "name,city\r\nZoë,Köln\rRené,Lyon\n",
        "sep=;\n" + CLEAN.replace(",", ";"),
        '"sep=:"\r\n' + CLEAN.replace(",", ":"),
        "\n" * 500 + CLEAN,
        "Customers\n" + CLEAN,
        "Customers,\n,\n" + CLEAN,
        "Customers, March\n\n" + CLEAN.replace(",", ";"),
        '# Pipes of 5" and up\n# Second line\n' + CLEAN,
        CLEAN + ",\n  \n\n",
        " name ,city \nZoë,Köln,,\nRené,Lyon,\n",
        ",name,city\n,Zoë,Köln\n,René,Lyon\n",
        '\ufeff"name","city"\r\n"Zoë","Köln"\r\n"René","Lyon"',
        '"name", "city"\n"Zoë", "Köln" \n"René", "Lyon"\n',
    ],
    ids=lambda content: ascii(content)[-50:],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(read, content, expected):
    assert read(content, expected=expected) == ROWS


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
@pytest.mark.parametrize("word", ["é", "€5 £3", "ÉÈÀÇ ÑÖÜß", "½ ± ° §", "O’Hara", "Škoda – “œuf”"])
def test_short_files_get_the_right_encoding(read, word, encoding):
    assert read(f"a\r{word}".encode(encoding)) == [("a",), (word,)]


@pytest.mark.parametrize(
    ("content", "options", "rows"),
    [
        ("name\nDoe, Jane\nRoe, Tom\n", {}, [("name",), ("Doe, Jane",), ("Roe, Tom",)]),
        ('name\n"Doe, Jane"\nRoe, Tom\n', {}, [("name",), ("Doe, Jane",), ("Roe, Tom",)]),
        ("price\n1,50\n2,75\n", {}, [("price",), ("1,50",), ("2,75",)]),
        ("name\nA,B\nC,D\n", {"expected": ("name",)}, [("name",), ("A,B",), ("C,D",)]),
        ("Last, first\nA, B\n", {"expected": ("last, first",)}, [("Last, first",), ("A, B",)]),
        ("Staff\n\nname\nAda\n", {"expected": ("name",)}, [("name",), ("Ada",)]),
        ("Name\n\nname,id\nAda,1\n", {"expected": ("name",)}, [("name", "id"), ("Ada", "1")]),
        ("By,me\n\na,b,c\n1,2,3\n4,5,6\n", {}, [tuple("abc"), tuple("123"), tuple("456")]),
        ("k,v\n1,2\nid,3\n", {"expected": ("id",)}, [("k", "v"), ("1", "2"), ("id", "3")]),
        ("a;b\nx;1,5\ny;2,5\n", {}, [("a", "b"), ("x", "1,5"), ("y", "2,5")]),
        (",a\n0,x\n1,y\n", {}, [("column_1", "a"), ("0", "x"), ("1", "y")]),
        (
            "a,b,c\n1\n2\n3,4\n",
            {},
            [tuple("abc"), ("1", None, None), ("2", None, None), ("3", "4", None)],
        ),
        ('a,b\r"1\r\n2","x\ry"\r', {}, [("a", "b"), ("1\r\n2", "x\ry")]),
        ('a,b\n5" pipe,"Big" Joe "Jr"\n', {}, [("a", "b"), ('5" pipe', '"Big" Joe "Jr"')]),
        ('"a" x\tb\n"1"\t2\n', {}, [('"a" x', "b"), ("1", "2")]),
        ('a, b\n1, "x, y"\n', {}, [("a", "b"), ("1", "x, y")]),
        ("a,b\n1, x \n", {}, [("a", "b"), ("1", " x ")]),
        ("x^2,*\n1,2\n", {}, [("x^2", "*"), ("1", "2")]),
        ("price\n\n1,50\n2,75\n", {}, [("price",), ("1,50",), ("2,75",)]),
        ("Sales\nshop,2021\nA,5\n", {}, [("shop", "2021"), ("A", "5")]),
        ("Sales; May\n\na;b;c\n;1;1\n", {}, [("a", "b", "c"), (None, "1", "1")]),
        ('a,b\nx;y;z,"1\n2;3;4"\n', {}, [("a", "b"), ("x;y;z", "1\n2;3;4")]),
        ("Sales,\na,b\n1,\n2,\n", {}, [("a", "b"), ("1", None), ("2", None)]),
        ("a,b\n1,2\n3,4\n", {}, [("a", "b"), ("1", "2"), ("3", "4")]),
        ('a, b, c\n1,"x, y", 2\n', {}, [("a", "b", "c"), ("1", "x, y", "2")]),
        ("a,b", {}, [("a", "b")]),
        ("a:b\n1:2,3\n", {"separator": ":"}, [("a", "b"), ("1", "2,3")]),
        ("a,x\tb\n1\t2\n", {"separator": "tab"}, [("a,x", "b"), ("1", "2")]),
        ("x,y\n\na,b\n1,2\n", {"header_row": 3}, [("a", "b"), ("1", "2")]),
        ("имя\nЛев\n".encode("cp1251"), {"encoding": "cp1251"}, [("имя",), ("Лев",)]),
    ],
)
def test_layouts(read, content, options, rows):
    assert read(content, **options) == rows


def test_cells_stay_as_they_were_written(read):
    cells = ("00731", "NA", "null", "1e5", "1,50", "12345678901234567890", " x ", "TRUE")
    assert read(";".join("abcdefgh") + "\n" + ";".join(cells))[1] == cells


def test_skipped_rows_are_reported(read):
    notes = []
    with listening(Listener(note=notes.append)):
        read("Customers\n\n" + CLEAN + ",\n\n")
    assert [note.split(": ")[1] for note in notes] == [
        "took row 3 as the header, and skipped 1 row above it, starting 'Customers'",
        "skipped 2 rows with nothing in any cell",
    ]


def test_trouble_far_past_the_sample_is_still_seen(read):
    start = "a,b\n" + '"x, y",filler\n' * 40_000
    assert read(start.encode() + b"caf\xe9,1\n")[-1] == ("café", "1")
    assert read(start + '"A" b "C",1\n')[-1] == ('"A" b "C"', "1")
    with pytest.raises(InvalidInput, match="row 40002 has 3 cells"):
        read(start + "1,2,3\n")


def workbook(*sheets):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"default_date_format": "yyyy-mm-dd hh:mm"}) as book:
        for number, rows in enumerate(sheets):
            sheet = book.add_worksheet(f"S{number}")
            for at, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(at, 0, row)
    return stream.getvalue()


def parquet():
    stream = io.BytesIO()
    pl.DataFrame({"a": [1]}).write_parquet(stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("t.csv", "a,b\n1,2\n1,2,3\n", {}, "row 3 has 3 cells, but the header in row 1 has 2"),
        ("t.csv", "a,b\nx,y,z,w,v\nx,y\n", {}, "row 2 has 5 cells"),
        ("t.csv", "a,b\n1,2,3\n4,5,6\n", {}, "row 2 has 3 cells"),
        ("t.csv", "a,b\n1,2,3,4,5\n1,2,3,4,5\n", {}, "row 2 has 5 cells"),
        ("t.csv", "a,b\nx,y,z,w\np,q,r,s\n", {}, "row 2 has 4 cells"),
        ("t.csv", 'a,b\n1,"x\n2,y\n', {}, "quote that opens on line 2"),
        ("t.csv", 'a,b\n1,"x\n2,"y"\n3,"z\n', {}, "quote that opens on line 2"),
        ("t.csv", "a,b,a \n1,2,3\n", {}, "both column 1 and column 3 'a'"),
        ("t.csv", "a,b,c\n1,2,3\n4,5", {}, "line 3, the last, stops after 2 of 3"),
        ("t.csv", "```csv\na,b\n1,2\n```\n", {}, "Markdown code fence"),
        ("t.csv", "", {}, "it is empty"),
        ("t.csv", "\n ,\n", {}, "it is empty"),
        ("t.csv", "a\n1\n", {"header_row": 9}, "row 9 is empty"),
        ("t.csv", "a\n1\n", {"separator": "::"}, "cannot be a separator"),
        ("t.csv", "a\n1\n", {"encoding": "klingon"}, "no encoding called"),
        ("t.csv", b"a\n\xe9\n", {"encoding": "utf-8"}, "line 2 is not valid utf-8"),
        ("t.csv", CLEAN.encode() + b"Andr\xe9,Nice\n", {}, "line 4 is not valid utf-8"),
        ("t.csv", "a,b\n1,2\n".encode("utf-16-le"), {}, "UTF-16 with no byte-order mark"),
        ("t.csv", b"\x89PNG\x81\x8d", {}, "not text"),
        ("t.csv", "<!DOCTYPE html>\n<p>Sign in", {}, "HTML"),
        ("t.csv", '{"a": 1, "b": 2}\n', {}, "name it .jsonl"),
        ("t.csv", gzip.compress(b"a\n1\n"), {}, "gzip"),
        ("t.csv", workbook(ROWS), {}, "Name it .xlsx"),
        ("t.csv", parquet(), {}, "Name it .parquet"),
        ("t.csv", "a," * 20_000, {}, "limit is 16,384"),
        ("t.csv", ",".join(map(str, range(5000))) + "\n" * 10_000, {}, "limit of 20,000,000"),
        ("t.parquet", parquet()[:-9], {}, "cut off"),
        ("t.parquet", CLEAN, {}, "not Parquet"),
        ("t.xlsx", CLEAN, {}, "not an .xlsx"),
        ("t.xlsx", workbook(ROWS)[:-99], {}, "cut off"),
        ("t.xlsx", workbook([[" "]]), {}, "no data in 'S0'"),
        (
            "t.xlsx",
            workbook(ROWS, [], ROWS),
            {"flag": "--left-"},
            "'S0', 'S2'. Choose one with --left-sheet",
        ),
        ("t.xlsx", workbook(ROWS), {"sheet": "x"}, "no sheet 'x', only 'S0'"),
        ("t.xlsx", workbook({0: ["a"], 999_999: [None] * 999 + [1]}), {}, "limit of 20,000,000"),
        ("t.jsonl", '{"a": 1}\n{"a": ', {}, "line 2 is not JSON"),
        ("t.jsonl", '[{"a": 1}]', {}, "line 1 is not a JSON object"),
        ("t.jsonl", '{"a": 1, "a": 2}', {}, "line 1 has the key 'a' twice"),
        ("t.jsonl", '{"a": "\\ud800"}', {}, "half of a"),
        ("t.jsonl", '{"a":' + "[" * 99 + "]" * 99 + "}", {}, "limit of 64"),
        ("t.jsonl", "[" * 99_999, {}, "limit of 64"),
        ("t.jsonl", "\n", {}, "it is empty"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_broken_file_gets_one_line_that_names_it(read, name, content, options, message):
    with pytest.raises(InvalidInput, match=re.escape(message)) as error:
        read(content, name, **options)
    assert name in str(error.value)
    assert "\n" not in str(error.value)


def test_a_missing_file_is_named():
    with pytest.raises(InvalidInput, match=r"Cannot read nowhere.csv: No such file"):
        read_table(Path("nowhere.csv"))


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (workbook([], ROWS), {}),
        (workbook([["Customers"], [], *ROWS[:2], [], ROWS[2]]), {}),
        (workbook({300 + at: [None, *row] for at, row in enumerate(ROWS)}), {}),
        (workbook([["Notes"]], ROWS), {"sheet": "s1"}),
        (workbook([["x", "y"], *ROWS]), {"header_row": 2}),
    ],
    ids=["empty first sheet", "title", "offset", "sheet", "header row"],
)
def test_workbook_layouts(read, content, options):
    assert read(content, "T.XLSX", **options) == ROWS


def test_workbook_cells_keep_their_value(read):
    rows = [
        ("id", 2021, "mixed", "day", "moment", "clock"),
        (5821, 1e-12, 1.23456789012345, date(2021, 3, 4), datetime(2021, 3, 4), time(9, 30)),
        (7, 2, "00731", date(2020, 1, 2), datetime(2021, 3, 4, 5, 6), time(17)),
    ]
    header, first, second = read(workbook(rows), "t.xlsx")
    assert header == ("id", "2021", "mixed", "day", "moment", "clock")
    assert first == (5821, 1e-12, "1.23456789012345", *rows[1][3:])
    assert type(first[0]) is int
    assert second == rows[2]


def test_json_lines_keep_every_digit_and_key(read):
    content = (
        '{"id": 12345678901234567890, "n": 1, "p": 1e5, "tags": ["a"], "o": {"x": 1.50}}\r\n\n'
        '{"id": "00731", "n": null, "p": 2, "tags": [], "o": {"y": 2}, "late": "a\u2028b"}'
    )
    assert read(content, "t.jsonl") == [
        ("id", "n", "p", "tags", "o", "late"),
        ("12345678901234567890", 1, "1e5", ["a"], '{"x":1.50}', None),
        ("00731", None, "2", [], '{"y":2}', "a\u2028b"),
    ]


def parse(text, step=1000, **options):
    """Reads text that arrives `step` bytes at a time."""
    data = text.encode()

    def chunks(_):
        return (data[at : at + step] for at in range(0, len(data), step))

    table, notes = read_delimited(chunks, ReadOptions(**options), room=0)
    return table.whole(), notes


CELLS = st.text(' ab1é,;|\t"\n\r', max_size=5)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.integers(2, 4).flatmap(
        lambda width: st.lists(st.tuples(*[CELLS] * width), min_size=1, max_size=5)
    ),
    st.sampled_from(",;|\t"),
    st.sampled_from(["", "\r\n", "Report\r\n\r\n"]),
    st.sampled_from([(), ("key",)]),
)
def test_any_table_under_any_title_is_read_back(rows, separator, title, expected):
    names = ["key", "b", "c", "d"][: len(rows[0])]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([names, *rows])
    table, _ = parse(title + text.getvalue(), expected=expected)
    assert table.columns == names
    assert table.fill_null("").rows() == [row for row in rows if "".join(row).strip()]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text(' ab,;\t"\n\r', max_size=25))
def test_any_text_is_refused_or_loses_no_letter_in_silence(text):
    try:
        table, notes = parse(text)
    except InvalidInput:
        return
    kept = "".join(table.columns) + "".join(cell or "" for row in table.rows() for cell in row)
    if not any("above it" in note for note in notes):
        assert [kept.count(letter) for letter in "ab"] == [text.count(letter) for letter in "ab"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text('aé x^,,"""\n\n\r\ufeff', max_size=30), st.integers(1, 9))
def test_where_a_file_is_cut_into_blocks_changes_nothing(text, step):
    def outcome(step):
        try:
            table, notes = parse("a,b\n1,2\n" + text, step)
        except InvalidInput:
            return None
        return table.columns, table.rows(), notes

    assert outcome(step) == outcome(1000)
