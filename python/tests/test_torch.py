"""Online augmentation in a real `DataLoader`."""

import pytest
from torch.utils.data import DataLoader

import lexsym
from lexsym.torch import AugmentedDataset


@pytest.mark.parametrize(
    ("method", "loading"),
    [
        ("swap", {}),
        ("archer", {"num_workers": 2, "multiprocessing_context": "fork"}),
        ("geca", {"num_workers": 2, "multiprocessing_context": "fork", "persistent_workers": True}),
        (
            "swap",
            {"num_workers": 1, "multiprocessing_context": "spawn", "persistent_workers": True},
        ),
    ],
)
def test_each_epoch_is_fresh_and_alike_with_any_workers(atlas, method, loading):
    augmenter = lexsym.Augmenter.fit(atlas, method=method)
    data = AugmentedDataset(atlas, augmenter)
    loader = DataLoader(data, batch_size=5, timeout=120 if loading else 0, **loading)
    epochs = []
    for epoch in (0, 1, 0):
        data.set_epoch(epoch)
        epochs.append([pair for batch in loader for pair in zip(*batch, strict=True)])
        assert epochs[-1] == [augmenter(pair, at, epoch=epoch) for at, pair in enumerate(atlas)]
    assert epochs[0] == epochs[2] != epochs[1]


def test_items_transforms_and_subclasses(atlas):
    augmenter = lexsym.Augmenter.fit(atlas)
    data = AugmentedDataset(atlas, augmenter, transform=" | ".join)
    assert data[-1] == data[23] == " | ".join(augmenter(atlas[23], 23))
    assert next(iter(DataLoader(data, batch_size=2))) == [data[0], data[1]]

    class Sources(AugmentedDataset):
        def __getitem__(self, index):
            return super().__getitem__(index)[0]

    loader = DataLoader(Sources(atlas, augmenter), batch_size=1)
    assert next(iter(loader)) == [augmenter(atlas[0], 0)[0]]


def test_epochs_count_from_zero(atlas):
    with pytest.raises(lexsym.UsageError):
        AugmentedDataset(atlas, lexsym.Augmenter.fit(atlas)).set_epoch(-1)
