"""The promises hold for any weights, so most of these tests run random ones."""

import random

import numpy as np
import pytest

import joinwright as jw
from joinwright.matching import policy, scorer, state
from joinwright.matching.search import Search
from joinwright.methods import METHODS
from joinwright.training.scorer import generate
from joinwright.training.scorer.tasks import problem_of
from joinwright.training.selector.game import ACTIONS
from joinwright.training.selector.simulated import SimulatedLLM

NAMES = ["Ottilie Brandvold", "Caspian Verhoeven", "Marisol Quintanar", "Thaddeus Okonkwo"]
NAMES += ["Ingeborg Lindqvist", "Barnaby Featherstone", "Rosalind Achterberg", "Evander Malouf"]
LOGINS = [name[0].lower() + name.split()[1][:4].lower() for name in NAMES]


def wanting(*actions, seed=0, max_attempts=5):
    """A policy with random weights that takes these actions wherever it may."""
    weights = np.random.default_rng(seed).normal(size=(state.FEATURES, len(ACTIONS)))
    biases = 1000 * np.isin(ACTIONS, actions)
    layer = weights.astype(np.float32), biases.astype(np.float32)
    return policy.Policy((layer,), ACTIONS, max_attempts, np.zeros(0))


@pytest.fixture
def lazy(tmp_path):
    wanting("accept", "give_up").save(tmp_path / "lazy.npz")
    return tmp_path / "lazy.npz"


@pytest.mark.parametrize(
    ("values", "targets", "options", "matches"),
    [
        (["Café"], ["CAFE", "Café"], {}, ["Café"]),
        (["HQ"], ["Main office", "HQX"], {"aliases": [("HQ", "Main office")]}, ["Main office"]),
        (NAMES[3:], LOGINS, {"examples": [*zip(NAMES[:3], LOGINS, strict=False)]}, LOGINS[3:]),
        (NAMES, LOGINS, {"methods": ["shingles", "rule"]}, LOGINS),
        (["Marisol Quintenar"], NAMES, {}, ["Marisol Quintanar"]),
    ],
)
def test_no_policy_skips_what_the_user_gave(lazy, values, targets, options, matches):
    assert jw.match(values, targets, selector=lazy, **options)["match"].to_list() == matches


def test_a_thorough_search_runs_everything(lazy):
    found = jw.candidates(NAMES, LOGINS, selector=lazy)
    assert found.equals(jw.candidates(NAMES, LOGINS, selector="cascade"))


@pytest.mark.parametrize("seed", range(6))
def test_unsettled_values_reach_the_llm_past_any_attempt_cap(seed):
    task = generate.invented(random.Random(seed))
    task.values.append("qzx vvw")
    problem = problem_of(task, llm=SimulatedLLM(task, 0, 1))
    search = Search(problem, METHODS, scorer.load())
    search.run(wanting("accept", "give_up", seed=seed, max_attempts=1))
    ranking = search.finish()
    names = [method.name for method in search.methods]
    assert search.tried[ranking.confidence[:, 0] < 0.6, names.index("llm")].all()
    assert not search.tried[:, names.index("rule")].any()


def test_a_column_looks_for_a_rule_once_or_never():
    task = generate.misspelt(NAMES + LOGINS, 16, 16, random.Random(0))
    task.values.extend(["qzx vvw", "Otto Brand", "Marisol Q"])
    for seed in range(10):
        search, rounds = Search(problem_of(task), METHODS, scorer.load()), 0
        rule = [method.name for method in search.methods].index("rule")
        while len(search.open):
            actions = wanting(seed=seed)(search, search.open)
            assert not search.tried[search.open, actions][actions >= 0].any()
            if (actions == rule).any():
                rounds += 1
                assert (actions == rule)[search.confidence(search.open) < 0.9].all()
            search.step(actions)
        assert rounds <= 1


def test_the_shipped_policy_finds_a_rule_in_any_row_order():
    found = jw.match(NAMES, LOGINS, selector="policy")
    assert found["match"].to_list() == LOGINS
    assert jw.match(NAMES[::-1], LOGINS[::-1], selector="policy").reverse().equals(found)


@pytest.mark.parametrize(("values", "targets"), [([], ["a"]), (["a"], []), (["\u0301"], ["?"])])
def test_the_shipped_policy_takes_next_to_nothing(values, targets):
    assert jw.match(values, targets, selector="policy")["match"].null_count() == len(values)


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda path: None, "selector must be"),
        (lambda path: path.write_text("no arrays"), "not a policy file"),
        (lambda path: path.write_bytes(b""), "not a policy file"),
        (lambda path: np.savez(path, actions=np.array([{}])), "not a policy file"),
        (
            lambda path: np.savez(path, layer_0=[[1], [1]], actions=["a"], max_attempts=5, curve=0),
            "does not fit",
        ),
    ],
)
def test_a_bad_file_gets_a_clear_error(tmp_path, write, message):
    write(tmp_path / "policy.npz")
    with pytest.raises(jw.InvalidInput, match=message):
        jw.match(["a"], ["b"], selector=tmp_path / "policy.npz")
