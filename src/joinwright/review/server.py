"""The page, its requests and its downloads, served on the loopback address."""

import mimetypes
import secrets
import socket
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol, get_type_hints

import msgspec
import polars as pl
import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from joinwright.errors import InvalidInput, JoinwrightError
from joinwright.progress import Listener, listening
from joinwright.review.guard import Guard
from joinwright.review.requests import Json
from joinwright.review.store import Conflict
from joinwright.tables.files.writing import write_table

HOST = "127.0.0.1"
_PAGE = Path(__file__).with_name("page")


class Work(Protocol):
    """Each action takes a `request`, whose type says what the page must send, and gives JSON."""

    page: str

    @property
    def actions(self) -> list[Callable[[Any], Json]]: ...

    def result(self) -> tuple[pl.DataFrame, pl.Series]: ...


def application(work: Work, port: int, token: str, ticket: str | None = None) -> Guard:
    # Windows may say text/plain, and a browser then refuses the modules.
    mimetypes.add_type("text/javascript", ".js")

    def download(request: Request) -> Response:
        table, needs_a_look = work.result()
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"result.{request.path_params['format']}")
            write_table(table, path, tinted=needs_a_look)
            return Response(path.read_bytes(), media_type="application/octet-stream")

    routes = [
        Route("/", lambda request: FileResponse(_PAGE / work.page)),
        *map(_route, work.actions),
        Route("/download/{format}", download),
        Mount("/page", StaticFiles(directory=_PAGE)),
    ]
    handlers = dict.fromkeys((JoinwrightError, msgspec.MsgspecError), _refusal)
    app = Starlette(routes=[Mount(f"/{token}", routes=routes)], exception_handlers=handlers)
    return Guard(app, port, token, ticket)


def listen(port: int) -> socket.socket:
    """Port 0 is any free one."""
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise InvalidInput(
            f"Cannot listen on port {port}: {error.strerror}. Choose another, or leave --port out."
        ) from None


def serve(work: Work, listener: socket.socket, ready: Callable[[str, str], None]) -> None:
    """Runs until interrupted. `ready` gets the page's address, and one that leads there once."""
    port = listener.getsockname()[1]
    token, ticket = secrets.token_urlsafe(24), secrets.token_urlsafe(24)
    # Without it, a reply's body waits some 40 ms for its header to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        application(work, port, token, ticket),
        log_level="warning",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
    )
    ready(f"http://{HOST}:{port}/{token}/", f"http://{HOST}:{port}/{ticket}")
    with listening(Listener()):
        uvicorn.Server(config).run([listener])


def _route(action: Callable[[Any], Json]) -> Route:
    decoder = msgspec.json.Decoder(get_type_hints(action)["request"])

    async def endpoint(request: Request) -> Response:
        answer = await run_in_threadpool(action, decoder.decode(await request.body()))
        return Response(msgspec.json.encode(answer), media_type="application/json")

    return Route(f"/api/{action.__name__}", endpoint, methods=["POST"])


def _refusal(request: Request, error: Exception) -> Response:
    return JSONResponse({"error": str(error)}, 409 if isinstance(error, Conflict) else 400)
