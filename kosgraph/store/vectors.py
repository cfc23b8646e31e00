"""A space's vectors in Neo4j: numbered blocks of keys, with their rows as float32 bytes.

Blocks belong to one `version` of the space, so a new file is written beside the old one and
takes its place in a single commit.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from kosgraph.arrays import Floats
from kosgraph.graph.connection import Graph
from kosgraph.store.patterns import SPACE

_BYTES_A_BLOCK = 1 << 21
_BLOCKS_A_READ = 8

_BLOCKS = f"{SPACE} MATCH (s)<-[:IN_SPACE]-(b:VectorBlock) WHERE b.version = $version"
_ADD = f"""
{SPACE}
CREATE (:VectorBlock {{version: $version, number: $number, keys: $keys, vectors: $vectors}})
       -[:IN_SPACE]->(s)
"""
_NUMBERS = f"{_BLOCKS} RETURN collect(DISTINCT b.number)"
_KEYS = f"{_BLOCKS} RETURN b.keys ORDER BY b.number"
_CONTENT = f"{_BLOCKS} AND b.number IN $numbers RETURN b.keys, b.vectors ORDER BY b.number"


def packed(vectors: Floats) -> bytes:
    return vectors.astype("<f4", copy=False).tobytes()


def unpacked(content: bytes, dimensions: int) -> Floats:
    return np.frombuffer(content, "<f4").reshape(-1, dimensions)


def rows_a_block(dimensions: int) -> int:
    return max(_BYTES_A_BLOCK // (4 * dimensions), 1)


def add_block(
    graph: Graph, space: str, version: str, number: int, keys: Sequence[str], vectors: Floats
) -> None:
    """Store a block. `number` is the number of rows before it, which orders the blocks."""
    block = {"number": number, "keys": list(keys), "vectors": packed(vectors)}
    graph.execute(_ADD, space=space, version=version, **block)


def stored_keys(graph: Graph, space: str, version: str) -> list[str]:
    return [key for (keys,) in graph.read(_KEYS, space=space, version=version) for key in keys]


def stored_blocks(
    graph: Graph, space: str, version: str, dimensions: int
) -> Iterator[tuple[list[str], Floats]]:
    numbers = sorted(graph.read(_NUMBERS, space=space, version=version)[0][0])
    for start in range(0, len(numbers), _BLOCKS_A_READ):
        some = numbers[start : start + _BLOCKS_A_READ]
        for keys, content in graph.read(_CONTENT, space=space, version=version, numbers=some):
            yield keys, unpacked(content, dimensions)
