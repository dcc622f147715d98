"""A command is a function in a file of its own, and a line in `COMMANDS`.

Commands import the library inside their body, so that `--help` answers at once.
"""

import sys
from copy import copy
from typing import Annotated

import typer

from joinwright.cli.check import check
from joinwright.cli.fill import fill
from joinwright.cli.group import group
from joinwright.cli.join import join
from joinwright.cli.match import match
from joinwright.cli.option_groups import with_groups_spelled_out
from joinwright.cli.reference import reference
from joinwright.cli.review import review
from joinwright.cli.session import reported
from joinwright.cli.threads import with_threads
from joinwright.cli.train import train
from joinwright.cli.transform import transform

COMMANDS = (join, match, transform, fill, check, group, review, reference, train)

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in COMMANDS:
    app.command(command.__name__)(reported(with_threads(with_groups_spelled_out(command))))


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"joinwright {version('joinwright')}")
        raise typer.Exit


@app.callback()
def _joinwright(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Join, rewrite and check columns that hold the same things written differently."""


def run() -> None:
    """Typer builds the options of every command that it has, so it gets only the one named."""
    program = copy(app)
    named = [command for command in app.registered_commands if [command.name] == sys.argv[1:2]]
    program.registered_commands = named or app.registered_commands
    program(prog_name="joinwright")
