import pickle

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn import config_context
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import joinwright as jw
from joinwright.sklearn import Joiner

MILLS = {
    "name": ["Tarn Mills Limited", "Oakbay Weavers", "Pellam Dyeworks", "Twin Co", "Twin Co"],
    "looms": [10, 20, 40, 1, 2],
}
ORDERS = {
    "mill": ["TARN MILLS LTD", "Oakbay Weavres", None, "Twin Co", "Quartz Hill", "pellam dyeworks"],
    "bolts": [1, 2, 3, 4, 5, 6],
}
LOOMS = [10, 20, None, None, None, 40]
KEYS = {"left_on": "mill", "right_on": "name"}
INFO = ["match_confidence", "match_status", "match_method", "match_candidate"]
KINDS = [pl.DataFrame, pd.DataFrame, pa.table]


def looms(table):
    return pl.DataFrame(table)["looms"].to_list()


@pytest.fixture
def joiner():
    return Joiner(pl.DataFrame(MILLS), **KEYS)


@pytest.mark.parametrize("reference", [*KINDS, lambda mills: jw.Index(pl.DataFrame(mills))])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("info", [INFO, []])
def test_each_row_comes_back_once_as_its_own_kind(kind, reference, info):
    orders, joiner = kind(ORDERS), Joiner(reference(MILLS), **KEYS, add_match_info=bool(info))
    for joined in joiner.fit_transform(orders), joiner.transform(orders):
        assert type(joined) is type(orders)
        assert looms(joined) == LOOMS
        assert pl.DataFrame(joined).columns == ["mill", "bolts", "name", "looms", *info]
    assert joiner.get_feature_names_out().tolist() == ["mill", "bolts", "name", "looms", *info]


def test_it_answers_as_join_does_and_keeps_the_index(joiner):
    orders = pd.DataFrame(ORDERS, index=list("ffedcb"))
    expected = jw.join(orders, joiner.reference, **KEYS)
    pd.testing.assert_frame_equal(joiner.fit(orders[:2]).transform(orders), expected)


@pytest.mark.parametrize("rows", [0, 1, 3])
def test_any_batch_has_the_same_columns(joiner, rows):
    orders = pd.DataFrame(ORDERS)
    whole = joiner.fit_transform(orders)
    batch = joiner.transform(orders[:rows])
    assert batch.columns.equals(whole.columns)
    assert batch["looms"].dtype.kind == "i"
    assert looms(batch) == LOOMS[:rows]


@pytest.mark.parametrize("reference", KINDS)
def test_clone_and_pickle(reference):
    orders = pl.DataFrame(ORDERS)
    joiner = Joiner(reference(MILLS), **KEYS, aliases={"Quartz Hill": "Oakbay Weavers"})
    expected = joiner.fit_transform(orders)
    assert looms(expected)[4] == 20
    assert not hasattr(clone(joiner), "index_")
    assert clone(joiner).fit_transform(orders).equals(expected)
    assert pickle.loads(pickle.dumps(joiner)).transform(orders).equals(expected)


def test_the_reference_is_frozen_by_fit():
    mills, orders = pd.DataFrame(MILLS), pd.DataFrame(ORDERS)
    joiner = Joiner(mills, **KEYS).fit(orders)
    mills.loc[0, "looms"] = 99
    assert looms(joiner.transform(orders)) == LOOMS


