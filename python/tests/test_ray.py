"""Ray Data, on a local Ray that stays on loopback."""

import os
import site
import tempfile
from pathlib import Path

import psutil
import pytest
import ray

import lexsym
import lexsym.ray


@pytest.fixture(scope="module", autouse=True)
def local_ray():
    # A short path, since Ray puts sockets under it.
    with tempfile.TemporaryDirectory(prefix="ray") as folder:
        # Without this file in its home, Ray asks the clouds' metadata servers where it is running,
        # even with usage statistics and the dashboard off.
        Path(folder, "ray_bootstrap_config.yaml").write_text("{}")
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PYTHONUSERBASE", site.getuserbase())
            patch.setenv("HOME", folder)
            assert ray.util.get_node_ip_address() == "127.0.0.1"
            ray.init(
                address="local",
                num_cpus=2,
                num_gpus=0,
                # To describe a TPU, it would ask the metadata server too.
                resources={"TPU": 0},
                include_dashboard=False,
                object_store_memory=200 * 2**20,
                _temp_dir=folder,
                # Workers start slowly, and on a busy machine nice ones hardly run.
                _system_config={"worker_niceness": 0, "kill_idle_workers_interval_ms": 0},
            )
            ray.data.DataContext.get_current().enable_progress_bars = False
            try:
                yield
            finally:
                ray.shutdown(wait_for_processes=True)


def table(pairs, shards=1):
    rows = [{"question": source, "answer": target, "id": 7} for source, target in pairs]
    return ray.data.from_items(rows, override_num_blocks=shards)


COLUMNS = ("question", "answer")


def rows_of(result):
    return sorted((row["question"], row["answer"], row["trust"]) for row in result.take_all())


def expected(augmenter, pairs, draws):
    """What a single process makes, by the documented rule."""
    indices = lexsym.Dataset(pairs)._rows.fingerprints()
    made = [
        it for epoch in range(draws) for it in augmenter.trace(pairs, indices, epoch=epoch) if it
    ]
    return sorted({(*texts, origin.trust) for texts, origin in made if texts not in pairs})


def test_ray_listens_on_loopback_only():
    ours = [psutil.Process(), *psutil.Process().children(recursive=True)]
    sockets = [it for process in ours if process.is_running() for it in process.net_connections()]
    hosts = {it.laddr.ip for it in sockets if it.status == psutil.CONN_LISTEN}
    assert hosts and hosts <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}


def test_a_sample_depends_on_neither_shards_nor_order_nor_repeats(commands):
    one = lexsym.ray.sample(table(commands), 40, columns=COLUMNS)
    other = lexsym.ray.sample(table(commands[::-1] + commands[:1] * 5000, 3), 40, columns=COLUMNS)
    assert list(one) == list(other)
    assert len(set(one) & set(commands)) == 40


def test_the_rows_depend_on_neither_shards_nor_workers(commands):
    augmenter = lexsym.Augmenter.fit(lexsym.ray.sample(table(commands), 10_000, columns=COLUMNS))
    wanted = expected(augmenter, commands, draws=4)
    assert 300 < len(wanted) < 4 * len(commands)

    options = ray.data.DataContext.get_current().execution_options
    unlimited = options.resource_limits
    for pairs, shards, parts, workers in [(commands, 1, 1, 1), (commands[::-1] * 2, 5, 3, 2)]:
        options.resource_limits = unlimited.copy(cpu=workers)
        made = lexsym.ray.augment(
            table(pairs, shards), augmenter, columns=COLUMNS, draws=4, partitions=parts
        )
        assert rows_of(made) == wanted
    options.resource_limits = unlimited


def test_a_worker_that_dies_midway_changes_nothing(commands, tmp_path):
    grave, calls = str(tmp_path / "died"), []

    def dies_once(example):
        calls.append(example)
        if len(calls) > 60 and not os.path.exists(grave):
            Path(grave).touch()
            os._exit(1)
        return "thrice" not in example[0]

    mortal = lexsym.Augmenter.fit(commands, composition=dies_once)
    made = lexsym.ray.augment(table(commands, 4), mortal, columns=COLUMNS, draws=2, partitions=2)
    rows = rows_of(made)
    assert os.path.exists(grave)
    assert rows == expected(mortal, commands, draws=2)
    assert rows and all("thrice" not in source and trust == "checked" for source, _, trust in rows)


def test_excluded_sources_stay_out_and_the_rest_is_verified(commands):
    augmenter = lexsym.Augmenter.fit(commands)
    wanted = expected(augmenter, commands, draws=1)
    held_out = ray.data.from_items([{"question": f" {row[0].upper()}?"} for row in wanted[::2]])
    made = lexsym.ray.augment(
        table(commands, 2), augmenter, columns=COLUMNS, exclude=held_out, partitions=2
    )
    checked = lexsym.ray.verify(made, "scan", columns=COLUMNS).materialize()
    assert rows_of(checked) == wanted[1::2]
    assert {row["verdict"] for row in checked.take_all()} == {"valid"}
    local = [{"a": target, "b": source} for source, target, _ in wanted[::2]]
    made = lexsym.ray.augment(
        table(commands), augmenter, columns=COLUMNS, exclude=local, partitions=2
    )
    assert rows_of(made) == wanted[1::2]

    rows = table([("jump twice", "I_JUMP"), ("hop", "I_HOP")])
    found = {
        (row["id"], row["verdict"])
        for row in lexsym.ray.verify(rows, "scan", columns=COLUMNS).take()
    }
    assert found == {(7, "invalid"), (7, "unknown")}


