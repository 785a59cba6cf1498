"""Writing files whole or not at all."""

import glob
import os
import socket
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path to write to, which becomes `path` only once it is complete and on the disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    stem = f".{path.name[:100]}.{zlib.crc32(socket.gethostname().encode()):08x}"
    for other in path.parent.glob(f"{glob.escape(stem)}.*.*.part"):
        with suppress(OSError, ValueError):
            if not psutil.pid_exists(int(other.name.split(".")[-3])):  # its writer was killed
                other.unlink()
    scratch = path.with_name(f"{stem}.{os.getpid()}.{uuid.uuid4().hex[:8]}.part")
    try:
        yield scratch
        _flush(scratch, os.O_RDWR)
        scratch.replace(path)
        with suppress(OSError):  # not every system can do this for a folder
            _flush(path.parent, os.O_RDONLY)
    finally:
        scratch.unlink(missing_ok=True)


def _flush(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="replace"))


def write_private(path: Path, text: str) -> None:
    """Only its owner can read it, from its first byte on."""
    with replacing(path) as scratch:
        scratch.touch(0o600)
        scratch.write_bytes(text.encode(errors="replace"))


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)
