"""Files of tensors that carry a version, and are written whole or not at all."""

import os
from collections.abc import Mapping
from typing import Any, BinaryIO

import torch

from .._files import StrPath, check_version, replacing
from ..errors import InputError

VERSION = 1


def save(path: StrPath, kind: str, content: Mapping[str, object]) -> None:
    with replacing(path) as file:
        write(file, kind, content)


def load(path: StrPath, kind: str) -> dict[str, Any]:
    with open(path, "rb") as file:
        return read(file, os.fspath(path), kind)


def write(file: BinaryIO, kind: str, content: Mapping[str, object]) -> None:
    try:
        torch.save({"version": VERSION, "kind": kind, **content}, file)
    except RuntimeError as error:
        # When a write fails, as on a full disk, PyTorch's own clean-up fails too and hides that.
        raise error.__context__ or error from None


def read(file: BinaryIO, name: str, kind: str) -> dict[str, Any]:
    """Reads tensors and plain data only, so that opening a file runs none of its code."""
    try:
        content = torch.load(file, map_location="cpu", weights_only=True)
    except Exception as error:
        raise damaged(name, kind) from error
    if not isinstance(content, dict) or content.get("kind") != kind:
        raise InputError(f"{name}: not a lexsym {kind}", name)
    check_version(name, content.get("version"), VERSION)
    return content


def damaged(name: str, kind: str) -> InputError:
    return InputError(f"{name}: not a lexsym {kind}, or damaged", name)
