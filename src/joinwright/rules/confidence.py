"""How likely a rule's output is to be right."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from math import prod
from typing import Any, NamedTuple

import polars as pl

from joinwright.rules import patterns
from joinwright.rules.operators.cut import Cut
from joinwright.rules.operators.loop import Each
from joinwright.rules.operators.text import Slice
from joinwright.rules.tree import Node, Row, walk

OUTLINE = ((patterns.LETTERS, "a"), (patterns.DIGITS, "9"))
LONGEST_OUTLINE = 200
_MANY, _LONGEST_OUTLINE_PATTERN = 10_000, 400
_PLAIN = "a9 \t"
WITHIN_WORDS = "[a9](?:[-'’_.][a9]|,9)+"


@dataclass(frozen=True)
class Evidence:
    """Other programs that fit the examples, with their odds; and what the examples look like."""

    rivals: tuple[tuple[float, Node], ...] = ()
    input_shapes: tuple[str, ...] = ()
    output_shapes: tuple[str, ...] = ()


class Doubts(NamedTuple):
    """What speaks against each output, as columns of 0 and 1: of Polars, or of Spark."""

    strange_input: Any
    strange_output: Any
    #: One for each rival, and one for each of `most_separators`.
    dissents: Sequence[Any]
    extra_fields: Sequence[Any]
    new_mark: Any = 0
    new_mark_between_words: Any = 0


def outline(row: Row) -> str:
    text = "\t".join(text or "" for text in row)[:LONGEST_OUTLINE]
    return reduce(lambda t, step: patterns.compiled(step[0]).sub(step[1], t), OUTLINE, text)


def _strange_rows(frame: pl.DataFrame, known: tuple[str, ...]) -> pl.DataFrame:
    """The `row` and `outline` of those whose outline is not a known one."""
    text = pl.concat_str(pl.all().fill_null(""), separator="\t").str.head(LONGEST_OUTLINE)
    rows, outlines = frame.select(outline=text).with_row_index("row"), pl.col("outline")
    # Most rows are like an example, and one regex tells so far sooner than outlining them would.
    if frame.height > _MANY and 0 < sum(map(len, known)) < _LONGEST_OUTLINE_PATTERN:
        rows = rows.filter(~outlines.str.contains(_pattern_of(known)))
    for pattern, mark in OUTLINE:
        outlines = outlines.str.replace_all(patterns.spelled_out(pattern), mark)
    is_known = pl.col("outline").is_in(pl.Series(known, dtype=pl.String).implode())
    return rows.with_columns(outlines).filter(~is_known)


def _pattern_of(outlines: tuple[str, ...]) -> str:
    runs = str.maketrans({mark: pattern for pattern, mark in OUTLINE})
    options = (patterns.escape(shape).translate(runs) for shape in outlines)
    return patterns.spelled_out(f"^(?:{'|'.join(options)})\\z")


def new_marks(program: Node, known: tuple[str, ...]) -> str | None:
    """A pattern for punctuation that no example has, if that may move the parts that are cut."""
    seen = Counter(mark for shape in known for mark in set(shape) - set(_PLAIN))
    # In free text, where every other example brings a new mark, one more says nothing.
    is_free_text = len(known) > 4 and 1 in seen.values()
    if is_free_text or not any(isinstance(node, Cut | Slice | Each) for node in walk(program)):
        return None
    return "[^" + "".join(f"\\x{{{ord(mark):x}}}" for mark in (*_PLAIN, *seen)) + "]"


def most_separators(program: Node, known: tuple[str, ...]) -> dict[str, int]:
    """With one comma more than any example has, the second field may be something else."""
    cuts = {node for node in walk(program) if isinstance(node, Cut) and node.keep != "match"}
    uses = Counter(cut.pattern for cut in cuts)
    counted = {cut.pattern for cut in cuts if cut.index not in (0, -1) or uses[cut.pattern] > 1}
    return {
        mark: max(shape.count(mark) for shape in known)
        for mark in sorted(filter(None, map(patterns.literal_of, counted)))
        if known and not any(map(str.isalnum, mark))
    }


def chance(evidence: Evidence, support: int, example_count: int, doubts: Doubts) -> Any:
    """The rule's record on its examples, less doubt for strange values and dissenting rivals."""
    record = (support + 0.75 + 0.2 * (example_count - support)) / (example_count + 1)
    rivals = zip(evidence.rivals, doubts.dissents, strict=True)
    dissent = sum((dissents * odds for (odds, _), dissents in rivals), 0.0 * doubts.strange_input)
    usual = record * (1 - 0.1 * doubts.strange_input) * (1 - 0.2 * doubts.strange_output)
    fields = prod(1 - 0.24 * extra for extra in doubts.extra_fields)
    marks = 1 - 0.24 * doubts.new_mark - 0.11 * doubts.new_mark_between_words
    return usual / (1 + 0.5 * dissent) * fields * marks


def estimate(
    program: Node,
    evidence: Evidence,
    support: int,
    example_count: int,
    inputs: pl.DataFrame,
    outputs: pl.Series,
    rivals: Sequence[pl.Series],
) -> pl.Series:
    def marked(rows: pl.DataFrame) -> pl.Series:
        return pl.repeat(False, inputs.height, eager=True).scatter(rows["row"], True)

    known, outlines = evidence.input_shapes, pl.col("outline").str
    # Only a strange outline can have a new mark, or more separators than any example.
    strange = _strange_rows(inputs, known)
    doubts = Doubts(
        marked(strange),
        marked(_strange_rows(outputs.to_frame(), evidence.output_shapes)),
        [(theirs != outputs).fill_null(False).cast(pl.Float64) for theirs in rivals],
        [
            marked(strange.filter(outlines.count_matches(mark, literal=True) > most))
            for mark, most in most_separators(program, known).items()
        ],
    )
    if new := new_marks(program, known):
        with_new = strange.filter(outlines.contains(new))
        between_words = with_new.filter(outlines.replace_all(WITHIN_WORDS, "a").str.contains(new))
        doubts = doubts._replace(
            new_mark=marked(with_new), new_mark_between_words=marked(between_words)
        )
    found = chance(evidence, support, example_count, doubts)
    return found.cast(pl.Float64).set(outputs.is_null(), None).alias("confidence")
