"""Learning a lexicon."""

from functools import cached_property
from typing import NoReturn

from lexsym import _adapters, _lexsym, _notebook
from lexsym._data import Data, as_dataset
from lexsym._files import Inputs, StrPath, inputs_of, refuse_overwrite
from lexsym._lexicon import Lexicon


class Induction:
    """A learned lexicon, and an account of the words that are not in its types."""

    _native: _lexsym.Induction
    _inputs: Inputs

    def __init__(self) -> None:
        raise TypeError("use lexsym.induce()")

    @staticmethod
    def _wrap(native: _lexsym.Induction, inputs: Inputs) -> "Induction":
        induction = Induction.__new__(Induction)
        induction._native, induction._inputs = native, inputs
        return induction

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon._wrap(self._native.lexicon(), self._inputs)

    @cached_property
    def types(self) -> list[list[str]]:
        """The sets of source words that are exchanged."""
        return self._native.types()

    @cached_property
    def left_alone(self) -> dict[str, str]:
        """Each source word that is in no type, and why."""
        return dict(self._native.left_alone())

    @property
    def notes(self) -> list[str]:
        """What the command would say about the learning, such as rows too long to learn from."""
        return self._native.notes()

    def meanings(self, word: str) -> list[str]:
        """The target symbols that go with a source word."""
        return self._native.meanings(word)

    def save(self, path: StrPath) -> None:
        """Writes the lexicon: as JSON if the name ends in `.json`, and otherwise as a TOML spec."""
        refuse_overwrite(path, self._inputs)
        self._native.save(path)

    def __getstate__(self) -> NoReturn:
        raise TypeError("an Induction cannot be pickled: save it, or pickle its `lexicon`")

    def __repr__(self) -> str:
        return str(self._native)

    def _repr_html_(self) -> str:
        def entry(word: str) -> str:
            return " → ".join([word, " ".join(self.meanings(word))]).removesuffix(" → ")

        rows = ((len(words), ", ".join(map(entry, words))) for words in self.types)
        caption = f"{repr(self).splitlines()[0]}; {len(self.left_alone):,} left alone"
        return _notebook.table(caption, ("size", "type"), rows, len(self.types))


def induce(examples: Data, *, composition: _adapters.CompositionLike | None = None) -> Induction:
    """Learns each word's meaning, and which words are interchangeable.

    With a composition, types are split until a large sample of swaps holds none that it refutes.
    """
    composition = _adapters.as_composition(composition)
    data = as_dataset(examples, _adapters.layout_of(composition))
    native = _lexsym.Induction(data._rows, _adapters.native_judge(composition))
    return Induction._wrap(native, inputs_of(data, composition))
