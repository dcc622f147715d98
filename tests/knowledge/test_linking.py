import polars as pl
import pytest

from joinwright.knowledge import TABLES, link

COUNTRIES = TABLES["countries"].rows()["name"].list.first().to_list()
STATES = TABLES["states_us_ca"].rows()["name"].list.first().to_list()


def linked(values, targets, **options):
    links = link(values, targets, **options)
    return links and [(values[v], targets[t]) for v, t in links.pairs.rows()]


@pytest.mark.parametrize(
    ("value", "country"),
    [
        ("USA", "United States"),
        ("U.S.A.", "United States"),
        ("us", "United States"),
        (" the netherlands ", "Netherlands"),
        ("Korea, Republic of", "South Korea"),
        ("Korea (Dem. People's Rep. of)", "North Korea"),
        ("Virgin Islands, U.S.", "U.S. Virgin Islands"),
        ("St Lucia", "Saint Lucia"),
        ("Trinidad & Tobago", "Trinidad and Tobago"),
        ("Cayman Is.", "Cayman Islands"),
        ("Ivory Coast", "Côte d’Ivoire"),
        ("COTE D'IVOIRE", "Côte d’Ivoire"),
        ("Guinea Bissau", "Guinea-Bissau"),
        ("Ceylon", "Sri Lanka"),
        ("Niederlande", "Netherlands"),
        ("Япония", "Japan"),
        ("AND", "Andorra"),
        ("Atlantis", None),
    ],
)
def test_a_country_is_found_under_its_other_names(value, country):
    assert linked([value], COUNTRIES) == (country and [(value, country)])


def test_the_column_decides_what_a_code_means():
    assert linked(["CA", "NY", "TX"], STATES)[0] == ("CA", "California")
    assert linked(["CA", "FR", "JP"], COUNTRIES)[0] == ("CA", "Canada")
    assert link(["CA", "NY", "TX"], COUNTRIES) is None
    assert link(["CA", "GA", "AL", "PA", "MA", "IL", "NY"], COUNTRIES) is None
    assert link(["en", "de", "fr", "es", "it", "ja", "zh", "ko"], COUNTRIES) is None


def test_na_is_namibia_only_among_codes():
    assert ("NA", "Namibia") in linked(["NA", "KE", "PE"], COUNTRIES)
    assert [value for value, _ in linked(["NA", "Kenya", "Peru"], COUNTRIES)] == ["Kenya", "Peru"]


def test_case_tells_units_apart():
    targets = ["megabit", "megabyte", "milliwatt", "megawatt"]
    assert linked(["MB", "mW", "mb"], targets) == [("MB", "megabyte"), ("mW", "milliwatt")]
    speeds = ["millisecond", "meter per second", "kilogram"]
    assert linked(["m/s", "ms"], speeds) == [("m/s", speeds[1]), ("ms", speeds[0])]


def test_known_entities_are_told_from_unknown_ones():
    links = link(["Austria", None, "Peru", "Austrlia", "Kenya"], ["Australia", "PER", "Nepal", "?"])
    assert links.pairs.rows() == [(2, 1)]
    assert links.known_values.to_list() == [True, False, True, False, True]
    assert links.known_targets.to_list() == [True, True, True, False]
    assert (links.relation, links.coverage) == ("countries", 0.25)


def test_short_names_among_other_things_are_linked():
    values = ["Burma", "Zaire", "Ceylon", "Siam", "日本", "U.K.", "I.T."]
    values += [f"Unit {n}" for n in range(8)]
    assert [value for value, _ in linked(values, COUNTRIES)] == values[:6]


def test_short_codes_among_other_things_stay_unlinked():
    values = ["Burma", "Zaire", "Ceylon", "Siam", "IT", "HR", *(f"Unit {n}" for n in range(8))]
    assert [value for value, _ in linked(values, COUNTRIES)] == values[:4]


@pytest.mark.parametrize(
    ("values", "targets", "relation"),
    [
        ("Peru,Kenya,Norway", "Lima,Nairobi,Oslo", "countries to capital"),
        ("Lima,Nairobi,Oslo", "PE,KE,NO", "capital to countries"),
        ("Peru,Kenya,Norway", "PEN,KES,NOK", "countries to currency"),
        ("Peru,Kenya,Norway", "51,254,47", "countries to calling_code"),
        ("Peru,Kenya,Algeria", "604,404,12", "countries to number"),
        ("Iron,Neon,Gold", "26,10,79", "elements to number"),
        ("Oregon,Maine,Idaho", "Salem,Augusta,Boise", "states_us_ca to capital"),
        ("LHR,CDG,NRT", "London,Paris,Tokyo", "airports to city"),
        ("LHR,AMS,NRT", "UK,Holland,Nippon", "airports to country"),
    ],
)
def test_one_attribute_links_two_columns(values, targets, relation):
    values, targets = values.split(","), targets.split(",")
    assert link(values, targets) is None
    links = link(values, targets, attributes=True)
    assert (links.relation, links.coverage) == (relation, 1.0)
    assert links.pairs.rows() == [(0, 0), (1, 1), (2, 2)]


@pytest.mark.parametrize(
    ("values", "targets"),
    [
        (STATES, pl.Series(range(1, 51))),
        (COUNTRIES, pl.Series(range(1, 251))),
        (["Iron", "Neon", "Gold"], ["2.6", "-10", "7.9"]),
        (STATES, ["Boston", "Denver", "Seattle", "Miami", "Dallas", "Chicago"]),
        (["Baker", "Ito"], ["Lima", "Oslo"]),
        ([], []),
    ],
)
def test_a_chance_overlap_is_no_relation(values, targets):
    assert link(values, targets, attributes=True) is None


def test_equally_good_relations_that_disagree_give_no_pairs():
    days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
    assert link(days, pl.Series(range(1, 8)), attributes=True).pairs.is_empty()


def test_names_are_preferred_to_attributes():
    links = link(["Singapore", "Monaco", "Djibouti"], COUNTRIES, attributes=True)
    assert links.attribute is None
