"""Checks of the hierarchy and of the other links between concepts."""

from collections.abc import Collection, Iterable, Mapping
from itertools import compress

import numpy as np
from scipy.sparse.csgraph import connected_components

from kosgraph.arrays import Sparse, sparse
from kosgraph.ontology.ancestry import Ancestry
from kosgraph.ontology.checks.inspection import (
    ERROR,
    INFO,
    WARNING,
    Checks,
    Found,
    Inspection,
    each,
    grouped,
    unordered,
)
from kosgraph.ontology.rdf import Pair

checks = Checks()

_INVERSES = (
    ("broader", "narrower"),
    ("broaderTransitive", "narrowerTransitive"),
    ("related", "related"),
    ("topConceptOf", "hasTopConcept"),
    ("broadMatch", "narrowMatch"),
    ("relatedMatch", "relatedMatch"),
    ("exactMatch", "exactMatch"),
    ("closeMatch", "closeMatch"),
)


def _as_matrix(links: Collection[Pair]) -> tuple[dict[str, int], Sparse]:
    """A number for each end of a link, and the links between those numbers."""
    number = {node: at for at, node in enumerate({end for link in links for end in link})}
    ends = np.array([number[end] for link in links for end in link], np.int32)
    return number, sparse(ends[::2], ends[1::2], (len(number), len(number)))


def _components(links: Collection[Pair], *, strong: bool) -> Iterable[set[str]]:
    nodes, matrix = _as_matrix(links)
    found = connected_components(matrix, connection="strong" if strong else "weak")[1]
    return grouped(zip(found.tolist(), nodes, strict=True)).values()


def _implied(links: Collection[Pair], pairs: Collection[Pair]) -> set[Pair]:
    """The pairs that one link or more lead along, from the first concept up to the second."""
    if not pairs:
        return set()
    number, matrix = _as_matrix(links)
    pairs = [(a, b) for a, b in pairs if a in number and b in number]
    # A concept lies above itself only if one of its parents lies under it.
    parents = grouped(links) if any(a == b for a, b in pairs) else {}
    tests = [(a, b, start) for a, b in pairs for start in (parents.get(a, ()) if a == b else [a])]
    lower = np.array([number[start] for _, _, start in tests], np.int32)
    upper = np.array([number[b] for _, b, _ in tests], np.int32)
    return {(a, b) for a, b, _ in compress(tests, Ancestry(matrix).is_under(lower, upper))}


def _above(parents: Mapping[str, set[str]], start: Iterable[str], avoiding: str = "") -> set[str]:
    """What lies one link or more above `start`."""
    seen, waiting = {avoiding}, list(start)
    while waiting:
        for parent in parents.get(waiting.pop(), ()):
            if parent not in seen:
                seen.add(parent)
                waiting.append(parent)
    return seen - {avoiding}


@checks.declare(
    "rc",
    ERROR,
    "related concepts of which one is under the other (S27)",
    "Remove the related link, or the link of the hierarchy.",
)
def relation_clashes(it: Inspection) -> Found:
    related = [*it.related, *((b, a) for a, b in it.related)]
    clashes = _implied(it.direct | it.transitive, related)
    return ((pair, "") for pair in unordered(clashes))


@checks.declare(
    "mc",
    ERROR,
    "exactMatch beside a broad, narrow or related match (S46)",
    "Keep one of the mappings.",
)
def mapping_clashes(it: Inspection) -> Found:
    others = unordered(it.source.pairs("broadMatch", "narrowMatch", "relatedMatch"))
    return ((pair, "") for pair in others & unordered(it.source.pairs("exactMatch")))


@checks.declare("chr", WARNING, "cycle in the hierarchy", "Remove one broader link of the cycle.")
def cycles(it: Inspection) -> Found:
    links = it.direct | it.transitive
    for component in _components(links, strong=True):
        if len(component) > 1 or (min(component),) * 2 in links:
            yield tuple(sorted(component)), ""


@checks.declare(
    "hr",
    WARNING,
    "broader link that a longer path already gives",
    "Remove the direct link from the first concept to the second.",
)
def hierarchical_redundancy(it: Inspection) -> Found:
    forks = {
        concept: parents - {concept} for concept, parents in it.parents.items() if len(parents) > 1
    }
    pairs = {
        (parent, other)
        for concept, parents in forks.items()
        for parent in filter(it.parents.__contains__, parents)
        for other in (concept, *parents - {parent})
    }
    implied = _implied(it.direct, pairs)
    for concept, parents in forks.items():
        for parent in filter(it.parents.__contains__, parents):
            if (parent, concept) in implied:  # in a cycle, the longer path must avoid the concept
                higher = _above(it.parents, [parent], concept) & parents
            else:
                higher = {other for other in parents if (parent, other) in implied}
            yield from (((concept, other), "") for other in higher - {parent})


@checks.declare(
    "oc", WARNING, "concept with no link to another", "Give it a broader or a related concept."
)
def orphans(it: Inspection) -> Found:
    return each(it.concepts.difference(end for link in it.semantic for end in link))


@checks.declare(
    "dcc",
    WARNING,
    "cluster of concepts cut off from the largest one",
    "Link it to the rest, unless it is meant to stand alone.",
)
def disconnected_clusters(it: Inspection) -> Found:
    own = (sorted(cluster & it.concepts) for cluster in _components(it.semantic, strong=False))
    clusters = sorted(filter(None, own), key=lambda cluster: (-len(cluster), cluster))
    return ((tuple(cluster), "") for cluster in clusters[1:])


@checks.declare("rrc", WARNING, "concept related to itself", "Remove the link.")
def reflexive_relations(it: Inspection) -> Found:
    return each(a for a, b in it.semantic if a == b)


@checks.declare(
    "urc",
    INFO,
    "link whose inverse is not stated",
    "State both directions if other tools need them; kosgraph does not.",
)
def unidirectional_links(it: Inspection) -> Found:
    for name, inverse in {*_INVERSES, *((b, a) for a, b in _INVERSES)}:
        back = set(it.source.pairs(inverse))
        for a, b in it.source.pairs(name):
            ours = not name.endswith("Match") or (a in it.concepts and b in it.concepts)
            if ours and (b, a) not in back:
                yield (a, b), f"{name} without {inverse}"


@checks.declare(
    "var",
    INFO,
    "siblings that are also related",
    "Remove the related link, unless it says more than the shared parent does.",
)
def valueless_associations(it: Inspection) -> Found:
    for a, b in unordered(it.source.pairs("related")):
        if a != b and not it.parents.get(a, set()).isdisjoint(it.parents.get(b, ())):
            yield (a, b), ""


@checks.declare(
    "strc",
    WARNING,
    "pair linked only by broaderTransitive or narrowerTransitive",
    "State skos:broader; the transitive properties are for inferred links.",
)
def solely_transitive(it: Inspection) -> Found:
    return ((pair, "") for pair in it.transitive - _implied(it.direct, it.transitive))


@checks.declare(
    "undefined",
    WARNING,
    "link to a concept that the vocabulary does not describe",
    "Correct the URI, or describe the concept.",
)
def undefined_concepts(it: Inspection) -> Found:
    links = (link for link in it.semantic | it.tops if not it.undefined.isdisjoint(link))
    linked = grouped(pair for a, b in links for pair in ((a, b), (b, a)))
    return (((uri, *sorted(linked.get(uri, ()))), "") for uri in it.undefined)
