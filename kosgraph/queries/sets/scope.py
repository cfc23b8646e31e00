"""From the sets that a question names, and its options, to arrays of atoms."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import TypedDict, TypeVar

import numpy as np

from kosgraph import deadline
from kosgraph.arrays import Floats, Ints, position
from kosgraph.errors import InputError, NotFoundError, listed, require_positive
from kosgraph.graph.cache import Key, digest
from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import Thesaurus, resolve_concept
from kosgraph.queries.selection import Where, concept_documents, document_mask
from kosgraph.queries.sets.dictionary import Dictionary, define_headwords, headword
from kosgraph.queries.sets.documents import Documents
from kosgraph.queries.sets.expressions import Combined, Concept, Set, Term
from kosgraph.queries.sets.family import Family
from kosgraph.queries.sets.syntax import parse
from kosgraph.queries.sets.windows import Runs, Windows, cut_into_runs
from kosgraph.store.metadata import field_values
from kosgraph.store.snapshot import Membership, Snapshot
from kosgraph.store.snapshots import snapshot, snapshot_of_sets
from kosgraph.store.thesauri import thesauri_of, thesaurus
from kosgraph.text.words import words

T = TypeVar("T")

# Sets that lie in more of the documents than this share the cached windows of the whole corpus.
_SHARE_READ_FOR_FEW_SETS = 0.1


class ScopeOptions(TypedDict, total=False):
    """What the atoms are. Without `window` or `headwords` they are the documents."""

    lang: str | None  # only documents in this language
    where: Where | None  # only documents with this metadata
    window: int | None  # runs of this many words
    headwords: str | None  # the field that holds the headwords which a document defines
    weights: str | Mapping[str, float] | None  # a metadata field, or weights by id or headword


@dataclass(frozen=True)
class NamedSet:
    """A set, under the name that the question gave it."""

    name: str
    atoms: Ints
    measure: float
    expression: Set


class Scope:
    """One question's view of a corpus, as of one probe."""

    def __init__(
        self, graph: Graph, corpus: str, options: ScopeOptions, few: Sequence[Set] = ()
    ) -> None:
        """A question that needs only a `few` sets waits for no work on the whole corpus."""
        if unknown := sorted(set(options) - ScopeOptions.__optional_keys__):
            raise TypeError(f"Unknown option {listed(unknown)}.")
        self.graph, self.corpus, self.catalog = graph, corpus, graph.probe()
        self._options = options
        self._given = {name: value for name, value in options.items() if value or value == 0}
        self._partial = bool(few) and not self._given
        held = self._few_sets(few) if self._partial else snapshot(graph, self.catalog, corpus)
        self._leaves: dict[Hashable, Ints] = {}
        self.family = self._family(held, few)

    def cached(self, what: str, kind: type[T], build: Callable[[], T]) -> T:
        """Something that is derived from `family`."""
        key, version = self._cache_entry(what, self.family.snapshot)
        return self.graph.cache.get(key, version, kind, build, interruptible=bool(self._given))

    def find(self, given: Set | str, *, may_be_empty: bool = False) -> NamedSet:
        expression = parse(given)
        atoms = self._atoms(expression)
        measure = self.family.measure(atoms)
        if not (measure or may_be_empty):
            raise NotFoundError(
                f"The set {str(expression)!r} is empty{self._among()}, so it has no measures."
            )
        return NamedSet(str(expression), atoms, measure, expression)

    def vocabulary(self, name: str) -> Thesaurus:
        found = thesaurus(self.graph, self.catalog, name)
        if name not in self.catalog.get("Corpus", self.corpus).indexed_by("Vocabulary"):
            raise NotFoundError(
                f"The corpus {self.corpus} is not indexed by {name}. "
                f"Run `kosgraph corpus index {self.corpus} --vocab {name}`."
            )
        return found

    def own_concepts(self, found: NamedSet, owner: Thesaurus) -> list[int]:
        """The concepts of one vocabulary that a set names."""
        leaves = (leaf for leaf in found.expression.leaves() if isinstance(leaf, Concept))
        named = (resolve_concept(self._thesauri, leaf.reference) for leaf in leaves)
        return [at for one, at in named if one.name == owner.name]

    def _atoms(self, expression: Set) -> Ints:
        if isinstance(expression, Combined):
            left, right = self._atoms(expression.left), self._atoms(expression.right)
            return self.family.combined(expression.operator, left, right)
        deadline.check()
        # A phrase is read from the texts, so one that is repeated must not be read again.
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
            raise InputError(f"{text!r} has no word in it. Give a term, a phrase or a concept.")
        if len(atoms := self.family.of_words(parts)):
            return atoms
        from kosgraph.text.spelling import did_you_mean

        known = self.family.terms
        if self._partial:
            known = snapshot(self.graph, self.catalog, self.corpus).terms
        if isinstance(self.family, Dictionary):
            parts = [" ".join(parts)]
        absent = [word for word in parts if known.row(word) is None]
        advice = did_you_mean(absent[0], known.names) if absent else ""
        raise NotFoundError(f"{text!r} occurs nowhere{self._among()}.{advice}")

    def _among(self) -> str:
        narrowed = "chosen " if self._given.keys() & {"lang", "where"} else ""
        return f" in the {narrowed}{self.family.atoms_are} of {self.corpus}"

    def _concepts(self, concept: Concept) -> tuple[Thesaurus, list[int]]:
        prefix, colon, _ = concept.reference.partition(":")
        if colon and not concept.reference.startswith(("<", "http://", "https://")):
            self.vocabulary(prefix)
        owner, at = resolve_concept(self._thesauri, concept.reference)
        return owner, owner.below([at]).tolist() if concept.below else [at]

    @cached_property
    def _thesauri(self) -> list[Thesaurus]:
        return thesauri_of(self.graph, self.catalog, self.corpus)

    def _few_sets(self, sets: Sequence[Set]) -> Snapshot:
        leaves = [leaf for one in sets for leaf in one.leaves()]
        terms = (word for leaf in leaves if isinstance(leaf, Term) for word in words(leaf.text))
        found = (self._concepts(leaf) for leaf in leaves if isinstance(leaf, Concept))
        concepts = ((owner.name, owner.uris[at]) for owner, some in found for at in some)
        return snapshot_of_sets(self.graph, self.catalog, self.corpus, terms, concepts)

    def _family(self, held: Snapshot, few: Sequence[Set]) -> Family:
        if self._partial:
            return Documents(self.graph, held, None)
        window = self._options.get("window")
        if few and window is not None and not self._options.get("headwords"):
            require_positive(window=window)
            holding = self._documents_holding(held, few)
            if len(holding) <= _SHARE_READ_FOR_FEW_SETS * len(held.ids):
                chosen = self._chosen_documents(held)
                kept = holding if chosen is None else np.intersect1d(holding, chosen)
                documents = Documents(self.graph, held, kept, self._document_weights(held))
                return Windows(documents, window, cut_into_runs(documents, window))
        key, version = self._cache_entry("family", held)
        return self.graph.cache.memo(key, version, lambda: self._construct(held))

    def _cache_entry(self, what: str, held: Snapshot) -> tuple[Key, str]:
        """All options share one key, so that a run of filters does not evict what lasts."""
        key = Key("Corpus", self.corpus, f"{what} with options" if self._given else what)
        return key, digest(held.version, repr(self._given))

    def _documents_holding(self, held: Snapshot, sets: Sequence[Set]) -> Ints:
        """The documents that can have a part in these sets."""
        found: list[Ints] = [np.empty(0, np.int32)]
        for leaf in (leaf for one in sets for leaf in one.leaves()):
            if isinstance(leaf, Concept):
                found.append(concept_documents(held, *self._concepts(leaf), leaf.by))
            elif parts := words(str(leaf)):
                found.append(reduce(np.intersect1d, map(held.terms.documents, parts)))
        return np.unique(np.concatenate(found))

    def _chosen_documents(self, held: Snapshot) -> Ints | None:
        where = self._options.get("where")
        mask = document_mask(self.graph, held, self._options.get("lang"), where)
        if mask is not None and not mask.any():
            raise NotFoundError(f"No document of {self.corpus} fits {where}.")
        return None if mask is None else np.flatnonzero(mask)

    def _construct(self, held: Snapshot) -> Family:
        graph, options = self.graph, self._options
        window, field = options.get("window"), options.get("headwords")
        weights = options.get("weights")
        kept = self._chosen_documents(held)
        version = digest(
            held.version, options.get("lang"), repr(options.get("where")), window, field
        )
        if field:
            if window is not None or isinstance(weights, str):
                raise InputError("Headwords have no windows, and take their weights from a file.")
            entries = Documents(graph, held, kept)
            terms = graph.cache.get(
                Key("Corpus", self.corpus, "headwords"),
                version,
                Membership,
                lambda: define_headwords(entries, field_values(graph, held, field)),
                interruptible=True,
            )
            named = {headword(word): weight for word, weight in (weights or {}).items()}
            return Dictionary(held, terms, _weights_by_name(terms.names, named))
        documents = Documents(graph, held, kept, self._document_weights(held))
        if window is None:
            return documents
        require_positive(window=window)
        key = Key("Corpus", self.corpus, "windows")
        runs = graph.cache.get(
            key, version, Runs, lambda: cut_into_runs(documents, window), interruptible=True
        )
        return Windows(documents, window, runs)

    def _document_weights(self, held: Snapshot) -> Floats | None:
        weights = self._options.get("weights") or {}
        if isinstance(weights, str):
            values = field_values(self.graph, held, weights)
            weights = {held.ids[at]: value for at, value in values.items()}
        return _weights_by_name(held.ids, weights)


def _weights_by_name(names: list[str], given: Mapping[str, float]) -> Floats | None:
    """An atom that is given no weight weighs 1."""
    if not given:
        return None
    weights = np.ones(len(names))
    for name, weight in given.items():
        if (at := position(names, name)) is None:
            raise NotFoundError(f"{name!r} has a weight, but is no document's id or headword here.")
        try:
            weights[at] = float(weight)
        except (TypeError, ValueError):
            weights[at] = np.nan
        if not 0 <= weights[at] < np.inf:
            raise InputError(f"The weight of {name!r} is {weight!r}. Give a number from 0 up.")
    return weights
