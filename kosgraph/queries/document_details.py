"""One document, with the places where it mentions concepts."""

from kosgraph.graph.catalog import Catalog
from kosgraph.graph.connection import Graph
from kosgraph.records import Record
from kosgraph.store.documents import Document, document, full_text, mentioned_concepts
from kosgraph.store.thesauri import thesauri_of
from kosgraph.text.languages import primary


class DocumentMention(Record):
    """A place where a document mentions a concept.

    Attributes:
        words: The label as the document writes it.
        field: `title` or `text`.
        start: The offset of the first character in that field.
        end: The offset after the last character.
        concept: The concept's preferred label.
        label: The label that the words spell.
    """

    words: str
    field: str
    start: int
    end: int
    concept: str
    label: str
    vocab: str
    uri: str


class DocumentDetails(Document):
    """A document and its mentions, in the order of its title and its text."""

    mentions: tuple[DocumentMention, ...] = ()


def describe_document(graph: Graph, catalog: Catalog, corpus: str, id_: str) -> DocumentDetails:
    """The graph stores only how often a concept is mentioned, so the places are found again."""
    thesauri, held = thesauri_of(graph, catalog, corpus), document(graph, corpus, id_)
    linked, language = mentioned_concepts(graph, corpus, str(id_)), primary(held.lang or "und")
    whole = full_text(held.title, held.text)
    text_start, mentions = len(whole) - len(held.text), []
    for source in thesauri:
        for concept, label, start, end in source.matcher(language).find(whole):
            if (source.name, uri := source.uris[concept]) in linked:
                in_title = start < text_start
                place = (
                    ("title", start, min(end, len(held.title)))
                    if in_title
                    else ("text", start - text_start, end - text_start)
                )
                named = source.label(concept, language), label, source.name, uri
                mentions.append(DocumentMention(whole[start:end], *place, *named))
    mentions.sort(key=lambda one: (one.field == "text", one.start, -one.end))
    return DocumentDetails(**vars(held), mentions=tuple(mentions))
