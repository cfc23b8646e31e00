"""Take `Document` nodes that were created in Cypher into a corpus. The caller holds its lock."""

from collections.abc import Iterator
from functools import partial

from kosgraph.arrays import batches
from kosgraph.errors import InputError, counted
from kosgraph.graph.catalog import Catalog, check_name
from kosgraph.graph.connection import Graph
from kosgraph.graph.transaction import Transaction
from kosgraph.loaders.corpus.staging import Staging
from kosgraph.loaders.corpus.writing import HAS_TERMS
from kosgraph.progress import log
from kosgraph.store.documents import Document, titles_and_texts
from kosgraph.store.patterns import CORPUS, DOCUMENTS, DOCUMENTS_BY_ID

_DOCUMENTS_A_TRANSACTION = 5000

# What is wrong with a node, the condition that finds it, and a clause that mends it.
_FAULTS = [
    ("no id", "d.id IS NULL", "SET d.id = randomUUID()"),
    *(
        (f"a value of `{key}` that is not a string", f"NOT d.{key} IS :: STRING",
         f"SET d.{key} = toString(d.{key})")
        for key in ("id", "lang", "title", "text")
    ),
]  # fmt: skip
_FAULT_COUNTS = ", ".join(f"count(CASE WHEN {condition} THEN d END)" for _, condition, _ in _FAULTS)
# This scans the label, because the index lacks the nodes that have no id.
_SURVEY = f"""
MATCH (d:Document) WHERE d.corpus = $corpus
WITH count(d) AS nodes, count(coalesce(d.text, d.title)) AS with_text,
    [{_FAULT_COUNTS}] AS faults
RETURN nodes, with_text, {HAS_TERMS}, faults
"""
_OUTSIDE = f"{DOCUMENTS} AND NOT (d)-[:IN_CORPUS]->(:KosgraphEntry) RETURN collect(d.id)"
_WITHOUT_LANGUAGE = f"{DOCUMENTS_BY_ID} WHERE d.lang IS NULL RETURN collect(id)"
_SET_LANGUAGES = """
UNWIND $rows AS row MATCH (d:Document {corpus: $corpus, id: row[0]}) SET d.lang = row[1]
"""
_JOIN = f"""
{CORPUS} {DOCUMENTS_BY_ID} WHERE NOT (d)-[:IN_CORPUS]->(:KosgraphEntry) CREATE (d)-[:IN_CORPUS]->(c)
"""


def require_corpus(graph: Graph, catalog: Catalog, name: str) -> None:
    """Create the corpus if it exists only as a name on valid nodes. Otherwise nothing changes."""
    nodes, with_text, has_terms, counts = graph.read(_SURVEY, corpus=name)[0]
    faults = [
        f"Found {counted(count, 'Document node')} of {name} with {fault}. One remedy: "
        f"MATCH (d:Document {{corpus: {name!r}}}) WHERE {condition} {remedy}"
        for count, (fault, condition, remedy) in zip(counts, _FAULTS, strict=True)
        if count
    ]
    if ("Corpus", name) in catalog.entries or not nodes:
        catalog.get("Corpus", name)
        for fault in faults:
            log.warning(fault)
        return
    check_name("Corpus", name)
    if faults:
        raise InputError(faults[0])
    if not with_text:
        raise InputError(f"No Document node of {name} has a `text` or a `title`. Set one of them.")
    if has_terms:
        raise InputError(f"Other Term nodes have the corpus {name!r}. Choose another name.")
    graph.write(lambda tx: tx.create_entry("Corpus", name, ready=True))


def documents_outside(graph: Graph, corpus: str) -> list[str]:
    """The nodes that name the corpus, and have not been indexed yet."""
    return sorted(graph.read(_OUTSIDE, corpus=corpus)[0][0])


def fill_in_languages(graph: Graph, catalog: Catalog, corpus: str, ids: list[str]) -> None:
    """Detect missing languages as a load does."""

    def unknown() -> Iterator[Document]:
        for some in batches(ids, _DOCUMENTS_A_TRANSACTION):
            wanted = graph.read(_WITHOUT_LANGUAGE, corpus=corpus, ids=some)[0][0]
            pairs = zip(wanted, titles_and_texts(graph, corpus, wanted), strict=True)
            yield from (Document(str(text), id_, str(title)) for id_, (title, text) in pairs)

    usual = catalog.get("Corpus", corpus).properties.get("lang")
    with Staging(unknown()) as staging:
        found = ((one.id, one.lang) for one in staging.documents(usual))
        for rows in batches(found, _DOCUMENTS_A_TRANSACTION):
            graph.execute(_SET_LANGUAGES, corpus=corpus, rows=rows)
        if not usual and (commonest := staging.commonest_language()):
            graph.write(lambda tx: tx.annotate("Corpus", corpus, {"lang": commonest}))
        if staging.guessed:
            log.warning(
                f"Guessed the language of {counted(staging.guessed, 'short document')}. "
                "If you know it, set their `lang` and index the corpus again."
            )


def join_corpus(graph: Graph, corpus: str, ids: list[str]) -> None:
    """Call once their edges are written, so that an interrupted run finds them again."""

    def join(some: list[str], tx: Transaction) -> None:
        tx.run(_JOIN, corpus=corpus, ids=some)
        tx.changed_documents(corpus, some)

    for some in batches(ids, _DOCUMENTS_A_TRANSACTION):
        graph.write(partial(join, some))
