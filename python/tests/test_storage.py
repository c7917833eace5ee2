"""Pickles and saved models."""

import json
import pickle

import pytest

import lexsym
from lexsym import Augmenter


def results(augmenter):
    pairs = augmenter.examples[:24]
    return augmenter.batch(pairs, range(len(pairs)), epoch=2), list(augmenter.generate(10))


def no_nepal(example):
    return "nepal" not in example[0]


@pytest.mark.parametrize(
    "options",
    [
        {"seed": 2**64 - 1, "leave": 0.5, "keep": "laos"},
        {"method": "archer", "seed": 4, "temperature": 3.0, "window": 1, "rank": 3},
        {"method": "scfg", "concatenate": 2},
    ],
)
def test_the_options_are_kept(atlas, tmp_path, options):
    augmenter = Augmenter.fit(atlas, **options)
    augmenter.save(tmp_path / "model.json.gz")
    assert results(Augmenter.load(tmp_path / "model.json.gz")) == results(augmenter)
    assert results(pickle.loads(pickle.dumps(augmenter))) == results(augmenter)
    assert results(Augmenter.load(tmp_path / "model.json.gz", seed=9)) != results(augmenter)


def test_another_process_gives_the_same_without_the_specs_file(commands, root, tmp_path, script):
    spec = tmp_path / "spec.toml"
    spec.write_text((root / "specs/scan.toml").read_text())
    augmenter = Augmenter.fit(commands, method="grammar", composition=spec, seed=8)
    spec.unlink()
    (tmp_path / "a.pickle").write_bytes(pickle.dumps(augmenter))
    augmenter.save(tmp_path / "a.json")
    printed = script(
        "import lexsym, pickle\n"
        "for it in pickle.load(open('a.pickle', 'rb')), lexsym.Augmenter.load('a.json'):\n"
        "    print(it(('walk', 'I_WALK'), 7, epoch=3))"
    )
    assert printed == f"{augmenter(('walk', 'I_WALK'), 7, epoch=3)}\n" * 2


def test_the_command_and_the_package_open_each_others_models(atlas, root, tmp_path, command):
    augmenter = Augmenter.fit(atlas, method="archer")
    augmenter.save(tmp_path / "ours.json")
    command("generate", "ours.json", "--count", 10, "-o", "out.tsv")
    assert list(lexsym.read(tmp_path / "out.tsv")) == list(augmenter.generate(10))
    command("fit", root / "examples/atlas.tsv", "--method", "archer", "-o", "theirs.json")
    assert results(Augmenter.load(tmp_path / "theirs.json")) == results(augmenter)


def test_a_models_grammar_is_still_sampled_when_a_spec_judges(commands, tmp_path):
    Augmenter.fit(commands, method="grammar").save(tmp_path / "a.json")
    judged = Augmenter.load(tmp_path / "a.json", composition="scan").generate(20)
    assert "checked" in judged.trust and not any("around" in source for source, _ in judged)


def test_a_plugin_goes_into_a_pickle_and_not_into_a_model(atlas, tmp_path):
    augmenter = Augmenter.fit(atlas, composition=no_nepal)
    assert results(pickle.loads(pickle.dumps(augmenter))) == results(augmenter)
    augmenter.save(tmp_path / "a.json")
    with pytest.raises(lexsym.UsageError, match="pass composition= again"):
        Augmenter.load(tmp_path / "a.json")
    assert results(Augmenter.load(tmp_path / "a.json", composition=no_nepal)) == results(augmenter)
    assert results(Augmenter.load(tmp_path / "a.json", composition=None)) != results(augmenter)


def test_newer_and_damaged_files_are_refused(atlas, tmp_path):
    augmenter, path = Augmenter.fit(atlas), tmp_path / "a.json"
    augmenter.save(path)
    model, named = json.loads(path.read_text()), {"options": {"composition": "a.toml"}}
    for text, message in [
        (json.dumps(model | {"settings": {"version": 2}}), "upgrade lexsym"),
        (json.dumps(model | {"version": 3}), "upgrade lexsym"),
        (json.dumps(model | {"settings": []}), "damaged"),
        (json.dumps(model | {"settings": model["settings"] | named}), "damaged"),
        ("walk\tWALK", "no model"),
    ]:
        path.write_text(text)
        with pytest.raises(lexsym.InputError, match=message):
            Augmenter.load(path)
    with pytest.raises(FileNotFoundError):
        Augmenter.load(tmp_path / "none.json")


def test_files_of_version_1_open(stored):
    pickled = pickle.loads((stored / "augmenter-1.pickle").read_bytes())
    for augmenter in (pickled, Augmenter.load(stored / "augmenter-1.json")):
        assert (augmenter.method, augmenter.seed) == ("swap", 7)
        made = augmenter.trace([("walk twice", "I_WALK I_WALK")] * 200, range(200))
        assert 20 < made.count(None) < 80
        assert {(it[0], it[1].trust) for it in made if it} == {
            (("jump twice", "I_JUMP I_JUMP"), "checked")
        }


def test_a_model_of_version_2_keeps_its_values_and_its_type_of_table(stored):
    table = Augmenter.load(stored / "augmenter-table-2.json").generate("all").table()
    assert table.features["id"].dtype == "int16"
    assert table.features["tags"].feature.names == ["O", "B-town", "I-town"]
    assert sorted(zip(table["tokens"], table["tags"], strict=True)) == [
        (["fly", "to", "lima"], [0, 0, 1]),
        (["fly", "to", "san", "jose"], [0, 0, 1, 2]),
        (["to", "lima"], [0, 1]),
        (["to", "oslo"], [0, 1]),
    ]


def test_nothing_is_saved_over_a_file_that_it_came_from(atlas, root, tmp_path):
    train, test, spec = (tmp_path / name for name in ("train.tsv", "test.tsv", "spec.toml"))
    atlas.save(train)
    atlas[:2].save(test)
    spec.write_text((root / "specs/scan.toml").read_text())
    (tmp_path / "link").symlink_to(train)
    data, augmenter = lexsym.read(train), Augmenter.fit(train, composition=spec)
    for made, path in [
        (data[:3], tmp_path / "link"),
        (lexsym.verify(data, composition=spec).examples("unknown"), train),
        (lexsym.induce(data), train),
        (lexsym.Lexicon.read(spec), spec),
        (augmenter, spec),
        (augmenter.lexicon, train),
        (augmenter.generate(3)[1:], train),
        (augmenter.generate(3, exclude=test), test),
    ]:
        before = path.read_bytes()
        with pytest.raises(lexsym.UsageError, match="would overwrite the input"):
            made.save(path)
        assert path.read_bytes() == before
    data.save(test)
    assert list(lexsym.read(test)) == list(atlas)
