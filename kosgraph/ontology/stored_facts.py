"""Read back all that the graph holds of a vocabulary: its facts, and its source's triples."""

import gzip
import json
from collections.abc import Iterator
from sys import intern
from typing import Any

from kosgraph.arrays import batches
from kosgraph.graph.catalog import Entry
from kosgraph.graph.connection import Graph
from kosgraph.graph.patterns import CONCEPTS, CONCEPTS_BY_URI, VOCABULARY
from kosgraph.ontology import facts, rdf
from kosgraph.ontology.facts import Fact, Facts
from kosgraph.ontology.rdf import Triples
from kosgraph.ontology.skos import Reading, Skos
from kosgraph.progress import task

GROUPS = f"{VOCABULARY}<-[:KEPT_BY]-(n) WHERE n.uri IS NOT NULL"

_CONCEPTS_A_READ = 10_000
# What a `kind` written in Cypher means; anything else is read as the default.
_LABELS, _NOTES = ({kind: kind for kind in kinds} for kinds in (facts.LABELS, facts.NOTES))
_MAPPINGS = {name: kind for kind in facts.MAPPINGS for name in (kind, kind.removesuffix("Match"))}

_URIS = f"{CONCEPTS} RETURN collect(n.uri)"
_DESCRIPTION = f"""
RETURN collect([
    n.uri,
    CASE WHEN n:Concept THEN 'Concept' WHEN n:Scheme THEN 'Scheme' ELSE 'Collection' END,
    properties(n),
    [(t:Label)-[:NAMES]->(n) WHERE t.text >= '' | [t.kind, t.text, t.lang]],
    [(t:Note)-[:DESCRIBES]->(n) WHERE t.text >= '' | [t.kind, t.text, t.lang]],
    [(n)-[e:{"|".join(facts.LINKS)}|MATCHES]->(m)
        WHERE m.uri >= '' AND (m.vocab = $vocab OR e:MATCHES) | [type(e), m.uri, e.kind]]
])
"""
_SOURCE = f"{VOCABULARY}<-[:KEPT_BY]-(s:Statements) RETURN s.triples"


def stored_facts(graph: Graph, name: str) -> Facts:
    """As they stand now, with edits made in Cypher and with retired concepts."""
    uris = {uri: uri for uri in graph.read(_URIS, vocab=name)[0][0]}
    found = set(_facts(graph.read(GROUPS + _DESCRIPTION, vocab=name)[0][0], uris))
    with task(f"Reading {name}", len(uris)) as advance:
        for some in batches(uris, _CONCEPTS_A_READ):
            rows = graph.read(CONCEPTS_BY_URI + _DESCRIPTION, vocab=name, uris=some)[0][0]
            found.update(_facts(rows, uris))
            advance(len(some))
    return found


def concept_facts(graph: Graph, name: str, uri: str) -> Facts:
    return set(_facts(graph.read(CONCEPTS_BY_URI + _DESCRIPTION, vocab=name, uris=[uri])[0][0], {}))


def stored_source(graph: Graph, entry: Entry) -> Skos:
    """What the files said at the last load, read with that load's options."""
    triples = Triples(prefixes=json.loads(entry.properties.get("prefixes", "{}")))
    shared: dict[str, str] = {}
    for (block,) in graph.read(_SOURCE, vocab=entry.name):
        for line in gzip.decompress(block).decode().split("\n")[:-1]:
            subject, predicate, value = rdf.from_line(line)
            if not rdf.is_literal(value):
                value = shared.setdefault(value, value)
            triples.add(shared.setdefault(subject, subject), predicate, value)
    options = json.loads(entry.properties.get("reading", "{}"))
    types, labels = (tuple(options.get(key, ())) for key in ("types", "labels"))
    return Skos(triples, Reading(options.get("lang", ""), types, labels))


def _facts(rows: list[list[Any]], shared: dict[str, str]) -> Iterator[Fact]:
    """`shared` makes each URI one string in memory."""
    one = shared.get
    for uri, node, properties, labels, notes, links in rows:
        uri = one(uri, uri)
        yield uri, node, "", ""
        for flag in (facts.DEPRECATED, facts.RETIRED):
            if properties.get(flag):
                yield uri, flag, "", ""
        if (notation := properties.get(facts.NOTATION)) is not None:
            yield uri, facts.NOTATION, str(notation), ""
        for kind in facts.MAPPINGS:
            mapped = properties.get(kind, [])
            for other in mapped if isinstance(mapped, list) else [mapped]:
                yield uri, kind, str(other), ""
        for kind, text, lang in labels:
            yield uri, _LABELS.get(kind, "alt"), text, _language(lang)
        for kind, text, lang in notes:
            yield uri, _NOTES.get(kind, "note"), text, _language(lang)
        for link, target, kind in links:
            target = one(target, target)
            if link == "MATCHES":
                yield uri, _MAPPINGS.get(kind, "closeMatch"), target, ""
            elif link == facts.RELATED:
                yield min(uri, target), facts.RELATED, max(uri, target), ""
            else:
                yield uri, intern(link), target, ""


def _language(lang: object) -> str:
    return intern(str(lang or ""))
