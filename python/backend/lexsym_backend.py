"""maturin's build backend, with the libz3 of PyPI's z3-solver linked and put in the wheel.

`Z3_LIBRARY_PATH_OVERRIDE` names another folder with a libz3, as it does for `./x`.
"""

import importlib.metadata
import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import maturin
from maturin import (
    build_sdist,
    get_requires_for_build_editable,
    get_requires_for_build_sdist,
    get_requires_for_build_wheel,
    prepare_metadata_for_build_editable,
    prepare_metadata_for_build_wheel,
)

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_editable",
    "prepare_metadata_for_build_wheel",
]

Settings = Mapping[str, Any] | None


def target() -> Path:
    return Path(os.environ.get("CARGO_TARGET_DIR", "target")).resolve()


def discard_repaired() -> None:
    """maturin repairs cargo's own copy of the extension, which a later build cannot use."""
    for pattern in ("*/deps/lib_lexsym.*", "*/*/deps/lib_lexsym.*"):
        for library in target().glob(pattern):
            if re.search(rb"libz3-[0-9a-f]{8}\.", library.read_bytes()):
                library.unlink()


def provide_z3() -> None:
    if "Z3_LIBRARY_PATH_OVERRIDE" not in os.environ:
        z3 = importlib.metadata.distribution("z3-solver")
        # pip builds in a new folder each time. A lasting one spares cargo a rebuild, and is still
        # there for an editable install.
        folder = target() / f"z3-{z3.version}"
        shutil.copytree(
            str(z3.locate_file("z3/lib")), folder, dirs_exist_ok=True, copy_function=add
        )
        os.environ["Z3_LIBRARY_PATH_OVERRIDE"] = str(folder)
        os.environ["Z3_SYS_Z3_VERSION"] = ".".join(z3.version.split(".")[:3])
        os.environ["Z3_NO_PKG_CONFIG"] = "1"
    # Where maturin looks for the libraries to put in the wheel.
    for name in ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"):
        folders = [os.environ["Z3_LIBRARY_PATH_OVERRIDE"], os.environ.get(name)]
        os.environ[name] = os.pathsep.join(filter(None, folders))


def add(source: str, destination: str) -> None:
    """A running program may have mapped the old copy, so that is left alone."""
    if not os.path.exists(destination):
        os.replace(shutil.copy(source, f"{destination}.part"), destination)


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    provide_z3()
    discard_repaired()
    arguments = maturin.get_maturin_pep517_args(config_settings)
    if "--compatibility" not in arguments:
        # Without this flag the backend turns the repair off. With no value, it picks the best tag.
        arguments = [*arguments, "--compatibility"]
    settings = {"maturin.build-args": arguments}
    return maturin.build_wheel(wheel_directory, settings, metadata_directory)


def build_editable(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    provide_z3()
    discard_repaired()
    # The extension is to use libz3 where it lies.
    arguments = [*maturin.get_maturin_pep517_args(config_settings), "--auditwheel", "skip"]
    settings = {"maturin.build-args": arguments}
    return maturin.build_editable(wheel_directory, settings, metadata_directory)
