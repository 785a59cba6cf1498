"""Where the table listens, and each person's link to it."""

import errno
import io
import json
import re
import secrets
import socket
import threading
import webbrowser
from collections.abc import Mapping, Sequence
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated

import psutil
import segno
from pydantic import BaseModel, Field

from cardcassonne.printing import printable, rich_console, say
from cardcassonne.table.evening import Evening
from simulator.errors import InputError
from simulator.files.formats import FORMATS, upgrade
from simulator.files.writing import write_private

TOKENS, OPENER = ".tokens.json", "open.html"
LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
_EVERYWHERE = {"0.0.0.0": socket.AF_INET, "::": socket.AF_INET6}
_VIRTUAL = re.compile("docker|br-|veth|virbr|vmnet|vbox|virtualbox|vmware|bridge|u?tun|wg", re.I)
_Token = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]


class _Links(BaseModel, extra="allow"):
    """The other keys are seats, with their tokens."""

    __pydantic_extra__: dict[str, _Token] = Field(init=False)
    port: int = Field(0, ge=0, le=65535)


def _kept_in(folder: Path) -> _Links:
    with suppress(OSError, ValueError, AttributeError):
        return _Links.model_validate(upgrade("links", json.loads((folder / TOKENS).read_bytes())))
    return _Links(port=0)


def tokens_for(folder: Path, seats: Sequence[int], resumed: bool, port: int = 0) -> dict[int, str]:
    """By seat. An evening keeps them, and its port, in a file that only its owner can read."""
    kept = _kept_in(folder).model_dump() if resumed else {}
    tokens = {seat: kept.get(str(seat)) or secrets.token_hex(16) for seat in seats}
    write_private(folder / TOKENS, json.dumps({"format": FORMATS["links"], "port": port} | tokens))
    return tokens


def listening(host: str, port: int, folder: Path) -> socket.socket:
    """Port 0 is that of the folder's links if it is free, and otherwise any."""
    if not port and (last := _kept_in(folder).port):
        with suppress(InputError):
            return listening(host, last, folder)
        say(f"Port {last} is no longer free, so everyone needs their new link.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host.strip("[]"), port), family=family)
    except (OSError, UnicodeError, TypeError) as error:
        if (number := getattr(error, "errno", None)) in (errno.EADDRINUSE, errno.EACCES):
            state = "in use" if number == errno.EADDRINUSE else "not open to you"
            raise InputError(f"Port {port} is {state}: choose another with --port.") from None
        raise InputError(
            f"Cannot listen on {host!r:.60}, which is no address of this machine. Leave out "
            "--host, or give 0.0.0.0 to let in others on your network."
        ) from None


def addresses(host: str) -> list[str]:
    """How a link may name a server that listens on `host`, the likeliest to reach it first."""
    found = _interfaces(_EVERYWHERE[host]) if host in _EVERYWHERE else [host]
    return [f"[{each}]" if ":" in each else each for each in found]


def _interfaces(family: int) -> list[str]:
    is_up = {name: each.isup for name, each in psutil.net_if_stats().items()}
    found = [
        (bool(_VIRTUAL.match(name)), not each.address.startswith("192.168."), each.address)
        for name, entries in psutil.net_if_addrs().items()
        for each in entries
        if each.family == family and is_up.get(name, True)
        if not ((address := ip_address(each.address)).is_loopback or address.is_link_local)
    ]
    return [address for *_, address in sorted(found)] or ["localhost"]


def invite(
    evening: Evening, tokens: Mapping[int, str], listener: socket.socket, browser: bool
) -> None:
    """Only the terminal shows the links, since a page with a friend's would give away that hand."""
    host, port = listener.getsockname()[:2]
    (first, *others), game = addresses(host), evening.session.game
    links = {evening.seat_of(n): f"http://{first}:{port}/{token}" for n, token in tokens.items()}
    own = links[evening.session.setup.you]
    for seat, link in links.items():
        print(printable(f"Seat {seat + 1} ({game.names[seat]}): {link}"))
        if link != own or first not in LOOPBACK:
            segno.make(link).terminal(code := io.StringIO(), border=2, compact=True)
            rich_console().print(code.getvalue(), style="bright_white on black")
    if len(links) > 1:
        say("Let each player scan their own code: whoever has a link sees that hand, and plays it.")
        if first in LOOPBACK:
            say("These work on this machine only. Phones need --host 0.0.0.0 and the same network.")
        if evening.session.setup.seed is not None:
            say("This game has a seed, and whoever knows it can work out the deal.")
    if others:
        say(f"If a phone cannot reach {first}, put one of these in its place: {', '.join(others)}.")
    print("Every move is saved. Ctrl-C closes the table.", flush=True)
    if browser:  # by way of a file, since anyone on this machine can read a browser's arguments
        opener = evening.folder.resolve() / OPENER
        write_private(opener, f'<meta http-equiv="refresh" content="0; url={own}">')
        # Some browsers return only when they are closed.
        threading.Thread(target=webbrowser.open, args=[opener.as_uri()], daemon=True).start()
