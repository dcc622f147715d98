"""Every objection to a table's cells, boiled down to one finding a cell."""

import polars as pl

from joinwright.columns.affinity import affinity
from joinwright.columns.blame import blame, without_subgroups
from joinwright.columns.claims import Relation, stacked
from joinwright.columns.dependencies import find_dependencies
from joinwright.columns.formats import format_strays, lone_gaps
from joinwright.columns.formula_search import find_formula
from joinwright.columns.keys import Key, keys_of
from joinwright.columns.options import Options
from joinwright.columns.sheet import Column, Sheet
from joinwright.columns.spelling import misspellings
from joinwright.progress import step

# A column with more empty cells than this is optional, or waits to be filled.
_MOST_GAPS = 0.15
# Weaker objections have no say in which cell of a row is to blame.
_WEIGHTY = 0.4


def find_suspects(sheet: Sheet, target: Column | None, options: Options) -> pl.DataFrame:
    """One claim per suspect cell of `target`, or of every column."""
    keys = keys_of(sheet)
    relations: dict[Column, list[Relation]] = {}
    found = []
    queue = [target] if target else list(sheet.columns)
    for column in queue:
        step("Checking columns", len(relations), len(queue))
        relations[column] = _relations(sheet, keys, column, options, column is target)
        found.append(without_subgroups(sheet, column, _objections(column, relations[column])))
        if column is target and not options.told:
            # The fault may lie with a cell that an objection rests on.
            cited = found[0]["sources"].explode().drop_nulls().unique().sort()
            queue += [sheet.columns[place] for place in cited]

    # A row that lacks several cells is a sparse record, not a string of accidents.
    is_gap = pl.col("method") == "gap"
    objections = stacked(found).filter(~is_gap | (is_gap.sum().over("row") <= 2))
    weighty = pl.col("confidence") >= min(_WEIGHTY, options.min_confidence)
    standing = blame(sheet, relations, objections.filter(weighty), target)
    if target:
        standing = standing.filter(pl.col("column") == target.place)
    return _strongest(standing.filter(pl.col("confidence") >= options.min_confidence))


def _relations(
    sheet: Sheet, keys: list[Key], column: Column, options: Options, eager: bool
) -> list[Relation]:
    dependencies = find_dependencies(keys, column, options.told)
    if len(column.values) < 2 or any(found.reach > 0.9 for found in dependencies):
        return list(dependencies)
    formula = find_formula(column, affinity(column, sheet.others(column)), options, eager)
    return [*dependencies, *([formula] if formula else [])]


def _objections(column: Column, relations: list[Relation]) -> pl.DataFrame:
    found = [relation.objections() for relation in relations]
    if len(column.empty) <= max(1, _MOST_GAPS * len(column.codes)):
        gaps = stacked(relation.expect(column.empty) for relation in relations)
        found.append(
            gaps.with_columns(
                pl.col("confidence") * 0.9,
                pl.col("sources").list.head(0),
                reason="empty, but " + pl.col("reason"),
            )
        )
    return stacked([*found, misspellings(column), format_strays(column), lone_gaps(column)])


def _strongest(objections: pl.DataFrame) -> pl.DataFrame:
    """Per cell, the surest objection that names a value. If two name different ones, no value."""
    expected, confidence, reason = pl.col("expected"), pl.col("confidence"), pl.col("reason")
    named = expected.is_not_null()
    close = named & (confidence >= confidence.filter(named).max() - 0.1)
    # Spelling sees the cell alone. Putting it right is no use if the row then breaks a relation.
    by_relation = close & pl.col("method").is_in(["dependency", "rule"])
    overruled = (pl.col("method") == "spelling") & by_relation.any()
    overruled &= ~expected.is_in(expected.filter(by_relation).implode())
    standing = objections.filter(~overruled.over("row", "column"))
    ranked = standing.sort(named, confidence, reason, descending=[True, True, False])
    dissent = reason.filter(close & (expected != expected.first())).first()
    return ranked.group_by("row", "column").agg(
        pl.when(dissent.is_null()).then(expected.first()).alias("expected"),
        confidence.first(),
        pl.concat_str(reason.first(), dissent, separator="; but ", ignore_nulls=True),
    )
