"""Reading users' text files, and writing files so that nothing is lost."""

import errno
import os
import shutil
import stat
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

from lexsym import _lexsym
from lexsym._pickles import Pickled
from lexsym.errors import InputError, UsageError

StrPath: TypeAlias = str | os.PathLike[str]
Inputs: TypeAlias = tuple[str, ...]
"""The files that an object was made from."""


def read_text(path: StrPath, encoding: str | None = None) -> str:
    """As the command reads it: packed or not, and with any line ends."""
    # Otherwise the name could be taken for a bundled spec's.
    if stat.S_ISDIR(os.stat(path).st_mode):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), os.fspath(path))
    return _lexsym.text_of(path, encoding)


def inputs_of(*given: object) -> Inputs:
    """The paths among these, and the inputs of lexsym's own objects among them."""
    paths = (os.path.abspath(it) for it in given if isinstance(it, str | os.PathLike))
    ours = (it for it in given if isinstance(it, Pickled))
    return (*paths, *(path for it in ours for path in getattr(it, "_inputs", ())))


def refuse_overwrite(output: StrPath, inputs: Iterable[StrPath]) -> None:
    if os.path.isfile(output):
        for path in inputs:
            if os.path.isfile(path) and os.path.samefile(output, path):
                raise UsageError(f"{output}: writing it would overwrite the input {path}")


def check_version(path: StrPath, version: object, newest: int) -> None:
    name = os.fspath(path)
    if type(version) is not int or version < 1:
        raise InputError(f"{name}: expected `version = {newest}`", name)
    if version > newest:
        cause = f"it has version {version}, and this lexsym reads up to {newest}"
        raise InputError(f"{name}: {cause}\n  help: upgrade lexsym", name)


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only if all goes well."""
    if os.path.exists(path) and not os.path.isfile(path):
        # A device or a pipe must stay what it is.
        with open(path, "wb") as file:
            yield file
        return
    destination = Path(path).resolve()
    destination.parent.mkdir(parents=True, exist_ok=True)
    unfinished = destination.with_name(f".lexsym-{uuid.uuid4().hex}")
    try:
        with open(unfinished, "xb") as file:
            if destination.exists():
                shutil.copymode(destination, unfinished)
            yield file
        unfinished.replace(destination)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from error
    finally:
        unfinished.unlink(missing_ok=True)
