"""Forks, threads, Ctrl-C and imports."""

import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import lexsym
from lexsym._files import replacing
from lexsym._program import exit_code

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs fork and signals")


def test_importing_needs_no_extra(script):
    heavy = ["torch", "datasets", "ray", "numpy", "transformers", "pyarrow", "tqdm"]
    assert (
        script(f"import lexsym, sys; print([it for it in {heavy} if it in sys.modules])") == "[]\n"
    )


def test_the_stubs_match_the_extension(script):
    code = "import sys, mypy.stubtest; sys.exit(mypy.stubtest.main())"
    assert "Success" in script(code, "lexsym._lexsym")


FORKS = """
import multiprocessing, sys, lexsym

data = lexsym.read(sys.argv[1])
verbs = [(f"{it}{more}", it.upper() + len(more) // 6 * f" {it.upper()}") for it in "abcd" for more in ["", " twice"]]
augmenters = [
    lexsym.Augmenter.fit(verbs if method == "grammar" else data, method=method, composition=composition)
    for method in ["swap", "group", "local", "archer", "grammar", "geca", "subs", "scfg"]
    for composition in [None, lambda example: "laos" not in example[0]]
] + [lexsym.Augmenter.fit(data, composition="scan")]

def work(_):
    each = [(it(data[0], 1), it.batch(data, range(24)), list(it.generate(3))) for it in augmenters]
    return each, augmenters[-1].batch(list(data) * 50, range(1200)), lexsym.induce(data).types

before = work(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map_async(work, range(2)).get(240) == [before, before])
"""


@posix
def test_every_method_works_after_a_fork(script, root):
    assert script(FORKS, root / "examples/atlas.tsv") == "True\n"


def test_threads_share_an_augmenter(atlas):
    augmenter = lexsym.Augmenter.fit(atlas, method="geca", composition=lambda example: True)
    with ThreadPoolExecutor(4) as pool:
        made = list(pool.map(lambda index: augmenter(atlas[0], index), range(200)))
    assert made == augmenter.batch([atlas[0]] * 200, range(200))


INTERRUPTS = """
import os, signal, threading, lexsym

signal.signal(signal.SIGINT, signal.default_int_handler)

def interrupted(call):
    # The timer's thread can only run if the call has released the GIL.
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    try:
        call()
    except KeyboardInterrupt:
        print("interrupted")

def spin(example):
    while True:
        pass

words = [f"w{number}" for number in range(100)]
lexicon = lexsym.Lexicon(f"types.word = {words}")
rows = [" ".join(words[:12])]
interrupted(lambda: lexsym.Augmenter.fit(rows, method="group", lexicon=lexicon).generate(10**12))
interrupted(lambda: lexsym.Augmenter.fit(rows, lexicon=lexicon, composition=spin).generate())
os.mkfifo("silent")
interrupted(lambda: lexsym.read("silent"))
print(len(lexsym.Augmenter.fit(rows, lexicon=lexicon).generate(2)))
"""


@posix
def test_ctrl_c_interrupts_endless_calls(script):
    assert script(INTERRUPTS) == "interrupted\n" * 3 + "2\n"


@posix
def test_a_command_that_is_terminated_leaves_the_old_file_alone(tmp_path):
    def job():
        with replacing(tmp_path / "old") as file:
            file.write(b"new")
            signal.raise_signal(signal.SIGTERM)

    (tmp_path / "old").write_text("old")
    assert exit_code(job) == 130
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


STOPS = """
import os, random, signal, threading, time, psutil, lexsym

signal.signal(signal.SIGINT, signal.default_int_handler)
draw, me = random.Random(0), psutil.Process()
words = ([f"w{draw.randrange(3000)}" for _ in range(12)] for _ in range(60_000))
rows = lexsym.Dataset((" ".join(it), "(".join(it).upper() + ")" * 11) for it in words)
threads = me.num_threads()
for method in ["swap", "archer", "grammar"]:
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    try:
        lexsym.Augmenter.fit(rows, method=method)
    except KeyboardInterrupt:
        used = time.process_time()
        while me.num_threads() > threads:
            time.sleep(0.05)
        print(method, time.process_time() - used)
"""


@posix
def test_ctrl_c_ends_the_threads_of_a_fit(script):
    """Each of these fits would go on for far longer."""
    spent = dict(line.split() for line in script(STOPS).splitlines())
    assert list(spent) == ["swap", "archer", "grammar"]
    assert max(map(float, spent.values())) < 3
