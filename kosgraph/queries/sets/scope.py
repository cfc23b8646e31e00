"""Resolve a query's set expressions and options to arrays of atoms."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import TypedDict, TypeVar

import numpy as np

from kosgraph import deadline
from kosgraph.arrays import Floats, Ints, position
from kosgraph.errors import InputError, NotFoundError, listed
from kosgraph.graph.cache import Key, digest
from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import Thesaurus, resolve_concept
from kosgraph.queries.metadata.conditions import Where
from kosgraph.queries.selection import concept_documents, document_mask
from kosgraph.queries.sets.documents import DocumentSets
from kosgraph.queries.sets.expressions import Combined, Concept, Set, Term
from kosgraph.queries.sets.family import SetFamily
from kosgraph.queries.sets.headwords import HeadwordSets, define_headwords, headword
from kosgraph.queries.sets.syntax import parse
from kosgraph.queries.sets.windows import WindowIndex, WindowSets, index_windows
from kosgraph.store.fields import field_values
from kosgraph.store.membership import Membership
from kosgraph.store.snapshot import Snapshot
from kosgraph.store.snapshots import snapshot, snapshot_of_sets
from kosgraph.store.thesauri import thesauri_of, thesaurus
from kosgraph.text.words import words

T = TypeVar("T")

# If the sets cover a larger share of the documents, use the cached windows of the whole corpus.
_MAX_SHARE_READ_DIRECTLY = 0.1


class ScopeOptions(TypedDict, total=False):
    """The options that choose the atoms of all sets. By default, the atoms are the documents.

    Attributes:
        lang: Use only the documents in this language.
        where: Use only the documents whose metadata matches, as in `Corpus.search`.
        window: Use windows of this many consecutive words as the atoms.
        headwords: Use headwords as the atoms. This names the field that contains the headwords
            which each document defines.
        weights: The metadata field that contains each document's weight, or a mapping from document
            ids or headwords to weights. The default weight is 1.
    """

    lang: str | None
    where: Where | None
    window: int | None
    headwords: str | None
    weights: str | Mapping[str, float] | None


@dataclass(frozen=True)
class NamedSet:
    """A resolved set, with its name in the query."""

    name: str
    atoms: Ints
    measure: float
    expression: Set


class Scope:
    """The view of a corpus that one query uses, as it was at one probe."""

    def __init__(
        self, graph: Graph, corpus: str, options: ScopeOptions, only: Sequence[Set] = ()
    ) -> None:
        """If the query needs `only` some sets, nothing is built for the whole corpus."""
        if unknown := sorted(set(options) - ScopeOptions.__optional_keys__):
            raise TypeError(f"Unknown option {listed(unknown)}.")
        self.graph, self.corpus, self.catalog = graph, corpus, graph.probe()
        self._options = options
        self._given = {name: value for name, value in options.items() if value or value == 0}
        self._partial = bool(only) and not self._given
        data = self._read_sets(only) if self._partial else snapshot(graph, self.catalog, corpus)
        # Every option but the language may involve texts or metadata, which the snapshot lacks.
        self._version = data.version if self._given.keys() - {"lang"} else None
        self._leaves: dict[Hashable, Ints] = {}
        self.family = self._family(data, only)

    def cached(self, what: str, kind: type[T], build: Callable[[], T]) -> T:
        """Return a cached value that is derived from `family`."""
        key, version = self._cache_entry(what, self.family.snapshot)
        return self.graph.cache.get(key, version, kind, build, interruptible=bool(self._given))

    def find(self, given: Set | str, *, allow_empty: bool = False) -> NamedSet:
        expression = parse(given)
        atoms = self._atoms(expression)
        measure = self.family.measure(atoms)
        if not (measure or allow_empty):
            raise NotFoundError(f"The set {str(expression)!r} is empty{self._location()}.")
        return NamedSet(str(expression), atoms, measure, expression)

    def vocabulary(self, name: str) -> Thesaurus:
        found = thesaurus(self.graph, self.catalog, name)
        if name not in self.catalog.get("Corpus", self.corpus).indexed_by("Vocabulary"):
            raise NotFoundError(
                f"The corpus {self.corpus} is not indexed by {name}. "
                f"Run `kosgraph corpus index {self.corpus} --vocab {name}`."
            )
        return found

    def query_concepts(self, found: NamedSet, vocabulary: Thesaurus) -> list[int]:
        """Return the concepts of one vocabulary that appear in a set expression."""
        leaves = (leaf for leaf in found.expression.leaves() if isinstance(leaf, Concept))
        named = (resolve_concept(self._thesauri, leaf.reference) for leaf in leaves)
        return [at for one, at in named if one.name == vocabulary.name]

    def _atoms(self, expression: Set) -> Ints:
        if isinstance(expression, Combined):
            left, right = self._atoms(expression.left), self._atoms(expression.right)
            return self.family.combined(expression.operator, left, right)
        deadline.check()
        # Finding a phrase requires reading texts, so each distinct leaf is resolved only once.
        text = str(expression)
        leaf = expression if isinstance(expression, Concept) else tuple(words(text))
        if leaf not in self._leaves:
            if isinstance(leaf, Concept):
                self._leaves[leaf] = self.family.of_concepts(*self._concepts(leaf), leaf.by)
            else:
                self._leaves[leaf] = self._term(text, list(leaf))
        return self._leaves[leaf]

    def _term(self, text: str, parts: list[str]) -> Ints:
        if not parts:
            raise InputError(f"{text!r} contains no word. Give a term, a phrase or a concept.")
        if len(atoms := self.family.of_words(parts)):
            return atoms
        from kosgraph.text.spelling import did_you_mean

        known = self.family.terms
        if self._partial:
            known = snapshot(self.graph, self.catalog, self.corpus).terms
        if isinstance(self.family, HeadwordSets):
            parts = [" ".join(parts)]
        absent = [word for word in parts if known.row(word) is None]
        advice = did_you_mean(absent[0], known.names) if absent else ""
        raise NotFoundError(f"{text!r} was not found{self._location()}.{advice}")

    def _location(self) -> str:
        selected = "selected " if self._given.keys() & {"lang", "where"} else ""
        return f" in the {selected}{self.family.atom_name} of {self.corpus}"

    def _concepts(self, concept: Concept) -> tuple[Thesaurus, list[int]]:
        prefix, colon, _ = concept.reference.partition(":")
        if colon and not concept.reference.startswith(("<", "http://", "https://")):
            self.vocabulary(prefix)
        vocabulary, at = resolve_concept(self._thesauri, concept.reference)
        return vocabulary, vocabulary.below([at]).tolist() if concept.below else [at]

    @cached_property
    def _thesauri(self) -> list[Thesaurus]:
        return thesauri_of(self.graph, self.catalog, self.corpus)

    def _read_sets(self, sets: Sequence[Set]) -> Snapshot:
        leaves = [leaf for one in sets for leaf in one.leaves()]
        terms = (word for leaf in leaves if isinstance(leaf, Term) for word in words(leaf.text))
        found = (self._concepts(leaf) for leaf in leaves if isinstance(leaf, Concept))
        concepts = ((vocab.name, vocab.uris[at]) for vocab, rows in found for at in rows)
        return snapshot_of_sets(self.graph, self.catalog, self.corpus, terms, concepts)

    def _family(self, data: Snapshot, only: Sequence[Set]) -> SetFamily:
        if self._partial:
            return DocumentSets(self.graph, data, None)
        window = self._options.get("window")
        if only and window is not None and not self._options.get("headwords"):
            candidates = self._candidate_documents(data, only)
            if len(candidates) <= _MAX_SHARE_READ_DIRECTLY * len(data.ids):
                filtered = self._filtered_documents(data)
                kept = candidates if filtered is None else np.intersect1d(candidates, filtered)
                documents = DocumentSets(self.graph, data, kept, self._document_weights(data))
                return WindowSets(documents, window, index_windows(documents, window))
        key, version = self._cache_entry("family", data)
        return self.graph.cache.memo(key, version, lambda: self._build_family(data))

    def _cache_entry(self, what: str, data: Snapshot) -> tuple[Key, str]:
        """All options share one key, so that many filtered queries do not evict other values."""
        key = Key("Corpus", self.corpus, f"{what} with options" if self._given else what)
        return key, digest(self._version or data.fingerprint, repr(self._given))

    def _candidate_documents(self, data: Snapshot, sets: Sequence[Set]) -> Ints:
        """Return the documents that can contribute atoms to these sets."""
        found: list[Ints] = [np.empty(0, np.int32)]
        for leaf in (leaf for one in sets for leaf in one.leaves()):
            if isinstance(leaf, Concept):
                found.append(concept_documents(data, *self._concepts(leaf), leaf.by))
            elif parts := words(str(leaf)):
                found.append(reduce(np.intersect1d, map(data.terms.documents, parts)))
        return np.unique(np.concatenate(found))

    def _filtered_documents(self, data: Snapshot) -> Ints | None:
        where = self._options.get("where")
        mask = document_mask(self.graph, data, self._options.get("lang"), where)
        if mask is not None and not mask.any():
            raise NotFoundError(f"No document of {self.corpus} matches the filter {where}.")
        return None if mask is None else np.flatnonzero(mask)

    def _build_family(self, data: Snapshot) -> SetFamily:
        options = self._options
        window, field = options.get("window"), options.get("headwords")
        weights = options.get("weights")
        kept = self._filtered_documents(data)
        filters = options.get("lang"), repr(options.get("where"))
        version = digest(self._version, *filters, window, field)

        def cached(what: str, kind: type[T], build: Callable[[], T]) -> T:
            key = Key("Corpus", self.corpus, what)
            return self.graph.cache.get(key, version, kind, build, interruptible=True)

        if field:
            if window is not None or isinstance(weights, str):
                raise InputError("`headwords` cannot be combined with `window` or a weight field.")
            entries = DocumentSets(self.graph, data, kept)
            terms = cached("headwords", Membership, lambda: define_headwords(entries, field))
            named = {headword(word): weight for word, weight in (weights or {}).items()}
            return HeadwordSets(data, terms, _weights_by_name(terms.names, named))
        documents = DocumentSets(self.graph, data, kept, self._document_weights(data))
        if window is None:
            return documents
        index = cached("windows", WindowIndex, lambda: index_windows(documents, window))
        return WindowSets(documents, window, index)

    def _document_weights(self, data: Snapshot) -> Floats | None:
        weights = self._options.get("weights") or {}
        if isinstance(weights, str):
            values = field_values(self.graph, data, weights)
            weights = {data.ids[at]: value for at, value in values.items()}
        return _weights_by_name(data.ids, weights)


def _weights_by_name(names: list[str], given: Mapping[str, float]) -> Floats | None:
    """An atom that is not in `given` has the weight 1."""
    if not given:
        return None
    weights = np.ones(len(names))
    for name, weight in given.items():
        if (at := position(names, name)) is None:
            raise NotFoundError(f"{name!r} has a weight, but is not a document id or headword.")
        try:
            weights[at] = float(weight)
        except (TypeError, ValueError):
            weights[at] = np.nan
        if not 0 <= weights[at] < np.inf:
            raise InputError(f"The weight of {name!r} is {weight!r}. It must be 0 or more.")
    return weights
