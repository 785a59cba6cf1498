"""The version of our own code: a hash of its source, taken when it is imported.

Saved games and cached machine code are filed under it, and every worker must have the same.
"""

import hashlib
import sys
from importlib import metadata
from pathlib import Path

OUR_PACKAGES = ("cardcassonne", "reports", "strategies", "simulator")
ROOT = Path(__file__).resolve().parents[1]


def _hash_sources() -> dict[str, str]:
    """By package. That of `strategies` covers `simulator` too; the other two affect no game."""
    digest, hashes = hashlib.sha256(repr(sys.version_info[:2]).encode()), {}
    for package in ("simulator", "strategies"):
        files = [*(ROOT / package).rglob("*.py"), *(ROOT / package).rglob("*.json")]
        for file in sorted(files, key=Path.as_posix):
            digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
        hashes[package] = digest.hexdigest()
    return hashes


SOURCE_HASHES = _hash_sources()
VERSION = SOURCE_HASHES["strategies"]
LIBRARIES = " ".join(map(metadata.version, ("numba", "numpy")))


def source_is_unchanged() -> bool:
    """After an edit, a module that was imported late may differ from what VERSION stands for."""
    return _hash_sources() == SOURCE_HASHES


def is_ours(module: str | None) -> bool:
    return str(module).partition(".")[0] in OUR_PACKAGES
