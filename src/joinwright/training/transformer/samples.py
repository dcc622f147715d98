"""Training samples: a prompt and the output that it should get."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from joinwright.training.transformer import formats, random_text
from joinwright.training.transformer.rewrites import formatted
from joinwright.transformer.predictor import Example, Prompt
from joinwright.transformer.serializer import MAX_BYTES, tokenize


class Sample(NamedTuple):
    prompt: Prompt
    output: str


Source = Callable[[Random], Sample]


def paper_sample(rng: Random) -> Sample:
    """The paper's recipe: two examples, three to six units, random text of 8 to 35 characters."""
    while not fits(rows := random_text.units(rng, 3)):
        pass
    return _sample(rows)


def rich_sample(rng: Random, plain: bool = False) -> Sample:
    """Mostly formatted columns, at times with a bad example. `plain` omits replace and reverse."""
    size = 1 + rng.choices((1, 2, 3, 4), (7, 80, 11, 2))[0]
    while True:
        rows = _rich_rows(rng, size, plain)
        # Attention costs the square of the length, so long prompts are thinned out.
        length = sum(len(source) + len(target) for source, target in rows) / size
        if fits(rows) and rng.random() * length**2 < 45**2:
            break
    if size > 2 and rng.random() < 0.08:
        rows[0] = (rows[0][0], _spoiled(rng, rows[0][1]))
    return _sample(rows)


def table_sample(rng: Random, tables: Sequence[Sequence[Example]]) -> Sample:
    return _sample(rng.sample(rng.choice(tables), 3))


def fits(rows: Sequence[Example]) -> bool:
    return all(len(tokenize(text)) <= MAX_BYTES for row in rows for text in row)


def _sample(rows: list[Example]) -> Sample:
    *context, (value, output) = rows
    return Sample(Prompt(tuple(context), value), output)


def _rich_rows(rng: Random, size: int, plain: bool) -> list[Example]:
    kind = rng.choices(
        ("formatted", "units", "substring", "replace", "reverse"), (62, 32, 2, 3, 1)
    )[0]
    lengths = rng.choices(((8, 35), (5, 16), (5, 60), (40, 110)), (70, 20, 9, 1))[0]
    if kind == "units":
        return random_text.units(rng, size, lengths, count=(2, 6))
    if kind == "substring":
        return random_text.substrings(rng, size, lengths)
    if kind == "formatted" or plain:
        return formatted(rng, size, plain)
    if kind == "replace":
        return random_text.replaced(rng, size, lengths)
    return random_text.reversals(rng, size, lengths)


def _spoiled(rng: Random, output: str) -> str:
    """The output with a slip of the hand, a word too many or too few, or another row's text."""
    at, words = rng.randrange(len(output)), output.split(" ")
    extra = formats.word(rng).capitalize()
    gap = rng.randrange(len(words))
    other = str.maketrans("aeiounrstlmdABCDJMST0123456789", "eiouarstlmdnBCDJMSTA3456789012")
    spoiled = rng.choice(
        (
            output[:at] + rng.choice(("", "e", "s", " ")) + output[at + 1 :],
            " ".join([*words[: gap + 1], rng.choice((extra, extra[0] + ".")), *words[gap + 1 :]]),
            " ".join(words[:gap] + words[gap + 1 :]),
            " ".join([*words[:gap], extra, *words[gap + 1 :]]),
            output.translate(other),
            output.translate(other),
        )
    )
    return spoiled if spoiled and len(tokenize(spoiled)) <= MAX_BYTES else output
