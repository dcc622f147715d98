from random import Random

import pytest

from joinwright.threads import threaded
from joinwright.training.transformer.samples import rich_sample
from joinwright.transformer import Prompt, load_predictor, predict, reliability
from joinwright.transformer.checkpoints import SHIPPED

NAMES = ["Ida Voss", "Leonard Marsh", "Wanda Ferro", "Tom Okonkwo", "Beatrix Hale", "Sam Whitlock"]
CODES = ["KX-4471/b", "MRT-902/ce", "A-18/fgh", "PLOW-55307/d", "ZU-6620/xy", "QED-73/k"]
WIDE = [
    "Élodie Müller",
    "Борис Иванов",
    "Zoë Ångström",
    "Νίκος Παππάς",
    "Jiří Novák",
    "Юлия Орлова",
]
LONG = [
    f"{name}; {'lorem ipsum, ' * n}end [{code}]"
    for n, (name, code) in enumerate(zip(NAMES, CODES, strict=True), 2)
]


@pytest.mark.parametrize(
    ("values", "change"),
    [
        (NAMES, lambda v: f"{v[0]}.{v.split()[1]}@example.org".lower()),
        (NAMES, lambda v: f"{v.split()[1].upper()}, {v.split()[0]}"),
        (NAMES, lambda v: v[::-1]),
        (CODES, lambda v: v.split("-")[1].split("/")[0]),
        (CODES, lambda v: v.replace("-", "_")),
        (NAMES, lambda v: f"({v[-3:]})"),
        (WIDE, lambda v: v.split()[1].upper()),
        (WIDE, lambda v: f"{v[0]}. {v.split()[1]}"),
        (LONG, lambda v: v[v.index("[") + 1 : -1]),
    ],
)
def test_it_follows_the_examples(values, change):
    examples = [(value, change(value)) for value in values[:4]]
    found = predict(values[4:], examples, load_predictor())
    assert [p.output for p in found] == [change(value) for value in values[4:]]


@pytest.mark.parametrize("context_size", [1, 2, 3, 5])
def test_other_context_sizes(context_size):
    examples = [(name, name.split()[1]) for name in NAMES]
    [found] = predict(["Una Kemp"], examples, load_predictor(), context_size=context_size)
    assert found.output == "Kemp"


def test_it_knows_when_the_outputs_cannot_be_copied():
    model, unrelated = load_predictor(), list(zip(NAMES, CODES, strict=True))
    assert reliability(unrelated, model).exact == 0
    assert predict(["Una Kemp"], unrelated, model)[0].probability < 0.1
    assert reliability([(name, name.lower()) for name in NAMES], model).exact == 1


def test_an_output_too_long_to_finish_is_no_answer():
    context = tuple((name, f"{name} | {name}") for name in NAMES[:2])
    value = "Abcdefghijklmnopqrstuvwxyz" * 2 + " Zyxwvutsrqponmlkjihgfedcba"
    [short, long] = load_predictor().predict([Prompt(context, "Una Kemp"), Prompt(context, value)])
    assert short.output == "Una Kemp | Una Kemp"
    assert long is None or long.probability < 0.5


def test_a_prediction_does_not_depend_on_its_batch():
    rng, model = Random(2), load_predictor()
    prompts = [rich_sample(rng).prompt for _ in range(40)]
    for prompt, together in zip(prompts, model.predict(prompts), strict=True):
        assert model.predict([prompt]) == [
            (together.output, pytest.approx(together.probability, abs=1e-4))
        ]


def test_predictions_do_not_depend_on_the_thread_count():
    rng = Random(3)
    prompts = [rich_sample(rng).prompt for _ in range(100)]
    answers = threaded(lambda threads: load_predictor().predict(prompts))
    found = [answers(threads=threads) for threads in (1, 4)]
    assert found[0] == found[1]


def test_the_weights_are_small():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 8_000_000
