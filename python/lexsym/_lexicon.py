"""Lexicons, their groups of symmetries, and the composition procedures of specs."""

import json
import os
from collections.abc import Mapping
from functools import cached_property
from typing import Any, TypeAlias

from lexsym import _lexsym, _notebook
from lexsym._files import Inputs, StrPath, inputs_of, refuse_overwrite
from lexsym._pickles import Pickled


class Lexicon(Pickled):
    """Symbols, and relations between them."""

    _inputs: Inputs = ()

    def __init__(self, text: str, *, name: str = "the lexicon") -> None:
        """Parses a spec, JSON, triples, a table of features, UniMorph or a DIMACS graph.

        Errors call the text `name`, and the files that it includes are looked for beside that.
        """
        self._native = _lexsym.Lexicon(text, name)
        self._inputs = inputs_of(*self._native.included_files())

    @staticmethod
    def read(path: StrPath, *, encoding: str | None = None) -> "Lexicon":
        """Reads a file, or the bundled spec with this name."""
        lexicon = Lexicon(_lexsym.text_of(path, encoding), name=os.fspath(path))
        lexicon._inputs += inputs_of(path)
        return lexicon

    @staticmethod
    def _wrap(native: _lexsym.Lexicon, inputs: Inputs) -> "Lexicon":
        lexicon = Lexicon.__new__(Lexicon)
        lexicon._native, lexicon._inputs = native, inputs
        return lexicon

    @cached_property
    def symbols(self) -> list[str]:
        return self._native.symbols()

    @cached_property
    def relations(self) -> dict[str, list[tuple[str, ...]]]:
        """The tuples of each relation. Types and `means` are relations too."""
        stored = json.loads(self.to_json())["relations"]
        return {name: [tuple(row) for row in it["tuples"]] for name, it in stored.items()}

    @cached_property
    def notes(self) -> list[str]:
        """What is odd in its files without being a mistake, such as a repeated tuple."""
        return self._native.notes()

    def violation(self, moves: Mapping[str, str]) -> str | None:
        """Why this map of symbols does not preserve the relations, or `None` if it does."""
        return self._native.violation(list(moves.items()))

    def group(self, *, budget: int | None = None) -> "Group":
        """The symmetries, or a subgroup if finding all takes more than `budget` steps."""
        group = Group.__new__(Group)
        group._find(self, budget)
        return group

    def to_json(self) -> str:
        return self._native.to_json()

    def save(self, path: StrPath) -> None:
        """Writes it as JSON."""
        refuse_overwrite(path, self._inputs)
        self._native.save(path)

    def _state(self) -> dict[str, Any]:
        return {"text": self.to_json()}

    def __repr__(self) -> str:
        return f"<Lexicon of {_notebook.counted(len(self.symbols), 'symbol')}>"

    def _repr_html_(self) -> str:
        rows = (
            (name, len(tuples), ", ".join(" ".join(members) for members in tuples[:100]))
            for name, tuples in self.relations.items()
        )
        caption = repr(self).strip("<>")
        return _notebook.table(caption, ("relation", "size", "tuples"), rows, len(self.relations))


LexiconLike: TypeAlias = Lexicon | StrPath


def as_lexicon(given: LexiconLike | None) -> Lexicon | None:
    if given is None or isinstance(given, Lexicon):
        return given
    if not isinstance(given, str | os.PathLike):
        raise TypeError(f"a lexicon is a Lexicon, a path or a name, not {type(given).__name__}")
    return Lexicon.read(given)


class Group(Pickled):
    """The permutations of a lexicon's symbols that preserve every relation.

    A symmetry is a dictionary of the symbols that it moves. If `is_complete` is false, the budget
    ran out and this is a subgroup. `order` is `None` past 1,000 digits.
    """

    def __init__(self) -> None:
        raise TypeError("use Lexicon.group()")

    def _find(self, lexicon: Lexicon, budget: int | None) -> None:
        self._lexicon, self._budget = lexicon, budget
        self._native = _lexsym.Group(lexicon._native, budget)
        digits, self.order_log10 = self._native.order()
        self.order = None if digits is None else int(digits)
        self.is_complete = self._native.is_complete()

    @cached_property
    def structure(self) -> str:
        """Such as `S4 x S2`."""
        return self._native.structure()

    @cached_property
    def orbits(self) -> list[list[str]]:
        """The sets of symbols that can become each other. A fixed symbol is alone in its own."""
        return self._native.orbits()

    @cached_property
    def generators(self) -> list[dict[str, str]]:
        return [dict(moves) for moves in self._native.generators()]

    def sample(self, seed: int) -> dict[str, str]:
        """A symmetry drawn uniformly."""
        return dict(self._native.sample(seed))

    def taking(self, old: str, new: str) -> dict[str, str] | None:
        """A symmetry that takes one symbol to another, if there is one."""
        moves = self._native.taking(old, new)
        return None if moves is None else dict(moves)

    def to_dot(self) -> str:
        """The lexicon as a picture for Graphviz, with a colour for each orbit."""
        return self._native.to_dot()

    def _state(self) -> dict[str, Any]:
        return {"lexicon": self._lexicon, "budget": self._budget}

    def _restore(self, state: dict[str, Any]) -> None:
        self._find(state["lexicon"], state["budget"])

    def __repr__(self) -> str:
        return str(self._native)

    def _repr_html_(self) -> str:
        moving = [(len(orbit), ", ".join(orbit)) for orbit in self.orbits if len(orbit) > 1]
        caption = "\n".join(repr(self).splitlines()[:2])
        return _notebook.table(caption, ("size", "moving orbit"), moving, len(moving))


class Procedure(Pickled):
    """The composition procedure that a spec describes."""

    _inputs: Inputs = ()

    def __init__(self, text: str, *, name: str = "the spec") -> None:
        """Parses a TOML spec. Errors call the text `name`."""
        self._native = _lexsym.Procedure(text, name)
        self._inputs = inputs_of(*self._native.included_files())
        self.text = text
        # A pickle reads the included files again, perhaps from another working folder.
        self.name = os.path.abspath(name) if self._inputs else name

    @staticmethod
    def read(path: StrPath, *, encoding: str | None = None) -> "Procedure":
        """Reads a file, or the bundled spec with this name."""
        procedure = Procedure(_lexsym.text_of(path, encoding), name=os.fspath(path))
        procedure._inputs += inputs_of(path)
        return procedure

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon._wrap(self._native.lexicon(), self._inputs)

    def _prepared(self, trusted: _lexsym.Rows | None) -> "Procedure":
        """A copy whose open word classes are filled, which a pickle does not keep."""
        ready = Procedure.__new__(Procedure)
        vars(ready).update(vars(self), _native=self._native.prepared(trusted))
        return ready

    def _state(self) -> dict[str, Any]:
        return {"text": self.text, "name": self.name}

    def __repr__(self) -> str:
        return f"<Procedure of {self.name}>"
