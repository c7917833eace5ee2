"""An epoch reaches every copy, or there is an error."""

import copy
import pickle

import datasets
import pytest
from torch.utils.data import DataLoader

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


def test_the_tagger_example_trains_on_new_rows_in_each_epoch(root, encoder, script):
    printed = script(
        (root / "examples/tagger.py").read_text(), root / "examples/travel.conll", encoder
    )
    seen, given = map(int, printed.split("trained on ")[1].split(" sentences, made from "))
    assert seen > 2 * given
