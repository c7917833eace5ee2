"""The manual's examples, run as written. That of Ray is in test_ray.py."""

import shutil


def test_the_examples_run_in_order(manual, root, tmp_path, script):
    shutil.copytree(root / "examples", tmp_path / "examples")
    blocks = [block for block in manual if "lexsym.ray" not in block]
    assert len(blocks) == len(manual) - 1 > 5
    assert script("\n".join(blocks)).startswith("jump twice JUMP JUMP\n")
