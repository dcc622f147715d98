"""What every task of a join needs to know."""

from dataclasses import dataclass, field, replace

import msgspec
import polars as pl

from joinwright.matching.batches import Plan, batch_count
from joinwright.matching.lookup import plan_for, problem_for
from joinwright.matching.options import Options
from joinwright.methods.column import Column
from joinwright.methods.problem import Findings, Problem
from joinwright.methods.rule import Directed
from joinwright.rules import Rule


@dataclass(frozen=True)
class Job:
    """`values` and `targets` count the distinct keys, and `dtypes` are their types."""

    options: Options
    dtypes: tuple[pl.DataType, pl.DataType]
    values: int
    targets: int
    threads: int | None = None
    findings: Findings = field(default_factory=Findings)

    @property
    def batches(self) -> int:
        return batch_count(self.values)

    @property
    def plan(self) -> Plan:
        return plan_for(self.options, *self.dtypes)

    @property
    def methods(self) -> tuple[str, ...]:
        return self.plan.names(self._without_keys)

    @property
    def width(self) -> int:
        return self._without_keys.width

    @property
    def _without_keys(self) -> Problem:
        none = pl.DataFrame(schema={"text": pl.String, "block": pl.Int32})
        return self.problem(none, self.column(none, 1))

    def column(self, keys: pl.DataFrame, side: int) -> Column:
        decimal = "." if self.dtypes[side].is_numeric() else self.options.decimal
        blocks = keys["block"].cast(pl.Int32).to_numpy(writable=True)
        # Adding nothing copies the texts in their order, which speeds up every later pass.
        return Column(keys["text"].rechunk() + "", blocks, decimal)

    def problem(self, values: pl.DataFrame, targets: Column) -> Problem:
        """For some of the values, in sorted order."""
        problem = problem_for(self.column(values, 0), targets, self.options, size=self.values)
        return replace(problem, findings=replace(self.findings))


_Saved = tuple[tuple[str, bool] | None, tuple[tuple[str, bool], float] | None]


def rules_to_json(findings: Findings) -> str:
    def saved(directed: Directed) -> tuple[str, bool]:
        return directed.rule.to_json(), directed.backwards

    taught, found = findings.taught, findings.discovered
    both = taught and saved(taught), found and (saved(found[0]), float(found[1]))
    return msgspec.json.encode(both).decode()


def rules_from_json(text: str) -> Findings:
    def read(rule: str, backwards: bool) -> Directed:
        return Directed(Rule.from_json(rule), backwards)

    taught, found = msgspec.json.decode(text, type=_Saved)
    return Findings(taught and read(*taught), found and (read(*found[0]), found[1]), final=True)