def test_a_search_tunes_the_threshold(joiner):
    orders = pd.DataFrame({"mill": ["Tarn Mils Limited", "Oakbay Weavres", "Pelam Dyeworks"] * 4})
    features = make_column_transformer((SimpleImputer(keep_empty_features=True), ["looms"]))
    search = GridSearchCV(
        make_pipeline(joiner, features, LinearRegression()),
        {"joiner__min_confidence": [1.0, 0.5]},
        cv=2,
        error_score="raise",
    ).fit(orders, [1, 2, 4] * 4)
    assert search.best_params_ == {"joiner__min_confidence": 0.5}
    assert search.predict(pd.DataFrame({"mill": ["PELLAM DYEWORKS"]})) == pytest.approx([4])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("library", "wanted"), [("pandas", pd.DataFrame), ("polars", pl.DataFrame)]
)
def test_set_output_keeps_the_types(joiner, kind, library, wanted):
    with config_context(transform_output=library):
        by_default = joiner.fit_transform(kind(ORDERS))
    by_choice = (
        clone(joiner.set_output(transform=library)).fit(kind(ORDERS)).transform(kind(ORDERS))
    )
    for joined in by_default, by_choice:
        assert isinstance(joined, wanted)
        assert pl.DataFrame(joined)["looms"].dtype == pl.Int64
        assert looms(joined) == LOOMS


def test_a_rule_is_learned_by_fit_and_travels_in_the_pickle():
    people = pl.DataFrame({"name": ["Ivy Lamb", "Kit Harrow", "Una Moss", "Ray Moss", "Zed Cole"]})
    taught = [("lambi", "Ivy Lamb"), ("harrowk", "Kit Harrow")]
    joiner = Joiner(people, left_on="login", right_on="name", examples=taught)
    joiner = pickle.loads(pickle.dumps(joiner.fit(pl.DataFrame({"login": ["colez", "mossr"]}))))
    assert joiner.recipe_.rule is not None
    assert joiner.transform(pl.DataFrame({"login": ["mossu"]}))["name"].to_list() == ["Una Moss"]


def test_a_recipe_is_read_by_fit_and_cannot_change_the_rows(tmp_path):
    recipe = jw.Recipe(**KEYS, how="inner", cardinality="m:m")
    recipe.confirm("Quartz Hill", "Oakbay Weavers")
    recipe.save(path := tmp_path / "mills.json")
    joiner = Joiner(pl.DataFrame(MILLS), recipe=path).fit(pl.DataFrame(ORDERS))
    path.unlink()
    assert looms(joiner.transform(pl.DataFrame(ORDERS))) == [10, 20, None, None, 20, 40]


def test_fit_leaves_the_given_recipe_alone():
    recipe, people = jw.Recipe(), pl.DataFrame({"name": ["Ivy Lamb", "Kit Harrow", "Una Moss"]})
    taught = [("lambi", "Ivy Lamb"), ("harrowk", "Kit Harrow")]
    Joiner(people, "name", examples=taught, recipe=recipe).fit(pl.DataFrame({"name": ["mossu"]}))
    assert (recipe.examples, recipe.rule) == ([], None)


def test_labels_may_be_numbers_and_may_repeat():
    orders = pd.DataFrame([["TARN MILLS LTD", 1, 2]], columns=[0, "x", "x"])
    joiner = Joiner(pd.DataFrame(MILLS), left_on=0, right_on="name", add_match_info=False)
    assert joiner.fit_transform(orders).to_numpy().tolist() == [
        ["TARN MILLS LTD", 1, 2, "Tarn Mills Limited", 10]
    ]
    assert joiner.get_feature_names_out().tolist() == ["0", "x", "x", "name", "looms"]


def test_use_before_fit(joiner):
    with pytest.raises(NotFittedError, match="Call fit"):
        joiner.transform(pl.DataFrame(ORDERS))
    with pytest.raises(jw.JoinwrightError, match="Call fit"):
        joiner.get_feature_names_out()


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        (lambda orders: orders[["bolts", "mill"]], "same order"),
        (lambda orders: orders[["mill"]], "fitted on the columns"),
        (lambda orders: orders.to_numpy(), "table as X, not ndarray"),
    ],
)
def test_other_columns_are_refused(joiner, changed, message):
    orders = pd.DataFrame(ORDERS)
    with pytest.raises(jw.InvalidInput, match=message):
        joiner.fit(orders).transform(changed(orders))
