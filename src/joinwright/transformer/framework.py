"""Decompose, predict, vote; and the same on held-out examples, to see if it can be trusted."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import fmean

from rapidfuzz.distance import Levenshtein

from joinwright import progress
from joinwright.errors import InvalidInput
from joinwright.transformer.aggregator import vote
from joinwright.transformer.decomposer import decompose, usable_examples
from joinwright.transformer.predictor import Example, Prediction, Predictor, Prompt
from joinwright.transformer.serializer import tokenize

MAX_CONTEXT_SIZE = 5
MAX_TRIALS = 100
_VALUES_AT_ONCE = 256


@dataclass(frozen=True)
class Reliability:
    """How the model did on `rows` examples, each predicted from the others."""

    rows: int
    # The share of them that it got exactly right.
    exact: float
    # The mean of 1 - edit distance / longer length. A join needs only a near miss.
    similarity: float
    # The mean probability that it claimed.
    claimed: float

    def confidence(self, prediction: Prediction) -> float:
        """The prediction's probability, lowered as far as the model overrated itself here."""
        delivered = (self.rows * self.exact + 1) / (self.rows * self.claimed + 1)
        return round(prediction.probability * min(delivered, 0.99), 4)


def predict(
    values: Sequence[str | None],
    examples: Iterable[Example],
    predictor: Predictor,
    *,
    context_size: int = 2,
    trials: int = 5,
) -> list[Prediction | None]:
    """One voted prediction per value; None for a value that is blank or too long for the model."""
    check_options(context_size, trials)
    usable = usable_examples(examples, predictor.max_bytes)
    readable = sorted(
        value
        for value in set(values)
        if usable and value and value.strip() and len(tokenize(value)) <= predictor.max_bytes
    )
    found: dict[str | None, Prediction | None] = {}
    for start in range(0, len(readable), _VALUES_AT_ONCE):
        some = readable[start : start + _VALUES_AT_ONCE]
        votes = _votes(decompose(some, usable, context_size, trials), predictor)
        found.update(zip(some, votes, strict=True))
        progress.step("Predicting", len(found), len(readable))
    return [found.get(value) for value in values]


def reliability(
    examples: Iterable[Example],
    predictor: Predictor,
    *,
    context_size: int = 2,
    trials: int = 5,
    rows: int = 16,
) -> Reliability:
    """Hold out up to `rows` examples in turn. One example alone shows nothing: `rows` is then 0."""
    check_options(context_size, trials)
    usable = usable_examples(examples, predictor.max_bytes)
    prompts, wanted = [], []
    for value, output in usable[:rows]:
        if others := [pair for pair in usable if pair[0] != value]:
            prompts += decompose([value], others, context_size, trials)
            wanted.append(output)
    if not wanted:
        return Reliability(0, 0, 0, 0)
    votes = _votes(prompts, predictor)
    similarities = [
        Levenshtein.normalized_similarity(found.output, output) if found else 0
        for found, output in zip(votes, wanted, strict=True)
    ]
    exact = similarities.count(1) / len(wanted)
    claimed = fmean(found.probability if found else 0 for found in votes)
    return Reliability(len(wanted), exact, fmean(similarities), claimed)


def check_options(context_size: int, trials: int) -> None:
    limits = {"context_size": (context_size, MAX_CONTEXT_SIZE), "trials": (trials, MAX_TRIALS)}
    for name, (given, most) in limits.items():
        if not isinstance(given, int) or not 1 <= given <= most:
            raise InvalidInput(f"{name} must be a whole number from 1 to {most}, not {given!r}.")


def _votes(prompts: list[list[Prompt]], predictor: Predictor) -> list[Prediction | None]:
    asked = [prompt for trials in prompts for prompt in trials]
    answers = predictor.predict(asked)
    if len(answers) != len(asked):
        raise InvalidInput(
            f"The model gave {len(answers)} predictions for {len(asked)} prompts. "
            "Its predict() must give one for each, or None in its place."
        )
    remaining = iter(answers)
    return [vote(list(islice(remaining, len(trials)))) for trials in prompts]
