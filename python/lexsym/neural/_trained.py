"""What the trained models share: how they are made, saved and pickled."""

import io
import os
from abc import ABC, abstractmethod
from dataclasses import asdict
from typing import Any, ClassVar, Self

import torch

from .._files import Inputs, StrPath, inputs_of, refuse_overwrite
from .._pickles import Pickled
from . import _loop, _storage
from ._settings import Settings


class Trained(Pickled, ABC):
    settings: Settings
    _kind: ClassVar[str]
    _network: torch.nn.Module
    _inputs: Inputs = ()

    def __init__(self) -> None:
        name = type(self).__name__
        raise TypeError(f"use {name}.train() or {name}.load()")

    @property
    def parameter_count(self) -> int:
        return sum(parameter.numel() for parameter in self._network.parameters())

    def save(self, path: StrPath) -> None:
        """Writes one file, with all that `load` needs and no code."""
        refuse_overwrite(path, self._inputs)
        _storage.save(path, self._kind, self._stored())

    @classmethod
    def load(cls, path: StrPath, *, device: str = "auto") -> Self:
        """Opens what `save` wrote."""
        model = cls.__new__(cls)
        model._load_stored(_storage.load(path, cls._kind), os.fspath(path), device)
        model._inputs = inputs_of(path)
        return model

    @abstractmethod
    def _build(self, settings: dict[str, Any], stored: dict[str, Any]) -> None:
        """Sets up all but the weights."""

    def _stored(self) -> dict[str, object]:
        return {"settings": asdict(self.settings), "weights": self._network.state_dict()}

    def _load_stored(self, stored: dict[str, Any], name: str, device: str) -> None:
        with _loop.seeded(0, _loop.device_named(device)):
            try:
                self._build(stored["settings"] | {"device": device}, stored)
                _untie(self._network, stored["weights"])
                self._network.load_state_dict(stored["weights"])
            except torch.OutOfMemoryError:
                raise
            except (AttributeError, LookupError, RuntimeError, TypeError, ValueError) as error:
                raise _storage.damaged(name, self._kind) from error

    def _state(self) -> dict[str, Any]:
        file = io.BytesIO()
        _storage.write(file, self._kind, self._stored())
        return {"file": file.getvalue()}

    def _restore(self, state: dict[str, Any]) -> None:
        stored = _storage.read(io.BytesIO(state["file"]), "the pickle", self._kind)
        self._load_stored(stored, "the pickle", "auto")

    def __repr__(self) -> str:
        name = type(self).__name__
        return f"<{name} {self.settings.model}, {self.parameter_count:,} parameters>"


def _untie(network: torch.nn.Module, weights: dict[str, torch.Tensor]) -> None:
    """Parts the weights that the new network shares and the saved one did not.

    A configuration may not say which those are: that of flan-t5 claims a tie that its weights lack.
    """
    first_names: dict[int, str] = {}
    for name, parameter in list(network.named_parameters(remove_duplicate=False)):
        first = first_names.setdefault(id(parameter), name)
        if first != name and not torch.equal(weights[name], weights[first]):
            module, _, attribute = name.rpartition(".")
            own = torch.nn.Parameter(torch.empty_like(parameter))
            setattr(network.get_submodule(module), attribute, own)
