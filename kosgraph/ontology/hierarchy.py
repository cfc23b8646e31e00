"""Traverse a hierarchy that may have several parents, cycles and any depth."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from kosgraph.arrays import Ints, Sparse, columns_of, sparse
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.ontology.traversal import steps_along


class Hierarchy:
    """The broader links whose parent is a live concept. Deprecated concepts are never children."""

    def __init__(self, thesaurus: Thesaurus) -> None:
        self._live = ~thesaurus.deprecated
        child, parent = thesaurus.broader.nonzero()
        child, parent = child[self._live[parent]], parent[self._live[parent]]
        shape = thesaurus.broader.shape
        self._up = sparse(child, parent, shape)
        self._down = sparse(parent[self._live[child]], child[self._live[child]], shape)

    def parents(self, concept: int) -> list[int]:
        return list(map(int, columns_of(self._up, concept)))

    def children(self, concept: int) -> list[int]:
        return list(map(int, columns_of(self._down, concept)))

    @cached_property
    def tops(self) -> list[int]:
        """The concepts with no parent, and one member of each cycle with no outside parent."""
        component = strong_components(self._up)
        child, parent = self._up.nonzero()
        leads_up = component[child][component[child] != component[parent]]
        names, firsts = np.unique(component, return_index=True)
        found = firsts[~np.isin(names, leads_up)]
        return sorted(map(int, found[self._live[found]]))

    def paths(self, concept: int) -> Iterator[list[int]]:
        """Each path from a top concept down to the concept. There can be very many."""
        path: dict[int, None] = {}  # from the concept upwards
        waiting = [(concept, 0)]
        while waiting:
            step, height = waiting.pop()
            while len(path) > height:
                path.popitem()
            path[step] = None
            above = [parent for parent in self.parents(step) if parent not in path]
            waiting += ((parent, height + 1) for parent in reversed(above))
            if not above:
                yield list(reversed(path))

    def similarity(self, a: int, b: int) -> tuple[float, float, int | None, int | None]:
        """Wu–Palmer, path similarity, the links between the two, and their best common ancestor.

        Wu and Palmer (1994): 2d / (2d + steps from a + steps from b), for a common ancestor at
        depth d. Path similarity is 1 / (1 + links) on the shortest path through an ancestor.
        """
        from_a, from_b = steps_along(self._up, [a]), steps_along(self._up, [b])
        links = {at: from_a[at] + from_b[at] for at in sorted(from_a.keys() & from_b.keys())}
        if not links:
            return 0.0, 0.0, None, None
        depths = {at: self._steps_from_the_top.get(at, 0) + 1 for at in links}
        scores = {at: 2 * depths[at] / (2 * depths[at] + links[at]) for at in links}
        best, distance = max(scores, key=scores.__getitem__), min(links.values())
        return scores[best], 1 / (1 + distance), distance, best

    @cached_property
    def _steps_from_the_top(self) -> dict[int, int]:
        return steps_along(self._down, self.tops)


def strong_components(links: Sparse) -> Ints:
    """A number for each node, which is the same for all nodes of a cycle."""
    from scipy.sparse.csgraph import connected_components

    return connected_components(links, connection="strong")[1]
