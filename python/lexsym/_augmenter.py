"""Making new examples, one at a time or for a whole data set."""

import json
import operator
import os
import warnings
from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any, Literal, Self, TypedDict, Unpack, overload

from lexsym import _adapters, _lexsym, _notebook, _tables, _values, plugins
from lexsym._data import (
    Data,
    Dataset,
    Example,
    Table,
    as_dataset,
    held_out,
    held_out_parts,
    listed,
    outermost,
)
from lexsym._files import Inputs, StrPath, check_version, inputs_of, read_text, refuse_overwrite
from lexsym._generated import Generated, Origin
from lexsym._induction import Induction
from lexsym._lexicon import Lexicon, LexiconLike, Procedure, as_lexicon
from lexsym._pickles import Pickled
from lexsym._snapshot import Spans
from lexsym._tables import Record, TableType
from lexsym.errors import InputError, UsageError

VERSION = 1
"""Of the settings in a saved model."""

_ADAPTERS = {
    "reorderer": _adapters.ReordererAdapter,
    "sequence_model": _adapters.SequenceModelAdapter,
}


class Options(TypedDict, total=False):
    """What may differ between the uses of one model. `None` stands for the default."""

    seed: int
    leave: float
    exclude: Data | Iterable[Data] | None
    carry: Sequence[str] | None
    composition: _adapters.CompositionLike | None
    database: StrPath | None
    max_depth: int | None
    concatenate: int | None
    reorderer: _adapters.ReordererLike | None
    sequence_model: _adapters.SequenceModelLike | None
    sequences: Literal["auto", "automaton", "ngram", "mixture"] | None
    top_k: int | None
    temperature: float | None
    window: int | None
    min_length: int | None
    max_length: int | None
    lengthen: Literal["steer", "reject", "suppress"] | None
    drop_joint: float | None
    drop_sentence: float | None
    drop_meaning: float | None
    spread: float | None
    max_deviation: int | None
    types: bool | None
    word_order: bool | None


