"""The cost of one call on COGS, in CPU time, beside a plain Python swap in the same run.

LEXSYM_DATA=DIR python python/benches/call.py
"""

import os
import pickle
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import lexsym

MOST_MICROSECONDS = 10
NOUNS = {"cake": "donut", "donut": "cake"}


def plain_swap(example: tuple[str, ...], index: int, epoch: int) -> tuple[str, ...]:
    """The least that Python could do: one fixed swap, with no draw and no check."""
    return tuple(" ".join([NOUNS.get(word, word) for word in text.split()]) for text in example)


def seconds(jobs: list[Callable[[int], object]], epochs: int) -> list[float]:
    """The median CPU time of each job. They take turns, so a busy spell slows all alike."""
    times: list[list[float]] = [[] for _ in jobs]
    for epoch in range(epochs):
        for job, own in zip(jobs, times, strict=True):
            start = time.process_time()
            job(epoch)
            own.append(time.process_time() - start)
    return [statistics.median(own) for own in times]


def main() -> int:
    data = lexsym.read(Path(os.environ.get("LEXSYM_DATA", "../shared/data"), "cogs/train.tsv"))
    pairs, augmenter = list(data), lexsym.Augmenter.fit(data)
    pickled = pickle.dumps(augmenter)

    def singly(function: Callable[..., object], epoch: int) -> None:
        for index, pair in enumerate(pairs):
            function(pair, index=index, epoch=epoch)

    def in_batches(epoch: int) -> None:
        for start in range(0, len(pairs), 128):
            batch = pairs[start : start + 128]
            augmenter.batch(batch, range(start, start + len(batch)), epoch=epoch)

    passes = seconds([partial(singly, augmenter), partial(singly, plain_swap), in_batches], 21)
    call, baseline, batched = (1e6 * each / len(pairs) for each in passes)
    fit, load = seconds([lambda _: lexsym.Augmenter.fit(data), lambda _: pickle.loads(pickled)], 3)
    [grammar] = seconds([lambda _: lexsym.Augmenter.fit(data, method="grammar")], 3)
    changed = sum(augmenter(pair, index) != pair for index, pair in enumerate(pairs))
    print(f"{len(pairs):,} pairs, of which a call changes {changed:,}")
    print(f"call: {call:.2f} µs, {call / baseline:.2f} times a plain swap ({baseline:.2f} µs)")
    print(f"in batches of 128: {batched:.2f} µs")
    print(f"fit: {fit:.2f} s; unpickling {len(pickled):,} bytes: {load:.2f} s")
    print(f"fit of a grammar: {grammar:.2f} s, {grammar / fit:.1f} times that of swaps")
    return int(call >= MOST_MICROSECONDS)


if __name__ == "__main__":
    sys.exit(main())
