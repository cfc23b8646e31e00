"""From the sets that a question names, and its options, to arrays of atoms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypedDict

import numpy as np

from kosgraph.arrays import Floats, Ints, position
from kosgraph.errors import InputError, NotFoundError, listed, require_positive
from kosgraph.graph.cache import Key, digest
from kosgraph.graph.connection import Graph
from kosgraph.graph.metadata import field_values
from kosgraph.graph.snapshot import Membership, Snapshot
from kosgraph.graph.snapshots import snapshot, snapshot_of_sets
from kosgraph.ontology.stored import resolve_concept, thesauri_of, thesaurus
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.queries.narrowing import Where, document_mask
from kosgraph.queries.sets.dictionary import Dictionary, define_headwords, headword
from kosgraph.queries.sets.documents import Documents
from kosgraph.queries.sets.expressions import Combined, Concept, Set, Term
from kosgraph.queries.sets.family import Family
from kosgraph.queries.sets.syntax import parse
from kosgraph.queries.sets.windows import Runs, Windows, cut_into_runs
from kosgraph.text.words import words

_OPERATIONS = {
    "&": lambda a, b: np.intersect1d(a, b, assume_unique=True),
    "|": np.union1d,
    "-": lambda a, b: np.setdiff1d(a, b, assume_unique=True),
}


class Options(TypedDict, total=False):
    """What the atoms are. Without `window` or `headwords` they are the documents."""

    lang: str | None  # only documents in this language
    where: Where | None  # only documents with this metadata
    window: int | None  # runs of this many words
    headwords: str | None  # the field that holds the headwords which a document defines
    weights: str | Mapping[str, float] | None  # a metadata field, or weights by id or headword


@dataclass(frozen=True)
class Found:
    """A set, under the name that the question gave it."""

    name: str
    atoms: Ints
    measure: float
    expression: Set


class Scope:
    """One question's view of a corpus, as of one probe."""

    def __init__(
        self, graph: Graph, corpus: str, options: Options, few: Sequence[Set] = ()
    ) -> None:
        """A question that needs only a `few` sets need not wait for a snapshot's rebuild."""
        if unknown := sorted(set(options) - Options.__optional_keys__):
            raise TypeError(f"Unknown option {listed(unknown)}.")
        self.graph, self.corpus, self.catalog = graph, corpus, graph.probe()
        self._options = options
        self._given = {name: value for name, value in options.items() if value or value == 0}
        self._partial = bool(few) and not self._given
        held = self._few_sets(few) if self._partial else snapshot(graph, self.catalog, corpus)
        self.family = self._family(held)

    @property
    def version(self) -> str:
        """A cache key for what is derived from `family`."""
        return digest(self.family.snapshot.version, repr(self._given))

    def find(self, given: Set | str, *, may_be_empty: bool = False) -> Found:
        expression = parse(given)
        atoms = self._atoms(expression)
        measure = self.family.measure(atoms)
        if not (measure or may_be_empty):
            raise NotFoundError(
                f"The set {str(expression)!r} is empty{self._among()}, so it has no measures."
            )
        return Found(str(expression), atoms, measure, expression)

    def vocabulary(self, name: str) -> Thesaurus:
        found = thesaurus(self.graph, self.catalog, name)
        if name not in self.catalog.get("Corpus", self.corpus).indexed_by("Vocabulary"):
            raise NotFoundError(
                f"The corpus {self.corpus} is not indexed by {name}. "
                f"Run `kosgraph corpus index {self.corpus} --vocab {name}`."
            )
        return found

    def own_concepts(self, found: Found, owner: Thesaurus) -> list[int]:
        """The concepts of one vocabulary that a set names."""
        leaves = (leaf for leaf in found.expression.leaves() if isinstance(leaf, Concept))
        named = (resolve_concept(self._thesauri, leaf.reference) for leaf in leaves)
        return [at for one, at in named if one.name == owner.name]

    def _atoms(self, expression: Set) -> Ints:
        match expression:
            case Combined(operator, left, right):
                atoms: Ints = _OPERATIONS[operator](self._atoms(left), self._atoms(right))
                return atoms
            case Concept(by=by):
                return self.family.of_concepts(*self._concepts(expression), by)
        return self._term(str(expression))

    def _term(self, text: str) -> Ints:
        parts = words(text)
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

    def _family(self, held: Snapshot) -> Family:
        if self._partial:
            return Documents(self.graph, held, None)
        # All options share one slot, so that a run of filters does not evict what lasts.
        key = Key("Corpus", self.corpus, "family with options" if self._given else "family")
        version = f"{held.version}/{self._given!r}"
        return self.graph.cache.memo(key, version, lambda: self._construct(held))

    def _construct(self, held: Snapshot) -> Family:
        graph, options = self.graph, self._options
        window, field = options.get("window"), options.get("headwords")
        weights = options.get("weights")
        mask = document_mask(graph, held, options.get("lang"), options.get("where"))
        if mask is not None and not mask.any():
            raise NotFoundError(f"No document of {self.corpus} fits {options.get('where')}.")
        kept = None if mask is None else np.flatnonzero(mask)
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
            )
            named = {headword(word): weight for word, weight in (weights or {}).items()}
            return Dictionary(held, terms, _weights_by_name(terms.names, named))
        documents = Documents(graph, held, kept, self._document_weights(held))
        if window is None:
            return documents
        require_positive(window=window)
        key = Key("Corpus", self.corpus, "windows")
        runs = graph.cache.get(key, version, Runs, lambda: cut_into_runs(documents, window))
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
