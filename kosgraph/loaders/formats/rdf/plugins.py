"""Our two rdflib plugins: a store that keeps triples as plain strings, and a parser that fills it.

The parser is Oxigraph's, as in oxrdflib. It creates no rdflib terms, which would take five times as
long and rewrite some literals. Invalid terms are repaired where possible, and repairs are recorded.
"""

import re
from datetime import date
from typing import Any

import pyoxigraph
import rdflib
from rdflib.parser import InputSource, Parser
from rdflib.store import Store

from kosgraph.arrays import batches
from kosgraph.ontology import rdf
from kosgraph.ontology.rdf import BASE, Repair, Triples, usable_iri, usable_tag
from kosgraph.progress import task

PARSER = "kosgraph-oxigraph"

_TRIPLES_A_STEP = 20_000
# The parser reads "a"^^xsd:string as "a", so the XSD namespace is masked during parsing.
_XSD, _MASKED_XSD = "/2001/XMLSchema#", "/0000/XMLSchema#"
_TEXT = re.compile(r'"(?:[^"\\]++|\\.)*+"')
_DATES = (f'"^^<{rdf.XSD}date>', f'"^^<{rdf.XSD}dateTime>')


class PlainStore(Store):
    """Collects the triples of all graphs. It is only written to."""

    def __init__(self) -> None:
        super().__init__()
        self.found = Triples()
        self._resources = _Resources(self.found.repairs)

    def add(self, triple: Any, context: Any, quoted: bool = False) -> None:
        self.add_written(*map(_written, triple))

    def bind(self, prefix: str, namespace: str, override: bool = True) -> None:
        self.found.prefixes[prefix] = str(namespace)

    def add_written(self, subject: str, predicate: str, value: str) -> None:
        """Add a triple whose terms are written as in N-Triples."""
        resources = self._resources
        subject = resources[subject]
        value = (
            _checked(subject, value, self.found.repairs) if value[0] == '"' else resources[value]
        )
        self.found.pairs[resources[predicate]].append((subject, value))


class OxigraphParser(Parser):
    def parse(self, source: InputSource, sink: Any, **options: Any) -> None:
        stream: Any = source.getByteStream()
        content = stream.read().replace(_XSD.encode(), _MASKED_XSD.encode())
        quads = pyoxigraph.parse(
            content, options["syntax"], base_iri=BASE, rename_blank_nodes=True, lenient=True
        )
        add = sink.store.add_written
        with task(options["description"]) as advance:
            for some in batches(quads, _TRIPLES_A_STEP):
                for quad in some:
                    value = str(term := quad.object).replace(_MASKED_XSD, _XSD)
                    quoted = type(term) is pyoxigraph.Triple
                    value = f"<<( {value} )>>" if quoted else value
                    add(str(quad.subject), str(quad.predicate), value)
                advance(len(some))
        for prefix, iri in quads.prefixes.items():
            sink.store.bind(prefix, iri.replace(_MASKED_XSD, _XSD))


rdflib.plugin.register(PARSER, Parser, __name__, OxigraphParser.__name__)


def _written(node: object) -> str:
    if isinstance(node, rdflib.Literal):
        datatype = f"^^<{node.datatype}>" if node.datatype else ""
        return rdf.literal(str(node), node.language or "") + datatype
    return f"_:b{node.encode().hex()}" if isinstance(node, rdflib.BNode) else f"<{node}>"


class _Resources(dict[str, str]):
    """Checks each resource once, and shares one string among all its occurrences."""

    def __init__(self, repairs: list[Repair]) -> None:
        self._repairs = repairs

    def __missing__(self, written: str) -> str:
        term = written
        if written[0] == "<" and not written.startswith("<<("):
            iri = written[1:-1].replace(_MASKED_XSD, _XSD)
            if (term := usable_iri(iri)) != iri:
                self._repairs.append(Repair(rdf.IRI_ESCAPED, term, iri))
        self[written] = term
        return term


def _checked(subject: str, term: str, repairs: list[Repair]) -> str:
    """The literal with a language tag or a datatype that is valid in an export."""
    text = _TEXT.match(term) if "\\" in term else None
    if (end := text.end() if text else term.index('"', 1) + 1) == len(term):
        return term
    if term[end] == "@":
        written = term[end + 1 :]
        if (tag := usable_tag(written)) == written != "":
            return term
        if tag.lower() != written.lower():
            repairs.append(Repair(rdf.TAG_REPAIRED if tag else rdf.TAG_DROPPED, subject, written))
        return f"{term[:end]}@{tag}" if tag else term[:end]
    if (datatype := usable_iri(written := term[end + 3 : -1])) != written:
        repairs.append(Repair(rdf.IRI_ESCAPED, subject, written))
        return f"{term[:end]}^^<{datatype}>"
    if term.endswith(_DATES):
        try:
            date.fromisoformat(term[1:11])
        except ValueError:
            repairs.append(Repair(rdf.DATE_KEPT, subject, term[:end]))
    return term
