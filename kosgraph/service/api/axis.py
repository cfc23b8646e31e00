"""The handle for axes: creating them, and scoring words, texts and corpora on them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import replace
from itertools import product

from kosgraph.arrays import batches, several
from kosgraph.blocks import Block
from kosgraph.errors import InputError, NotFoundError, listed, require_confirmation
from kosgraph.graph.catalog import Catalog, check_name
from kosgraph.graph.connection import Graph
from kosgraph.loaders.formats.documents import Source
from kosgraph.loaders.formats.files import FilePath
from kosgraph.loaders.formats.queries import read_queries
from kosgraph.queries.angles.documents import served_texts
from kosgraph.queries.angles.spaces import open_space
from kosgraph.queries.qualities.axes import (
    BUILT_IN,
    AxisDetails,
    AxisSummary,
    build_axis,
    built_in,
    definitions,
    open_axis,
)
from kosgraph.queries.qualities.evaluation import AxisEvaluation, Confusion
from kosgraph.queries.qualities.results import Scores
from kosgraph.queries.qualities.scoring import AxisScorer
from kosgraph.records import Record, Results
from kosgraph.store.axes import delete_axis, score_property, write_axis, write_scores
from kosgraph.store.documents import document_ids, full_text
from kosgraph.text.words import column_name

_TEXTS_PER_BATCH = 2000

Names = str | Iterable[str]


class AxisDrop(Record):
    """The result of dropping an axis."""

    name: str

    def blocks(self) -> Iterable[Block]:
        yield f"Dropped the axis {self.name}."


class Axes:
    """The axes in a graph. An axis scores texts between two groups of opposing words.

    Get this handle from `Connection.axes`.

    Example:
        print([axis.name for axis in kg.axes.list()])
    """

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def create(
        self,
        name: str,
        *,
        space: str,
        positive: Names = (),
        negative: Names = (),
        confirm: bool = False,
    ) -> AxisDetails:
        """Store an axis, and return how well it separates its pole words.

        Args:
            name: The name of the axis. The name of a built-in axis needs no pole words.
            space: The space that provides the vectors.
            positive: At least two words for the positive pole, as a list or separated by commas.
            negative: At least two words for the negative pole.
            confirm: Allow replacing an axis that has the same name and another definition.

        Example:
            axis = kg.axes.create(
                "origin", space="demo-en", positive="wheat,harvest", negative="gold,silver"
            )
            print(axis.alpha, axis.poles)
            kg.axes.drop("origin", confirm=True)
        """
        check_name("Axis", name)
        if [*_names(name)] != [name]:
            raise InputError(f"The axis name {name!r} contains a comma. Choose a name without one.")
        sides = (tuple(dict.fromkeys(_names(side))) for side in (positive, negative))
        wanted = AxisSummary(name, space, *sides)
        if name in BUILT_IN and not (wanted.positive or wanted.negative):
            wanted = built_in(name, space)
        with self._graph.lock("Axis", name) as catalog:
            axis = build_axis(wanted, open_space(self._graph, catalog, space))
            old = definitions(catalog)[name] if catalog.find("Axis", name) else None
            if old and old != wanted:
                loss = f"This replaces the axis {name} in {old.space} and deletes its scores."
                require_confirmation(confirm, loss)
            if old != wanted:
                write_axis(self._graph, catalog, name, space, wanted.positive, wanted.negative)
        return axis.details

    def list(self) -> Results[AxisSummary]:
        """List the stored axes, followed by the built-in axes."""
        return Results(tuple(definitions(self._graph.probe()).values()))

    def show(self, name: str, *, space: str | None = None) -> AxisDetails:
        """Return an axis with its α and the scores of its pole words.

        Args:
            name: The name of the axis.
            space: The space to score in. Default: the axis's own space, or for a built-in axis the
                only space with English words.
        """
        return open_axis(self._graph, self._graph.probe(), name, space).details

    def drop(self, name: str, *, confirm: bool = False) -> AxisDrop:
        """Delete an axis, and the scores that were written for it.

        Args:
            name: The name of a stored axis.
            confirm: Must be True to delete the axis.
        """
        with self._graph.lock("Axis", name) as catalog:
            if name in BUILT_IN and not catalog.find("Axis", name):
                raise InputError(f"The axis {name} is built in and cannot be dropped.")
            catalog.get("Axis", name)
            require_confirmation(confirm, f"This deletes the axis {name} and its written scores.")
            delete_axis(self._graph, catalog, name)
        return AxisDrop(name)

    def score(
        self,
        axes: Names,
        texts: str | Iterable[str] | Mapping[str, str],
        *,
        space: str | None = None,
        words: bool | None = None,
    ) -> Scores:
        """Score words or texts on one or more axes.

        Args:
            axes: One or more axis names, as a list or separated by commas.
            texts: One text, several texts, or a mapping from ids to texts. A text without an id is
                its own id.
            space: The space to score in. Default: the axis's own space, or for a built-in axis the
                only space with English words.
            words: Whether to add each word's contribution. Default: only for a single text.

        Raises:
            NotFoundError: If none of the texts has a vector.

        Example:
            kg.axes.create(
                "origin", space="demo-en", positive="wheat,harvest", negative="gold,silver"
            )
            print(kg.axes.score("origin", "drought and gold prices")[0].score)
            kg.axes.drop("origin", confirm=True)
        """
        scorer = self._scorer(self._graph.probe(), axes, space)
        pairs = [*texts.items()] if isinstance(texts, Mapping) else [(t, t) for t in several(texts)]
        groups = (zip(*some, strict=True) for some in batches(pairs, _TEXTS_PER_BATCH))
        result = scorer.results(groups, len(pairs), len(pairs) == 1 if words is None else words)
        if len(result.without_vector) == len(pairs):
            raise scorer.space.no_vector(" ".join(text for _, text in pairs))
        return result

    def score_file(
        self,
        axes: Names,
        file: FilePath,
        *,
        space: str | None = None,
        encoding: str | None = None,
        words: bool | None = None,
    ) -> Scores:
        """Score the texts in a file.

        Args:
            axes: One or more axis names, as a list or separated by commas.
            file: A file in any format that `Corpus.load` reads.
            space: The space to score in. Default: the axis's own space, or for a built-in axis the
                only space with English words.
            encoding: The file's encoding, if it is not UTF-8 or UTF-16.
            words: Whether to add each word's contribution. Default: only for a single text.
        """
        found = read_queries(file, encoding)
        texts = {id_: full_text(one.title, one.text) for id_, one in found.items()}
        return self.score(axes, texts, space=space, words=words)

    def score_corpus(
        self,
        axes: Names,
        corpus: str,
        *,
        space: str | None = None,
        write: bool = False,
        words: bool | None = None,
    ) -> Scores:
        """Score every document of a corpus.

        Args:
            axes: One or more axis names, as a list or separated by commas.
            corpus: The name of the corpus.
            space: The space to score in. Default: the axis's own space, or for a built-in axis the
                only space with English words.
            write: Whether to store each score in the document's property `axis_NAME`.
            words: Whether to add each word's contribution. Default: no.
        """
        graph = self._graph
        with graph.lock("Corpus", corpus) if write else nullcontext(graph.probe()) as catalog:
            ids = document_ids(graph, catalog.get("Corpus", corpus).name)
            scorer = self._scorer(catalog, axes, space)
            space, names = scorer.space.name, scorer.names
            for name in names:
                stored = catalog.find("Axis", name)
                if write and stored and stored.properties["space"] != space:
                    raise InputError(
                        f"Scores on {name} can only be written in its own space. "
                        f"Create another axis in {space}."
                    )
            result = scorer.results(served_texts(scorer.space, corpus, ids), len(ids), bool(words))
            if len(result.without_vector) == len(ids):
                raise NotFoundError(
                    f"No document of {corpus} has a vector in {space}. "
                    "Use a space in the documents' language."
                )
            if not write:
                return result
            for name in names:
                if not catalog.find("Axis", name):  # store a built-in axis, to record its space
                    self.create(name, space=space)
            write_scores(graph, corpus, names, {r.id: [*map(r.scores.get, names)] for r in result})
        return replace(result, written=tuple(map(score_property, names)))

    def evaluate(
        self,
        name: str,
        test: FilePath | Iterable[Source],
        *,
        space: str | None = None,
        label: str = "label",
        positive: str = "positive",
        negative: str = "negative",
        encoding: str | None = None,
    ) -> AxisEvaluation:
        """Measure how well the sign of the scores predicts the labels of test texts.

        A score above 0 predicts the positive label.

        Args:
            name: The name of the axis.
            test: The labelled texts: a file, or documents as `Corpus.add` takes them.
            space: The space to score in. Default: the axis's own space, or for a built-in axis the
                only space with English words.
            label: The field that contains the label.
            positive: The label of positive texts.
            negative: The label of negative texts.
            encoding: The file's encoding, if it is not UTF-8 or UTF-16.
        """
        found = read_queries(test, encoding)
        field, sides = column_name(label), {positive.casefold(): True, negative.casefold(): False}
        labels = {i: str(one.meta.get(field, "")).strip().casefold() for i, one in found.items()}
        truth = {id_: sides[value] for id_, value in labels.items() if value in sides}
        if not truth:
            seen = listed(sorted(set(filter(None, labels.values())))) or "none"
            raise InputError(
                f"No test text has the {label} {positive} or {negative}. Values found: {seen}. "
                "Set the field with --label, and its values with --positive and --negative."
            )
        texts = {id_: full_text(found[id_].title, found[id_].text) for id_ in truth}
        result = self.score([name], texts, space=space, words=False)
        cells = Counter(((one.score or 0) > 0, truth[one.id]) for one in result)
        confusion = Confusion(*(cells[pair] for pair in product([True, False], [True, False])))
        return AxisEvaluation(
            name,
            str(result.axes[0].space),
            len(truth),
            confusion.accuracy,
            confusion.macro_f1,
            confusion,
            len(result.without_vector),
            len(found) - len(truth),
        )

    def _scorer(self, catalog: Catalog, axes: Names, space: str | None) -> AxisScorer:
        """All axes must be in one space. A built-in axis uses the space of the stored axes."""
        names = [*dict.fromkeys(_names(axes))]
        if not names:
            raise InputError("Give at least one axis.")
        known = definitions(catalog)
        own = sorted({str(known[name].space) for name in names if catalog.find("Axis", name)})
        if not space and len(own) > 1:
            raise InputError(f"The axes are in different spaces ({listed(own)}). Choose a `space`.")
        space = space or min(own, default=None)
        return AxisScorer([open_axis(self._graph, catalog, name, space) for name in names])


def _names(given: Names) -> Iterator[str]:
    """The items of a list, or of a comma-separated string."""
    parts = re.split("[,،，]", given) if isinstance(given, str) else given
    return filter(None, map(str.strip, parts))
