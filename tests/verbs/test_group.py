import pytest

import joinwright as jw


@pytest.mark.parametrize(
    ("values", "canonical"),
    [
        (["hallam quarry", "Hallam Quarry", "hallam quarry"], "hallam quarry"),
        (["HALLAM QUARRY", "Hallam  Quarry ", "Hallam Quarry", "hallam quarry"], "Hallam Quarry"),
        (["Hallam Quarrry", "Hallam Quarry", "Quarry, Hallam"], "Hallam Quarry"),
    ],
)
def test_the_commonest_and_then_the_cleanest_spelling_is_canonical(values, canonical):
    found = jw.group([*values, "Juniper Freight"])
    assert found["canonical"].to_list() == [canonical] * len(values) + ["Juniper Freight"]
    assert found["group"].n_unique() == 2


def test_a_spelling_that_fits_two_things_does_not_chain_them():
    found = jw.group(["Temi Okonjo", "T. Okonjo", "Tunde Okonjo"])
    assert found["group"].n_unique() == 3


def test_numbered_things_stay_apart():
    values = [f"Depot {number}" for number in range(40)]
    assert jw.group([*values, "depot 7"])["canonical"].to_list() == [*values, "Depot 7"]


def test_known_aliases_group():
    values = [
        "Germany",
        "Germany",
        "Deutschland",
        "Austria",
        "Australia",
        "France",
        "Peru",
        "Kenya",
    ]
    assert jw.group(values)["canonical"].to_list() == ["Germany"] * 3 + values[3:]


@pytest.mark.parametrize("values", [[], [None, " "]])
def test_blanks_have_no_group(values):
    assert jw.group(values).drop("value").rows() == [(None, None, None)] * len(values)


def test_row_order_does_not_matter():
    values = ["Tarn Mill", "Tarn Mills", "TARN MILL", "Oak Bay", "Oak Bay Ltd", "Elm"]
    assert jw.group(values).equals(jw.group(values[::-1]).reverse())


def test_an_option_that_means_nothing_here_is_refused():
    with pytest.raises(jw.JoinwrightError, match="not cardinality"):
        jw.group(["a"], cardinality="1:1")


def test_a_short_list_of_suppliers():
    values = ["Kestrel", "Kestrel Corp", "Kestral", "kestrel", "Kestrel", "Lumen", "Lumen Inc."]
    assert jw.group(values)["canonical"].to_list() == ["Kestrel"] * 5 + ["Lumen"] * 2


def test_of_equally_common_names_the_usual_one_is_canonical():
    found = jw.group(["Sverige", "Sweden", "Swedn", "Ivory Coast", "Peru", "Kenya", "Nepal"])
    assert found["canonical"].to_list()[:3] == ["Sweden"] * 3
