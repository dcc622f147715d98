"""`joinwright transform`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option, echo

import joinwright as jw
from joinwright.cli.inputs import (
    ExamplesReading,
    Reading,
    open_columns,
    read_examples,
    refuse_repeats,
)
from joinwright.cli.models import LanguageModel
from joinwright.cli.option_groups import given
from joinwright.cli.options import Answering, Notation, Table
from joinwright.cli.output import Writing, counted, counting, tally
from joinwright.cli.recipes import Replaying, columns
from joinwright.cli.session import end_progress
from joinwright.progress import note
from joinwright.tables.columns import fitting_names

if TYPE_CHECKING:
    import polars as pl

    from joinwright.tables.parts import Parts

# Carried beside the table until it has been counted, under a name that no file uses.
_METHOD = "\0method\0"
_ROWS_AT_ONCE = 250_000


def transform(
    file: Table,
    *,
    column: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="The column to rewrite. Repeat it for several."),
    ] = None,
    examples: Annotated[
        Path | None, Option(metavar="FILE", help="The input columns, then the output for each row.")
    ] = None,
    into: Annotated[
        str | None,
        Option(metavar="COLUMN", help="The new column. Else it is named as in the examples."),
    ] = None,
    replace: Annotated[
        bool, Option("--replace", help="Let the new column replace one of the same name.")
    ] = False,
    details: Annotated[
        bool, Option("--details", help="Also add each row's confidence and method.")
    ] = False,
    sql: Annotated[
        str | None,
        Option(metavar="DIALECT", help="Print only the rule, for duckdb, postgres or spark."),
    ] = None,
    replaying: Replaying,
    answering: Answering,
    notation: Notation,
    language_model: LanguageModel,
    reading: Reading,
    examples_reading: ExamplesReading,
    writing: Writing,
) -> None:
    """Rewrite a column the way a few examples show.

    The examples file has reading options of its own: --examples-sheet and so on.
    """
    if sql and writing.output:
        raise jw.InvalidInput("--sql prints the rule and writes no table. Leave out --sql or -o.")
    writing.check(file, examples, replaying.recipe)
    recipe = replaying.load(examples, **given(notation))
    column = column or columns(recipe, "using")
    if not column:
        raise jw.InvalidInput("Name the column to rewrite with --column.")
    if not (examples or (recipe and (recipe.rule or recipe.examples))):
        raise jw.InvalidInput("Give --examples, or a --recipe that holds examples or a rule.")
    options = language_model.as_model(given(answering, notation))
    table, names = open_columns(file, reading, column)
    refuse_repeats(names)
    values = table.select(names)
    into = into or next(iter(columns(recipe, "column")), None)
    pairs, output_name = None, "output"
    if examples:
        pairs, output_name = read_examples(examples, examples_reading, values, into)
    into = into or output_name

    from joinwright.tables.parts import sampled, text_maker
    from joinwright.verbs.replay import replaying as with_recipe
    from joinwright.verbs.transform import prepare

    as_texts = text_maker(values)
    texts = values.shown_as("Learning").map(as_texts)
    if sql:
        rule = _rule(sampled(texts), pairs, recipe, given(notation))
        replaying.keep(recipe, using=names, column=into, **options)
        end_progress()
        echo(rule.to_sql(*names, dialect=sql))
        return

    wanted = {"output": into}
    if details:
        wanted |= {"confidence": f"{into}_confidence", "method": f"{into}_method"}
    added = {part: _free_name(name, table.columns, replace) for part, name in wanted.items()}
    rewriter = with_recipe()(prepare)(texts, pairs, **options, recipe=recipe)
    replaying.keep(recipe, using=names, column=into, **options)
    _write(table, lambda part: rewriter.answers(as_texts(part[names])), added, writing)


def _write(
    table: "Parts",
    answers: "Callable[[pl.DataFrame], pl.DataFrame]",
    added: dict[str, str],
    writing: Writing,
) -> None:
    """`added` says which of the answers' columns to add, and under what names."""
    import polars as pl

    def with_answers(part: pl.DataFrame) -> pl.DataFrame:
        found = answers(part).with_columns(pl.col("confidence").round(4))
        used = found["method"].set(found["output"].is_null(), None)
        columns = (found[source].alias(name) for source, name in added.items())
        return part.with_columns(*columns, used.alias(_METHOD))

    answered = table.sliced(_ROWS_AT_ONCE).map_in_parallel(with_answers)
    answered, methods = counting(answered, lambda part: part[_METHOD])
    writing.write_parts(
        answered.map(lambda part: part.drop(_METHOD)), lambda part: part[added["output"]].is_null()
    )
    done, empty = methods.total(), table.height - methods.total()
    note(f"{counted(table.height, 'row')}: {done:,} rewritten, {empty:,} left empty")
    if methods:
        note(f"Rewritten by: {tally(methods)}")


def _rule(
    values: "pl.DataFrame", pairs: Any, recipe: "jw.Recipe | None", notation: dict[str, Any]
) -> "jw.Rule":
    if recipe and recipe.rule and not (pairs or notation or recipe.backwards):
        rule = recipe.rule
    else:
        recipe = recipe or jw.Recipe()
        kept = given(**{name: recipe.options.get(name) for name in ("day_first", "decimal")})
        recipe.teach(pairs or recipe.examples)
        rule = jw.learn(recipe.examples, inputs=values, **kept | notation)
        recipe.rule, recipe.backwards = rule, False
    note(f"Rule: {rule}")
    return rule


def _free_name(name: str, names: list[str], replace: bool) -> str:
    taken = fitting_names(names, name)
    if taken and not replace:
        raise jw.InvalidInput(
            f"The table already has a column {taken[0]!r}. "
            "Name a new one with --into, or give --replace."
        )
    return taken[0] if taken else name
