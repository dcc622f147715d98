import polars as pl
import pytest
from polars.testing import assert_frame_equal

import joinwright as jw
from joinwright import spark as jws

ORDERS = pl.DataFrame(
    [
        (1, "Halvorsen Marnie Suply", "north"),
        (2, "Okonkwo, Marisol", "north"),
        (3, "okonkwo, marisol", "south"),
        (4, "Tamarack Dental", "south"),
        (5, None, "north"),
        (6, " \u200b", "north"),
        (7, "Juniper Robotics", "west"),
        (8, "Quillfeather Press", None),
        (9, "Okonkwo, Marisol", "north"),
        (10, "Brightwater Mills", "south"),
        (11, "Pinecrest Labs", "north"),
        (12, "Pinecrest Labs", "north"),
        (13, "Pinecrest Labs", "north"),
    ],
    ["id", "client.name", "region"],
    orient="row",
)
CUSTOMERS = pl.DataFrame(
    [
        (1, "Halvorsen Marine Supply", "north", 1.5),
        (2, "Marisol Okonkwo", "north", 2.0),
        (3, "Tamarack Dental", "south", None),
        (4, "Tamarack Dental", "north", 0.25),
        (5, "Quillfeather Press Limited", None, 3.0),
        (6, None, "south", 3.0),
        (7, "Brightwater Mills", "south", 3.0),
        (8, "BRIGHTWATER MILLS", "south", 3.0),
        (9, "Pinecrest Labs", "north", 4.0),
        (9, "Pinecrest Labs", "north", 4.0),
        (10, "Zephyr Kites", "east", 4.0),
    ],
    ["id", "name", "region", "credit"],
    orient="row",
)
KEYS = {"left_on": "client.name", "right_on": "name"}


def assert_same(found, wanted):
    assert_frame_equal(
        pl.DataFrame(found.toArrow()), wanted, check_row_order=False, check_exact=True
    )


def assert_as_on_one_machine(on_spark, left, right, shards=None, **options):
    found = jws.join(on_spark(left), on_spark(right), **options, **(shards or {}))
    assert_same(found, jw.join(left, right, **options))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"how": "full", "best_guess": True, "exact": "region"},
        {"how": "anti", "prefix": "", "suffix": "2"},
        {"how": "full", "cardinality": "1:1"},
        {"cardinality": "1:m", "best_guess": True},
        {"how": "inner", "cardinality": "m:m", "min_confidence": 0.4},
        {"left_on": ["client.name", "region"], "right_on": ["name", "region"], "how": "full"},
        {
            "left_on": ["client.name", "region"],
            "aliases": {"Juniper Robotics west": "Zephyr Kites"},
        },
        {"left_on": "id", "right_on": "credit"},
    ],
    ids=str,
)
def test_gives_what_the_ordinary_verb_gives(on_spark, options):
    assert_as_on_one_machine(on_spark, ORDERS, CUSTOMERS, **KEYS | options)


@pytest.mark.parametrize(("left", "right"), [(0, 5), (5, 0)])
def test_an_empty_table(on_spark, left, right):
    assert_as_on_one_machine(on_spark, ORDERS[:left], CUSTOMERS[:right], **KEYS, how="full")


def test_exact_text_is_read_like_the_numbers_beside_it(on_spark):
    left = pl.DataFrame({"name": ["Ada Stone"] * 3, "shop": ["00731", "12", "x"]})
    right = pl.DataFrame({"name": ["Stone, Ada"] * 2, "shop": [731, 13]})
    assert_as_on_one_machine(on_spark, left, right, on="name", exact="shop")


@pytest.mark.parametrize(
    "options", [{"best_guess": True}, {"cardinality": "1:1", "exact": "region"}]
)
def test_a_recipes_decisions_hold(on_spark, options):
    recipe = jw.Recipe()
    recipe.confirm("Juniper Robotics", "Zephyr Kites")
    recipe.confirm("Halvorsen Marnie Suply", "Pinecrest Labs")
    recipe.confirm("Quillfeather Press", "Tamarack Dental", row={"id": 4})
    recipe.confirm("Brightwater Mills", "Gone Away")
    recipe.reject("Okonkwo, Marisol", "Marisol Okonkwo", within={"region": "north"})
    recipe.reject("okonkwo, marisol", "BRIGHTWATER MILLS")
    with pytest.warns(jw.JoinwrightWarning):
        found = jws.join(on_spark(ORDERS), on_spark(CUSTOMERS), **KEYS, **options, recipe=recipe)
    with pytest.warns(jw.JoinwrightWarning):
        assert_same(found, jw.join(ORDERS, CUSTOMERS, **KEYS, **options, recipe=recipe))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"right_on": "nam"}, "no column 'nam' in the right table"),
        ({"how": "outer"}, "how must be one of"),
        ({"threshold": 0.5}, "An option must be one of"),
        ({"shard_size": 0}, "shard_size must be"),
        ({"left_on": "tags"}, "not a list or a record"),
        ({"left_on": "long"}, "10,001 characters"),
        ({"left_on": ["id", "region"], "right_on": ["id", "region"], "shard_size": 2}, "concat_ws"),
    ],
)
def test_refusals(on_spark, options, message):
    left = ORDERS.with_columns(tags=[1], long=pl.lit("x" * 10_001))
    with pytest.raises(jw.InvalidInput, match=message):
        jws.join(on_spark(left), on_spark(CUSTOMERS), **KEYS | options)


def test_an_llm_is_refused(on_spark):
    pytest.importorskip("openai")
    llm = jw.LLM("any", base_url="http://127.0.0.1:9/v1", cache=False)
    with pytest.raises(jw.InvalidInput, match="max_calls"):
        jws.join(on_spark(ORDERS), on_spark(CUSTOMERS), **KEYS, llm=llm)
