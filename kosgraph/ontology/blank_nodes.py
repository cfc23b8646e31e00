"""Name blank nodes after what is said of them, so that reading a file again changes nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from hashlib import blake2b

from kosgraph.ontology.rdf import Pair, Triples, is_blank

# Nodes that look alike this far out are told apart by their order in the file.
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
    twins: Counter[str] = Counter()
    for cluster in _clusters(around):
        colour = _colours(cluster, around)
        shape = _hash(sorted(colour.values()))
        twins[shape] += 1
        for rank, (*_, node) in enumerate(sorted((colour[n], order[n], n) for n in cluster)):
            names[node] = f"_:b{shape}n{twins[shape]}n{rank}"
    for pairs, at in places:
        subject, value = pairs[at]
        pairs[at] = names.get(subject, subject), names.get(value, value)


def _clusters(around: Mapping[str, set[Pair]]) -> Iterator[list[str]]:
    seen: set[str] = set()
    for first in around:
        if first not in seen:
            seen.add(first)
            cluster = [first]
            for node in cluster:
                new = {other for _, other in around[node] if is_blank(other) and other not in seen}
                seen |= new
                cluster += new
            yield cluster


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
