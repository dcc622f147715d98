import random
from dataclasses import replace

import numpy as np
import pytest

import joinwright as jw
from joinwright.matching import policy, scorer
from joinwright.matching.cascade import cascade
from joinwright.matching.ranking import Ranking
from joinwright.matching.search import Search
from joinwright.methods import METHODS
from joinwright.training.scorer.tasks import problem_of
from joinwright.training.selector import lookups, reward
from joinwright.training.selector.__main__ import main
from joinwright.training.selector.game import ACTIONS, Game
from joinwright.training.selector.simulated import SimulatedLLM

PAIRS = [
    ("Harbour Lite Cafe", "Harbour Light Café"),
    ("Pinewood Dental", "Pinewood Dental Practice"),
    ("the old forge", "Smithy House"),
    ("Kestrel Books", None),
    (None, "Juniper Florists"),
]
TASK = lookups.of_pairs("shops", PAIRS)


@pytest.mark.parametrize(
    ("target", "confidence", "answerable", "attempts", "expected"),
    [
        (0, 0.9, True, 1, 1.0),
        (0, 0.9, True, 3, 0.4),
        (0, 0.1, False, 2, 0.7),
        (0, 0.5, True, 2, -0.2),
        (1, 0.9, True, 1, -1.1),
        (1, 0.1, True, 5, -1.0),
    ],
)
def test_rewards(target, confidence, answerable, attempts, expected):
    sure = np.array([[confidence]])
    ranking = Ranking(np.array([[target]]), sure, sure, np.array([False]), sure, ())
    truth = reward.Truth(np.array([0] if answerable else []), np.array([answerable]))
    assert reward.rewards(ranking, truth, np.array([attempts]), 5) == pytest.approx([expected])


def played(task, costs):
    """Everything that a player sees, and the rewards, if it takes the first allowed action."""
    game, seen = Game(task, problem_of(task), costs, 5), []
    while len(game.choosing):
        states, masks = game.observe()
        seen += [states.tolist(), masks.tolist()]
        game.play(masks.argmax(axis=1))
    return game, seen, game.rewards()


def test_the_truth_changes_the_reward_and_nothing_else():
    free = dict.fromkeys(ACTIONS, 0.0)
    (_, seen, rewards), (_, blind, other) = (
        played(task, free) for task in (TASK, replace(TASK, truth={}))
    )
    assert seen
    assert seen == blind
    assert not np.allclose(rewards, other)
    assert played(TASK, free | {"lexical": 0.25})[2] == pytest.approx(rewards - 0.25)


def test_a_game_earns_what_the_production_search_would():
    game, _, rewards = played(TASK, dict.fromkeys(ACTIONS, 0.0))
    problem = problem_of(TASK)
    search = Search(problem, METHODS, scorer.load())
    search.run(cascade)
    ranking = search.finish()
    attempts = search.tried[:, -3:].sum(axis=1)
    expected = reward.rewards(ranking, reward.Truth.of(TASK, problem), attempts, 5)
    assert rewards == pytest.approx(expected[game.players])


def test_a_masked_action_is_refused():
    game = Game(TASK, problem_of(TASK), {}, 5)
    with pytest.raises(ValueError, match="masked"):
        game.play(np.full(len(game.choosing), ACTIONS.index("accept")))


def test_the_simulated_llm_has_the_accuracy_and_precision_asked_for():
    task = lookups.of_pairs("numbers", [(f"v{n}", f"t{n}") for n in range(2000)])
    llm = SimulatedLLM(task, 0.4, 0.5)
    picks = llm.pick((value, ["other", *task.truth[value]], ()) for value in task.values)
    assert [picks.count(pick) / 2000 for pick in (1, 0, None)] == pytest.approx(
        [0.4, 0.4, 0.2], abs=0.04
    )
    assert llm.calls == 2000


def test_every_game_ends_within_an_episode():
    pytest.importorskip("gymnasium")
    from joinwright.training.selector.environment import HORIZON, SelectionEnv

    games = [
        Game(task, problem_of(task, llm=SimulatedLLM.on(task, suite)), {}, 5)
        for task, suite in lookups.generated(4, random.Random(1))
    ]
    environment = SelectionEnv(games, 512)
    states, _ = environment.reset(seed=0)
    for step in range(1, 2 * HORIZON + 1):
        assert states in environment.observation_space
        if step % HORIZON == 0:
            assert not any(len(game.choosing) for game in games)
        masks = tuple(environment.action_masks().astype(np.int8))
        states, rewards, ended, _, _ = environment.step(environment.action_space.sample(masks))
        assert ended.all() == rewards.any() == (step % HORIZON == 0)


def test_one_command_trains_on_a_users_pairs_and_costs(tmp_path):
    pytest.importorskip("sb3_contrib")
    rows = [("value", "target"), *PAIRS]
    (tmp_path / "pairs.csv").write_text("\n".join(f"{v or ''},{t or ''}" for v, t in rows))
    output = tmp_path / "mine.npz"
    options = f"--generated 0 --episodes 16 --cost lexical=5 --pairs {tmp_path / 'pairs.csv'}"
    main([str(output), *options.split()])

    search = Search(problem_of(TASK), METHODS, scorer.load())
    while len(search.open) and not search.tried[:, -3:].any():
        search.step(policy.load(output)(search, search.open))
    assert search.tried[:, -3:].any(axis=0).tolist() == [False, True, False]
    found = jw.match(TASK.values, TASK.targets, selector=output)
    assert found["candidate"][0] == "Harbour Light Café"
