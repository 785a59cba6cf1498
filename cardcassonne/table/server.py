"""`play --web`: the server, which gives each human's browser that seat's view of a session.

Under a seat's link are `state` and `review` to get, and `move`, `undo` and `hint` to post.
"""

import secrets
import signal
import socket
import threading
import webbrowser
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import uvicorn
from pydantic import BaseModel, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from cardcassonne.printing import say
from cardcassonne.table.advice import advise_on
from cardcassonne.table.links import LOOPBACK, addresses, tokens_for
from cardcassonne.table.page.frames import Data
from cardcassonne.table.page.page import rendered
from cardcassonne.table.review import Reviewed
from cardcassonne.table.seat_view import hint_view, seat_view
from cardcassonne.table.session import Session
from reports.experiments.study import Study
from simulator.errors import InputError

MAX_BODY_BYTES = 1000
HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "default-src 'none'; script-src 'unsafe-inline'; "
    "style-src 'unsafe-inline'; img-src data:; connect-src 'self'; frame-ancestors 'none'",
}
WRONG_LINK = "This link is for no seat at this table. Use the whole link that `play` printed."
STOPPED = "The table has stopped. The terminal in which it runs says why."


class Action(BaseModel, strict=True):
    number: int  # of the choice at hand, so that a request that comes twice counts once
    choice: int = -1


class TableServer:
    """Requests read `_views`, which changes only once a move is saved."""

    def __init__(self, session: Session, study: Study, tokens: Mapping[int, str]) -> None:
        self._session, self._study, self.tokens = session, study, tokens
        self._page = rendered(Path(__file__).with_name("play.html"), session.game.start)
        self._lock, self._ended = threading.Lock(), threading.Event()
        self._failure: Exception | None = None
        self.reviewed: Reviewed | None = None
        self._publish()

    def app(self, hosts: list[str]) -> Starlette:
        return Starlette(
            routes=[
                Route("/{token}/{action}", self._post, methods=["POST"]),
                Route("/{token}/{part}", self._get),
                Route("/{token:path}", self._get),
            ],
            middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False)],
            max_body_size=MAX_BODY_BYTES,
        )

    def wait_for_the_end(self) -> bool:
        """False if Ctrl-C comes first."""
        _wait_for(self._ended)
        if self._failure:
            raise self._failure
        return self._ended.is_set()

    def _publish(self) -> None:
        self._views = {seat: seat_view(self._session, seat) for seat in self.tokens}
        if self._session.game.over:
            self._ended.set()

    def _seat(self, request: Request) -> int:
        given = request.path_params["token"].rstrip("/").encode(errors="replace")
        for seat, token in self.tokens.items():
            if secrets.compare_digest(given, token.encode()):
                return seat
        raise HTTPException(403, WRONG_LINK)

    def _state(self, seat: int) -> Data:
        return self._views[seat] | {"review": self.reviewed and self.reviewed.text(seat)}

    async def _get(self, request: Request) -> Response:
        seat = self._seat(request)
        match request.path_params.get("part"):
            case None:
                return HTMLResponse(self._page)
            case "state":
                return JSONResponse(self._state(seat))
            case "review" if self.reviewed:
                return HTMLResponse(self.reviewed.page)
        raise HTTPException(404, "Nothing is here. The review comes when the game is over.")

    async def _post(self, request: Request) -> Response:
        seat, action = self._seat(request), request.path_params["action"]
        try:
            answer = Action.model_validate_json(await request.body())
        except (ValidationError, ClientDisconnect):
            raise HTTPException(400, 'Send JSON like {"number": 0, "choice": 92}.') from None
        return JSONResponse(await run_in_threadpool(self._act, seat, action, answer))

    def _act(self, seat: int, action: str, answer: Action) -> Data:
        with self._lock:
            if self._failure:
                raise HTTPException(503, STOPPED)
            if action not in ("move", "undo", "hint"):
                raise HTTPException(404, "Post a move, an undo or a hint.")
            if answer.number != self._session.number:
                raise HTTPException(409, "The game had moved on, so that was not played.")
            if seat != self._session.game.seat:
                raise HTTPException(409, "It is not your turn.")
            try:
                return self._do(seat, action, answer.choice)
            except InputError as error:
                raise HTTPException(400, str(error)) from None
            except Exception as error:  # whose words, from a rival's plug-in, may name its cards
                self._failure = error
                self._ended.set()
                raise HTTPException(503, STOPPED) from None

    def _do(self, seat: int, action: str, choice: int) -> Data:
        if action == "hint":
            return hint_view(advise_on(self._study, self._session.game))
        if action == "undo":
            self._session.undo()
        else:
            self._session.choose(choice)
        self._publish()
        return self._state(seat)


@contextmanager
def serving(session: Session, study: Study, listener: socket.socket) -> Iterator[TableServer]:
    """In a thread, so that Ctrl-C stays with this one, and a notebook keeps its event loop."""
    table = TableServer(
        session, study, tokens_for(session.file.parent, session.humans, session.resumed)
    )
    config = uvicorn.Config(
        table.app([*addresses(listener.getsockname()[0]), *LOOPBACK]),
        headers=[*HEADERS.items()],
        log_config=None,
        log_level="error",
        lifespan="off",
        ws="none",
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=[[listener.dup()]], daemon=True)
    thread.start()
    try:
        yield table
    finally:
        server.should_exit = True
        thread.join(2)  # for the answers that are on their way


def invite(table: TableServer, you: int, listener: socket.socket, browser: bool) -> None:
    host, port = listener.getsockname()[:2]
    first, *others = addresses(host)
    links = {seat: f"http://{first}:{port}/{token}" for seat, token in table.tokens.items()}
    for seat, link in links.items():
        print(f"Seat {seat + 1} ({'you' if seat == you else 'human'}): {link}")
    if len(links) > 1:
        say("Give each player their own link: whoever has it sees that hand, and plays it.")
        if first in LOOPBACK:
            say(
                "These work on this machine only. Phones need --host 0.0.0.0, and the same network."
            )
    if others:
        say(f"If a phone cannot reach {first}, put one of these in its place: {', '.join(others)}.")
    print("Every move is saved. Ctrl-C closes the table.", flush=True)
    if browser:  # some browsers return only when they are closed
        threading.Thread(target=webbrowser.open, args=[links[you]], daemon=True).start()


def wait_for_ctrl_c() -> None:
    _wait_for(threading.Event())


def _wait_for(event: threading.Event) -> None:
    """Or for Ctrl-C, which is the usual way to leave, and no failure."""
    handlers = {}
    try:
        with suppress(ValueError):  # only the main thread has signals
            for each in (signal.SIGINT, signal.SIGTERM):
                handlers[each] = signal.signal(each, signal.default_int_handler)
        while not event.wait(0.1):  # on Windows, Ctrl-C cannot end a wait
            pass
    except KeyboardInterrupt:
        print()
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
