"""Where the table listens, and each human's link to it."""

import errno
import json
import re
import secrets
import socket
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

import psutil

from simulator.errors import InputError
from simulator.files.formats import FORMATS, upgrade
from simulator.files.writing import replacing

TOKENS = ".tokens.json"
TOKEN_BYTES = 16
LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
_EVERYWHERE = {"0.0.0.0": socket.AF_INET, "::": socket.AF_INET6}
_VIRTUAL = re.compile("docker|br-|veth|virbr|vmnet|vbox|virtualbox|vmware|bridge|u?tun|wg", re.I)


def listening(host: str, port: int) -> socket.socket:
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


def tokens_for(folder: Path, seats: Sequence[int], resumed: bool) -> dict[int, str]:
    """By seat. A game keeps them, in a file of their own that only its owner can read."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        kept = upgrade("links", json.loads((folder / TOKENS).read_bytes()))
        tokens = {seat: kept[str(seat)] for seat in seats}
        if resumed and all(len(bytes.fromhex(each)) == TOKEN_BYTES for each in tokens.values()):
            return tokens
    tokens = {seat: secrets.token_hex(TOKEN_BYTES) for seat in seats}
    with replacing(folder / TOKENS) as scratch:
        scratch.touch(0o600)
        scratch.write_text(json.dumps({"format": FORMATS["links"]} | tokens))
    return tokens
