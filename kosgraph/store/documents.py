"""Read documents' texts and metadata, which snapshots do not contain."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import field
from typing import Any

from kosgraph.arrays import batches
from kosgraph.errors import NotFoundError
from kosgraph.graph.catalog import Entry
from kosgraph.graph.connection import Graph
from kosgraph.records import Record
from kosgraph.store.metadata import METADATA_PROPERTIES, metadata_of
from kosgraph.store.patterns import CORPUS, DOCUMENTS, DOCUMENTS_BY_ID, STATED_SUBJECTS

_TEXTS_A_READ = 10_000

_AS_LINKED = f"""
{DOCUMENTS_BY_ID} RETURN properties(d),
    [(d)-[:ABOUT]->(c:Concept) WHERE c.uri >= '' | c.uri] + coalesce(d.unlinked_subjects, [])
"""
_AS_STATED = f"{DOCUMENTS_BY_ID} RETURN properties(d), {STATED_SUBJECTS}"
_TEXTS = """
UNWIND $ids AS id OPTIONAL MATCH (d:Document {corpus: $corpus, id: id})
RETURN collect(coalesce(d.title, '')), collect(coalesce(d.text, ''))
"""
_MENTIONED = f"""
{DOCUMENTS_BY_ID} MATCH (c:Concept)-[:MENTIONED_IN]->(d) RETURN c.vocab, c.uri
"""
_CONTENTS = f"""
UNWIND $ids AS id OPTIONAL MATCH (d:Document {{corpus: $corpus, id: id}})
RETURN collect([coalesce(d.title, ''), coalesce(d.text, ''), coalesce({METADATA_PROPERTIES}, [])])
"""
_IDS = f"{DOCUMENTS} RETURN collect(d.id)"
_MISSING = """
UNWIND $ids AS id WITH id WHERE NOT EXISTS { (:Document {corpus: $corpus, id: id}) }
RETURN collect(id)
"""
# Neo4j stores each node's degree, so this takes constant time.
_COUNT = CORPUS + " RETURN COUNT { (c)<-[:IN_CORPUS]-() }"


class Document(Record):
    """A document of a corpus.

    Attributes:
        id: Unique within the corpus. By default it is a hash of the content.
        title: Indexed together with the text.
        lang: A language tag such as `en`. By default the language is detected.
        subjects: The URIs or labels of the concepts that the document is about.
        meta: Metadata fields, with any JSON values. They are filtered on, but not searched.
    """

    text: str = ""
    id: str | None = None
    title: str = ""
    lang: str | None = None
    subjects: tuple[str, ...] = ()
    meta: Mapping[str, Any] = field(default_factory=dict)


def full_text(title: str, text: str) -> str:
    """Return the text that is indexed: the title followed by the text."""
    return f"{title}\n{text}" if title and text else title or text


def vector_property(space: str) -> str:
    return f"vector_{space}"


def vector_properties(corpus: Entry) -> list[str]:
    """The properties in which a corpus's documents have their vectors, on request."""
    return [vector_property(link.name) for link in corpus.links if link.properties.get("vectors")]


def document_ids(graph: Graph, corpus: str) -> list[str]:
    return sorted(graph.read(_IDS, corpus=corpus)[0][0])


def missing_ids(graph: Graph, corpus: str, ids: list[str]) -> list[str]:
    return list(graph.read(_MISSING, corpus=corpus, ids=ids)[0][0])


def document_count(graph: Graph, corpus: str) -> int:
    return int(graph.read(_COUNT, corpus=corpus)[0][0])


def documents(
    graph: Graph, corpus: str, ids: Iterable[str], *, as_stated: bool = False
) -> dict[str, Document]:
    """Return the documents with these ids that exist, by id.

    Their subjects are the concepts that they are linked to now. With `as_stated`, they are the
    subjects that the input or a curator gave.
    """
    rows = graph.read(_AS_STATED if as_stated else _AS_LINKED, corpus=corpus, ids=list(ids))
    return {node["id"]: _document(node, subjects) for node, subjects in rows}


def document(graph: Graph, corpus: str, id_: str) -> Document:
    for found in documents(graph, corpus, [str(id_)]).values():
        return found
    raise no_such_document(corpus, id_)


def no_such_document(corpus: str, id_: str) -> NotFoundError:
    return NotFoundError(f"The corpus {corpus} has no document with the id {id_!r}.")


def contents(graph: Graph, corpus: str, ids: list[str]) -> list[Document]:
    """The title, text and metadata for each id; empty for a document that has just been removed."""
    rows = graph.read(_CONTENTS, corpus=corpus, ids=ids)[0][0]
    return [
        Document(text, title=title, meta=metadata_of(dict(pairs))) for title, text, pairs in rows
    ]


def mentioned_concepts(graph: Graph, corpus: str, id_: str) -> set[tuple[str, str]]:
    """The vocabulary and the URI of each concept that has a mention edge to the document."""
    return {(vocab, uri) for vocab, uri in graph.read(_MENTIONED, corpus=corpus, ids=[id_])}


def titles_and_texts(graph: Graph, corpus: str, ids: Iterable[str]) -> Iterator[tuple[str, str]]:
    """One pair for each id, in order; empty for a document that has just been removed."""
    for some in batches(ids, _TEXTS_A_READ):
        yield from zip(*graph.read(_TEXTS, corpus=corpus, ids=some)[0], strict=True)


def full_texts(graph: Graph, corpus: str, ids: Iterable[str]) -> Iterator[str]:
    return (full_text(title, text) for title, text in titles_and_texts(graph, corpus, ids))


def _document(node: dict[str, Any], subjects: list[str]) -> Document:
    meta = metadata_of(node)
    text, title = node.get("text", ""), node.get("title", "")
    return Document(text, node["id"], title, node.get("lang"), tuple(sorted(set(subjects))), meta)
