import pickle
import random
import shlex
import sys
from dataclasses import replace
from itertools import product

import pytest
import torch

import lexsym
from lexsym.neural import Agreement, Parser, Reorderer, Settings, self_train
from lexsym.neural._permutation import Permutation
from lexsym.neural._tokens import is_word, tokens

QUICK = Settings(model="lstm-copy", width=32, steps=150, batch=16, dropout=0, rate=0.01, warmup=10)
PROGRAM = f"{shlex.quote(sys.executable)} -m lexsym.neural"
PLACES = ["ada", "bree", "cor", "dale", "eryn", "fen"]


def words(text):
    return sorted(filter(is_word, tokens(text)))


def row(kind, place):
    return [(place, place), ("'s", "in"), ("many", ""), (kind, kind)]


def fitted(settings, **options):
    cases = [(kind, place) for kind in ("river", "lake") for place in PLACES]
    reorderer = Reorderer(settings=settings, **options)
    reorderer.fit([row(*case) for case in cases], [f"{k}(in({place}))" for k, place in cases])
    return reorderer


def test_the_reorderer_learns_the_order_and_the_brackets():
    reorderer = pickle.loads(pickle.dumps(fitted(replace(QUICK, steps=60))))
    rows = [row("lake", "cor"), row("river", "ada"), row("lake", "cor")]
    assert reorderer.reorder(rows) == ["lake(in(cor))", "river(in(ada))", "lake(in(cor))"]


def test_only_a_free_reorderer_drops_symbols():
    longer = [[*row("lake", "cor"), ("fen", "fen")]]
    settings = replace(QUICK, steps=60)
    assert len(words(fitted(settings).reorder(longer)[0])) == 3
    [target] = fitted(settings, constrained=True).reorder(longer)
    assert words(target) == ["cor", "fen", "in", "lake"]


def test_a_permutation_is_kept_across_pieces_of_words():
    pieces = ["", "x", "ri", "ver", "(", "rivers", " ri"]
    permutation = Permutation(["river", "rivers"], {"("})

    def choice(*liked):
        scores = torch.zeros(len(pieces))
        scores[list(liked)] = torch.arange(len(liked), 0, -1.0)
        return permutation.choose(scores, pieces.__getitem__, end=0)

    assert choice(0, 1, 2) == 2
    assert choice(4, 6, 3) == 3
    assert choice(0, 4) == 4
    assert choice(5) == 5
    assert choice(6, 0) == 0


def test_the_command_uses_the_reorderer(command, root, atlas):
    settings = "--set width=32 --set steps=200 --set rate=0.01 --set dropout=0"
    program = f"{PROGRAM} reorderer --constrained {settings}"
    flags = ["--method", "archer", "--count", 30, "--reorderer-program", program, "--timeout", 200]
    made = command("augment", root / "examples/atlas.tsv", *flags).stdout.splitlines()
    sampler = lexsym.Augmenter.fit(atlas, method="archer", sequences="mixture", spread=1)
    built_in = sampler.generate(20000)
    known = {source: target for source, target in built_in}
    shared = [pair for pair in (line.split("\t") for line in made) if pair[0] in known]
    assert len(made) == 30
    assert sum(known[source] == target for source, target, *_ in shared) >= 10


def test_agreement_removes_wrong_rows_and_vouches_for_none(commands, command, tmp_path):
    lexsym.Dataset(commands).save(tmp_path / "train.tsv")
    parser = Parser.train(commands[:28], settings=replace(QUICK, model="lstm"))
    rows = [("walk twice", "I_WALK I_WALK"), ("run twice", "I_RUN")]
    right, wrong = Agreement(parser).judge(rows)
    assert (right.verdict, wrong.verdict, wrong.expected) == ("unknown", "invalid", "I_RUN I_RUN")

    parser = Parser.train(commands, settings=replace(QUICK, model="lstm", steps=300))
    made = lexsym.Augmenter.fit(commands, method="geca", composition=Agreement(parser)).generate()
    assert parser.accuracy(made) == 1
    assert made.summary.refuted["the parser disagrees"] > 0
    assert set(made.trust) == {"sampled"}

    parser.save(tmp_path / "parser.pt")
    program = f"{PROGRAM} agreement parser.pt"
    done = command("augment", "train.tsv", "--method", "geca", "--composition-program", program)
    assert [tuple(line.split("\t")) for line in done.stdout.splitlines()] == list(made)
    assert "trust: sampled" in done.stderr


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_self_training_makes_new_pairs_that_are_mostly_right(direction):
    language = [
        (f"{a} told {b} of {c}", f"tell({a}, {b}, {c})") for a, b, c in product(PLACES, repeat=3)
    ]
    pairs = random.Random(0).sample(language, 100)
    made = self_train(pairs, settings=replace(QUICK, steps=60), count=20, direction=direction)
    assert len(set(made) - set(pairs)) == 20
    assert len(set(made) & set(language)) >= 15
