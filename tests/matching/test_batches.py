import random
from threading import Event, get_ident

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import joinwright as jw
from joinwright import progress, threads
from joinwright.matching import batches, rivalry, shortlist

RNG = random.Random(5)
WORDS = [
    "".join(RNG.choices("bdfgklmnprstv", k=2)).join(RNG.choices("aeiou", k=2)) for _ in "." * 600
]
NAMES = sorted(
    {
        " ".join(a + b for a, b in zip(*[iter(RNG.sample(WORDS, 6))] * 2, strict=True)).title()
        for _ in range(900)
    }
)


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(batches, "BATCH", 150)
    monkeypatch.setattr(batches, "SAMPLE", 120)
    monkeypatch.setattr(rivalry, "_ROWS_WORTH_ADDING", 0)


def misspelt(name):
    return name[:3] + name[4:]


def test_batches_find_what_one_search_does(request):
    values, targets = [misspelt(name) for name in NAMES[:700]], NAMES[200:]
    whole = jw.match(values, targets)
    request.getfixturevalue("small_batches")
    assert jw.match(values, targets)["match"].to_list() == whole["match"].to_list()
    assert whole["match"].to_list() == [None] * 200 + NAMES[200:700]


@pytest.mark.usefixtures("small_batches")
def test_neither_row_order_nor_threads_change_a_batched_answer():
    values = [misspelt(name) for name in NAMES[:700]]
    one = jw.match(values, NAMES[200:], threads=1)
    assert_frame_equal(jw.match(values[::-1], NAMES[:199:-1], threads=3).reverse(), one)


@pytest.mark.usefixtures("small_batches")
@pytest.mark.parametrize("taught", [False, True])
@pytest.mark.parametrize("backwards", [False, True])
def test_one_rule_serves_every_batch(taught, backwards):
    logins = [f"{name[0]}.{name.split()[2]}{name.split()[1][:3]}".lower() for name in NAMES]
    values, targets = (logins, NAMES) if backwards else (NAMES, logins)
    examples, notes = list(zip(values, targets, strict=True))[::150] if taught else None, []
    with progress.listening(progress.Listener(note=notes.append)):
        found = jw.match(values, targets, examples=examples)
    assert (found["match"] == pl.Series(targets)).sum() >= 0.99 * len(NAMES)
    assert sum("rule" in note for note in notes) == 1


@pytest.mark.usefixtures("small_batches")
@pytest.mark.parametrize(
    ("others", "expected"),
    [
        (["25/12/1990"], "2001-04-03"),
        (["12/25/1990"], "2001-03-04"),
        (["25/12/1990", "12/26/1990"], None),
    ],
)
def test_one_value_decides_the_day_order_of_every_batch(others, expected):
    values = [f"03/04/{year}" for year in range(2001, 2700)]
    targets = [f"{year}-{day}" for year in range(2001, 2700) for day in ("03-04", "04-03")]
    found = jw.match(values + others, targets)["match"][: len(values)]
    assert found.str.slice(4).unique().to_list() == [expected and expected[4:]]


def test_threads_limits_the_threads():
    @threads.threaded
    def used(threads=None, both=threads.in_parallel):
        return set(both(lambda _: Event().wait(0.01) or get_ident(), range(12)))

    assert used(threads=1) == {get_ident()}
    assert len(used(threads=3)) == 3


def test_an_error_stops_the_work_of_other_threads():
    started, done = Event(), []

    def work(outer):
        if outer == 0:
            started.wait()
            raise KeyboardInterrupt
        for item in threads.in_parallel(
            lambda n: started.set() or Event().wait(0.01) or n, range(500)
        ):
            done.append(item)

    with pytest.raises(KeyboardInterrupt):
        threads.threaded(lambda **_: list(threads.in_parallel(work, range(2))))(threads=2)
    assert len(done) < 500


def test_tallies_add_up_to_that_of_the_whole_column(monkeypatch):
    monkeypatch.setattr(rivalry, "_ROWS_WORTH_ADDING", 0)
    rng, found = np.random.default_rng(0), shortlist.empty(400, 4)
    found.target[:], found.change[:] = rng.integers(50, size=(2, 400, 4))
    found.odds[:] = rng.normal(0, 5, (400, 4))
    shortlist.weigh(found, np.arange(400))
    parts = (shortlist.Shortlist(*(part[at::7].copy() for part in found)) for at in range(7))
    whole, added = (rivalry.whole_column(map(rivalry.tally, some)) for some in ([found], parts))
    assert np.allclose(*(rivalry.describe(found, tally, 50)[1] for tally in (whole, added)))
    top = [np.sort(found.confidence[(found.target == 3) & (found.odds > -9)])[-2:][::-1]]
    assert np.allclose(added.targets(np.array([3]))[-2:].T, top)
