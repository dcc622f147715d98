"""`joinwright review`."""

import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, echo

from joinwright.cli.inputs import (
    ExamplesReading,
    LeftReading,
    Reading,
    RightReading,
    read_columns,
    read_examples,
    refuse_repeats,
)
from joinwright.cli.interrupt import raise_on_interrupt
from joinwright.cli.join import Joining
from joinwright.cli.models import Models
from joinwright.cli.option_groups import given
from joinwright.cli.options import Answering, Keys, Matching, Notation
from joinwright.cli.recipes import Replaying, columns
from joinwright.cli.session import end_progress
from joinwright.errors import InvalidInput, MissingExtra
from joinwright.progress import note, step
from joinwright.tables.columns import fitting_names

if TYPE_CHECKING:
    from joinwright.recipe import Recipe


def review(
    left: Annotated[Path, Argument(help="The file whose rows to review, or to teach a rule on.")],
    right: Annotated[Path | None, Argument(help="The file to look them up in.")] = None,
    *,
    recipe: Annotated[
        Path | None,
        Option(metavar="FILE", help="Where decisions go. Else LEFT's name with .recipe.json."),
    ] = None,
    column: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="With one file: the column to rewrite. Repeat for several."),
    ] = None,
    into: Annotated[
        str | None, Option(metavar="COLUMN", help="With one file: the new column.")
    ] = None,
    port: Annotated[
        int, Option(min=0, max=65535, metavar="N", help="Else any free one.", show_default=False)
    ] = 0,
    browser: Annotated[bool, Option(help="Open the page, or only print its address.")] = True,
    keys: Keys,
    joining: Joining,
    matching: Matching,
    answering: Answering,
    notation: Notation,
    models: Models,
    reading: Reading,
    left_reading: LeftReading,
    right_reading: RightReading,
    examples_reading: ExamplesReading,
) -> None:
    """Settle a join's doubtful rows on a local page, and keep the decisions in a recipe.

    With one file, teach a rule by typing the output for a row or two.
    """
    try:
        from joinwright.review import server
    except ModuleNotFoundError as error:
        raise MissingExtra("The review page", "review") from error
    from joinwright.review.desk import Desk
    from joinwright.review.store import Store
    from joinwright.review.teaching import Classroom

    path = recipe or Path(f"{left.stem}.recipe.json")
    keeping = Replaying(path, remember=True)
    taught = keeping.load(joining.examples, **given(notation))
    assert taught
    options = given(answering, notation, **matching.arguments(), **models.arguments())
    _check_purpose(taught, path, right, given(keys, joining, **options), column or into)

    with server.listen(port) as listener:
        work: server.Work
        if right:
            from joinwright.verbs.join import pair_up

            readings = left_reading.over(reading), right_reading.over(reading), examples_reading
            ours, theirs, arguments = joining.read((left, right), readings, keys, taught)
            step("Joining", 0, 0)
            pairing = pair_up(ours.whole(), theirs, **arguments, **options, recipe=taught)
            keeping.keep(taught, **arguments, **options)
            work = Desk(pairing, Store(path), (left.name, right.name))
        else:
            table, names = read_columns(left, reading, column or columns(taught, "using"))
            names = names or _only_column(table.columns)
            into = _new_column(table.columns, into or str(taught.options.get("column", "output")))
            if joining.examples:
                taught.teach(read_examples(joining.examples, examples_reading, table[names])[0])
            _check_inputs(taught, path, names)
            keeping.keep(taught, using=names, column=into, **options | {"model": "rules"})
            work = Classroom(table, names, into, Store(path), left.name)

        def ready(address: str, once: str) -> None:
            end_progress()
            note(f"Each decision is saved in {path} as you make it. Ctrl+C ends the review.")
            echo(address)
            if browser:
                threading.Thread(target=webbrowser.open, args=(once,), daemon=True).start()

        with suppress(KeyboardInterrupt):
            raise_on_interrupt()
            server.serve(work, listener, ready)


def _check_purpose(
    recipe: "Recipe", path: Path, right: Path | None, options: dict[str, Any], teaching: object
) -> None:
    if right and teaching:
        raise InvalidInput("--column and --into are for one file. For two, name keys with --on.")
    if not right:
        for name in sorted(options.keys() - {"examples", "min_confidence", "day_first", "decimal"}):
            raise InvalidInput(
                f"--{name.replace('_', '-')} is for a join. Name the second file, or leave it out."
            )
    if ("using" if right else "left_on") in recipe.options:
        raise InvalidInput(
            f"The recipe {path} is for {'rewriting a column' if right else 'a join'}. "
            "Name another with --recipe."
        )


def _only_column(names: list[str]) -> list[str]:
    if len(names) != 1:
        raise InvalidInput(
            "Name the column to rewrite with --column, or a second file to join. "
            f"The columns are {', '.join(map(repr, names[:10]))}."
        )
    return names


def _new_column(names: list[str], into: str) -> str:
    if taken := fitting_names(names, into):
        raise InvalidInput(
            f"The table already has a column {taken[0]!r}. Name a new one with --into."
        )
    return into


def _check_inputs(recipe: "Recipe", path: Path, names: list[str]) -> None:
    refuse_repeats(names)
    widths = {len(cells) if isinstance(cells, tuple) else 1 for cells, _ in recipe.examples}
    for width in (widths | ({recipe.rule.columns} if recipe.rule else set())) - {len(names)}:
        raise InvalidInput(
            f"The recipe {path} reads {width} column(s), not {len(names)}. "
            "Give as many with --column, or name another recipe."
        )
