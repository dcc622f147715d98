"""A learned rule: run it, read it, or hand it to another engine."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, cast

import msgspec
import polars as pl

from joinwright.errors import InvalidInput
from joinwright.rules import confidence, expression, sql, storage
from joinwright.rules.macros.text import UnlessBlank
from joinwright.rules.operators.logic import First
from joinwright.rules.rows import WIDEST_INPUT, as_given, to_frame
from joinwright.rules.task import Example, is_blank, row_shape, spread
from joinwright.rules.tree import Batch, Node, Row
from joinwright.tables.frames import series_like

FORMAT_VERSION = 1
_LONGEST_JSON = 20_000_000
# Below this many values, Python is done before Polars has planned its query.
_FEW = 200
_MANY = 10_000


def branches(program: Node) -> tuple[Node, ...]:
    program = program.program if isinstance(program, UnlessBlank) else program
    return program.options if isinstance(program, First) else (program,)


def _outputs(programs: Sequence[Node], frame: pl.DataFrame) -> pl.DataFrame:
    """One column for each program."""
    schema = {str(place): pl.String for place in range(len(programs))}
    if frame.height < _FEW:
        batch = Batch(frame.rows())
        return pl.DataFrame([batch[program] for program in programs], schema, orient="col")
    fields = frame.select(expression.together(programs, frame.columns)).to_series()
    return fields.struct.unnest()[list(schema)]


def _for_distinct(
    frame: pl.DataFrame, work: Callable[[pl.DataFrame], pl.DataFrame]
) -> pl.DataFrame:
    """Where rows repeat a lot, `work` is done on each only once."""
    if frame.height < _MANY or _variety(frame.gather_every(16)) > 0.8 or _variety(frame) > 1 / 8:
        return work(frame)
    distinct = frame.unique()
    numbered = distinct.with_row_index("row")
    rows = frame.join(numbered, frame.columns, "left", nulls_equal=True, maintain_order="left")
    return work(distinct)[rows["row"]]


def _variety(frame: pl.DataFrame) -> float:
    """About what share of the rows are distinct."""
    return cast(int, frame.hash_rows().approx_n_unique()) / frame.height


class _Saved(msgspec.Struct, forbid_unknown_fields=True):
    joinwright_rule: int
    columns: Annotated[int, msgspec.Meta(ge=1, le=WIDEST_INPUT)]
    support: Annotated[int, msgspec.Meta(ge=0, le=10**12)]
    example_count: Annotated[int, msgspec.Meta(ge=0, le=10**12)]
    program: Any
    rivals: list[tuple[Annotated[float, msgspec.Meta(ge=0, le=1)], Any]]
    input_shapes: tuple[str, ...]
    output_shapes: tuple[str, ...]


@dataclass(frozen=True)
class Rule:
    """A program that turns inputs into outputs. `joinwright.learn` makes one.

    `columns` is how many input columns it reads. Of `example_count` distinct examples it gets
    `support` right; `ignored` holds the others.
    """

    program: Node
    columns: int = 1
    support: int = 0
    example_count: int = 0
    ignored: list[tuple[Any, str]] = field(default_factory=list, compare=False)
    _evidence: confidence.Evidence = field(default_factory=confidence.Evidence, compare=False)
    _inputs: Sequence[Row] = field(default=(), compare=False)

    @classmethod
    def learned(
        cls,
        program: Node,
        rivals: Sequence[tuple[float, Node]],
        fitted: Sequence[Example],
        failed: Sequence[Example],
        inputs: Sequence[Row],
    ) -> Rule:
        support, sample = len(fitted), spread(fitted, 500)
        evidence = confidence.Evidence(
            tuple((round(math.exp(-max(extra, 0)), 4), node) for extra, node in rivals),
            tuple(sorted({confidence.outline(row) for row, _ in sample})),
            tuple(sorted({confidence.outline((output,)) for _, output in sample})),
        )
        ignored = [(as_given(row), output) for row, output in failed]
        labelled = {row for row, _ in (*fitted, *failed)}
        unlabelled = [row for row in inputs if row not in labelled and not is_blank(row)]
        columns = len(fitted[0][0])
        return cls(program, columns, support, support + len(failed), ignored, evidence, unlabelled)

    def apply(self, values: Any) -> Any:
        """One string per value, or None where the rule does not cover the value.

        A list gives a list and a series a series. Several columns go in as tuples or a table.
        """
        frame = to_frame(values, self.columns)
        outputs = _for_distinct(frame, lambda rows: _outputs([self.program], rows))
        return series_like(outputs.to_series().alias(""), values)

    def answers(self, values: Any) -> pl.DataFrame:
        """What `apply` and `confidences` give, as `output` and `confidence`, in one pass."""
        return _for_distinct(to_frame(values, self.columns), self._answers)

    def confidences(self, values: Any) -> pl.Series:
        """An estimate, per value, that its output is right; null where there is no output."""
        return self.answers(values)["confidence"]

    @cached_property
    def questions(self) -> list[Any]:
        """Unlabelled inputs worth labelling next, most telling first: one of each kind, 20 at most.

        They are those on which the best rules disagree, and those that the rule does not cover.
        """
        batch = Batch(self._inputs)
        rivals = [(weight, batch[node]) for weight, node in self._evidence.rivals if weight > 0.1]
        worth: Counter[object] = Counter()
        first: dict[object, Row] = {}
        for n, (row, output) in enumerate(zip(self._inputs, batch[self.program], strict=True)):
            against = tuple(weight * (outputs[n] != output) for weight, outputs in rivals)
            kind = (row_shape(row), output is None, against)
            first.setdefault(kind, row)
            worth[kind] += sum(against) + (output is None)
        return [as_given(first[kind]) for kind, value in worth.most_common(20) if value > 0]

    def to_polars(self, *columns: str | pl.Expr) -> pl.Expr:
        """A native Polars expression over these text columns that gives what `apply` gives."""
        self._check_columns(columns, str | pl.Expr)
        return expression.to_polars(self.program, columns)

    def to_sql(self, *columns: str, dialect: str) -> str:
        """A SQL expression over these text columns, for "duckdb", "postgres" or "spark"."""
        self._check_columns(columns, str)
        return sql.to_sql(self.program, columns, dialect)

    def to_json(self) -> str:
        """The rule as text, without its examples and inputs."""
        evidence = self._evidence
        saved = _Saved(
            FORMAT_VERSION,
            self.columns,
            self.support,
            self.example_count,
            storage.encode(self.program),
            [(weight, storage.encode(node)) for weight, node in evidence.rivals],
            evidence.input_shapes,
            evidence.output_shapes,
        )
        return msgspec.json.encode(saved).decode()

    @classmethod
    def from_json(cls, text: str | bytes) -> Rule:
        """The rule that `to_json` wrote."""
        if not isinstance(text, str | bytes) or len(text) > _LONGEST_JSON:
            raise InvalidInput(
                f"Pass the text that Rule.to_json gave, of at most {_LONGEST_JSON:,} characters."
            )
        try:
            data = msgspec.json.decode(text, type=dict)
            version = data.get("joinwright_rule")
            if isinstance(version, int) and version != FORMAT_VERSION:
                raise ValueError(
                    f"it is in format {version}, and this joinwright reads format {FORMAT_VERSION}"
                )
            saved = msgspec.convert(data, _Saved)
            decoder = storage.Decoder(saved.columns)
            program = decoder.node(saved.program)
            rivals = tuple((weight, decoder.node(node)) for weight, node in saved.rivals)
        except (ValueError, RecursionError, msgspec.MsgspecError) as error:
            raise InvalidInput(
                f"This rule cannot be read: {error}. Learn it and save it again."
            ) from None
        evidence = confidence.Evidence(rivals, saved.input_shapes, saved.output_shapes)
        return cls(program, saved.columns, saved.support, saved.example_count, [], evidence)

    def __str__(self) -> str:
        return "\nelse ".join(map(str, branches(self.program)))

    def __repr__(self) -> str:
        return f"<Rule {self.program}>"

    def __hash__(self) -> int:
        return hash(self.program)

    def _answers(self, frame: pl.DataFrame) -> pl.DataFrame:
        programs = [self.program, *(node for _, node in self._evidence.rivals)]
        outputs, *rivals = _outputs(programs, frame)
        chances = confidence.estimate(
            self.program, self._evidence, self.support, self.example_count, frame, outputs, rivals
        )
        return pl.DataFrame({"output": outputs, "confidence": chances})

    def _check_columns(self, columns: Sequence[object], allowed: Any) -> None:
        if len(columns) != self.columns or not all(isinstance(c, allowed) for c in columns):
            raise InvalidInput(
                f"The rule reads {self.columns} column(s), but got {columns!r:.80}. "
                "Pass one column name for each, in the order of the examples."
            )
