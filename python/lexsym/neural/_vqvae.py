"""The LexSym paper's VQ-VAE, as a quantiser."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Self

import numpy
import torch
from PIL import Image

import lexsym

from .._files import StrPath, inputs_of
from ..errors import InputError, UsageError
from . import _loop
from ._batches import Batches
from ._codebook import Autoencoder
from ._settings import Settings
from ._trained import Trained

Source = lexsym.Picture | StrPath
Grid = list[list[int]]
_BATCH = 64
# The command's limit.
_MOST_PIXELS = 50_000_000


@dataclass(frozen=True, kw_only=True)
class VqVaeSettings(Settings):
    """The defaults are a small preset. `width` is that of a code, and `layers` counts residual blocks."""

    model: str = "vqvae"
    width: int = 32
    layers: int = 1
    steps: int = 1500
    batch: int = 16
    rate: float | None = 0.003
    size: int = 64
    """Pictures are scaled to this many pixels each way."""
    grid: int = 16
    codes: int = 32
    crop_x: float = 1.0
    """The share of the width that is kept, in the middle."""
    crop_y: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        cell, rest = divmod(self.size, self.grid)
        if rest or cell < 2 or cell.bit_count() != 1:
            raise UsageError("`size` must be `grid` times 2, 4, 8 or a higher power of 2")
        if max(self.crop_x, self.crop_y) > 1:
            raise UsageError("`crop_x` and `crop_y` must be at most 1")


class VqVae(Trained):
    """Turns pictures into grids of codes. Make one with `train` or `load`."""

    settings: VqVaeSettings
    _kind = "VQ-VAE"
    _network: Autoencoder

    def _set_up(self, settings: VqVaeSettings) -> None:
        self.settings = settings
        self._device = _loop.device_named(settings.device)
        halvings = (settings.size // settings.grid).bit_length() - 1
        with _loop.seeded(settings.seed, self._device):
            network = Autoencoder(halvings, settings.width, settings.layers, settings.codes)
        self._network = network.to(self._device).eval()

    @classmethod
    def train(
        cls,
        pictures: Iterable[Source],
        *,
        settings: VqVaeSettings | None = None,
        checkpoint: StrPath | None = None,
    ) -> Self:
        """Pictures may be paths. All are kept in memory, at the settings' size."""
        settings = settings or VqVaeSettings()
        model, digest, scaled = cls.__new__(cls), hashlib.sha256(), []
        model._set_up(settings)
        inputs: list[str] = []
        for picture in pictures:
            inputs += inputs_of(picture)
            scaled.append(model._scaled(_opened(picture)))
            digest.update(scaled[-1].numpy().tobytes())
        model._inputs = tuple(inputs)
        batches = Batches(lambda _: scaled, len, settings.batch, settings.seed)
        resumable = _loop.resumable(checkpoint, settings, digest.hexdigest())
        network = model._network
        _loop.train(
            network, lambda at: network.loss(model._input(batches[at])), settings, resumable
        )
        return model

    @torch.no_grad()
    def encode(self, pictures: Iterable[Source]) -> list[Grid]:
        scaled = (self._scaled(_opened(picture)) for picture in pictures)
        grids: list[Grid] = []
        while some := list(islice(scaled, _BATCH)):
            grids += self._network.encode(self._input(some)).tolist()
        return grids

    def apply(
        self, pictures: Sequence[Source], maps: Sequence[Mapping[int, int]]
    ) -> list[lexsym.Picture]:
        """Adds to each picture what its map changes in the decoded one, so its detail is kept."""
        return [self._changed(_opened(it), moves) for it, moves in zip(pictures, maps, strict=True)]

    def _build(self, settings: dict[str, Any], stored: dict[str, Any]) -> None:
        self._set_up(VqVaeSettings(**settings))

    @torch.no_grad()
    def _changed(self, image: Image.Image, moves: Mapping[int, int]) -> lexsym.Picture:
        table = torch.tensor([moves.get(code, code) for code in range(self.settings.codes)])
        codes = self._network.encode(self._input([self._scaled(image)]))
        old, new = self._network.decode(torch.cat([codes, table.to(codes.device)[codes]])).cpu()
        left, top, right, bottom = self._box(image)
        change = torch.nn.functional.interpolate(
            (new - old)[None], (bottom - top, right - left), mode="bilinear"
        )
        pixels = torch.from_numpy(numpy.array(image)).float()
        pixels[top:bottom, left:right] += 127.5 * change[0].movedim(0, 2)
        rgb = pixels.round().clamp(0, 255).byte().numpy().tobytes()
        return lexsym.Picture(image.width, image.height, rgb)

    def _box(self, image: Image.Image) -> tuple[int, int, int, int]:
        left = int(image.width * (1 - self.settings.crop_x) / 2)
        top = int(image.height * (1 - self.settings.crop_y) / 2)
        return left, top, image.width - left, image.height - top

    def _scaled(self, image: Image.Image) -> torch.Tensor:
        size = self.settings.size
        scaled = image.resize((size, size), Image.Resampling.BILINEAR, self._box(image))
        return torch.from_numpy(numpy.array(scaled))

    def _input(self, scaled: list[torch.Tensor]) -> torch.Tensor:
        return torch.stack(scaled).to(self._device).movedim(3, 1) / 127.5 - 1


def _opened(picture: Source) -> Image.Image:
    if isinstance(picture, lexsym.Picture):
        return Image.frombytes("RGB", (picture.width, picture.height), picture.rgb)
    name = os.fspath(picture)
    try:
        with Image.open(name, formats=["PNG", "JPEG"]) as image:
            if image.width * image.height > _MOST_PIXELS:
                raise OSError(f"it has more than {_MOST_PIXELS:,} pixels")
            return _as_rgb(image)
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise InputError(f"{name}: cannot read the image: {error}", name) from error


def _as_rgb(image: Image.Image) -> Image.Image:
    """The pixels that the command sends to a quantiser, so that training sees the same."""
    if image.mode.startswith("I"):
        # Pillow would clip 16 bits of grey, and not scale them.
        image = Image.fromarray((numpy.array(image) >> 8).astype(numpy.uint8))
    if not image.has_transparency_data:
        return image.convert("RGB")
    pixels = numpy.array(image.convert("RGBA"))
    return Image.fromarray(pixels[..., :3] * (pixels[..., 3:] > 0))
