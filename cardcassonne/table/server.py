"""`play --web`: the server, which gives each person's browser their seat's view of an evening.

Under a person's link are `state` and `review` to get, and the actions to post.
"""

import secrets
import signal
import socket
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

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

from cardcassonne.table.advice import advise_on
from cardcassonne.table.evening import LONGEST_NAME, Evening
from cardcassonne.table.links import LOOPBACK, addresses, tokens_for
from cardcassonne.table.page.frames import Data
from cardcassonne.table.page.page import rendered
from cardcassonne.table.seat_view import hint_view, seat_view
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
    turn: str  # for which it is meant, so that a request that comes twice or late does nothing
    choice: int = -1
    name: str = ""


class TableServer:
    """Requests read `_views`, which changes only once a move is saved.

    A person goes by their seat in the evening's first game.
    """

    def __init__(self, evening: Evening, study: Study, tokens: Mapping[int, str]) -> None:
        self._evening, self._study, self.tokens = evening, study, tokens
        self._page = rendered("play.html", evening.session.game.start, longest=LONGEST_NAME)
        self._lock, self._ended = threading.Lock(), threading.Event()
        self._failure: Exception | None = None
        self._last_screens: dict[int, list[Data]] = {}  # of the game before, until a person moves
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

    @contextmanager
    def at_the_next_end(self) -> Iterator[None]:
        """Waits for a game to end. The next one cannot begin until the block has reviewed it."""
        while not self._ended.wait(0.1):  # on Windows, Ctrl-C cannot end a wait
            pass
        if self._failure:
            raise self._failure
        yield
        with self._lock:
            self._ended.clear()
            self._publish()

    def _publish(self) -> None:
        views = {
            each: seat_view(self._evening, self._evening.seat_of(each)) for each in self.tokens
        }
        for person, screens in self._last_screens.items():
            views[person]["screens"][:0] = screens
        self._views = views
        if self._evening.session.game.over and not self._evening.reviewed:
            self._ended.set()

    def _person(self, request: Request) -> int:
        given = request.path_params["token"].rstrip("/").encode(errors="replace")
        for person, token in self.tokens.items():
            if secrets.compare_digest(given, token.encode()):
                return person
        raise HTTPException(403, WRONG_LINK)

    async def _get(self, request: Request) -> Response:
        person = self._person(request)
        match request.path_params.get("part"):
            case None:
                return HTMLResponse(self._page)
            case "state":
                return JSONResponse(self._views[person])
            case "review" if self._evening.latest:
                return HTMLResponse(self._evening.latest.page)
        raise HTTPException(404, "Nothing is here. The review comes when the game is over.")

    async def _post(self, request: Request) -> Response:
        person, kind = self._person(request), request.path_params["action"]
        try:
            action = Action.model_validate_json(await request.body())
        except (ValidationError, ClientDisconnect):
            raise HTTPException(400, 'Send JSON like {"turn": "0.0.0", "choice": 92}.') from None
        return JSONResponse(await run_in_threadpool(self._act, person, kind, action))

    def _act(self, person: int, kind: str, action: Action) -> Data:
        with self._lock:
            if self._failure:
                raise HTTPException(503, STOPPED)
            if kind != "name" and action.turn != self._evening.session.turn:
                raise HTTPException(409, "The game had moved on, so that was not played.")
            try:
                return self._do(person, kind, action)
            except HTTPException:
                raise
            except InputError as error:
                raise HTTPException(400, str(error)) from None
            except Exception as error:  # whose words, from a rival's plug-in, may name its cards
                self._failure = error
                self._ended.set()
                raise HTTPException(503, STOPPED) from None

    def _do(self, person: int, kind: str, action: Action) -> Data:
        evening, seat = self._evening, self._evening.seat_of(person)
        match kind:
            case "name":
                evening.rename(seat, action.name)
            case "again" if self._ended.is_set():
                raise HTTPException(425, "The game is still being reviewed. Ask again.")
            case "again" if evening.reviewed:
                self._last_screens = {n: view["screens"][-2:] for n, view in self._views.items()}
                evening.play_again()
            case "move" | "undo" | "hint" if seat != evening.session.game.seat:
                raise HTTPException(409, "It is not your turn.")
            case "move":
                evening.session.choose(action.choice)
                self._last_screens.pop(person, None)
            case "undo":
                evening.session.undo()
            case "hint":
                return hint_view(advise_on(self._study, evening.session.game))
            case _:
                raise HTTPException(404, "Post a move, undo, hint or name, or at the end, again.")
        self._publish()
        return self._views[person]


@contextmanager
def serving(evening: Evening, study: Study, listener: socket.socket) -> Iterator[TableServer]:
    """In a thread, so that Ctrl-C stays with this one, and a notebook keeps its event loop."""
    host, port = listener.getsockname()[:2]
    tokens = tokens_for(evening.folder, evening.first_seats, not evening.is_new, port)
    table = TableServer(evening, study, tokens)
    config = uvicorn.Config(
        table.app([*addresses(host), *LOOPBACK]),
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


@contextmanager
def until_ctrl_c() -> Iterator[None]:
    """Which is the usual way to leave, and no failure."""
    handlers = {}
    try:
        with suppress(ValueError):  # only the main thread has signals
            for each in (signal.SIGINT, signal.SIGTERM):
                handlers[each] = signal.signal(each, signal.default_int_handler)
        yield
    except KeyboardInterrupt:
        print()
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