def test_empty_shards_and_parts_larger_than_a_block_change_nothing(commands, monkeypatch):
    monkeypatch.setattr(ray.data.DataContext.get_current(), "target_max_block_size", 4096)
    augmenter, kept = lexsym.Augmenter.fit(commands), commands[:100]
    shards = table(commands, 4).filter(lambda row: (row["question"], row["answer"]) in kept)
    made = lexsym.ray.augment(shards, augmenter, columns=COLUMNS, draws=8, partitions=2)
    assert rows_of(made) == expected(augmenter, kept, draws=8)
    assert shards.context.shuffle_strategy == ray.data.DataContext.get_current().shuffle_strategy
    assert shards.context.shuffle_strategy != made.context.shuffle_strategy


def test_whole_records_depend_on_no_shards_and_are_verified_with_no_spec(root):
    tagged = lexsym.read(root / "examples/travel.conll")
    more = lexsym.Augmenter.fit(tagged).generate(40).records()
    rows = [{"id": at, "tokens": it["tokens"], "tags": it["tags"]} for at, it in enumerate(more)]
    some = lexsym.ray.sample(ray.data.from_items(rows), 100)
    augmenter = lexsym.Augmenter.fit(some, values={"town": ["St Johann im Pongau"]})

    def made(shards):
        shared = ray.data.from_items(rows, override_num_blocks=shards)
        new = lexsym.ray.augment(shared, augmenter, draws=3, partitions=2).take_all()
        return sorted(new, key=lambda row: row["id"])

    new = made(1)
    assert new == made(3) and new[0]["id"] == 40 and len({row["id"] for row in new}) == len(new)
    assert all(len(row["tokens"]) == len(row["tags"]) for row in new)
    assert any("Pongau" in row["tokens"] for row in new)
    new[0]["tags"].pop()
    judged = lexsym.ray.verify(ray.data.from_items(new), against=some).take_all()
    assert [row["id"] for row in judged if row["verdict"] == "invalid"] == [40]


def test_ids_are_renewed_inside_objects_and_a_missing_one_stays_missing(atlas):
    rows = [
        row | {"id": f"r{at}", "meta": {"id": at, "uid": f"u{at}", "lang": "en"}}
        for at, row in enumerate(atlas.records())
    ]
    augmenter = lexsym.Augmenter.fit(rows[:20])
    for row in rows[::2]:
        row["id"] = None
    shards = ray.data.from_items(rows, override_num_blocks=2)
    new = lexsym.ray.augment(shards, augmenter, draws=3, partitions=2).take_all()
    numbers, texts = ({row["meta"][key] for row in new} for key in ("id", "uid"))
    assert len(numbers) == len(texts) == len(new) > 24 and min(numbers) == 24
    assert all("~" in it for it in texts) and {row["meta"]["lang"] for row in new} == {"en"}
    assert {row["id"] and row["id"][0] for row in new} == {"r", None}


def test_nothing_new_is_an_empty_table(commands):
    idle = lexsym.Augmenter.fit(commands, leave=1.0)
    assert lexsym.ray.augment(table(commands), idle, columns=COLUMNS, partitions=2).count() == 0
    nothing = table(commands, 2).filter(lambda row: False)
    assert (
        lexsym.ray.augment(nothing, idle, columns=COLUMNS, exclude=nothing, partitions=2).count()
        == 0
    )


def test_wrong_arguments_are_refused(commands):
    augmenter = lexsym.Augmenter.fit(commands)
    with pytest.raises(lexsym.UsageError, match="one column for each"):
        lexsym.ray.augment(table(commands), augmenter, columns=["question"])
    with pytest.raises(lexsym.UsageError, match="against="):
        lexsym.ray.verify(table(commands), "cogs", columns=COLUMNS)
    with pytest.raises(
        ray.exceptions.RayTaskError, match="no column `source`, only question, answer, id"
    ):
        lexsym.ray.augment(table(commands), augmenter).count()


def test_the_example_in_the_manual(manual, commands, tmp_path, monkeypatch):
    [block] = [block for block in manual if "lexsym.ray" in block]
    monkeypatch.chdir(tmp_path)
    for name, pairs in {"train": commands, "test": [("jump twice", "I_JUMP I_JUMP")]}.items():
        table(pairs).drop_columns(["id"]).write_parquet(str(tmp_path / name))
    exec(block, {})  # noqa: S102
    more = ray.data.read_parquet(str(tmp_path / "more"))
    sources = [row["question"] for row in more.take_all()]
    assert len(sources) == len(set(sources)) > 300 and "jump twice" not in sources
