import json
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import joinwright as jw
from joinwright.matching.decide import STATUSES
from joinwright.matching.search import Search
from joinwright.review.desk import Desk
from joinwright.review.marks import marked
from joinwright.review.requests import Choice, Choices, Place, Threshold
from joinwright.review.store import Store
from joinwright.tables.files.options import ReadOptions
from joinwright.tables.files.reading import read_table
from joinwright.verbs.join import pair_up


def saved(section):
    return json.loads(Path("recipe.json").read_text(encoding="utf-8"))[section]


@pytest.mark.parametrize(
    ("ours", "theirs", "wanted"),
    [
        ("Harbor Mills", "Harbour Mills", ("Harbor Mills", "Harbo[u]r Mills")),
        ("Lund, KAI", "Kai Lund", ("Lund[,] KAI", "Kai Lund")),
        ("Cafe Ltd", "Café Limited", ("Caf[e] Ltd", "Caf[é] L[imi]t[e]d")),
        ("OMW", "Oak Mill Works", ("OMW", "O[ak] M[ill] W[orks]")),
        ("Cup 2009", "Cup 2008", ("Cup 200[9]", "Cup 200[8]")),
        ("elm", "Elm", ("[e]lm", "[E]lm")),
        ("İzmir Oak", "İzmir Elm", ("İzmir [Oak]", "İzmir [Elm]")),
        ("北山商店", "南山商店", ("[北]山商店", "[南]山商店")),
        ("x" * 400 + "a", "x" * 400 + "b", ("x" * 400 + "[a]", "x" * 400 + "[b]")),
    ],
    ids=range(9),
)
def test_differing_characters_are_marked(ours, theirs, wanted):
    shown = ("".join(f"[{t}]" if on else t for t, on in runs) for runs in marked(ours, theirs))
    assert tuple(shown) == wanted


def test_namesakes_are_separate_candidates_and_are_kept_by_their_id(review):
    tab = review()
    card = tab.ask("view")["card"]
    assert (card["text"], card["rows"], card["context"]) == ("Oak Dental", 3, [["1"], ["2"], ["3"]])
    assert [(c["context"], c["confidence"]) for c in card["candidates"]] == [
        (["04", "Leeds"], 0.5),
        (["05", "Porto"], 0.5),
    ]
    tab.decide("confirm", "Oak Dental", "leeds")
    assert saved("confirmed") == [
        {"value": "Oak Dental", "target": "Oak Dental", "row": {"id": "04"}}
    ]


def test_namesakes_share_a_doubtful_confidence_equally(review, write):
    write(slip=[("name",), ("Oak Dentl",)])
    card = review("slip.csv customers.csv --on name --min-confidence 1").ask("view")["card"]
    assert [c["confidence"] for c in card["candidates"][:2]] == [card["confidence"] / 2] * 2


def test_a_card_warns_where_its_rows_mean_different_namesakes(review, write):
    write(mixed=[("name", "town"), ("Oak Dental", "Leeds"), ("Oak Dental", "Porto")])
    assert review("mixed.csv customers.csv --on name").ask("view")["card"]["mixedIn"] == "town"


def test_a_decision_keeps_to_its_exact_columns(review, write):
    write(sites=[("name", "city"), ("HQ", "Leeds"), ("HQ", "York")])
    tab = review("sites.csv customers.csv --on name --exact city")
    card = tab.card("HQ")
    city = card["context"][0][0]
    found = tab.ask("search", value=card["value"], text="a")["candidates"]
    assert [candidate["context"][1] for candidate in found] == [city]
    assert tab.decide("confirm", "HQ", "a", card=card)["rows"]["matched"] == 1
    assert saved("confirmed")[0]["within"] == {"city": city}


def test_undo_and_clear_restore_the_file(review):
    tab = review()
    start, before = Path("recipe.json").read_bytes(), tab.ask("view")
    first = tab.decide("reject", "J. Roe", "jane")["step"]
    second = tab.decide("confirm", "J. Roe", "john")["step"]
    tab.ask("undo", 409, step=first, place={})
    tab.ask("undo", step=second, place={})
    assert (saved("confirmed"), len(saved("rejected"))) == ([], 1)
    assert tab.decide("clear", "J. Roe") | {"step": 0} == before | {"step": 0}
    assert Path("recipe.json").read_bytes() == start


def test_a_stale_tab_overwrites_nothing(review):
    tab = review()
    stale = tab.card("J. Roe")
    tab.decide("confirm", "J. Roe", "jane")
    assert "elsewhere" in tab.decide("confirm", "J. Roe", "john", 409, stale)["error"]
    assert saved("confirmed") == [{"value": "J. Roe", "target": "Jane Roe"}]


def test_two_servers_on_one_recipe_lose_nothing(review, write):
    write(many=[("name",), *((f"unknown {n}",) for n in range(16))])
    tabs = [review("many.csv customers.csv --on name") for _ in range(2)]

    def decide(value):
        choice = {"action": "none", "value": value, "seen": 0}
        tabs[value % 2].ask("decide", choices=[choice], place={})

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(decide, range(16)))
    assert len(saved("confirmed")) == 16
    assert [tab.ask("view")["sizes"]["decided"] for tab in tabs] == [16, 16]


def test_a_decision_that_cannot_be_written_is_not_shown_as_done(review, monkeypatch):
    tab = review()
    before = tab.ask("view")

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    assert "No space left" in tab.decide("confirm", "J. Roe", "jane", 400)["error"]
    assert tab.ask("view") == before
    assert saved("confirmed") == []


