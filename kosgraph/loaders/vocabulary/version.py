"""One version of a vocabulary, ready to be written.

Beside the nodes that model it, the graph keeps every triple of the source in `Statements` blocks,
so that an export loses nothing.
"""

import gzip
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from hashlib import blake2b
from zlib import crc32

from kosgraph.ontology import facts, rdf
from kosgraph.ontology.facts import Facts
from kosgraph.ontology.rdf import Repair, Triples
from kosgraph.ontology.skos import Skos

_LINES_A_BLOCK = 2000
_KEPT_WHEN_RETIRED = (facts.CONCEPT, facts.NOTATION, facts.REPLACED_BY, *facts.LABELS, *facts.NOTES)


@dataclass(frozen=True)
class Version:
    """All that a load writes. `properties` go on the `Vocabulary` node."""

    facts: Facts
    blocks: dict[str, bytes]
    properties: dict[str, str]
    triples: int
    repairs: list[Repair]
    only_tables: bool


def version_of(source: Skos) -> Version:
    stated = source.facts()
    blocks, count = {}, 0
    for lines in _blocks(source.triples):
        content = b"".join(lines)
        blocks[_digest(content)] = gzip.compress(content, compresslevel=1, mtime=0)
        count += len(lines)
    reading = json.dumps(asdict(source.reading))
    properties = {
        "digest": _digest("".join([reading, *blocks]).encode()),
        "fingerprint": facts.fingerprint(stated),
        "reading": reading,
        "prefixes": json.dumps(source.triples.prefixes),
    }
    return Version(
        stated, blocks, properties, count, source.triples.repairs, source.triples.only_tables
    )


def with_retired(new: Facts, old: Facts) -> Facts:
    """Return the new version's facts, plus the concepts that it dropped, marked as retired."""
    dropped = facts.having(old, facts.CONCEPT) - facts.having(new, facts.CONCEPT)
    if not dropped:
        return new
    kept = {fact for fact in old if fact[0] in dropped and fact[1] in _KEPT_WHEN_RETIRED}
    kept.update(
        (uri, flag, "", "") for uri in dropped for flag in (facts.DEPRECATED, facts.RETIRED)
    )
    kept.update(facts.without(new, dropped))
    return kept


def _blocks(triples: Triples) -> Iterator[list[bytes]]:
    """Split sorted N-Triples by the lines' hashes, so that a new line changes only one block."""
    lines = []
    for predicate in sorted(triples.pairs):
        for subject, value in dict.fromkeys(sorted(triples.pairs[predicate])):
            lines.append(line := rdf.line(subject, predicate, value).encode())
            if crc32(line) % _LINES_A_BLOCK == 0:
                yield lines
                lines = []
    if lines:
        yield lines


def _digest(content: bytes) -> str:
    return blake2b(content, digest_size=12).hexdigest()
