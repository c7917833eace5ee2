"""Learning a lexicon."""

from functools import cached_property

from lexsym import _lexsym, _notebook, plugins
from lexsym.data import Data, as_dataset
from lexsym.lexicon import Lexicon, Path


class Induction:
    """A learned lexicon, and an account of the words that are not in its types."""

    def __init__(self, native: _lexsym.Induction) -> None:
        self._native = native

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon._wrap(self._native.lexicon())

    @cached_property
    def types(self) -> list[list[str]]:
        """The sets of source words that are exchanged."""
        return self._native.types()

    @cached_property
    def left_alone(self) -> dict[str, str]:
        """Each source word that is in no type, and why."""
        return dict(self._native.left_alone())

    def meanings(self, word: str) -> list[str]:
        """The target symbols that go with a source word."""
        return self._native.meanings(word)

    def save(self, path: Path) -> None:
        """Writes the lexicon: as JSON if the name ends in `.json`, and otherwise as a TOML spec."""
        self._native.save(path)

    def __repr__(self) -> str:
        return str(self._native)

    def _repr_html_(self) -> str:
        def entry(word: str) -> str:
            return " → ".join([word, " ".join(self.meanings(word))]).removesuffix(" → ")

        rows = ((len(words), ", ".join(map(entry, words))) for words in self.types)
        caption = f"{repr(self).splitlines()[0]}; {len(self.left_alone):,} left alone"
        return _notebook.table(caption, ("size", "type"), rows, len(self.types))


def induce(examples: Data, *, composition: plugins.CompositionLike | None = None) -> Induction:
    """Learns each word's meaning, and which words are interchangeable.

    With a composition, types are split until a large sample of swaps holds none that it refutes.
    """
    composition = plugins.opened(composition)
    data = as_dataset(examples, plugins.layout_of(composition))
    return Induction(_lexsym.Induction(data._rows, plugins.native_judge(composition)))
