"""The training loop of every model."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from tqdm.auto import tqdm

from .._files import StrPath
from ..errors import UsageError
from . import _storage
from ._fingerprint import fingerprint
from ._settings import Settings, rate_at

SECONDS_BETWEEN_CHECKPOINTS = 60.0


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    fingerprint: str
    """Of the data and the settings, which a run that resumes must share."""


def resumable(path: StrPath | None, settings: Settings, data: object) -> Checkpoint | None:
    return (
        None
        if path is None
        else Checkpoint(Path(path), fingerprint(without_device(settings), data))
    )


def without_device(settings: Settings) -> Settings:
    """A run may be resumed on another device."""
    return replace(settings, device="auto", precision="auto")


def device_named(name: str) -> torch.device:
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise UsageError(f"cannot use the device `{name}`: {error}") from error


@contextmanager
def seeded(seed: int, device: torch.device) -> Iterator[None]:
    """Seeds PyTorch, and gives the caller's random state back afterwards."""
    with torch.random.fork_rng([device] if device.type == "cuda" else []):
        torch.manual_seed(seed)
        yield


def train(
    network: torch.nn.Module,
    loss_of_batch: Callable[[int], torch.Tensor],
    settings: Settings,
    checkpoint: Checkpoint | None,
) -> None:
    """Trains with Adam. On the CPU, a run that resumes ends with the weights of an unbroken one."""
    device = next(network.parameters()).device
    half = _half_type(settings.precision, device)
    optimizer = torch.optim.Adam(network.parameters(), betas=(0.9, 0.98), fused=True)
    scaler = torch.GradScaler(device.type, enabled=half == torch.float16)
    parts: dict[str, Any] = {"network": network, "optimizer": optimizer, "scaler": scaler}
    done = _resume(checkpoint, parts, device) if checkpoint else 0
    saved_at = time.monotonic()
    network.train()
    steps = range(done + 1, settings.steps + 1)
    with tqdm(steps, initial=done, total=settings.steps, leave=False, disable=None) as bar:
        for step in bar:
            optimizer.param_groups[0]["lr"] = rate_at(settings, step)
            optimizer.zero_grad()
            for batch in range((step - 1) * settings.accumulate, step * settings.accumulate):
                with torch.autocast(device.type, half, enabled=half is not None):
                    loss = loss_of_batch(batch)
                torch.autograd.backward(scaler.scale(loss / settings.accumulate))
            scaler.unscale_(optimizer)
            torch.nn.utils.clip_grad_norm_(network.parameters(), settings.clip)
            scaler.step(optimizer)
            scaler.update()
            is_last = step == settings.steps
            is_due = time.monotonic() - saved_at >= SECONDS_BETWEEN_CHECKPOINTS
            # Reading the loss waits for the GPU.
            if step % 20 == 0 or is_last or is_due:
                if not loss.isfinite():
                    raise FloatingPointError(f"the loss is {loss} at step {step}; lower the rate")
                bar.set_postfix(loss=f"{loss.item():.4f}", refresh=False)
            if checkpoint and (is_last or is_due):
                _save(checkpoint, parts, device, step)
                saved_at = time.monotonic()
    network.eval()


def _half_type(precision: str, device: torch.device) -> torch.dtype | None:
    if precision == "full" or (precision == "auto" and device.type != "cuda"):
        return None
    # T5 overflows float16, so that is only for GPUs with nothing better.
    is_old = device.type == "cuda" and not torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.float16 if is_old else torch.bfloat16


def _save(checkpoint: Checkpoint, parts: dict[str, Any], device: torch.device, step: int) -> None:
    state = {name: part.state_dict() for name, part in parts.items()}
    on_gpu = device.type == "cuda"
    random = {device.type: torch.cuda.get_rng_state(device) if on_gpu else torch.get_rng_state()}
    progress = {"step": step, "fingerprint": checkpoint.fingerprint, "random": random}
    _storage.save(checkpoint.path, "checkpoint", state | progress)


def _resume(checkpoint: Checkpoint, parts: dict[str, Any], device: torch.device) -> int:
    if not checkpoint.path.exists():
        return 0
    state = _storage.load(checkpoint.path, "checkpoint")
    if state.get("fingerprint") != checkpoint.fingerprint:
        raise UsageError(
            f"{checkpoint.path}: the checkpoint is of other data or settings;"
            " remove it, or name another file"
        )
    for name, part in parts.items():
        # The scaler has no state unless it was in use.
        if state[name]:
            part.load_state_dict(state[name])
    if device.type == "cuda" and "cuda" in state["random"]:
        torch.cuda.set_rng_state(state["random"]["cuda"], device)
    elif "cpu" in state["random"]:
        torch.set_rng_state(state["random"]["cpu"])
    return int(state["step"])
