"""An epoch reaches every copy, or there is an error."""

import copy
import pickle
import subprocess
import sys
import warnings

import datasets
import pytest
from torch.utils.data import ConcatDataset, DataLoader, Subset

import lexsym
from lexsym.datasets import Transform
from lexsym.torch import AugmentedDataset


@pytest.fixture
def table(atlas):
    return datasets.Dataset.from_list([it | {"id": at} for at, it in enumerate(atlas.records())])


@pytest.fixture
def transform(atlas):
    return Transform(lexsym.Augmenter.fit(atlas))


def sources(rows):
    return [row["source"] for row in rows]


def wanted(table, transform, epoch):
    return sources(table.with_transform(Transform(transform.augmenter, epoch=epoch)))


@pytest.mark.parametrize(
    "copied",
    [
        lambda it: it.rename_column("id", "row_id"),
        lambda it: it.remove_columns("id").select(range(24)),
        lambda it: datasets.DatasetDict(train=it).rename_columns({"id": "row_id"})["train"],
        copy.deepcopy,
        lambda it: pickle.loads(pickle.dumps(it)),
    ],
)
def test_it_reaches_the_copies_of_a_table(table, transform, copied):
    other = copied(table.with_transform(transform))
    for epoch in (1, 2):
        transform.set_epoch(epoch)
        assert sources(other) == wanted(table, transform, epoch) != wanted(table, transform, 0)


def test_a_copy_that_outlives_the_first_keeps_the_epoch_that_it_had(atlas):
    data = AugmentedDataset(atlas, lexsym.Augmenter.fit(atlas))
    data.set_epoch(3)
    stored = pickle.dumps(data)
    data.set_epoch(4)
    del data
    assert pickle.loads(stored).epoch == 3


@pytest.mark.parametrize("loading", [{}, {"num_workers": 1, "persistent_workers": True}])
def test_a_streaming_table_gives_its_own(table, transform, loading):
    stream = table.to_iterable_dataset().map(transform, batched=True).remove_columns("id")
    loader = DataLoader(stream, batch_size=None, **loading)
    for epoch in range(3):
        stream.set_epoch(epoch)
        assert sources(loader) == wanted(table, transform, epoch)


def test_a_stream_that_hides_its_epoch_is_an_error(table, transform):
    mixed = datasets.interleave_datasets([table.to_iterable_dataset().map(transform)] * 2)
    with pytest.raises(lexsym.UsageError, match="epoch cannot be known"):
        list(mixed)
    transform.set_epoch(2)
    assert sources(mixed)[:40:2] == wanted(table, transform, 2)[:20]


def test_a_second_pass_with_no_epoch_is_an_error(table, transform):
    augmented = AugmentedDataset(table, transform.augmenter)
    for data, counter in ((table.with_transform(transform), transform), (augmented, augmented)):
        loader = DataLoader(data, batch_size=4)
        assert next(iter(loader)) and list(loader)
        with pytest.raises(lexsym.UsageError, match="same epoch"):
            list(loader)
        counter.set_epoch(0)
        assert list(loader) and list(loader)


@pytest.fixture(params=["augmented", "transformed"])
def data(request, table, transform):
    if request.param == "augmented":
        return AugmentedDataset(table, transform.augmenter)
    return table.with_transform(transform)


class ReadsTwice:
    def __init__(self, data):
        self.data = data

    def __len__(self):
        return len(self.data)

    def __getitem__(self, index):
        return self.data[index]["source"], self.data[index]["target"]


@pytest.mark.parametrize("loading", [{"batch_size": None}, {"batch_size": 2, "num_workers": 1}])
@pytest.mark.parametrize(
    "wrapped",
    [
        lambda it: Subset(it, range(6)),
        lambda it: ConcatDataset([it, [{}] * 100]),
        lambda it: ConcatDataset([Subset(it, range(at, 24, 3)) for at in range(3)]),
        ReadsTwice,
    ],
)
def test_a_second_pass_through_a_wrapper_is_an_error(data, wrapped, loading):
    loader = DataLoader(wrapped(data), collate_fn=len, **loading)
    assert list(loader)
    with pytest.raises(lexsym.UsageError, match="same epoch"):
        list(loader)


def test_a_smaller_split_may_be_scored_often_in_one_epoch(data):
    list(DataLoader(Subset(data, range(21)), batch_size=3))
    for _ in range(4):
        list(DataLoader(Subset(data, range(21, 24)), batch_size=3))


@pytest.mark.parametrize("read", [list, lambda it: [it[at] for at in range(len(it))]])
def test_a_second_pass_with_no_loader_is_warned_of(data, read):
    with warnings.catch_warnings(action="error"):
        assert all(data[3] == data[3] for _ in range(50))
        if isinstance(data, datasets.Dataset):
            assert list(data["source"]) != list(data["target"])
        first = read(data)
        assert list(DataLoader(data, batch_size=4))
    with pytest.warns(UserWarning, match="same epoch"):
        assert read(data) == first


@pytest.mark.parametrize("how", [{}, {"batched": True}])
def test_each_repetition_of_a_stream_is_an_epoch(table, transform, how):
    stream = table.to_iterable_dataset().map(transform, **how)
    four = [source for epoch in range(4) for source in wanted(table, transform, epoch)]
    twice = stream.repeat(2)
    first = sources(twice)
    twice.set_epoch(1)
    assert first + sources(twice) == four
    assert sources(stream.repeat(None).take(96)) == sources(stream.repeat(2).repeat(2)) == four


def test_a_stream_that_is_repeated_before_its_map_needs_indices(table, transform):
    stream = table.to_iterable_dataset().repeat(2).remove_columns("id")
    with pytest.raises(lexsym.UsageError, match="repeated before"):
        list(stream.map(transform))
    made = sources(stream.map(transform, with_indices=True))
    assert made[:24] != made[24:]


def test_the_tagger_example_trains_on_new_rows_in_each_epoch(root, encoder, script):
    printed = script(
        (root / "examples/tagger.py").read_text(), root / "examples/travel.conll", encoder
    )
    seen, given = map(int, printed.split("trained on ")[1].split(" sentences, made from "))
    assert seen > 2 * given


def test_a_fit_keeps_held_out_sentences_out_of_every_call(tmp_path):
    verbs = ["walk", "jump", "run", "look"]
    pairs = [(it, it.upper()) for it in verbs] + [("walk twice", "WALK WALK")]

    def sources(aug):
        row = {"source": "walk twice", "target": "WALK WALK"}
        calls = {aug(pairs[4], 4, epoch)[0] for epoch in range(12)}
        assert calls == {aug(row, 4, epoch)["source"] for epoch in range(12)}
        assert calls == {source for source, _ in aug.generate("all")}
        return calls

    assert sources(lexsym.Augmenter.fit(pairs)) == {"jump twice", "run twice", "look twice"}
    held = [{"question": "Jump twice!"}]
    aug = lexsym.Augmenter.fit(pairs, exclude=held)
    assert sources(aug) == sources(pickle.loads(pickle.dumps(aug))) == {"run twice", "look twice"}

    aug.save(tmp_path / "model.json")
    assert "Jump twice" not in (tmp_path / "model.json").read_text()
    with pytest.raises(lexsym.UsageError, match="exclude="):
        lexsym.Augmenter.load(tmp_path / "model.json")
    assert sources(lexsym.Augmenter.load(tmp_path / "model.json", exclude=held)) == sources(aug)
    command = [sys.executable, "-m", "lexsym", "generate", tmp_path / "model.json"]
    assert b"--exclude FILE" in subprocess.run(command, capture_output=True, check=False).stderr
