"""Exemplars: the key that represents each concept in a space. It is pinned, or else a label.

The EXEMPLAR edges are used when the space's `exemplars` property shows that they were written for
this version of the vocabulary. Otherwise the keys are computed from the labels, so that no query
has to wait for indexing.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from kosgraph.arrays import Floats, Ints
from kosgraph.graph.cache import Key, digest
from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.ontology.thesaurus import HIDDEN, PREFERRED, Thesaurus
from kosgraph.queries.angles.geometry import has_direction, unit
from kosgraph.queries.angles.spaces import VectorSpace
from kosgraph.store.exemplars import Choice, stored_choices
from kosgraph.text.languages import preference


@dataclass(frozen=True)
class Exemplars:
    """A unit vector for each concept that has one, in the vocabulary's order."""

    fingerprint: str
    concepts: Ints
    keys: list[str]
    vectors: Floats

    def key_of(self, concept: int) -> str:
        return self.keys[int(np.searchsorted(self.concepts, concept))]

    @cached_property
    def centre(self) -> Floats:
        return np.asarray(self.vectors.sum(axis=0) / max(len(self.keys), 1), np.float32)


@dataclass(frozen=True)
class _ChosenKeys:
    fingerprint: str
    concepts: list[int]
    keys: list[str]


def exemplars(
    graph: Graph, catalog: Catalog, space: VectorSpace, thesaurus: Thesaurus
) -> Exemplars:
    """After an outside write the keys are read again. If they are the same, so are the vectors."""

    def read() -> _ChosenKeys:
        found = choices(graph, catalog, space, thesaurus)
        keys = [choice.key for choice in found.values()]
        fingerprint = digest(space.version, space.language, thesaurus.uris, list(found), keys)
        return _ChosenKeys(fingerprint, list(found), keys)

    def build() -> Exemplars:
        vectors = space.exemplar_vectors(chosen.keys)
        usable = has_direction(vectors)
        kept = list(compress(zip(chosen.concepts, chosen.keys, strict=True), usable))
        return Exemplars(
            digest(space.version, [(thesaurus.uris[at], key) for at, key in kept]),
            np.array([concept for concept, _ in kept], np.int32),
            [key for _, key in kept],
            unit(vectors[usable]).astype(np.float32),
        )

    entries = catalog.get("Space", space.name), catalog.get("Vocabulary", thesaurus.name)
    version = "/".join(map(catalog.version, entries))
    key = Key("Space", space.name, "exemplars", (("Vocabulary", thesaurus.name),))
    chosen = graph.cache.get(key._replace(what="exemplar keys"), version, _ChosenKeys, read)
    return graph.cache.get(key, chosen.fingerprint, Exemplars, build)


def choices(
    graph: Graph, catalog: Catalog, space: VectorSpace, thesaurus: Thesaurus
) -> dict[int, Choice]:
    """The exemplar key of each concept that has one and is not deprecated."""
    edges = stored_choices(graph, space.name, thesaurus.name)
    if not edges_are_current(catalog, space, thesaurus):
        edges = renewed_choices(edges, space, thesaurus)
    indexed = ((thesaurus.index(uri), choice) for uri, choice in sorted(edges.items()))
    return {at: choice for at, choice in indexed if at is not None and not thesaurus.deprecated[at]}


def renewed_choices(
    stored: dict[str, Choice], space: VectorSpace, thesaurus: Thesaurus
) -> dict[str, Choice]:
    found = {uri: Choice(key, pinned=False) for uri, key in found_keys(space, thesaurus).items()}
    return found | {uri: choice for uri, choice in stored.items() if choice.pinned}


def found_keys(space: VectorSpace, thesaurus: Thesaurus) -> dict[str, str]:
    """For each URI, the key of its first label with a vector. Preferred labels come first."""
    tags = {tag: preference(tag, space.language) for tag in set(thesaurus.labels.lang)}
    served = {tag for tag in tags if not tag or space.serves(tag)}
    usable = ~(thesaurus.excluded | thesaurus.deprecated[thesaurus.labels.concept])
    labels = sorted(
        (concept, kind != PREFERRED, tags[tag], text)
        for (concept, text, tag, kind), use in zip(thesaurus.labels, usable.tolist(), strict=True)
        if use and tag in served and kind != HIDDEN
    )
    chosen: dict[str, str] = {}
    for concept, *_, text in labels:
        if thesaurus.uris[concept] not in chosen and (key := space.exemplar_key(text)):
            chosen[thesaurus.uris[concept]] = key
    return chosen


def edges_are_current(catalog: Catalog, space: VectorSpace, thesaurus: Thesaurus) -> bool:
    marks = catalog.get("Space", space.name).properties.get("exemplars", ())
    return edition(catalog, space, thesaurus) in marks


def edition(catalog: Catalog, space: VectorSpace, thesaurus: Thesaurus) -> str:
    """An identifier of everything that one vocabulary's EXEMPLAR edges were derived from."""
    stamp = catalog.get("Vocabulary", thesaurus.name).stamp
    return f"{thesaurus.name}:{digest(stamp, thesaurus.fingerprint, space.version, space.language)}"


def shared(first: Exemplars, second: Exemplars) -> tuple[Ints, Floats, Floats]:
    """The concepts with an exemplar in both spaces, and their vectors in each."""
    concepts, *rows = np.intersect1d(first.concepts, second.concepts, return_indices=True)
    return concepts, first.vectors[rows[0]], second.vectors[rows[1]]
