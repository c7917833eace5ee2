"""Fitting, the calls, and `generate`."""

import json
import pickle

import pytest

import lexsym
from lexsym import Augmenter

METHODS = ["swap", "group", "local", "archer", "grammar", "substitute", "geca", "subs", "scfg"]


@pytest.mark.parametrize("method", METHODS)
def test_generate_gives_the_rows_labels_and_summary_of_the_command(
    method, atlas, commands, command, tmp_path
):
    data = lexsym.Dataset(commands) if method == "grammar" else atlas
    data.save(tmp_path / "data.tsv")
    made = Augmenter.fit(data, method=method, seed=5).generate(15)
    flags = ["--method", method, "--seed", 5, "--count", 15, "--provenance", "p.jsonl"]
    run = command("augment", "data.tsv", *flags)
    assert list(made) == [tuple(line.split("\t")) for line in run.stdout.splitlines()]
    records = map(json.loads, (tmp_path / "p.jsonl").read_text().splitlines())
    assert made.origins == [
        lexsym.Origin(parent=it["parent"], map=it["map"], trust=it["trust"]) for it in records
    ]
    assert str(made.summary) in run.stderr
    assert made.summary.made == len(made) > 0


@pytest.mark.parametrize("method", METHODS)
def test_a_batch_a_trace_and_a_pickle_agree_with_the_single_calls(method, atlas, commands):
    atlas = commands[:28] if method == "grammar" else atlas
    augmenter = Augmenter.fit(atlas, method=method, seed=3, leave=0.2)
    singly = [augmenter(pair, index=at, epoch=4) for at, pair in enumerate(atlas)]
    indices = range(len(atlas))
    assert singly != list(atlas)
    assert augmenter.batch(atlas, indices, epoch=4) == singly
    assert augmenter.batch(atlas, indices, epoch=5) != singly
    assert pickle.loads(pickle.dumps(augmenter)).batch(atlas, indices, epoch=4) == singly
    traced = augmenter.trace(atlas, indices, epoch=4)
    assert [it[0] if it else pair for it, pair in zip(traced, atlas, strict=True)] == singly


def test_a_large_batch_on_many_threads_is_the_single_calls(atlas):
    augmenter, pairs = Augmenter.fit(atlas), list(atlas) * 100
    singly = [augmenter(pair, at) for at, pair in enumerate(pairs)]
    assert augmenter.batch(pairs, range(len(pairs))) == singly


def test_an_example_that_nothing_applies_to_comes_back(atlas):
    augmenter, pair = Augmenter.fit(atlas), ("hello", "greet")
    assert augmenter(pair, index=0) is pair
    assert augmenter(list(pair), index=0) == pair


def test_leave_is_a_probability(atlas):
    for leave, least, most in [(0, 0, 0), (0.3, 540, 660), (1, 2000, 2000)]:
        made = Augmenter.fit(atlas, leave=leave).batch([atlas[0]] * 2000, range(2000))
        assert least <= made.count(atlas[0]) <= most


def test_counts_exclusions_and_kept_words(atlas, tmp_path):
    augmenter = Augmenter.fit(atlas)
    everything = augmenter.generate("all")
    assert everything.summary.exhausted and len(set(everything) - set(atlas)) == len(everything)
    assert (len(augmenter.generate()), len(augmenter.generate(0))) == (len(atlas), 0)
    assert "fewer than asked" in str(augmenter.generate(10**6).summary)

    held = everything[:10]
    held.save(tmp_path / "test.tsv")
    sources, path = lexsym.Dataset(source for source, _ in held), str(tmp_path / "test.tsv")
    for exclude in (held, list(held), [held[:4], held[4:]], path, [path], sources):
        rest = augmenter.generate("all", exclude=exclude)
        assert (set(rest), rest.summary.excluded) == (set(everything[10:]), 10)

    kept = Augmenter.fit(atlas, keep=["nepal"]).generate("all")
    assert kept and not any("nepal" in origin.map for origin in kept.origins)


def test_what_was_generated_keeps_its_origins_in_a_slice_and_a_pickle(atlas):
    made = Augmenter.fit(atlas).generate(6)
    copy = pickle.loads(pickle.dumps(made))[2:]
    assert (list(copy), copy.origins) == (list(made)[2:], made.origins[2:])
    assert copy.trust == ["preserves-lexicon"] * 4


def test_a_spec_checks_other_methods_but_not_its_own_samples(commands):
    for method, label in [("swap", "checked"), ("grammar", "sampled")]:
        augmenter = Augmenter.fit(commands, method=method, composition="scan")
        assert set(augmenter.generate(20).trust) == {label}
        assert {it[1].trust for it in augmenter.trace(commands[:20], range(20))} == {label}


