"""What is public, and what its pickles hold."""

import importlib
import inspect
import io
import pickle
import pkgutil
import re
from typing import Protocol

import pytest

import lexsym

MODULES = ["", ".datasets", ".errors", ".neural", ".plugins", ".ray", ".torch", ".transformers"]
WALK = ("walk twice", "WALK WALK")


@pytest.fixture(scope="module")
def public():
    modules = [importlib.import_module(f"lexsym{name}") for name in MODULES]
    return [getattr(module, name) for module in modules for name in module.__all__]


@pytest.fixture(scope="module")
def opened(stored):
    """The objects in the stored pickles, and the module and name of all that those import."""
    objects, named = {}, set()

    class Watchful(pickle.Unpickler):
        def find_class(self, module, name):
            named.add((module, name))
            return super().find_class(module, name)

    for name in ("core", "wrappers", "neural", "probe", "tables"):
        objects |= Watchful(io.BytesIO((stored / f"{name}-1.pickle").read_bytes())).load()
    Watchful(io.BytesIO(pickle.dumps(objects))).load()
    return objects, named


def test_every_other_module_is_private():
    names = (it.name for it in pkgutil.walk_packages(lexsym.__path__, "lexsym."))
    assert sorted(name for name in names if "._" not in name) == [
        f"lexsym{it}" for it in MODULES[1:]
    ]


def test_optional_arguments_are_keywords(public):
    members = [
        it for owner in public if isinstance(owner, type) for _, it in inspect.getmembers(owner)
    ]
    positional = {
        function.__qualname__
        for function in public + members
        if inspect.isroutine(function)
        and str(getattr(function, "__module__", "")).startswith("lexsym")
        for parameter in inspect.signature(function).parameters.values()
        if parameter.default is not parameter.empty and parameter.kind != parameter.KEYWORD_ONLY
    }
    # `map` passes a `Transform` its indices by position, and Ray's `verify` takes a composition so.
    exceptions = {"InputError.__init__", "Transform.__call__"}
    exceptions |= {"Augmenter.__call__", "Augmenter.generate", "verify"}
    assert {name for name in positional if not re.search(r"\._[a-z]", name)} == exceptions


def test_pickles_name_each_public_class_and_nothing_else(public, opened):
    classes = {it for it in public if isinstance(it, type) and Protocol not in it.__bases__}
    assert opened[1] == {(it.__module__, it.__name__) for it in classes - {lexsym.Induction}}
    assert not any("._" in module for module, _ in opened[1])
    with pytest.raises(TypeError, match="pickle its `lexicon`"):
        pickle.dumps(lexsym.induce([WALK]))


def test_pickles_of_version_1_open(opened):
    old = opened[0]
    assert (list(old["dataset"]), old["dataset"].column("id")) == ([WALK], ["c"])
    assert list(old["generated"]) == [("jump twice", "JUMP JUMP")]
    assert (old["generated"].origins[0].parent, old["generated"].summary.made) == (2, 1)
    assert old["group"].order == old["lexicon"].group().order == 2
    assert lexsym.verify([("walk", "I_WALK")], composition=old["procedure"]).valid == 1
    assert old["verdicts"][0] == lexsym.Judgement("invalid", cause="wrong", expected="WALK")
    assert old["report"].figures["outputs"][0]["novel"]["count"] == 1
    assert (old["probe"].holds, old["probe"].words) == (False, {"jump": 2})
    assert old["picture"] == lexsym.Picture(1, 1, b"rgb")
    assert (str(old["input error"]), old["input error"].line) == ("a.tsv: bad", 3)

    assert (old["augmented"].epoch, old["augmented"][2]) == (3, ("jump twice", "JUMP JUMP"))
    assert old["transform"].epoch == 4
    assert old["transform"]({"q": WALK[0], "a": WALK[1]}) == {"q": "jump twice", "a": "JUMP JUMP"}

    assert old["agreement"].judge([("bax met dib", "meet(BAX, DIB)")])[0].verdict == "unknown"
    assert old["reorderer"].reorder([[("x", "a"), ("y", "b")]]) == ["b(a)"]
    assert old["answerer"].answer([("top", "1 0 0 2"), ("end", "1 0 0 2")]) == ["1", "2"]
    assert len(old["vqvae"].encode([old["picture"]])[0]) == old["vqvae settings"].grid == 2

    assert old["tagger"].tag(["fly to oslo"]) == [[(7, 11, "town")]]
    assert old["callback"].data.epoch == 2
    assert old["callback"].data({"tokens": ["to", "oslo"], "tags": [0, 1]})["tags"] == [0, 1, 2]
    assert old["frame"].table().dtypes.astype(str).tolist() == ["int16", "str", "str"]


def test_a_newer_pickle_is_refused(opened, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(lexsym._pickles, "VERSION", 2)
        newer = [pickle.dumps(it) for it in opened[0].values()]
    for content in newer:
        with pytest.raises(pickle.UnpicklingError, match="upgrade lexsym"):
            pickle.loads(content)
