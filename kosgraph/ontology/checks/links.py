"""Checks of the hierarchy and of the other links between concepts."""

from collections.abc import Collection, Iterable
from itertools import compress

import numpy as np
from scipy.sparse.csgraph import connected_components

from kosgraph.arrays import Sparse, sparse
from kosgraph.ontology.ancestry import Ancestry
from kosgraph.ontology.checks import declare
from kosgraph.ontology.checks.inspection import Found, Inspection, each, grouped, unordered
from kosgraph.ontology.rdf import Pair
from kosgraph.ontology.traversal import reachable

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
    """The pairs in which a path of one or more links leads from the first concept to the second."""
    if not pairs:
        return set()
    number, matrix = _as_matrix(links)
    pairs = [(a, b) for a, b in pairs if a in number and b in number]
    # A concept is its own ancestor only if one of its parents is also its descendant.
    parents = grouped(links) if any(a == b for a, b in pairs) else {}
    tests = [(a, b, start) for a, b in pairs for start in (parents.get(a, ()) if a == b else [a])]
    lower = np.array([number[start] for _, _, start in tests], np.int32)
    upper = np.array([number[b] for _, b, _ in tests], np.int32)
    return {(a, b) for a, b, _ in compress(tests, Ancestry(matrix).is_under(lower, upper))}


def _ancestors(view: Inspection, start: str, avoiding: str) -> set[str]:
    """`start` and its ancestors, on paths that do not pass through `avoiding`."""
    return set(reachable([start], lambda node: view.parents.get(node, set()) - {avoiding}))


@declare.error(
    "rc",
    "related concepts where one is an ancestor of the other (S27)",
    "Remove the related link or the broader link.",
)
def relation_clashes(view: Inspection) -> Found:
    related = [*view.related, *((b, a) for a, b in view.related)]
    clashes = _implied(view.direct | view.transitive, related)
    return ((pair, "") for pair in unordered(clashes))


@declare.error(
    "mc",
    "exactMatch together with a broad, narrow or related match (S46)",
    "Keep one of the mappings.",
)
def mapping_clashes(view: Inspection) -> Found:
    others = unordered(view.source.pairs("broadMatch", "narrowMatch", "relatedMatch"))
    return ((pair, "") for pair in others & unordered(view.source.pairs("exactMatch")))


@declare.warning("chr", "cycle in the hierarchy", "Remove one broader link of the cycle.")
def cycles(view: Inspection) -> Found:
    links = view.direct | view.transitive
    for component in _components(links, strong=True):
        if len(component) > 1 or (min(component),) * 2 in links:
            yield tuple(sorted(component)), ""


@declare.warning(
    "hr",
    "redundant broader link, implied by a longer path",
    "Remove the direct link from the first concept to the second.",
)
def hierarchical_redundancy(view: Inspection) -> Found:
    forks = {child: found - {child} for child, found in view.parents.items() if len(found) > 1}
    pairs = {
        (parent, other)
        for concept, parents in forks.items()
        for parent in filter(view.parents.__contains__, parents)
        for other in (concept, *parents - {parent})
    }
    implied = _implied(view.direct, pairs)
    for concept, parents in forks.items():
        for parent in filter(view.parents.__contains__, parents):
            if (parent, concept) in implied:  # in a cycle, the longer path must avoid the concept
                higher = _ancestors(view, parent, concept) & parents
            else:
                higher = {other for other in parents if (parent, other) in implied}
            yield from (((concept, other), "") for other in higher - {parent})


@declare.warning("oc", "concept with no link to another", "Give it a broader or a related concept.")
def orphans(view: Inspection) -> Found:
    return each(view.concepts.difference(end for link in view.semantic for end in link))


@declare.warning(
    "dcc",
    "cluster of concepts not linked to the main cluster",
    "Link it to the rest, unless it is meant to stand alone.",
)
def disconnected_clusters(view: Inspection) -> Found:
    own = (sorted(cluster & view.concepts) for cluster in _components(view.semantic, strong=False))
    clusters = sorted(filter(None, own), key=lambda cluster: (-len(cluster), cluster))
    return ((tuple(cluster), "") for cluster in clusters[1:])


@declare.warning("rrc", "concept related to itself", "Remove the link.")
def reflexive_relations(view: Inspection) -> Found:
    return each(a for a, b in view.semantic if a == b)


@declare.info(
    "urc",
    "link whose inverse is not stated",
    "State both directions if other tools need them; kosgraph does not.",
)
def unidirectional_links(view: Inspection) -> Found:
    for name, inverse in {*_INVERSES, *((b, a) for a, b in _INVERSES)}:
        back = set(view.source.pairs(inverse))
        for a, b in view.source.pairs(name):
            ours = not name.endswith("Match") or (a in view.concepts and b in view.concepts)
            if ours and (b, a) not in back:
                yield (a, b), f"{name} without {inverse}"


@declare.info(
    "var",
    "siblings that are also related",
    "Remove the related link, unless it says more than the shared parent does.",
)
def valueless_associations(view: Inspection) -> Found:
    for a, b in unordered(view.source.pairs("related")):
        if a != b and not view.parents.get(a, set()).isdisjoint(view.parents.get(b, ())):
            yield (a, b), ""


@declare.warning(
    "strc",
    "pair linked only by broaderTransitive or narrowerTransitive",
    "State skos:broader; the transitive properties are for inferred links.",
)
def solely_transitive(view: Inspection) -> Found:
    return ((pair, "") for pair in view.transitive - _implied(view.direct, view.transitive))


@declare.warning(
    "undefined",
    "link to a concept that the vocabulary does not describe",
    "Correct the URI, or describe the concept.",
)
def undefined_concepts(view: Inspection) -> Found:
    links = (link for link in view.semantic | view.tops if not view.undefined.isdisjoint(link))
    linked = grouped(pair for a, b in links for pair in ((a, b), (b, a)))
    return (((uri, *sorted(linked.get(uri, ()))), "") for uri in view.undefined)
