"""Python code as a plugin, in this process and through `serve`."""

import pickle
import shlex
import sys
import threading
from collections import Counter
from itertools import pairwise

import numpy
import pytest

import lexsym
from lexsym import Augmenter, Judgement


def nest(row):
    symbols = [symbol for _, symbol in row if symbol]
    return "(".join(symbols) + ")" * (len(symbols) - 1) if symbols else None


def diagonal(source, target):
    return [(at, at) for at in range(min(len(source), len(target)))]


def dislikes_rivers(prefix, candidates):
    return [0.0 if candidate and candidate[1] == "river" else 1.0 for candidate in candidates]


def judge(example):
    if "nepal" in example[0]:
        return Judgement("invalid", cause="no nepal", detail="too high", expected="laos")
    return None if "laos" in example[0] else numpy.True_


class Nester:
    fits = 0

    def fit(self, rows, targets):
        assert all(words == words.strip() for row in rows for words, _ in row)
        assert len(rows) == len(targets) == 24
        self.fits += 1
        print("this must not get among the replies")

    def reorder(self, rows):
        assert self.fits == 1
        return map(nest, rows)


class Bigrams:
    def fit(self, alphabet, sequences):
        assert len(alphabet) == 1 + max(map(max, sequences))
        self.seen = Counter(pair for row in sequences for pair in pairwise([0, *row, 0]))

    def predict(self, prefixes, candidates):
        return [
            [self.seen[(prefix or [0])[-1], symbol] + 0.125 for symbol in symbols]
            for prefix, symbols in zip(prefixes, candidates, strict=True)
        ]


class Judge:
    def judge(self, examples):
        return [judge(example) for example in examples]


def test_verdicts_are_true_false_none_or_a_judgement(atlas):
    made = Augmenter.fit(atlas, composition=judge).generate("all")
    labels = {
        ("laos" in source, label) for (source, _), label in zip(made, made.trust, strict=True)
    }
    assert labels == {(True, "preserves-lexicon"), (False, "checked")}
    assert list(made.summary.refuted) == ["no nepal"]
    assert list(Augmenter.fit(atlas, composition=Judge()).generate("all")) == list(made)
    assert lexsym.verify(atlas, composition=judge)[0] == judge(atlas[0])


def test_a_function_as_a_sequence_model_sees_words_and_symbols(atlas):
    def rivers(**options):
        made = Augmenter.fit(atlas, method="archer", **options).generate(20)
        return sum("river(" in target for _, target in made), len(made)

    assert rivers()[0] > 0
    assert rivers(sequence_model=dislikes_rivers) == (0, 20)


def test_a_pickled_plugin_is_not_fitted_again(atlas):
    augmenter = Augmenter.fit(atlas, method="archer", reorderer=Nester(), sequence_model=Bigrams())
    made = list(augmenter.generate(10))
    assert len(made) == 10
    assert list(pickle.loads(pickle.dumps(augmenter)).generate(10)) == made


SERVED = {
    "judge": ("composition", "--composition-program", "swap", judge),
    "diagonal": ("aligner", "--aligner-program", "subs", diagonal),
    "nest": ("reorderer", "--reorderer-program", "archer", nest),
    "Nester": ("reorderer", "--reorderer-program", "archer", Nester()),
    "Bigrams": ("sequence_model", "--sequences-program", "archer", Bigrams()),
    "dislikes_rivers": ("sequence_model", "--sequences-program", "archer", dislikes_rivers),
    "broken": ("composition", "--composition-program", "swap", lambda example: 1 / 0),
}


@pytest.mark.parametrize("name", [name for name in SERVED if name != "broken"])
def test_the_command_gets_the_same_rows_through_serve(name, atlas, root, command):
    keyword, flag, method, plugin = SERVED[name]
    made = Augmenter.fit(atlas, method=method, **{keyword: plugin}).generate(8)
    flags = ["--method", method, "--count", 8, flag, shlex.join([sys.executable, __file__, name])]
    run = command("augment", root / "examples/atlas.tsv", *flags)
    assert [tuple(line.split("\t")) for line in run.stdout.splitlines()] == list(made) != []


def test_serve_reports_an_exception(root, command):
    program = shlex.join([sys.executable, __file__, "broken"])
    run = command("verify", root / "examples/atlas.tsv", "--composition-program", program, code=2)
    assert "reported: ZeroDivisionError" in run.stderr


@pytest.mark.parametrize("keyword", ["composition", "aligner", "reorderer", "sequence_model"])
def test_an_exception_comes_back_as_itself(atlas, keyword):
    own, calls = LookupError("mine"), []

    def plugin(*arguments):
        calls.append(arguments)
        raise own

    for use in (lambda it: it.generate(), lambda it: it(atlas[0], 0)):
        calls.clear()
        with pytest.raises(LookupError) as caught:
            use(Augmenter.fit(atlas, method="archer", **{keyword: plugin}))
        assert caught.value is own and len(calls) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"composition": lambda example: "valid"}, "not True, False, None or a Judgement"),
        ({"composition": type("Short", (), {"judge": lambda self, rows: []})()}, "gave 0 answers"),
        ({"aligner": lambda source, target: "0-0"}, "not a list of pairs"),
        ({"aligner": lambda source, target: [(0, -1)]}, "not a list of pairs"),
        ({"aligner": lambda source, target: [(0, 99)]}, "out of range"),
        ({"reorderer": lambda row: 3}, "not a string or None"),
        ({"sequence_model": lambda prefix, candidates: []}, "gave 0 answers"),
        (
            {"sequence_model": lambda prefix, nexts: [float("nan")] * len(nexts)},
            "not a probability",
        ),
    ],
)
def test_an_answer_of_the_wrong_shape_is_refused(atlas, options, message):
    with pytest.raises(lexsym.LexsymError, match=message):
        Augmenter.fit(atlas, method="archer", **options).generate()


def test_a_plugin_runs_on_the_callers_thread_and_may_call_the_engine(atlas):
    threads, inner = set(), Augmenter.fit(atlas, method="geca")

    def reorderer(row):
        threads.add(threading.get_ident())
        inner(atlas[0], len(row))
        return nest(row)

    augmenter = Augmenter.fit(atlas, method="archer", reorderer=reorderer)
    assert augmenter.generate(5) and augmenter(atlas[0], 0) != atlas[0]
    assert threads == {threading.get_ident()}


if __name__ == "__main__":
    lexsym.serve(SERVED[sys.argv[1]][-1])
