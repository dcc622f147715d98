"""`--threads`, which every command takes."""

import inspect
import os
import sys
from collections.abc import Callable
from functools import wraps
from inspect import Parameter
from typing import Annotated, Any

from typer import Option

# Each library reads one of these as it loads, and sizes a pool of its own.
_VARIABLES = ("POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS")
_Threads = Annotated[
    int | None, Option(min=1, metavar="N", help="Use at most this many cores. Else all of them.")
]


def with_threads(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(threads: int | None, **options: Any) -> None:
        if threads is None:
            return command(**options)
        threads = min(threads, os.cpu_count() or 1)
        if "polars" not in sys.modules:
            os.environ.update(dict.fromkeys(_VARIABLES, str(threads)))
        from joinwright.threads import threaded

        return threaded(lambda threads: command(**options))(threads=threads)

    option = Parameter("threads", Parameter.KEYWORD_ONLY, default=None, annotation=_Threads)
    parameters = [*inspect.signature(command).parameters.values(), option]
    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = command.__annotations__ | {"threads": _Threads}
    return run
