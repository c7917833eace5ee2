"""Hugging Face models: getting one, and keeping all but its weights as plain data."""

import tempfile
from pathlib import Path
from typing import Any

import torch
import transformers

from ..errors import UsageError

_NO_REMOTE_CODE = {"trust_remote_code": False}


def download(name: str, models: Any, kind: str) -> tuple[Any, Any]:
    """The model of a name or a folder, by one of the `AutoModel` classes, and its tokenizer."""
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **_NO_REMOTE_CODE)
        return models.from_pretrained(name, **_NO_REMOTE_CODE), tokenizer
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise UsageError(
            f"the model `{name}` is not lstm, lstm-copy or lexlstm, and did not load as a"
            f" Hugging Face {kind}: {cause}"
        ) from error


def files_of(model: Any, tokenizer: Any) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        tokenizer.save_pretrained(folder)
        model.config.save_pretrained(folder)
        files = {path.name: bytearray(path.read_bytes()) for path in Path(folder).iterdir()}
    return {name: torch.frombuffer(data, dtype=torch.uint8) for name, data in files.items() if data}


def rebuild(files: dict[str, Any], models: Any) -> tuple[Any, Any]:
    """The reverse of `files_of`, with random weights."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            (Path(folder) / Path(name).name).write_bytes(content.numpy().tobytes())
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **_NO_REMOTE_CODE)
        config = transformers.AutoConfig.from_pretrained(folder, **_NO_REMOTE_CODE)
    # A configuration could name an implementation of attention to download.
    return models.from_config(config, attn_implementation="eager", **_NO_REMOTE_CODE), tokenizer
