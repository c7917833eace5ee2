"""Hugging Face `datasets`."""

import datasets
import pytest
from torch.utils.data import DataLoader

import lexsym
import lexsym.datasets
from lexsym.datasets import Transform

COLUMNS = ("question", "query")


@pytest.fixture
def table(atlas, tmp_path):
    """It is read from Parquet, so that `map` keeps a cache."""
    made = lexsym.datasets.table(atlas, columns=COLUMNS).add_column("id", range(100, 124))
    made.to_parquet(tmp_path / "a.parquet")
    return datasets.Dataset.from_parquet(str(tmp_path / "a.parquet"), cache_dir=str(tmp_path))


def pairs(rows):
    return [(row["question"], row["query"]) for row in rows]


def test_parquet_in_and_out(table, atlas, tmp_path):
    examples = lexsym.datasets.examples(table, columns=COLUMNS)
    assert list(examples) == list(atlas)
    made = lexsym.Augmenter.fit(examples).generate(5)
    lexsym.datasets.table(made).to_parquet(tmp_path / "b.parquet")
    back = datasets.Dataset.from_parquet(str(tmp_path / "b.parquet"), cache_dir=str(tmp_path))
    assert list(lexsym.datasets.examples(back)) == list(made)
    assert list(back["trust"]) == made.trust


@pytest.mark.parametrize("how", [{}, {"batched": True, "batch_size": 5, "num_proc": 2}])
def test_map_gives_what_the_calls_give(table, atlas, how):
    augmenter = lexsym.Augmenter.fit(atlas, method="geca")
    mapped = table.map(Transform(augmenter, columns=COLUMNS, epoch=2), with_indices=True, **how)
    assert pairs(mapped) == augmenter.batch(atlas, range(24), epoch=2)
    assert list(mapped["id"]) == list(range(100, 124))


def test_the_cache_of_map_tells_seeds_and_epochs_apart(table, atlas):
    def cache(seed, epoch):
        transform = Transform(lexsym.Augmenter.fit(atlas, seed=seed), columns=COLUMNS, epoch=epoch)
        return table.map(transform, batched=True).cache_files[0]["filename"]

    assert len({cache(0, 0), cache(0, 0), cache(0, 1), cache(1, 0)}) == 3


def test_set_transform_is_fresh_in_each_epoch_of_persistent_workers(table, atlas):
    augmenter = lexsym.Augmenter.fit(atlas)
    transform = Transform(augmenter, columns=COLUMNS, index="id")
    table.set_transform(transform)
    loader = DataLoader(table, 7, num_workers=2, persistent_workers=True, collate_fn=pairs)
    for epoch in range(2):
        transform.set_epoch(epoch)
        wanted = augmenter.batch(atlas, range(100, 124), epoch=epoch)
        assert [pair for batch in loader for pair in batch] == pairs(table) == wanted
        assert list(table["question"]) == [source for source, _ in wanted]
    assert list(lexsym.datasets.examples(table, columns=COLUMNS)) == list(atlas)


def test_without_indices_a_row_depends_on_its_texts_alone(table, atlas):
    transform = Transform(lexsym.Augmenter.fit(atlas), columns=COLUMNS)
    forwards = pairs(table.with_transform(transform))
    backwards = table.select(range(23, -1, -1)).to_iterable_dataset().map(transform, batched=True)
    assert pairs(backwards)[::-1] == forwards != list(atlas)


def test_a_missing_column_is_named(table, atlas):
    with pytest.raises(lexsym.UsageError, match="no column `source`, only question, query, id"):
        table.map(Transform(lexsym.Augmenter.fit(atlas)))


def rooms():
    rows = [
        (f"{verb} the {room} lights", f"{verb}({room})", room, verb)
        for verb, some in {"dim": slice(3), "brighten": slice(1, 4), "test": slice(4)}.items()
        for room in ["hall", "attic", "living room", "cellar"][some]
    ]
    return datasets.Dataset.from_list(
        [
            {"id": at, "source": text, "target": call, "tokens": text.split(), "result": at * 7 % 5}
            | {"note": f"Asked about the {room}.", "sound": bytes([at]), "split": "train"}
            for at, (text, call, room, _) in enumerate(rows)
        ]
    )


@pytest.mark.parametrize("how", [{}, {"batched": True}])
def test_the_other_columns_follow(how):
    table = rooms()
    transform = Transform(lexsym.Augmenter.fit(lexsym.datasets.examples(table), keep=["dim"]))
    mapped = table.map(transform, with_indices=True, **how)
    changed = [new for old, new in zip(table, mapped, strict=True) if old != new]
    assert len(changed) > 5 and list(mapped["id"]) == list(range(10))
    for row in changed:
        room = row["target"].split("(")[1][:-1]
        assert row["tokens"] == row["source"].split() and row["note"] == f"Asked about the {room}."
        assert (row["result"], row["sound"], row["split"]) == (None, None, "train")


def test_a_column_that_the_fit_did_not_see_is_not_left_stale():
    table = rooms()
    transform = Transform(lexsym.Augmenter.fit(list(lexsym.datasets.examples(table))))
    mapped = table.map(transform, with_indices=True)
    changed = [new for old, new in zip(table, mapped, strict=True) if old != new]
    assert len(changed) > 5 and list(mapped["id"]) == list(range(10))
    for row in changed:
        room = row["target"].split("(")[1][:-1]
        assert (row["tokens"], row["note"], row["result"], row["sound"]) == (None, "", None, None)
        assert row["split"] == "train" and room in row["source"]
    carried = table.map(Transform(transform.augmenter, carry=["sound"]), with_indices=True)
    assert list(carried["sound"]) == list(table["sound"]) != list(mapped["sound"])
