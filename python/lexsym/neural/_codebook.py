"""The VQ-VAE's network (van den Oord et al. 2017)."""

import torch
from torch import Tensor, nn

_DECAY = 0.99
_COMMITMENT = 0.25


class Codebook(nn.Module):
    """Each code's vector is the moving average of the vectors that it has stood for."""

    uses: Tensor
    sums: Tensor

    def __init__(self, codes: int, width: int) -> None:
        super().__init__()
        self.register_buffer("uses", torch.zeros(codes))
        self.register_buffer("sums", torch.zeros(codes, width))

    def vectors(self) -> Tensor:
        return self.sums / self.uses[:, None].clamp(min=1e-6)

    @torch.no_grad()
    def forward(self, vectors: Tensor) -> Tensor:
        """The nearest code of each vector."""
        flat = vectors.flatten(0, -2).float()
        with torch.autocast(flat.device.type, enabled=False):
            if self.training:
                self._restart_code(flat)
            codes = torch.cdist(flat, self.vectors()).argmin(1)
            if self.training:
                chosen = nn.functional.one_hot(codes, len(self.uses)).float()
                self.uses.lerp_(chosen.sum(0), 1 - _DECAY)
                self.sums.lerp_(chosen.T @ flat, 1 - _DECAY)
        return codes.view(vectors.shape[:-1])

    def _restart_code(self, flat: Tensor) -> None:
        """Moves the least useful code to the vector that is served worst, if that lowers the error.

        Without this the background takes most of the codes.
        """
        vectors = self.vectors()
        apart = torch.cdist(vectors, vectors).fill_diagonal_(torch.inf).min(1).values
        worth, code = (self.uses * apart**2).nan_to_num(torch.inf).min(0)
        error, worst = torch.cdist(flat, vectors).min(1).values.max(0)
        if error**2 > worth:
            self.uses[code], self.sums[code] = 1, flat[worst]


class Residual(nn.Sequential):
    def __init__(self, width: int) -> None:
        super().__init__(
            nn.ReLU(), nn.Conv2d(width, width, 3, padding=1), nn.ReLU(), nn.Conv2d(width, width, 1)
        )

    def forward(self, input: Tensor) -> Tensor:
        change = input
        for layer in self:
            change = layer(change)
        return input + change


class Autoencoder(nn.Module):
    """Pixels run from -1 to 1."""

    def __init__(self, halvings: int, width: int, blocks: int, codes: int) -> None:
        super().__init__()
        self.encoder, self.decoder = nn.Sequential(), nn.Sequential()
        self.decoder.extend([nn.Conv2d(width, width, 1), *(Residual(width) for _ in range(blocks))])
        for inputs in [3] + [width] * (halvings - 1):
            self.encoder.extend([nn.Conv2d(inputs, width, 4, 2, 1), nn.ReLU()])
        for outputs in [width] * (halvings - 1) + [3]:
            self.decoder.extend([nn.ReLU(), nn.ConvTranspose2d(width, outputs, 4, 2, 1)])
        self.encoder.extend([*(Residual(width) for _ in range(blocks)), nn.Conv2d(width, width, 1)])
        self.codebook = Codebook(codes, width)

    def encode(self, pixels: Tensor) -> Tensor:
        codes: Tensor = self.codebook(self.encoder(pixels).movedim(1, 3))
        return codes

    def decode(self, codes: Tensor) -> Tensor:
        pixels: Tensor = self.decoder(self.codebook.vectors()[codes].movedim(3, 1))
        return pixels

    def loss(self, pixels: Tensor) -> Tensor:
        vectors = self.encoder(pixels).movedim(1, 3).float()
        codes = self.codebook(vectors)
        nearest = self.codebook.vectors()[codes]
        # The gradient passes over the choice of a code.
        rebuilt = self.decoder((vectors + (nearest - vectors).detach()).movedim(3, 1))
        error = nn.functional.mse_loss
        return error(rebuilt.float(), pixels) + _COMMITMENT * error(vectors, nearest)
