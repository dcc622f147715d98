"""The command line. `commands.py` lists its commands."""

from joinwright.cli.garbage import collect_only_in_long_jobs
from joinwright.cli.interrupt import end_on_interrupt


def main() -> None:
    # First, so that Ctrl-C during the imports is quiet too.
    end_on_interrupt()
    collect_only_in_long_jobs()
    from joinwright.cli.commands import run

    run()