def test_a_composition_filters_single_calls_and_batches(commands):
    verbs = lexsym.Lexicon("[meanings]\nwalk = 'I_WALK'\nrun = 'I_RUN'")
    rows, indices = commands[:200], range(200)
    free = Augmenter.fit(commands, lexicon=verbs).batch(rows, indices)
    assert any(new != old and "run" in new[0] for new, old in zip(free, rows, strict=True))
    checked = Augmenter.fit(commands, lexicon=verbs, composition=lambda it: "run" not in it[0])
    made = checked.batch(rows, indices)
    assert made == [checked(row, at) for at, row in enumerate(rows)] != rows
    assert all(new == old or "run" not in new[0] for new, old in zip(made, rows, strict=True))


def test_links_come_from_a_column_a_file_a_list_or_an_aligner(tmp_path):
    def links_of(data, **options):
        Augmenter.fit(data, method="archer", word_order=False, **options).save(
            tmp_path / "model.json"
        )
        stored = json.loads((tmp_path / "model.json").read_text())["learned"]["links"]
        # A model has byte offsets, and each token here takes two with its space.
        return [[[source // 2, target // 2] for source, _, target, _ in row] for row in stored]

    (tmp_path / "a.csv").write_text("NL,MR,alignment\nx y,X Y,0-1\nx z,X Z,1-0\n")
    (tmp_path / "links").write_text("0-0\n1-1\n")
    data = lexsym.read(tmp_path / "a.csv")
    assert links_of(data) == [[[0, 1]], [[1, 0]]]
    assert links_of(data[::-1], links=tmp_path / "links") == [[[1, 1]], [[0, 0]]]
    assert links_of(list(data), links=[[(1, 1)], []]) == [[[1, 1]], []]
    assert links_of(data, aligner=lambda source, target: [(0, 0)]) == [[[0, 0]], [[0, 0]]]
    assert links_of(data, aligner="ibm2") != links_of(data)


def test_a_method_that_does_not_suit_declines():
    with pytest.raises(lexsym.DeclinedError, match="no row to learn from"):
        Augmenter.fit([("word " * 300, "f(x)")], method="archer")


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"method": "swop"}, lexsym.UsageError, "no method is named `swop`"),
        ({"leave": 1.5}, lexsym.UsageError, "probability"),
        ({"seed": -1}, lexsym.UsageError, "seed: "),
        ({"seed": "1"}, TypeError, "seed: "),
        ({"sead": 1}, TypeError, "no option `sead`"),
        ({"top_k": 5}, lexsym.UsageError, "top_k= has no effect on `swap`"),
        ({"method": "geca", "lexicon": "scan"}, lexsym.UsageError, "lexicon= has no effect"),
        ({"method": "archer", "window": 0}, lexsym.UsageError, "window"),
        ({"method": "subs", "aligner": "giza"}, lexsym.UsageError, "no aligner is named"),
        ({"method": "subs", "links": [[(0, 0)]]}, lexsym.UsageError, "links for 1 examples"),
        ({"method": "subs", "links": [[(0, 9)]] * 24}, lexsym.UsageError, "out of range"),
        ({"lexicon": "skan"}, lexsym.InputError, "did you mean `scan`"),
        ({"composition": 7}, TypeError, "must be callable"),
    ],
)
def test_wrong_options_are_refused(atlas, options, error, message):
    with pytest.raises(error, match=message):
        Augmenter.fit(atlas, **options)


def test_wrong_calls_are_refused(atlas):
    augmenter = Augmenter.fit(atlas)
    for call, message in [
        (lambda: augmenter(("alone",), 0), "has 1 texts"),
        (lambda: augmenter.batch(atlas, [0]), "1 indices for 24 examples"),
        (lambda: augmenter.generate(-1), "count"),
        (lambda: augmenter.generate("many"), "count"),
    ]:
        with pytest.raises(lexsym.UsageError, match=message):
            call()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("rows", [[], [("", "")], [("走", "走")], ["one column"]])
def test_hardly_any_data_gives_nothing_new_or_a_clear_error(method, rows):
    try:
        augmenter = Augmenter.fit(rows, method=method)
    except lexsym.LexsymError as error:
        assert str(error)
    else:
        assert augmenter.batch(rows, range(len(rows))) == list(lexsym.Dataset(rows))
        assert "no new examples" in str(augmenter.generate(3).summary)