def test_a_recipe_damaged_during_the_review_is_left_untouched(review):
    tab = review()
    Path("recipe.json").write_text("<<<<<<< ours")
    choice = {"action": "none", "value": 0, "seen": 0}
    assert "Cannot read the recipe" in tab.ask("decide", 400, choices=[choice], place={})["error"]
    assert Path("recipe.json").read_text() == "<<<<<<< ours"


@pytest.mark.parametrize("level", [0, 30, 100])
def test_the_histogram_foretells_what_a_threshold_matches(review, level):
    tab = review()
    foretold = sum(tab.ask("view")["histogram"][level:])
    assert tab.ask("threshold", threshold=level / 100, place={})["rows"]["matched"] == foretold
    assert saved("options")["min_confidence"] == level / 100


def test_an_alias_is_offered_for_the_rows_like_it_but_not_for_a_rejected_pair(review):
    tab = review("january.csv customers.csv --left-on client --right-on name --min-confidence 0.95")
    assert tab.ask("offers") == {"offers": []}
    tab.decide("confirm", "Kestrel Haulage", "kestrel")
    tab.decide("reject", "Quillon Haulage", "quillon")
    (offer,) = tab.ask("offers")["offers"]
    assert (offer["kind"], offer["terms"]) == ("alias", ["haulage", "freight"])
    assert [(p["text"], p["target"]) for p in offer["pairs"]] == [
        ("Marlowe Haulage", "Marlowe Freight")
    ]


@pytest.mark.parametrize("kind", ["forwards", "backwards"])
def test_a_rule_is_offered_once_three_pairs_show_it(review, write, kind):
    names = ["Iris Vance", "Tom Reyes", "Una Holt", "Noor Haddad", "Kai Lund"]
    codes = ["ivan", "trey", "uhol", "nhad", "klun"]
    values, targets = (names, codes) if kind == "forwards" else (codes, names)
    write(left=[("k",), *zip(values)], right=[("k",), *zip(targets)])
    tab = review("left.csv right.csv --on k --methods identity")
    for value, target in zip(values[:3], targets, strict=False):
        assert not tab.ask("offers")["offers"]
        tab.decide("confirm", value, target)
    (offer,) = tab.ask("offers")["offers"]
    assert offer["kind"] == kind
    assert {(p["text"], p["target"]) for p in offer["pairs"]} == {
        *zip(values[3:], targets[3:], strict=True)
    }


@pytest.mark.parametrize(
    ("query", "first"),
    [("BERGEN", "09"), ("freight lyon", "07"), ("brindel bakry", "01"), ("(", None), (" ", None)],
)
def test_search_reads_every_column_and_forgives_a_slip(review, query, first):
    found = review().ask("search", value=0, text=query)["candidates"]
    assert (found[0]["context"][0] if found else None) == first


def test_the_result_downloads_in_every_format(review):
    tab = review()
    tab.decide("confirm", "J. Roe", "john")
    for suffix in ("csv", "tsv", "xlsx", "parquet", "jsonl"):
        Path(f"out.{suffix}").write_bytes(tab.download(suffix))
        assert read_table(Path(f"out.{suffix}"), ReadOptions())["name"][3] == "John Roe"
    assert tab.client.get("download/exe").status_code == 400


@pytest.mark.parametrize("files", ["empty.csv customers.csv", "customers.csv empty.csv"])
def test_a_file_without_rows(review, write, files):
    write(empty=[("name", "note")])
    tab = review(f"{files} --on name --cardinality 1:1")
    assert tab.ask("view")["card"] is None
    assert tab.ask("view", list="unmatched")["rows"]["matched"] == 0
    assert tab.ask("offers") == {"offers": []}


@pytest.mark.parametrize("cardinality", ["m:1", "1:1", "1:m", "m:m"])
@pytest.mark.parametrize("on", [["k"], ["k", "site"]], ids=len)
def test_deciding_bit_by_bit_gives_what_a_fresh_join_does(tmp_path, monkeypatch, cardinality, on):
    rng = random.Random(4)
    names = [f"{a} {b}" for a in ("Jane", "John", "Joan", "Ivy") for b in ("Roe", "Lam", "Dahl")]
    spellings = [*names, *(f"{name[0]}. {name.split()[1]}" for name in names), None]
    left = pl.DataFrame({"k": rng.choices(spellings, k=30), "site": rng.choices("ab", k=30)})
    right = pl.DataFrame({"k": names + names[:4], "site": rng.choices("ab", k=16)})
    left, right = left.with_row_index("n"), right.with_row_index("id")
    pairing, path = pair_up(left, right, on, cardinality=cardinality), tmp_path / "r.json"
    desk = Desk(pairing, Store(path), ("left", "right"))
    for turn in range(40):
        with monkeypatch.context() as patch:
            patch.setattr(Search, "run", lambda *_: pytest.fail("It matched again."))
            card = desk.view(Place(value=rng.randrange(pairing.left.keys.count)))["card"]
            rows = [candidate["row"] for candidate in card["candidates"]] + [rng.randrange(16)]
            action = rng.choice(["confirm", "confirm", "reject", "reject", "none", "clear"])
            choice = Choice(action, card["value"], card["seen"], [rng.choice(rows)])
            view = desk.decide(Choices([choice], Place()))
            if turn == 20:
                view = desk.threshold(Threshold(0.4, Place()))
        statuses = desk.result()[0].unique("n", keep="first")["match_status"].to_numpy()
        assert view["rows"] == {name: np.sum(statuses == name) for name in STATUSES}
    assert desk.result()[0].equals(jw.join(left, right, on, cardinality=cardinality, recipe=path))
