"""The cost of one call on COGS, in CPU time, beside a plain Python swap in the same run.

LEXSYM_DATA=DIR python python/benches/call.py
"""

import os
import pickle
import sys
import time
from collections.abc import Callable
from pathlib import Path

import lexsym

MOST_MICROSECONDS = 10
NOUNS = {"cake": "donut", "donut": "cake"}


def plain_swap(example: tuple[str, ...], index: int, epoch: int) -> tuple[str, ...]:
    """The least that Python could do: one fixed swap, with no draw and no check."""
    return tuple(" ".join([NOUNS.get(word, word) for word in text.split()]) for text in example)


def seconds(job: Callable[[int], object], runs: int = 11) -> float:
    """The median over epochs, of the CPU time of all threads."""
    times = []
    for epoch in range(runs):
        start = time.process_time()
        job(epoch)
        times.append(time.process_time() - start)
    return sorted(times)[runs // 2]


def main() -> int:
    data = lexsym.read(Path(os.environ.get("LEXSYM_DATA", "../shared/data"), "cogs/train.tsv"))
    pairs, augmenter = list(data), lexsym.Augmenter.fit(data)
    batches = [
        (pairs[at : at + 128], range(at, len(pairs))[:128]) for at in range(0, len(pairs), 128)
    ]

    def each(function: Callable[..., object]) -> float:
        def job(epoch: int) -> None:
            for index, pair in enumerate(pairs):
                function(pair, index=index, epoch=epoch)

        return 1e6 * seconds(job) / len(pairs)

    call, baseline = each(augmenter), each(plain_swap)
    batch = seconds(lambda epoch: [augmenter.batch(*it, epoch) for it in batches]) / len(pairs)
    changed = sum(augmenter(pair, index) != pair for index, pair in enumerate(pairs)) / len(pairs)
    pickled = pickle.dumps(augmenter)
    print(f"{len(pairs):,} pairs, of which a call changes {changed:.1%}")
    print(f"call: {call:.2f} µs, {call / baseline:.2f} times a plain swap ({baseline:.2f} µs)")
    print(f"in batches of 128: {1e6 * batch:.2f} µs")
    print(f"fit: {seconds(lambda _: lexsym.Augmenter.fit(data), 3):.2f} s")
    print(f"unpickle: {seconds(lambda _: pickle.loads(pickled), 3):.2f} s, {len(pickled):,} bytes")
    return int(call >= MOST_MICROSECONDS)


if __name__ == "__main__":
    sys.exit(main())