class Augmenter(Pickled):
    """Makes new examples. Get one from `fit` or `load`.

    A result depends only on the example, the seed, the index and the epoch, in any process.
    """

    _native: _lexsym.Augmenter
    _options: dict[str, Any]
    _inputs: Inputs = ()
    _type: TableType

    def __init__(self) -> None:
        raise TypeError("use Augmenter.fit(examples) or Augmenter.load(path)")

    @classmethod
    def fit(
        cls,
        examples: Data,
        *,
        method: str = "swap",
        lexicon: LexiconLike | None = None,
        keep: Iterable[str] = (),
        values: _values.Values | None = None,
        aligner: str | _adapters.AlignerLike | None = None,
        links: StrPath | Iterable[plugins.Links] | None = None,
        rank: int | None = None,
        **options: Unpack[Options],
    ) -> Self:
        """Prepares to augment examples like these: a `Dataset`, tuples of texts, a table or a file.

        Args:
            method: `swap`, `group`, `local`, `archer` or `grammar`; `auto`, which tests and mixes
                them; or a baseline, `substitute`, `geca`, `subs` or `scfg`.
            lexicon: By default, one is learned.
            keep: Words and phrases that must never change.
            values: New values for slots, arguments or columns: a dictionary of lists, a table, a
                file, or a list of those.
            database: Literals are drawn from it, and each new query is run in it.
            aligner: `hmm`, `ibm1`, `ibm2` or a plugin. Without one, a `Dataset`'s own links are
                used if it has any.
            links: A file of links, or for each example its `(i, j)` over the words.
            rank: The number of states of ARCHER's automaton. It asks for the paper's sampler.
            seed: All randomness comes from this. The default is 0.
            leave: The probability that a call leaves its example as it is. The default is 0.
            exclude: As for `generate`, but for calls too, so a training loop sees no test sentence.
            carry: Columns that keep the parent's value where `generate` would empty them.
            composition: What it refutes is never given out.
            options: The others are the command's flags of the same names.

        Raises:
            DeclinedError: The method does not suit the examples.
        """
        given, lexicon = _checked_options(options), as_lexicon(lexicon)
        composition = given.get("composition")
        data = as_dataset(examples, lexicon, _adapters.layout_of(composition))
        data._check_for_learning(has_lexicon=lexicon is not None)
        given = _with_held_out(given, data._rows)
        if aligner is not None and links is not None:
            raise UsageError("give an aligner or links, and not both")
        if not (aligner is None or isinstance(aligner, str)):
            aligner = _adapters.AlignerAdapter(aligner)
        wants_links = links is not None or (aligner is None and _lexsym.uses_links(method))
        keywords = _keywords(
            given,
            method=method,
            lexicon=lexicon and lexicon._native,
            keep=([keep] if isinstance(keep, str) else list(keep)) or None,
            values=_values.native(values) or None,
            aligner=aligner,
            links=_links(data, links) if wants_links else None,
            rank=rank,
        )
        judge = _adapters.native_judge(composition)
        augmenter = cls.__new__(cls)
        augmenter._native = _lexsym.Augmenter.fit(data._rows, judge, keywords)
        augmenter._options, augmenter._type = given, data._type
        files = [given.get("database"), *given.get("exclude", ()), *_values.native(values)]
        augmenter._inputs = inputs_of(data, lexicon, composition, links, *files)
        return augmenter

    @overload
    def __call__(self, example: Sequence[str], index: int, epoch: int = 0) -> Example: ...
    @overload
    def __call__(self, example: Mapping[Any, Any], index: int, epoch: int = 0) -> Record: ...
    def __call__(self, example: Any, index: int, epoch: int = 0) -> Any:
        """A new example in place of this one, or the example itself when nothing applies.

        A method that maps symbols changes the example. Any other draws a sample in its place.
        A dictionary gives a dictionary, in which each column has its fate, but ids are kept.
        """
        if type(example) is tuple or not _tables.is_record(example):
            return self._native.apply(example, index, epoch)
        [made] = self._replaced([dict(example)], [index], epoch)
        if made is None:
            return example
        return (
            made[0] if isinstance(example, Mapping) else type(example)(made[0], name=example.name)
        )

    def batch(
        self, examples: Iterable[Sequence[str]] | Table, indices: Iterable[int], *, epoch: int = 0
    ) -> Any:
        """What a call gives for each example and its index: a list, or a table of the same type."""
        rows = listed(examples)
        if (table := _tables.unpack(rows)) is None:
            return self._native.batch(rows, list(indices), epoch)
        its_type, records = table
        made = self._replaced(records, indices, epoch, its_type=its_type)
        result = its_type.table(
            [new[0] if new else old for old, new in zip(records, made, strict=True)]
        )
        return result.set_axis(rows.index) if its_type.kind == "pandas" else result

    def trace(
        self, examples: Iterable[Sequence[str]] | Table, indices: Iterable[int], *, epoch: int = 0
    ) -> list[tuple[Any, Origin] | None]:
        """Each new example with its origin, and `None` where the example stays as it is."""
        rows = listed(examples)
        if table := _tables.unpack(rows):
            return self._replaced(table[1], indices, epoch, its_type=table[0])
        drawn = self._native.draw(rows, list(indices), epoch)
        return [made and (tuple(made[0]), Origin._of(*made[1])) for made in drawn]

    def _replaced(
        self,
        records: list[Record],
        indices: Iterable[int] | None,
        epoch: int,
        *,
        its_type: TableType | None = None,
        keys: list[str] | None = None,
        carry: Container[str] = (),
    ) -> list[tuple[Record, Origin] | None]:
        """Each new record with its origin, or `None` where the old one stays.

        With no `indices`, each is a hash of the record's texts.
        """
        its_type = (its_type or replace(self._type, labels={})).with_labels_of(self._type, records)
        self._refuse_numbers_for_names(its_type, records)
        keys = keys or self.examples._keys_for(None, map(str, records[0] if records else ()))
        lines = "\n".join(map(its_type.line, records))
        if indices is None:
            indices = self.examples._rows.with_keys(keys).parse(lines).fingerprints()
        made = self._native.replace(lines, keys, list(indices), epoch)
        changed = next((it for it, new in zip(records, made, strict=True) if new), {})
        typed = replace(its_type, columns=list(changed), spelled=self._type.spelled)

        def merged(old: Record, changes: str) -> Record:
            new = typed.record(changes) | {it: None for it in old if str(it) in self._type.opaque}
            # The engine takes a date or the like for a text, and so empties it to "".
            new = {
                key: None if it == "" and not isinstance(old.get(key), str) else it
                for key, it in new.items()
                if key not in carry
            }
            self._warn_of_unseen([str(key) for key in new if old.get(key) is not None], keys)
            return old | new

        return [
            new and (merged(old, new[0]), Origin._of(*new[1]))
            for old, new in zip(records, made, strict=True)
        ]

    def _refuse_numbers_for_names(self, its_type: TableType, records: list[Record]) -> None:
        """Tags that are numbers without class labels cannot be read, so no row would change."""
        for name, value in self._first_record.items():
            is_tags = isinstance(value, list) and isinstance(_tables.first_value(value, ""), str)
            if (
                is_tags
                and name not in its_type.labels
                and type(_tables.first_value(records, name)) is int
            ):
                raise UsageError(
                    f"the fit had names in `{name}`, and these rows have numbers\n"
                    "  help: fit on the table that has the class labels"
                )

    def _warn_of_unseen(self, changed: list[str], keys: list[str]) -> None:
        for name in set(changed).difference(self._known_columns, outermost(keys)):
            warnings.warn(
                f"the fit did not see the column `{name}`, so it is emptied in each changed row:"
                " fit on the whole table, or name it in a Transform's carry=",
                stacklevel=2,
            )

    @cached_property
    def _known_columns(self) -> set[str]:
        return outermost(self.fates) | set(self._type.opaque)

    @cached_property
    def _first_record(self) -> Record:
        return next(iter(self.examples[:1].records()), {})

    def generate(
        self, count: int | Literal["all"] | None = None, *, exclude: Data | Iterable[Data] = ()
    ) -> Generated:
        """Distinct examples that are not among the training ones: the rows of `lexsym augment`.

        Args:
            count: By default, as many as there are training examples. If the method finds fewer,
                the result's `summary` says why.
            exclude: No new example has a source that one of these holds, in any column or case,
                and with any final punctuation. A list may hold several `Dataset`s, tables or paths.
        """
        number = None if count is None or isinstance(count, str) else operator.index(count)
        if (number or 0) < 0 or (isinstance(count, str) and count != "all"):
            raise UsageError(f'the count is a number from 0, or "all", and not {count!r}')
        parts = held_out_parts(exclude)
        run = self._native.run(
            number, count == "all", [held_out(it, self.examples._rows) for it in parts]
        )
        return Generated._of(run, inputs_of(self, *parts), self._type)

    @property
    def method(self) -> str:
        return self._native.method()

    @property
    def seed(self) -> int:
        return int(self._options.get("seed", 0))

    @property
    def fields(self) -> tuple[str, ...]:
        return tuple(self._native.fields())

    @property
    def notes(self) -> list[str]:
        """What the command would say of the fit."""
        return self._native.notes()

    @property
    def fates(self) -> dict[str, str]:
        """Whether each column besides the texts `follows`, or is `kept`, `renewed` or `emptied`."""
        return dict(self._native.fates()) | dict.fromkeys(self._type.opaque, "emptied")

    @cached_property
    def examples(self) -> Dataset:
        """The examples that it was fitted on."""
        return Dataset._wrap(self._native.rows(), self._inputs, self._type)

    @cached_property
    def lexicon(self) -> Lexicon | None:
        """The lexicon in use, if the method maps symbols."""
        native = self._native.lexicon()
        return native and Lexicon._wrap(native, self._inputs)

    @cached_property
    def induction(self) -> Induction | None:
        """How the lexicon came about, if this very object learned it."""
        native = self._native.induction()
        return native and Induction._wrap(native, self._inputs)

    @property
    def grammar(self) -> str | None:
        """The grammar that was induced, as a TOML spec."""
        return self._native.grammar()

    def save(self, path: StrPath) -> None:
        """Writes a model, which holds the training examples and no code.

        `lexsym generate` reads it too. `load` needs any plugins, `database` and `exclude` again.
        """
        refuse_overwrite(path, self._inputs)
        options, objects = self._split()
        settings = {"version": VERSION, "options": options, "plugins": sorted(objects)}
        self._native.save(path, json.dumps(settings | {"table": asdict(self._type)}, default=str))

    @classmethod
    def load(cls, path: StrPath, **options: Unpack[Options]) -> Self:
        """Opens what `save` or `lexsym fit` wrote. The `options` replace those that were saved."""
        name, text = os.fspath(path), read_text(path)
        saved, needed, table_type = _settings(text, name)
        if missing := [key for key in needed if key not in options]:
            raise UsageError(
                f"{name} was saved with {missing[0]}=, which a model cannot hold: "
                f"pass {missing[0]}= again, or None to go without"
            )
        augmenter = cls.__new__(cls)
        given = _checked_options({**_with_procedure(saved), **options})
        augmenter._parse(text, name, given | {"exclude": None}, is_fitted=False)
        # Held-out rows are read to suit the model's, so those come first.
        given = _with_held_out(given, augmenter._native.rows())
        if "exclude" in given:
            augmenter._parse(text, name, given, is_fitted=False)
        augmenter._options = given
        files = [*map(given.get, ["composition", "database"]), *given.get("exclude", ())]
        augmenter._inputs = inputs_of(path, *files)
        augmenter._type = table_type
        return augmenter

    def _parse(self, text: str, name: str, options: dict[str, Any], *, is_fitted: bool) -> None:
        judge = _adapters.native_judge(options.get("composition"))
        keywords = _keywords(options, is_fitted=is_fitted)
        self._native, self._options = _lexsym.Augmenter.parse(text, name, judge, keywords), options

    def _split(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The options that JSON can hold, and those that run code, open a file or are held out."""
        plain, objects = {}, {}
        for key, value in self._options.items():
            if isinstance(value, Procedure):
                plain[key] = {"text": value.text, "name": value.name}
            elif key in ("composition", "database", "exclude") or key in _ADAPTERS:
                objects[key] = value
            else:
                # NumPy's numbers have `item`.
                plain[key] = value.item() if hasattr(value, "item") else value
        return plain, objects

    def _state(self) -> dict[str, Any]:
        options, objects = self._split()
        parts = {"options": options, "plugins": objects, "table": asdict(self._type)}
        return {"model": self._native.to_json(), **parts}

    def _restore(self, state: dict[str, Any]) -> None:
        options = {**_with_procedure(state["options"]), **state["plugins"]}
        self._parse(state["model"], "the pickle", options, is_fitted=True)
        self._type = TableType(**state.get("table", {}))

    def __repr__(self) -> str:
        size = _notebook.counted(len(self.examples), "example")
        return f"<Augmenter {self.method}, fitted on {size}, seed {self.seed}>"

    def _repr_html_(self) -> str:
        shown = self.examples[: _notebook.MOST_ROWS // 2]
        made = self.batch(shown, range(len(shown)))
        rows = [
            ("  ⇒  ".join(old), "  ⇒  ".join(new)) for old, new in zip(shown, made, strict=True)
        ]
        caption = "\n".join([repr(self).strip("<>"), *self.notes])
        return _notebook.table(caption, ("example", "in epoch 0"), rows, len(rows))


def _settings(model: str, name: str) -> tuple[dict[str, Any], list[str], TableType]:
    """The options in a saved model, the plugins that it had, and the type of its table."""
    try:
        settings = json.loads(model)["settings"]
    except (ValueError, LookupError, TypeError, RecursionError):
        # The engine says what is wrong, if anything is.
        return {}, [], TableType()
    match settings:
        case {"version": int(version)}:
            check_version(name, version, VERSION)
    match settings:
        case {"version": int(), "options": dict(options), "plugins": list(needed)}:
            if options.keys() <= Options.__optional_keys__ and _is_plain(options):
                with suppress(TypeError):
                    return options, list(map(str, needed)), TableType(**settings.get("table", {}))
    raise InputError(f"{name}: the model's settings are damaged", name)


def _is_plain(options: dict[str, Any]) -> bool:
    """A saved composition is a spec's text. A bare string would open a file of the model's choice."""
    opens_file = "database" in options or "exclude" in options
    return isinstance(options.get("composition", {}), dict) and not opens_file


def _with_held_out(options: dict[str, Any], rows: _lexsym.Rows) -> dict[str, Any]:
    """The options, with whatever was given as `exclude` read into `Dataset`s."""
    if "exclude" not in options:
        return options
    parts = held_out_parts(options["exclude"])
    sets = [Dataset._wrap(held_out(it, rows), inputs_of(it), TableType()) for it in parts]
    return options | {"exclude": sets}


def _with_procedure(plain: dict[str, Any]) -> dict[str, Any]:
    match plain:
        case {"composition": {"text": str(text), "name": str(name)}}:
            return {**plain, "composition": Procedure(text, name=name)}
    return plain


def _checked_options(options: Any) -> dict[str, Any]:
    if unknown := sorted(options.keys() - Options.__optional_keys__):
        is_column = unknown[0] in ("source", "target")
        advice = ": fit on lexsym.read(table, source=, target=)" if is_column else ""
        raise TypeError(f"there is no option `{unknown[0]}`{advice}")
    options = {**options, "composition": _adapters.as_composition(options.get("composition"))}
    if options.get("database") is not None:
        # A pickle may be opened in another folder.
        options["database"] = os.path.abspath(options["database"])
    return {key: value for key, value in options.items() if value is not None}


def _keywords(options: dict[str, Any], is_fitted: bool = False, **more: object) -> dict[str, Any]:
    more["exclude"] = [it._rows for it in options.get("exclude") or ()]
    return {
        key: _ADAPTERS[key](value, is_fitted=is_fitted) if key in _ADAPTERS else value
        for key, value in {**options, **more}.items()
        if value is not None and key != "composition"
    }


def _links(data: Dataset, links: StrPath | Iterable[plugins.Links] | None) -> Spans | None:
    if links is None or isinstance(links, str | os.PathLike):
        return data._links(links)
    return data._rows.spans([_adapters.positions(row) for row in links])
