"""Name blank nodes by their statements, so that reading a file again gives the same names."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from hashlib import blake2b

from kosgraph.ontology.rdf import Pair, Triples, is_blank
from kosgraph.ontology.traversal import reachable

# Nodes with the same neighbourhood up to this distance are distinguished by their file order.
_ROUNDS = 8


def name_blank_nodes(triples: Triples) -> None:
    around: dict[str, set[Pair]] = defaultdict(set)
    places = []
    for predicate, pairs in triples.pairs.items():
        for at in [at for at, (s, o) in enumerate(pairs) if s[0] == "_" or o[0] == "_"]:
            places.append((pairs, at))
            subject, value = pairs[at]
            if is_blank(subject):
                around[subject].add((f">{predicate}", value))
            if is_blank(value):
                around[value].add((f"<{predicate}", subject))
    order = {node: at for at, node in enumerate(around)}
    names: dict[str, str] = {}
    repeats: Counter[str] = Counter()
    for cluster in _clusters(around):
        colour = _colours(cluster, around)
        shape = _hash(sorted(colour.values()))
        repeats[shape] += 1
        for rank, (*_, node) in enumerate(sorted((colour[n], order[n], n) for n in cluster)):
            names[node] = f"_:b{shape}n{repeats[shape]}n{rank}"
    for pairs, at in places:
        subject, value = pairs[at]
        pairs[at] = names.get(subject, subject), names.get(value, value)


def _clusters(around: Mapping[str, set[Pair]]) -> Iterator[list[str]]:
    seen: set[str] = set()
    for first in around:
        if first not in seen:
            cluster = reachable([first], lambda node: (o for _, o in around[node] if is_blank(o)))
            seen.update(cluster)
            yield list(cluster)


def _colours(cluster: list[str], around: Mapping[str, set[Pair]]) -> dict[str, str]:
    """Colour refinement: each round folds the neighbours' colours into a node's own."""
    colour = dict.fromkeys(cluster, "")
    for round_ in range(_ROUNDS):
        colour = {
            node: _hash(sorted((link, colour.get(other, other)) for link, other in around[node]))
            for node in cluster
        }
        if round_ and len(set(colour.values())) == len(cluster):
            break
    return colour


def _hash(value: object) -> str:
    return blake2b(ascii(value).encode(), digest_size=10).hexdigest()
