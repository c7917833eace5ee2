"""A plugin as a program that the `lexsym` command can start."""

import base64
import json
import os
import sys
import traceback
from functools import cached_property
from typing import Any

from lexsym import _adapters
from lexsym._picture import Picture

VERSION = 1
# A reply may have 64 MiB, and a link takes about 10 bytes.
LINKS_PER_REPLY = 2_000_000


class _Server:
    def __init__(self, plugin: object) -> None:
        self.plugin = plugin
        self.links: list[list[tuple[int, int]]] = []

    @cached_property
    def sequences(self) -> _adapters.SequenceModelAdapter:
        return _adapters.SequenceModelAdapter(self.plugin)

    def answer(self, request: dict[str, Any]) -> dict[str, object]:
        if request["version"] > VERSION:
            return {"error": f"this lexsym speaks version {VERSION} of the protocol: upgrade it"}
        match request["job"]:
            case "judge":
                answers = _adapters.CompositionAdapter(self.plugin).judge(request["examples"])
                keys = ("verdict", "cause", "detail", "expected")
                return {"judgements": [dict(zip(keys, it, strict=True)) for it in answers]}
            case "align":
                if "pairs" in request:
                    self.links = _adapters.AlignerAdapter(self.plugin).align(request["pairs"])
                return self.some_links(request.get("from", 0))
            case "fit-sequences":
                self.sequences.fit(request["alphabet"], request["sequences"])
                return {}
            case "predict":
                chances = self.sequences.predict(request["prefixes"], request["candidates"])
                return {"chances": chances}
            case "fit-reorderer":
                _adapters.ReordererAdapter(self.plugin).fit(request["rows"], request["targets"])
                return {}
            case "reorder":
                return {"targets": _adapters.ReordererAdapter(self.plugin).reorder(request["rows"])}
            case "fit-quantiser":
                _adapters.QuantiserAdapter(self.plugin).fit(_pictures(request))
                return {}
            case "encode":
                return {"codes": _adapters.QuantiserAdapter(self.plugin).encode(_pictures(request))}
            case "apply":
                maps = [dict(pairs) for pairs in request["maps"]]
                made = _adapters.QuantiserAdapter(self.plugin).apply(_pictures(request), maps)
                sent = [vars(it) | {"rgb": base64.b64encode(it.rgb).decode()} for it in made]
                return {"pictures": sent}
            case "answer":
                return {"targets": _adapters.ModelAdapter(self.plugin).answer(request["sources"])}
            case job:
                return {"error": f"no job is named {job}"}

    def some_links(self, start: int) -> dict[str, object]:
        end, size = start, 0
        while end < len(self.links) and size < LINKS_PER_REPLY:
            size += 1 + len(self.links[end])
            end += 1
        return {"links": self.links[start:end], "more": end < len(self.links)}


def _pictures(request: dict[str, Any]) -> list[Picture]:
    return [
        Picture(it["width"], it["height"], base64.b64decode(it["rgb"]))
        for it in request["pictures"]
    ]


def serve(plugin: object) -> None:
    """Answers the command's requests on standard input, until that ends.

    `plugin` is a composition, an aligner, a sequence model, a reorderer, a quantiser or a model to
    probe. Whatever it prints goes to standard error, and what it raises ends the command's run
    with that message.
    """
    server, replies = _Server(plugin), os.dup(1)
    os.dup2(2, 1)
    try:
        with open(replies, "w", encoding="utf-8", closefd=False) as out:
            for line in sys.stdin.buffer:
                request = json.loads(line)
                try:
                    reply = server.answer(request)
                except Exception as error:  # noqa: BLE001 (it goes to the command)
                    traceback.print_exc()
                    reply = {"error": f"{type(error).__name__}: {error}"}
                sys.stdout.flush()
                print(json.dumps({"id": request["id"], **reply}), file=out, flush=True)
    finally:
        os.dup2(replies, 1)
        os.close(replies)
