"""`exclude=` and `report(test=)` take the same sentences for held out as the command does."""

import pytest

import lexsym

TRAIN = [("walk", "WALK"), ("jump", "JUMP"), ("look", "LOOK"), ("walk twice", "WALK WALK")]


@pytest.fixture
def augmenter():
    return lexsym.Augmenter.fit(TRAIN)


def test_a_sentence_is_held_out_in_any_column_and_case(augmenter, tmp_path):
    path, sources, targets = (tmp_path / name for name in ("t.tsv", "t.src", "t.tgt"))
    path.write_text("JUMP JUMP\tJump  twice!\n")
    sources.write_text("jump twice")
    targets.write_text("JUMP JUMP")
    parallel = lexsym.read(sources, targets=targets)
    everything = augmenter.generate("all")
    for test in (path, lexsym.read(path), parallel, [("t1", "JUMP TWICE.", "JUMP JUMP")]):
        assert list(augmenter.generate("all", exclude=test)) == [("look twice", "LOOK LOOK")]
        assert "new holds" in str(lexsym.report(everything, against=TRAIN, test=test))


def test_a_file_with_nothing_in_common_is_an_error(augmenter, tmp_path):
    path = tmp_path / "ids.txt"
    path.write_text("17\n4\n")
    with pytest.raises(lexsym.InputError, match="nothing in common"):
        augmenter.generate(exclude=path)


def test_a_kept_text_that_matches_nothing_gets_a_note():
    assert any(
        "`hop` matches nothing" in it for it in lexsym.Augmenter.fit(TRAIN, keep=["hop"]).notes
    )
