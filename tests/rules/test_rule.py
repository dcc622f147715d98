"""What a learned rule offers: applying, printing, asking, saving and exporting."""

import json

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import joinwright as jw

EXAMPLES = [
    ("Ada Lovelace", "A. Lovelace"),
    ("Alan Turing", "A. Turing"),
    ("Kurt Gödel", "K. Gödel"),
]
RULE = jw.learn(EXAMPLES)


@pytest.mark.parametrize("copies", [1, 500])
@pytest.mark.parametrize("make", [list, pl.Series, pd.Series, pa.array])
def test_apply_gives_back_the_kind_that_went_in(make, copies):
    values = make(["Grace Hopper", None, " ", "Euclid"] * copies)
    outputs = RULE.apply(values)
    assert isinstance(outputs, pa.Array if make is pa.array else make)
    assert pl.Series(outputs).to_list() == ["G. Hopper", None, None, None] * copies


def test_apply_keeps_a_pandas_index_and_takes_no_values():
    assert RULE.apply(pd.Series(["Grace Hopper"], index=["x"])).index.tolist() == ["x"]
    assert RULE.apply([]) == []


def test_a_rule_reads_as_words():
    guard = "if input has a word 2 times or more"
    assert str(RULE) == f'{guard}: first character of input + ". " + last word of input'


def test_questions_are_the_inputs_on_which_rules_disagree_or_say_nothing():
    inputs = ["Grace Hopper", "John von Neumann", "Euclid", "Emmy Noether", None]
    assert set(jw.learn(EXAMPLES, inputs=inputs).questions) == {"John von Neumann", "Euclid"}


def test_confidence_falls_for_strange_values_and_with_fewer_examples():
    values = ["Grace Hopper", "John von Neumann (2nd)", "Euclid"]
    usual, strange, uncovered = RULE.confidences(values)
    assert (1 > usual > strange > 0, uncovered) == (True, None)
    assert jw.learn(EXAMPLES[:1]).confidences(values)[0] < usual
    assert jw.Rule.from_json(RULE.to_json()).confidences(values).to_list() == [usual, strange, None]


@pytest.mark.parametrize("name", ['a"; DROP TABLE inputs; --', "^a.*$", "*", "it's \\", "jw1", "m"])
@pytest.mark.parametrize("text", ["'); -- ", " \\1$1\\ ", ' "[.*]" ', " {0}% ", " ${env:HOME} "])
def test_quotes_and_regex_characters_stay_text(engine, name, text):
    rule = jw.learn([(f"ab{text}cd", f"CD{text}ab"), (f"x{text}yz", f"YZ{text}x")])
    assert engine(rule, [name], [(f"pq{text}r",), (None,)]) == [f"R{text}pq", None]


def test_to_polars_runs_lazily_and_takes_expressions():
    frame = pl.LazyFrame({"name": ["grace Hopper"]})
    short = frame.with_columns(short=RULE.to_polars(pl.col("name").str.to_titlecase()))
    assert short.collect()["short"].to_list() == ["G. Hopper"]
    assert "python" not in short.explain().lower()


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: RULE.apply("Grace Hopper"), jw.InvalidInput, "list or a series"),
        (lambda: RULE.apply([("a", "b")]), jw.InvalidInput, "reads 1 column"),
        (lambda: RULE.to_polars("a", "b"), jw.InvalidInput, "reads 1 column"),
        (lambda: RULE.to_sql(dialect="duckdb"), jw.InvalidInput, "reads 1 column"),
        (lambda: RULE.to_sql("a", dialect="oracle"), jw.InvalidInput, "duckdb, postgres, spark"),
        (lambda: RULE.to_sql("a\0", dialect="postgres"), jw.UnsupportedRule, "NUL"),
    ],
)
def test_misuse(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def saved(**changes):
    return json.dumps(json.loads(RULE.to_json()) | changes)


def nested(depth):
    return {"op": "Upper", "source": nested(depth - 1)} if depth else {"op": "Column", "number": 0}


COLUMN = nested(0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "Pass the text"),
        (RULE.to_json()[:-9], "truncated"),
        ("[]", "Expected `object`"),
        ("{}", "missing"),
        ('{"a":' * 100_000, "cannot be read"),
        (saved(joinwright_rule=2), "format 2"),
        (saved(program={"op": "Exec"}), "not a known step"),
        (saved(program={"op": "Upper"}), "Upper takes"),
        (saved(program={"op": "Column", "number": 3}), "no column 3"),
        (saved(program={"op": "Constant", "value": 3}), "gives no text"),
        (saved(program={"op": "Concat", "parts": []}), "has no parts"),
        (saved(program={"op": "Concat", "parts": [COLUMN] * 30_000}), "20,000 steps"),
        (saved(program={"op": "Slice", "source": COLUMN, "start": "1", "stop": 2}), "Expected"),
        (saved(program={"op": "Has", "source": COLUMN, "pattern": "(", "times": 1}), "not valid"),
        (
            saved(program={"op": "Has", "source": COLUMN, "pattern": "(?=a)", "times": 1}),
            "not valid",
        ),
        (saved(program={"op": "Extract", "source": COLUMN, "pattern": "a", "group": 1}), "groups"),
        (saved(program=nested(70)), "60 levels"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_damaged_json(text, cause):
    with pytest.raises(jw.InvalidInput, match=cause):
        jw.Rule.from_json(text)


def test_json_holds_no_example():
    assert "Lovelace" not in RULE.to_json()


@pytest.mark.parametrize("distinct", [20, 2_000])
def test_many_values_get_the_answers_that_few_do(distinct):
    rule = jw.learn([(("Oak, Elm, Ash", "x"), "Elm x"), (("Fir, Yew, Box", "yz"), "Yew yz")])
    forms = ["A{}, Bb, Cc", "A, B{}, C, D", "A, B{} (b), C", "A, b-{}, C", "{}", "A, {}1, C"]
    letters = ["".join(chr(97 + int(digit)) for digit in str(n)) for n in range(distinct)]
    values = [(form.format(word), "q") for word in letters for form in forms] + [(None, None)]
    values *= 2_000 // distinct
    few = [rule.answers(values[at : at + 5_000]) for at in range(0, len(values), 5_000)]
    assert rule.answers(values).equals(pl.concat(few))
    assert rule.apply(values) == pl.concat(few)["output"].to_list()
    assert few[0]["confidence"].n_unique() > 3
