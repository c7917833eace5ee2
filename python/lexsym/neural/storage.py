"""Files that carry a version, and are written whole or not at all."""

import hashlib
import json
import os
import pickle
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import torch

StrPath = str | os.PathLike[str]
VERSION = 1


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` if all goes well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        yield unfinished
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def save(path: StrPath, kind: str, content: Mapping[str, object]) -> None:
    with replacing(Path(path)) as unfinished, unfinished.open("wb") as file:
        write(file, kind, content)


def load(path: StrPath, kind: str) -> dict[str, Any]:
    with open(path, "rb") as file:
        return read(file, path, kind)


def write(file: BinaryIO, kind: str, content: Mapping[str, object]) -> None:
    torch.save({"version": VERSION, "kind": kind, **content}, file)


def read(file: BinaryIO, path: StrPath, kind: str) -> dict[str, Any]:
    """Reads tensors and plain data only, so that opening a file runs none of its code."""
    try:
        content = torch.load(file, map_location="cpu", weights_only=True)
    except (
        pickle.UnpicklingError,
        RuntimeError,
        EOFError,
        LookupError,
        OSError,
        ValueError,
    ) as error:
        raise ValueError(f"{path}: not a lexsym {kind}, or damaged") from error
    if not isinstance(content, dict) or content.get("kind") != kind:
        raise ValueError(f"{path}: not a lexsym {kind}")
    check_version(path, content.get("version"))
    return content


def check_version(path: StrPath, version: object) -> None:
    if type(version) is int and version > VERSION:
        raise ValueError(f"{path}: version {version} is newer than this lexsym reads; upgrade it")
    if version != VERSION:
        raise ValueError(f"{path}: expected `version = {VERSION}`")


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:16]
