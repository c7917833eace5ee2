"""No argument makes the engine panic."""

import contextlib
import math

import pytest

import lexsym
from lexsym import Augmenter
from lexsym._augmenter import Options

NUMBERS = [0, -1, 2**31, 2**32, 2**63, 2**64 - 1, 2**64, math.nan, math.inf, -0.0, 1e-320, 1e308]
TEXTS = ["", " ", "\ud800", "a\0b", "\u0301", "a\tb\nc", "((", "\U0010ffff"]
ODD = [*NUMBERS, *TEXTS, None, b"a", [], [None], {}, object()]
ROWS = [("walk", "f(WALK)"), ("run", "f(RUN)"), ("walk twice", "g(WALK)")]
METHODS = ["swap", "group", "local", "archer", "grammar", "substitute", "geca", "subs", "scfg"]


def accepted(call, values=ODD):
    """How many values it takes. A panic is no `Exception`, so one fails the test."""
    count = 0
    for value in values:
        with contextlib.suppress(
            lexsym.LexsymError, ValueError, TypeError, OverflowError, LookupError, OSError
        ):
            call(value)
            count += 1
    return count


@pytest.mark.parametrize(
    "option", [*sorted(Options.__optional_keys__), "rank", "keep", "aligner", "values"]
)
def test_options(option, atlas, commands):
    method = {"max_depth": "grammar", "concatenate": "scfg"}.get(option, "archer")
    method = "swap" if option in ("keep", "values", "database") else method
    rows = commands[:28] if method == "grammar" else atlas if option == "sequences" else ROWS
    sampler = {"sequences": "mixture"} if method == "archer" else {}

    def use(value):
        Augmenter.fit(rows, method=method, **{**sampler, option: value})(ROWS[2], 0)

    assert 0 < accepted(use) < len(ODD)


@pytest.mark.parametrize("method", METHODS)
def test_texts_and_indices(method, atlas, commands):
    rows = {"grammar": commands[:28], "archer": atlas}.get(method, ROWS)
    augmenter = Augmenter.fit(rows, method=method)
    assert accepted(lambda it: augmenter((it, it), 0)) == len(TEXTS) - 1
    assert accepted(lambda it: augmenter.trace(ROWS[2:], [it], epoch=it)) == 5
    assert accepted(lambda it: Augmenter.fit([*rows, (it, it)], method=method)(ROWS[2], 0), TEXTS)


def test_the_other_calls(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lexsym.Dataset(ROWS).save("a.tsv")
    data, days = lexsym.read("a.tsv"), lexsym.Lexicon.read("weekdays")
    augmenter, group = Augmenter.fit(data), days.group()
    for call in [
        augmenter.generate,
        augmenter.save,
        data.column,
        data.select,
        group.sample,
        lexsym.Lexicon,
        lexsym.induce(data).meanings,
        lambda it: days.group(budget=it),
        lambda it: days.violation({it: it}),
        lambda it: group.taking(it, it),
        lambda it: Augmenter.fit(data, method="subs", links=[[(it, it)]] * 3),
        lambda it: Augmenter.fit(data, method="subs", aligner=lambda *_: [(it, it)]),
        lambda it: Augmenter.fit(data, method="archer", reorderer=lambda _: it)(ROWS[0], 0),
        lambda it: Augmenter.fit(
            data, method="archer", sequence_model=lambda _, its: [it] * len(its)
        )(ROWS[0], 0),
        lambda it: Augmenter.fit(lexsym.Dataset(ROWS, fields=[it, it])).generate(1).save("b.csv"),
        lambda it: lexsym.Dataset([(it, it)]).save("b.tsv"),
        lambda it: lexsym.read("a.tsv", source=it),
        lambda it: lexsym.read("a.tsv", image=it, format=it),
        lambda it: lexsym.verify([(it, it)], composition="scan"),
        lambda it: lexsym.verify(ROWS, against=ROWS[:2], show=it),
        lambda it: lexsym.report({it: [(it, it)]}, against=ROWS, test=ROWS, categories=[it] * 3),
        lambda it: lexsym.report(ROWS, against=ROWS[:2], diversity_rows=it, show=it, seed=it),
    ]:
        assert accepted(call) < len(ODD)
