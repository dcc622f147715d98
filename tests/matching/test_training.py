import random

import pytest

from joinwright.matching import scorer
from joinwright.training.scorer import generate
from joinwright.training.scorer.tasks import Task, problem_of


def test_the_shipped_weights_are_small():
    assert scorer.SHIPPED.stat().st_size <= 1_000_000


def test_a_freshly_trained_scorer_prefers_the_true_target(tmp_path):
    pytest.importorskip("torch")
    from joinwright.matching.cascade import cascade
    from joinwright.matching.search import Search
    from joinwright.methods import SHINGLES
    from joinwright.training.scorer import train

    rng = random.Random(0)
    train.train([generate.invented(rng) for _ in range(3)], invented=60, epochs=6).save(
        tmp_path / "s.npz"
    )
    problem = problem_of(Task("", ["Wexcombe Brewrey"], ["Hallam Brewery", "Wexcombe Brewery"], {}))
    search = Search(problem, [SHINGLES], scorer.load(tmp_path / "s.npz"))
    search.run(cascade)
    ranking = search.finish()
    assert ranking.target[0, 0] == 1
    assert ranking.confidence[0, 0] > 2 * ranking.confidence[0, 1]
