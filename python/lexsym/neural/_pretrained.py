"""A Hugging Face encoder-decoder as a parser."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import torch
import transformers

from ..errors import UsageError
from . import _hub
from ._network import Network
from ._permutation import Permutation
from ._tokens import Pair, tokens

_IGNORED = -100


class Pretrained(Network):
    def __init__(self, model: Any, tokenizer: Any) -> None:
        super().__init__()
        self.model, self._tokenizer = model.float(), tokenizer
        if hasattr(tokenizer, "tgt_lang") and tokenizer.tgt_lang is None:
            # mBART needs a language for its targets, and a meaning has none of its own.
            tokenizer.tgt_lang = tokenizer.src_lang

    @classmethod
    def untrained(cls, name: str, pairs: Sequence[Pair]) -> Self:
        model, tokenizer = _hub.download(
            name, transformers.AutoModelForSeq2SeqLM, "encoder-decoder"
        )
        words = {token for pair in pairs for text in pair for token in tokens(text)}
        _add_unknown(sorted(words), model, tokenizer)
        return cls(model, tokenizer)

    @classmethod
    def from_blueprint(cls, files: dict[str, Any]) -> Self:
        return cls(*_hub.rebuild(files, transformers.AutoModelForSeq2SeqLM))

    def blueprint(self) -> dict[str, Any]:
        return _hub.files_of(self.model, self._tokenizer)

    def length(self, target: str) -> int:
        return len(self._tokenizer(text_target=target).input_ids)

    def loss(self, pairs: Sequence[Pair]) -> torch.Tensor:
        sources, targets = zip(*pairs, strict=True)
        wanted = self._encode(text_target=list(targets))
        labels = wanted.input_ids.masked_fill(wanted.attention_mask == 0, _IGNORED)
        loss: torch.Tensor = self.model(**self._encode(text=list(sources)), labels=labels).loss
        return loss

    def generate(
        self,
        sources: Sequence[str],
        limit: int,
        temperature: float = 0.0,
        permutations: Sequence[Permutation] | None = None,
    ) -> list[str | None]:
        end, start = self._tokenizer.eos_token_id, self._start()
        stuck: set[int] = set()

        def constrain(written: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
            allowed = torch.full_like(scores, -torch.inf)
            for row, permutation in enumerate(permutations or []):
                choice = end
                if end not in written[row, len(start) :]:
                    choice = permutation.choose(scores[row].cpu(), self._pieces.__getitem__, end)
                if choice is None:
                    stuck.add(row)
                allowed[row, end if choice is None else choice] = 0
            return allowed

        # The settings that came with a model, such as a ban on repeats, would break meanings.
        configure: Any = transformers.GenerationConfig
        self.model.generation_config = configure(
            **({"do_sample": True, "temperature": temperature, "top_k": 0} if temperature else {}),
            decoder_start_token_id=start[0],
            eos_token_id=end,
            pad_token_id=self._tokenizer.pad_token_id,
            max_length=min(limit + len(start), self._positions()),
        )
        outputs = self.model.generate(
            **self._encode(text=list(sources)),
            decoder_input_ids=torch.tensor([start] * len(sources), device=self.device),
            logits_processor=transformers.LogitsProcessorList([constrain] if permutations else []),
        )[:, len(start) :].tolist()
        return [
            self._decode(output).strip() if end in output and row not in stuck else None
            for row, output in enumerate(outputs)
        ]

    def _start(self) -> list[int]:
        """What the decoder has read, in training, when a target's first piece is due."""
        labels = self._encode(text_target=["a"]).input_ids
        special = self._tokenizer.all_special_ids
        first = next((at for at, piece in enumerate(labels[0].tolist()) if piece not in special), 0)
        shifted = self.model.prepare_decoder_input_ids_from_labels(labels=labels)
        start: list[int] = shifted[0, : first + 1].tolist()
        return start

    def _positions(self) -> int:
        return int(getattr(self.model.config, "max_position_embeddings", 1 << 30))

    @cached_property
    def _pieces(self) -> list[str]:
        """The text that each piece adds to what is before it, with any space."""
        before = self._tokenizer("a", add_special_tokens=False).input_ids
        skipped = len(self._decode(before))
        texts = [self._decode([*before, piece])[skipped:] for piece in range(len(self._tokenizer))]
        return texts + [""] * (self.model.get_output_embeddings().out_features - len(texts))

    def _encode(self, **texts: list[str]) -> Any:
        options = {"padding": True, "return_tensors": "pt", "return_token_type_ids": False}
        encoded = self._tokenizer(**texts, **options)
        if (pieces := encoded.input_ids.shape[1]) > self._positions():
            raise UsageError(f"a text has {pieces} pieces, and the model takes {self._positions()}")
        return encoded.to(self.device)

    def _decode(self, pieces: list[int]) -> str:
        options = {"skip_special_tokens": True, "clean_up_tokenization_spaces": False}
        return str(self._tokenizer.decode(pieces, **options))


def _add_unknown(words: list[str], model: Any, tokenizer: Any) -> None:
    """T5 cannot write `<` or `{`, so without this no target that holds one could be right."""
    pieces = tokenizer(words, add_special_tokens=False).input_ids if words else []
    old, unknown = len(tokenizer), tokenizer.unk_token_id
    if not tokenizer.add_tokens(
        [word for word, its in zip(words, pieces, strict=True) if unknown in its]
    ):
        return
    if len(tokenizer) > model.get_input_embeddings().num_embeddings:
        _grow(model, len(tokenizer))
    # A model's spare rows are nearly equal, and fine-tuning is too gentle to part them.
    for table in (model.get_input_embeddings().weight, model.get_output_embeddings().weight):
        with torch.no_grad():
            new = table[old : len(tokenizer)]
            new.copy_(table[:old].mean(0) + table[:old].std(0) * torch.randn_like(new))


def _grow(model: Any, pieces: int) -> None:
    """Resizing ties the weights as the configuration says, which would cost flan-t5 its output layer."""
    output = model.get_output_embeddings().weight
    own = None if output is model.get_input_embeddings().weight else output.detach().clone()
    model.resize_token_embeddings(pieces, mean_resizing=False)
    if own is not None:
        grown = torch.cat([own, own.new_zeros(pieces - len(own), own.shape[1])])
        model.get_output_embeddings().weight = torch.nn.Parameter(grown)
